package dev.proxyproof.acceptance.content;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real clients against content that a scenario declares. */
@Timeout(300)
class RegistryClientsTest {
  @TempDir static Path dir;

  @BeforeAll
  static void makeContent() throws Exception {
    BootstrapExample.make(dir);
  }

  @Test
  void theBootstrapExamplePassesUnderStrict() throws Exception {
    Files.copy(
        Needs.root().resolve("examples/bootstrap/scenario.yaml"), dir.resolve("scenario.yaml"));

    Run run = BootstrapExample.run(dir, "scenario.yaml", "--strict");

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
    assertThat(run.out()).contains("tool 1.0", "version 2", "agent-0.1.0.tgz");
    assertThat(run.verdict().path("findings")).isEmpty();
  }

  @Test
  void threeClientsPullAndAMissingHostIsNamedWithWhatLedThere() throws Exception {
    Files.writeString(
        dir.resolve("pull.yaml"),
        """
        strict: true
        registry:
          quay.io:
            images: {acme/agent: content/agent-oci}
            tokenHost: auth.quay.io
            blobHost: cdn.quay.io
            auth: {user: ci, password: secret}
          docker.io: {images: {agent: content/agent-oci}}
        run:
          files: {pull.sh: {file: "%s"}}
          command: [sh, pull.sh, "quay.io/acme/agent:1.0"]
        cases:
          quay: {expect: [{host: cdn.quay.io, route: proxy}]}
          hub: {run: {command: [sh, pull.sh, "docker.io/library/agent@DIGEST"]}}
          no-blob-host: {proxy: {allow: [quay.io, auth.quay.io]}}
        """
            .formatted(BootstrapExample.resource("pull.sh"))
            .replace("DIGEST", digest()));

    Run run = BootstrapExample.run(dir, "pull.yaml");

    String pulled = (digest() + "\n").repeat(3);
    assertThat(run.out()).as(run.err()).isEqualTo(pulled + pulled + "failed\n".repeat(3));
    assertThat(run.inCase("quay").errors()).as(run.err()).isEmpty();
    assertThat(run.inCase("hub").errors()).as(run.err()).isEmpty();
    Run refused = run.inCase("no-blob-host");
    assertThat(refused.errors()).as(run.err()).startsWith("proxy-denied cdn.quay.io");
    assertThat(refused.verdict().path("findings").path(0).toString())
        .contains("redirect from quay.io", "proxy.allow", "skopeo", "crane", "ctr");
  }

  private static String digest() throws IOException {
    return new ObjectMapper()
        .readTree(dir.resolve("content/agent-oci/index.json").toFile())
        .at("/manifests/0/digest")
        .asText();
  }
}
