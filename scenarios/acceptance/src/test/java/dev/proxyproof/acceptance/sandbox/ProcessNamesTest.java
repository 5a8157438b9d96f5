package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Findings name the process behind them, for a user who is not root. */
class ProcessNamesTest {
  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  static void runTheBootstrapScript() throws Exception {
    List.of("curl", "wget", "git", "python3", "npm", "openssl", "perl").forEach(Needs::program);
    Files.copy(
        Path.of(ProcessNamesTest.class.getResource("/sandbox/processes.yaml").toURI()),
        dir.resolve("scenario.yaml"));
    run = Machine.run(Machine.notRoot(), dir, "scenario.yaml");
  }

  private static String from(String code, String host) throws IOException {
    for (JsonNode finding : run.verdict().path("findings")) {
      if (finding.path("code").asText().equals(code)
          && finding.path("host").asText().equals(host)) {
        return finding.path("from").asText(null);
      }
    }
    throw new AssertionError("no " + code + " of " + host + " in\n" + run.err());
  }

  private static JsonNode process(String route, String host) throws IOException {
    return run.attempts().stream()
        .filter(
            each ->
                each.path("route").asText().equals(route)
                    && each.path("host").asText().equals(host))
        .findFirst()
        .orElseThrow()
        .path("process");
  }

  @Test
  void aPostInstallScriptIsNamedAmongSevenToolsThatUseItsHost() throws IOException {
    assertThat(from("bypass", "cdn.test")).isEqualTo("node post.js < npm < bootstrap.sh");
    assertThat(run.err()).contains("from      node post.js < npm < bootstrap.sh");
    JsonNode process = process("direct", "cdn.test");
    assertThat(process.path("pid").asInt()).isGreaterThan(1);
    assertThat(process.path("name").asText()).isEqualTo("node");
    assertThat(process.path("script").asText()).isEqualTo("post.js");
    assertThat(process.path("parents"))
        .extracting(JsonNode::asText)
        .containsExactly("npm", "bootstrap.sh");
  }

  @Test
  void aProxiedFetchThatGoesWrongIsNamedBehindManyHealthyOnes() throws IOException {
    assertThat(from("proxied-metadata", "169.254.169.254")).isEqualTo("wget < bootstrap.sh");
    assertThat(from("proxy-denied", "denied.test")).isEqualTo("curl < bootstrap.sh");
  }

  @Test
  void everyProcessBehindOneFindingIsNamed() throws IOException {
    assertThat(from("bypass", "twice.test"))
        .isEqualTo("curl < step.sh < bootstrap.sh; wget < bootstrap.sh");
  }

  @Test
  void theParentThatDroppedTheVariablesIsRecorded() throws IOException {
    JsonNode process = process("direct", "twice.test");
    assertThat(process.path("dropped"))
        .extracting(JsonNode::asText)
        .containsExactly("HTTPS_PROXY", "https_proxy");
    assertThat(process.path("droppedBy").asText()).isEqualTo("step.sh");
    assertThat(process.path("changed")).extracting(JsonNode::asText).containsExactly("no_proxy");
  }

  @Test
  void aDatagramIsProbablyFromWhoResolvedItsHostAndOtherwiseFromNobody() throws IOException {
    assertThat(from("bypass", "ntp.test")).isEqualTo("probably python3 clock.py < bootstrap.sh");
    assertThat(from("bypass", "192.0.2.1")).isNull();
  }

  @Test
  void noArgumentOrValueIsRecorded() throws IOException {
    assertThat(Files.readString(run.folder().resolve("journal.jsonl")))
        .contains("post.js")
        .doesNotContain("hunter2");
  }
}
