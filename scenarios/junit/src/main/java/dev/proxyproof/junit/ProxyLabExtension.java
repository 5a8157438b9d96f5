package dev.proxyproof.junit;

import dev.proxyproof.Lab;
import dev.proxyproof.internal.embed.Baseline;
import dev.proxyproof.internal.embed.CaptureScope;
import dev.proxyproof.internal.embed.LabFailure;
import dev.proxyproof.internal.embed.ScenarioLayers;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.junit.FailureReport;
import dev.proxyproof.internal.junit.SessionLab;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;
import org.junit.jupiter.api.extension.TestWatcher;
import org.junit.platform.commons.support.AnnotationSupport;
import org.opentest4j.TestAbortedException;

/** Gives each annotated class, and each test, a {@link CaptureScope} of the shared lab. */
final class ProxyLabExtension
    implements TestInstancePreConstructCallback,
        BeforeAllCallback,
        BeforeEachCallback,
        TestExecutionExceptionHandler,
        InvocationInterceptor,
        AfterEachCallback,
        TestWatcher,
        AfterAllCallback,
        ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(ProxyLab.class);

  /** JUnit closes it even where it skips the callbacks, as after a constructor that threw. */
  @SuppressWarnings("deprecation") // Before 5.13, AutoCloseable alone is not closed.
  private record Held(ExtensionContext owner, CaptureScope scope)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() {
      scope.close();
    }
  }

  /** With one instance for a class, its constructor runs ahead of {@link #beforeAll}. */
  @Override
  public void preConstructTestInstance(
      TestInstanceFactoryContext factory, ExtensionContext context) {
    if (context.getTestMethod().isEmpty() && annotation(context) != null) {
      open(context, true);
    }
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    open(context, true);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    open(context, false);
  }

  /**
   * Starts a test's lab anew, with one more change over its scenario. A test template's invocation
   * calls this from its own {@link BeforeEachCallback}, ahead of the test's traffic.
   */
  static void layOver(ExtensionContext context, UnaryOperator<ScenarioLayers> change) {
    CaptureScope opened = own(context);
    if (opened != null) {
      opened.close();
      LabFailure violations = opened.violations();
      if (violations != null) {
        throw violations;
      }
      context.getStore(NAMESPACE).remove(Held.class);
    }
    open(context, false, change);
  }

  /** What the lab has seen of the test that is running. */
  static Snapshot evidence(ExtensionContext context) {
    return Objects.requireNonNull(own(context)).evidence();
  }

  /** A blocked client says only "Connection reset", so the finding goes in front of that. */
  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    CaptureScope scope = own(context);
    LabFailure violations =
        scope == null || thrown instanceof AssertionError ? null : scope.violations();
    throw violations == null ? thrown : violations.initCause(thrown);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    CaptureScope scope = own(context);
    if (scope != null) {
      scope.close();
      // A test that stopped early cannot be blamed for the fetches that it did not reach.
      Throwable thrown = context.getExecutionException().orElse(null);
      LabFailure failure = thrown == null ? scope.failure() : scope.violations();
      if (failure != null || isFailure(thrown)) {
        FailureReport.give(context, scope.evidence(), thrown);
      }
      if (failure != null && (thrown == null || !failure.repeats(thrown))) {
        throw failure;
      }
    }
  }

  /** Its failure does not reach the {@link #afterEach} of its factory. */
  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    try {
      invocation.proceed();
    } catch (Exception | AssertionError thrown) {
      Held factory = nearest(context);
      if (factory != null && isFailure(thrown)) {
        FailureReport.give(factory.owner(), factory.scope().evidence(), thrown);
      }
      throw thrown;
    }
  }

  /**
   * A test whose instance could not be made, as when its Spring context fails, has no callbacks.
   */
  @Override
  public void testFailed(ExtensionContext context, @Nullable Throwable thrown) {
    Held outer = context.getParent().map(ProxyLabExtension::nearest).orElse(null);
    if (outer != null && context.getTestInstance().isEmpty()) {
      FailureReport.give(context, outer.scope().evidence(), thrown);
    }
  }

  private static boolean isFailure(@Nullable Throwable thrown) {
    return thrown != null && !(thrown instanceof TestAbortedException);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    CaptureScope scope = own(context);
    if (scope != null) {
      scope.close();
      LabFailure violations = scope.violations();
      Throwable thrown = context.getExecutionException().orElse(null);
      if (violations != null || isFailure(thrown)) {
        FailureReport.give(context, scope.evidence(), thrown);
      }
      if (violations != null) {
        throw new AssertionError(
            "Outside the tests of " + context.getDisplayName() + ":\n\n" + violations.getMessage());
      }
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Lab.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return Lab.shared();
  }

  private static void open(ExtensionContext context, boolean encloses) {
    if (own(context) == null) {
      open(context, encloses, UnaryOperator.identity());
    }
  }

  private static void open(
      ExtensionContext context, boolean encloses, UnaryOperator<ScenarioLayers> change) {
    SessionLab.requireNoFailure();
    Held outer = nearest(context);
    ProxyLab annotation = annotation(context);
    Class<?> testClass = context.getRequiredTestClass();
    CaptureScope scope =
        CaptureScope.open(
            "@ProxyLab on " + testClass.getSimpleName(),
            outer == null ? null : outer.scope(),
            baseline -> {
              Baseline own =
                  annotation == null
                      ? baseline
                      : Annotations.layOver(baseline, annotation, testClass);
              return own.with(change.apply(own.layers()));
            },
            encloses);
    context.getStore(NAMESPACE).put(Held.class, new Held(context, scope));
  }

  /** The one on this very class or method, unless an outer context has applied it already. */
  private static @Nullable ProxyLab annotation(ExtensionContext context) {
    Held outer = nearest(context);
    if (outer != null && outer.owner().getElement().equals(context.getElement())) {
      return null;
    }
    return AnnotationSupport.findAnnotation(context.getElement(), ProxyLab.class).orElse(null);
  }

  private static @Nullable Held nearest(ExtensionContext context) {
    return context.getStore(NAMESPACE).get(Held.class, Held.class);
  }

  private static @Nullable CaptureScope own(ExtensionContext context) {
    Held held = nearest(context);
    return held != null && held.owner().getUniqueId().equals(context.getUniqueId())
        ? held.scope()
        : null;
  }
}
