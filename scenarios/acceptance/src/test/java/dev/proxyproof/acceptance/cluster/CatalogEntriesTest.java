package dev.proxyproof.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That the two entries fail for the reasons that they describe. */
class CatalogEntriesTest {
  @TempDir Path dir;

  @Test
  void namesTheNodeThatNeverAskedAndItsRoute() throws Exception {
    Run run = broken("csr-approval-timeout");

    assertThat(run.out()).contains("approved node-2-server", "2 of 3 nodes have joined");
    assertThat(run.errors())
        .containsExactlyInAnyOrder(
            "unexpected-proxy api.cluster.test", "node-missing api.cluster.test");
    for (JsonNode finding : run.verdict().path("findings")) {
      if (finding.path("code").asText().equals("node-missing")) {
        assertThat(finding.path("message").asText()).contains("node-3", "proxy");
        JsonNode cited = run.journal().get(finding.at("/entries/0").asInt() - 1);
        assertThat(cited.path("clientAddress").asText()).isEqualTo("10.0.0.13");
      }
    }
  }

  @Test
  void acceptsThePatchAndRefusesTheDeployment() throws Exception {
    Run run = broken("ironic-secure-boot");

    assertThat(run.out())
        .contains("PATCH /v1/nodes/master-0: 200", "master-0/states/provision: 400");
    assertThat(run.err()).contains("Error parsing capabilities");
  }

  private Run broken(String name) throws Exception {
    Needs.sealed();
    Command.Result result = Command.proxyproof("run", name, "--case", "broken", "--out", dir).run();
    assertThat(result.exit()).as(result.err()).isZero();
    return new Run(result.exit(), result.out(), result.err(), dir);
  }
}
