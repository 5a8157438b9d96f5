package dev.proxyproof.junit;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.embed.ScenarioLayers;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.junit.ScenarioResources;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.networks.Networks;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.internal.verdict.NetworkUse;
import dev.proxyproof.internal.verdict.Reach;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** Gives a {@link ProxyMatrix} test its invocations. */
final class ProxyMatrixExtension implements TestTemplateInvocationContextProvider {
  private static final SourceLocation SOURCE = SourceLocation.named("@ProxyMatrix");

  /** One run of the test. Its network is null for a scenario's case. */
  private record Run(String name, UnaryOperator<ScenarioLayers> change, @Nullable Network network)
      implements TestTemplateInvocationContext, BeforeEachCallback, AfterTestExecutionCallback {
    @Override
    public String getDisplayName(int index) {
      return name;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      ProxyLabExtension.layOver(context, change);
    }

    @Override
    public void afterTestExecution(ExtensionContext context) {
      if (network == null || context.getExecutionException().isPresent()) {
        return;
      }
      Snapshot seen = ProxyLabExtension.evidence(context);
      Reach reach = Reach.of(seen.scenario(), seen.entries());
      String why = NetworkUse.whyNotApplicable(network, seen.scenario(), reach);
      if (why == null) {
        why = NetworkUse.whyUnproved(network, seen.scenario(), reach);
      }
      if (why != null && seen.verdict().passed()) {
        throw new TestAbortedException(name + " does not apply: " + why);
      }
    }
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return AnnotationSupport.isAnnotated(context.getElement(), ProxyMatrix.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    ProxyMatrix matrix =
        AnnotationSupport.findAnnotation(context.getElement(), ProxyMatrix.class).orElseThrow();
    return matrix.cases().isBlank()
        ? networks(matrix)
        : cases(matrix, context.getRequiredTestClass());
  }

  private static Stream<TestTemplateInvocationContext> networks(ProxyMatrix matrix) {
    return new Networks(List.of())
        .choose(List.of(matrix.only()), SOURCE, List.of(matrix.skip()), SOURCE).stream()
            .filter(
                network ->
                    matrix.only().length > 0 || network.about().ending() != Network.Ending.FAILS)
            .map(
                network ->
                    new Run(
                        network.name(),
                        layers ->
                            layers.withStep(
                                document -> stage(network, document, matrix.jvmSettings())),
                        network));
  }

  private static Node stage(Network network, Node document, boolean jvmSettings) {
    Definition base = Definition.of(null, document);
    if (network.lacksProxyIn(base.scenario())) {
      throw new TestAbortedException(network.name() + " does not apply: the scenario has no proxy");
    }
    Node staged =
        (jvmSettings ? network.applyKeepingJvmSettings(base) : network.applyTo(base)).source();
    // There is no run in plain to compare with, so a fetch that fails must show by itself.
    return network.about().ending() == Network.Ending.WORKS ? staged.with("strict", true) : staged;
  }

  private static Stream<TestTemplateInvocationContext> cases(
      ProxyMatrix matrix, Class<?> testClass) {
    if (matrix.only().length + matrix.skip().length > 0 || matrix.jvmSettings()) {
      throw new BadInput(
          SOURCE, "only, skip and jvmSettings are for networks; remove them, or cases");
    }
    ScenarioFile file = ScenarioResources.beside(testClass, matrix.cases().strip());
    return file.cases().stream()
        .map(
            each -> {
              String name = each.caseName();
              if (name == null) {
                throw new BadInput(SOURCE, matrix.cases() + " has no cases; name it in @ProxyLab");
              }
              return new Run(name, layers -> layers.withFile(file).withCase(name), null);
            });
  }
}
