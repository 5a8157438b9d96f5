package dev.proxyproof.acceptance.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code proxyproof matrix} with real clients. */
class MatrixTest {
  private static final String SITE = "web: {a.test: {/*: hello}}\n";

  @TempDir Path dir;

  private record Matrix(Command.Result result, Path folder) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(folder.resolve("matrix.json").toFile());
    }

    List<String> named(String outcome) throws IOException {
      return json()
          .path("networks")
          .valueStream()
          .filter(row -> row.path("result").asText().equals(outcome))
          .map(row -> row.path("name").asText())
          .toList();
    }

    JsonNode row(String name) throws IOException {
      return json()
          .path("networks")
          .valueStream()
          .filter(row -> row.path("name").asText().equals(name))
          .findFirst()
          .orElseThrow();
    }

    String cause(String name) throws IOException {
      return row(name).path("cause").asText();
    }
  }

  private Matrix matrix(String scenario, Object... arguments) throws Exception {
    Needs.sealed();
    List.of("curl", "wget").forEach(Needs::program);
    Command command = Command.proxyproof("matrix", "--out", "out").in(dir);
    if (scenario != null) {
      command.and(Files.writeString(dir.resolve("scenario.yaml"), scenario).getFileName());
    }
    return new Matrix(command.and(arguments).run(), dir.resolve("out"));
  }

  @Test
  void theReadmeShowsWhatItPrintsWithoutAScenario() throws Exception {
    Matrix matrix = matrix(null, "--", "curl", "-s", "https://example.com/");

    assertThat(matrix.result().exit()).as(matrix.result().err()).isEqualTo(1);
    assertThat(matrix.result().err()).isEmpty();
    String readme = Files.readString(Needs.root().resolve("README.md"));
    String shown =
        readme.substring(
            readme.indexOf("NETWORK  "), readme.indexOf("```", readme.indexOf("NETWORK  ")));
    assertThat(matrix.result().out().lines())
        .containsSubsequence(shown.lines().filter(line -> !line.equals("...")).toList());

    assertThat(matrix.json().path("passed").asBoolean()).isFalse();
    assertThat(matrix.named("not-applicable")).containsExactly("imds-hop-limit");
    assertThat(matrix.row("imds-hop-limit").path("passed").asBoolean()).isFalse();
    assertThat(matrix.row("ntlm").at("/findings/0/code").asText()).isEqualTo("proxy-auth");
    assertThat(matrix.folder().resolve("junit.xml"))
        .content()
        .contains(
            "tests=\"19\"", "skipped=\"1\"", "failures=\"" + matrix.named("failed").size() + "\"");
    assertThat(matrix.folder().resolve("summary.md")).content().contains("| `ntlm` | **FAILED** |");
    assertThat(matrix.folder().resolve("ntlm/verdict.json"))
        .content()
        .contains("\"passed\": false");
    assertThat(matrix.folder().resolve("ntlm/workload.log")).exists();
  }

  @Test
  void aClientThatLogsInAndRetriesPassesThoseNetworks() throws Exception {
    Matrix matrix =
        matrix(
            SITE,
            "--jobs",
            "2",
            "--only",
            "digest,ntlm,negotiate,flaky-proxy,block-page",
            "--",
            "curl",
            "-fs",
            "--proxy-anyauth",
            "--retry",
            "1",
            "--retry-all-errors",
            "https://a.test/");

    assertThat(matrix.result().exit()).as(matrix.result().out()).isZero();
    assertThat(matrix.named("passed"))
        .containsExactly("plain", "digest", "ntlm", "negotiate", "flaky-proxy", "block-page");
  }

  @Test
  void aFallBackAndASuccessOnABlockPageFail() throws Exception {
    Matrix fallsBack =
        matrix(
            SITE,
            "--only",
            "flaky-proxy,block-page",
            "--",
            "sh",
            "-c",
            "curl -fs https://a.test/ || curl -fs --noproxy '*' https://a.test/");
    assertThat(List.of(fallsBack.cause("flaky-proxy"), fallsBack.cause("block-page")))
        .allMatch(cause -> cause.startsWith("bypass: "));

    Matrix trusting = matrix(SITE, "--only", "block-page", "--", "curl", "-fs", "http://a.test/");
    assertThat(trusting.cause("block-page")).startsWith("refusal-ignored: ");
    assertThat(trusting.result().out()).contains("REFUSAL-IGNORED", "checksum");
    assertThat(dir.resolve("out/flaky-proxy/verdict.json")).doesNotExist();
  }

  @Test
  void aFetchThatIsSkippedInSilenceOrAnotherExitFails() throws Exception {
    Matrix matrix =
        matrix(
            SITE + "run: {exit: any}",
            "--only",
            "upper-case,lower-case",
            "--",
            "sh",
            "-c",
            "curl -s https://a.test/1; [ -z \"$https_proxy\" ] || curl -s https://a.test/2; [ -n \"$HTTPS_PROXY\" ]");

    assertThat(matrix.cause("upper-case"))
        .contains("GET https://a.test/2 reached its origin in plain, and not here");
    assertThat(matrix.cause("lower-case")).startsWith("workload-failed: ");
  }

  @Test
  void aBypassInPlainFailsTheOtherNetworksToo() throws Exception {
    Matrix matrix =
        matrix(
            SITE,
            "--only",
            "ntlm",
            "--",
            "sh",
            "-c",
            "curl -s --noproxy '*' https://a.test/; true");

    assertThat(matrix.result().exit()).isEqualTo(1);
    assertThat(matrix.named("failed")).containsExactly("plain", "ntlm");
  }

  @Test
  void anExitAfterTheStandIn404IsTheReference() throws Exception {
    Matrix matrix =
        matrix(
            null,
            "--only",
            "plain,upper-case,lower-case",
            "--diagnose",
            "--",
            "wget",
            "-q",
            "--tries=1",
            "https://example.com/");

    assertThat(matrix.named("passed")).containsExactly("plain", "lower-case");
    assertThat(matrix.cause("plain")).contains("exits with 8 after a 404");
    assertThat(matrix.row("upper-case").at("/diagnosis/fix/env/https_proxy").asText())
        .isEqualTo("http://proxy.lab.test:3128");
  }

  @Test
  void aBaselineAndNetworksOfOnesOwnMakeAGate() throws Exception {
    Files.writeString(dir.resolve("own.yaml"), "acme: {scenario: {proxy: {allow: [b.test]}}}");
    String gate =
        SITE
            + """
        run: {command: [sh, -c, "curl -s https://a.test/; true"]}
        known:
          - {network: [ntlm, lower-case], reason: no such customer yet}
          - {network: acme, code: proxy-denied, host: a.test}
        """;
    Matrix known = matrix(gate, "--networks", "own.yaml", "--only", "ntlm,lower-case,acme");
    assertThat(known.result().exit()).as(known.result().out()).isZero();
    assertThat(known.named("known")).containsExactly("ntlm");
    assertThat(known.cause("lower-case")).contains("take it out of known");

    Files.writeString(
        dir.resolve("own.yaml"),
        "acme: {scenario: {}}\nother: {scenario: {proxy: {allow: [b.test]}}}");
    Matrix other = matrix(gate, "--networks", "own.yaml", "--only", "other");
    assertThat(other.result().exit()).isEqualTo(1);
    assertThat(other.cause("other")).startsWith("proxy-denied: ");
  }

  @Test
  void aMistakeIsNamedAndLeavesNoOldPass() throws Exception {
    Files.writeString(
        Files.createDirectory(dir.resolve("out")).resolve("matrix.json"), "{\"passed\": true}");

    Matrix matrix = matrix(null, "--only", "ntml", "--", "true");

    assertThat(matrix.result().exit()).isEqualTo(2);
    assertThat(matrix.result().err())
        .contains("--only: there is no network 'ntml'; did you mean 'ntlm'?");
    assertThat(dir.resolve("out/matrix.json")).doesNotExist();
  }
}
