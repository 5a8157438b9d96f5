package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.MeasuredTable;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProbeTest {
  @TempDir Path dir;

  @Test
  void curlDoesWhatTheMeasuredTableSays() throws Exception {
    Needs.sealed();
    String curl = Needs.program("curl");
    Command.Result result =
        Command.proxyproof("probe", "--out", "out", "--", curl, "--globoff", "{url}").in(dir).run();
    assertThat(result.exit()).as(result.err()).isZero();
    assertThat(result.out()).containsPattern(" 3/29 +HTTP_PROXY=P +http://example.com/ +direct\n");

    JsonNode json = new ObjectMapper().readTree(dir.resolve("out/probe.json").toFile());
    assertThat(json.path("v").asInt()).isEqualTo(1);
    assertThat(json.at("/results/0/env/http_proxy").asText())
        .isEqualTo("http://proxy.lab.test:3128");
    assertThat(json.path("results")).hasSize(29);
    MeasuredTable table = MeasuredTable.read();
    boolean sameVersion =
        Command.of(curl, "--version")
            .run()
            .out()
            .startsWith("curl " + table.cell("curl", "version", "") + " ");
    for (JsonNode each : json.path("results")) {
      String trial = each.path("trial").asText();
      String note = each.has("note") ? " (" + each.path("note").asText() + ")" : "";
      // From 8.9 a blank ends curl's list.
      if (sameVersion || !trial.contains("x.test example.com")) {
        assertThat(each.path("route").asText() + note)
            .as("%s", each)
            .isEqualTo(table.cell("curl", trial, each.path("url").asText()));
      }
    }
  }

  @Test
  void aCommandThatNeverFetchesFailsAndIsQuoted() throws Exception {
    Needs.sealed();
    Command.Result result =
        Command.proxyproof("probe", "--", "echo", "no such option:", "{url}").in(dir).run();
    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out()).doesNotContain("direct\n", "proxy\n");
    assertThat(result.err()).contains("never asked for {url}", "It printed: no such option:");
  }
}
