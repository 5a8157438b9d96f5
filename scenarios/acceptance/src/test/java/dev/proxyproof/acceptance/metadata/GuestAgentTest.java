package dev.proxyproof.acceptance.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debian's waagent, unmodified. */
class GuestAgentTest {
  @Test
  void getsThroughProtocolDetectionAndReportsReady(@TempDir Path dir) throws Exception {
    Run run =
        Run.of(
            dir,
            """
            cloud: {provider: azure, instance: {name: node-7}}
            run: {command: [%s, "%s", "%s"]}
            expect:
              - {host: "168.63.129.16:32526", path: /versions, route: direct}
            """
                .formatted(
                    Scripts.python("distro"),
                    Scripts.folder().resolve("guest_agent.py"),
                    Needs.tool("waagent")));

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
    // The script starts no event reporter, which the agent remarks on.
    assertThat(Files.readAllLines(dir.resolve("complaints.log")))
        .allMatch(line -> line.endsWith("Event reporter is not initialized."));
    JsonNode found = new ObjectMapper().readTree(dir.resolve("agent.json").toFile());
    assertThat(found.path("vm").asText()).isEqualTo("_node-7");
    assertThat(found.path("config").asText()).endsWith("_node-7.1.xml");
    assertThat(found.path("plugin").asBoolean()).isTrue();
    assertThat(run.attempts())
        .anyMatch(entry -> entry.path("reason").asText().equals("the guest reported Ready"))
        .filteredOn(entry -> entry.path("status").asInt() / 100 != 2)
        .extracting(entry -> entry.path("path").asText())
        .containsExactly("/vmSettings");
  }
}
