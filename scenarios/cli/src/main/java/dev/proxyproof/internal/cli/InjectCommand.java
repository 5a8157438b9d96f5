package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.document.VerbatimYaml;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.workload.pod.Injector;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code proxyproof inject}. */
@Command(
    description = "Prints a Kubernetes manifest with the lab as a sidecar in each of its pods.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  proxyproof inject scenario.yaml job.yaml --image registry.test/proxyproof | kubectl create -f -",
      "  helm template chart | proxyproof inject scenario.yaml - --image registry.test/proxyproof"
    })
final class InjectCommand implements Callable<Integer> {
  private static final String STANDARD_INPUT = "standard input";

  @Parameters(index = "0", paramLabel = "SCENARIO", description = "A file or a catalog name.")
  private String scenario = "";

  @Parameters(
      index = "1",
      paramLabel = "MANIFEST",
      description = "YAML or JSON; - is standard input.")
  private String manifest = "";

  @Option(
      names = "--image",
      paramLabel = "NAME",
      description = "The lab's image, as the nodes pull it. Default: PROXYPROOF_IMAGE.")
  private String image = System.getenv().getOrDefault("PROXYPROOF_IMAGE", "");

  @Option(names = "--case", paramLabel = "NAME", description = "Lay this case over the scenario.")
  private @Nullable String caseName;

  @Option(
      names = "--no-gate",
      description =
          "Leave a Job's containers in place. Its pods then succeed whatever their verdicts.")
  private boolean noGate;

  @Option(
      names = "--token-secret",
      paramLabel = "NAME",
      description =
          "Open the control API to the cluster, with this Secret's key 'token' as its token.")
  private @Nullable String tokenSecret;

  @Mixin private StrictOption strict = new StrictOption();

  @Override
  public Integer call() throws IOException {
    if (!image.strip().matches("\\w[\\w./:@\\[\\]-]*")) {
      throw new BadInput(
          "--image needs the name of the lab's image; build it from proxyproof's Dockerfile, and"
              + " push it to where the nodes pull from");
    }
    if (tokenSecret != null && !tokenSecret.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")) {
      throw new BadInput("--token-secret takes the name of a Secret, and not the token itself");
    }
    Definition definition = strict.applyTo(Catalog.open(scenario).select(caseName));
    SourceLocation place =
        SourceLocation.named(manifest.equals("-") ? STANDARD_INPUT : manifest).atLine(1);
    List<Node> injected =
        new Injector(definition, image.strip(), tokenSecret, !noGate)
            .inject(VerbatimYaml.read(text(), place), place);
    System.out.print(VerbatimYaml.write(injected));
    if (System.out.checkError()) {
      throw new CannotRun("the manifest could not be written whole; check where the output goes");
    }
    return Exit.PASSED;
  }

  private String text() throws IOException {
    if (!manifest.equals("-")) {
      return TextFiles.read(SourceLocation.path(manifest), manifest);
    }
    byte[] bytes = System.in.readNBytes(TextFiles.MAX_BYTES + 1);
    if (bytes.length > TextFiles.MAX_BYTES) {
      throw new BadInput(
          STANDARD_INPUT + ": larger than the limit of " + (TextFiles.MAX_BYTES >> 20) + " MiB");
    }
    return TextFiles.decode(bytes, STANDARD_INPUT);
  }
}
