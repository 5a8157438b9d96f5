package dev.proxyproof.acceptance.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.networks.Networks;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.MeasuredTable;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tables of {@code docs/reference/matrix-results.md}. */
class MatrixResultsTest {
  private static final String PAGE = "docs/reference/matrix-results.md";
  private static final List<String> NETWORKS =
      new Networks(List.of()).all().stream().map(Network::name).toList();

  private record Client(String name, List<String> passes, List<String> fails) {}

  private static List<Client> columns() throws IOException {
    List<List<String>> table = MeasuredTable.read(PAGE).startingWith("Network");
    List<Client> clients = new ArrayList<>();
    for (int column = 1; column < table.get(0).size(); column++) {
      Client client = new Client(table.get(0).get(column), new ArrayList<>(), new ArrayList<>());
      for (List<String> row : table.subList(2, table.size())) {
        if (!row.get(column).equals("n/a")) {
          (row.get(column).equals("**passed**") ? client.passes : client.fails).add(row.get(0));
        }
      }
      clients.add(client);
    }
    return clients;
  }

  static Stream<Client> otherClients() throws IOException {
    return MeasuredTable.read(PAGE).startingWith("Case").stream()
        .skip(1)
        .map(row -> new Client(row.get(0), names(row.get(2)), names(row.get(3))));
  }

  private static List<String> names(String cell) {
    return cell.isEmpty() ? List.of() : List.of(cell.split(", "));
  }

  @Test
  void everyNetworkIsPassedBySomeClientAndFailedByOneThatPassesPlain() throws IOException {
    Set<String> passed = new HashSet<>();
    Set<String> failed = new HashSet<>();
    for (Client client : Stream.concat(columns().stream(), otherClients()).toList()) {
      passed.addAll(client.passes);
      // A client that fails everywhere would tell no network from another.
      failed.addAll(client.fails.contains(Network.PLAIN) ? List.of(Network.PLAIN) : client.fails);
    }

    assertThat(passed).containsExactlyInAnyOrderElementsOf(NETWORKS);
    assertThat(failed).containsExactlyInAnyOrderElementsOf(NETWORKS);
  }

  @Tag("slow")
  @Timeout(900)
  @ParameterizedTest
  @MethodSource("otherClients")
  void anotherClientDoesWhatItsRowSays(Client client, @TempDir Path dir) throws Exception {
    Needs.sealed();
    Path resources = Needs.root().resolve("scenarios/acceptance/src/test/resources");
    Files.writeString(
        dir.resolve("scenario.yaml"),
        Files.readString(resources.resolve("matrix/other-clients.yaml"))
            .replace("@FETCH@", resources.resolve("explain/fetch-with").toString())
            .replace("@PYTHON_3_13@", Needs.tool("python-3.13/bin/python3").toString())
            .replace("@CLASSES@", System.getProperty("java.class.path")));
    List<String> chosen = Stream.concat(client.passes.stream(), client.fails.stream()).toList();

    Command.Result result =
        Command.proxyproof("matrix", "scenario.yaml", "--case", client.name)
            .and("--only", String.join(",", chosen))
            .in(dir)
            .run();

    assertThat(chosen).contains(Network.PLAIN);
    for (String network : chosen) {
      assertThat(result.out() + result.err())
          .containsPattern(
              "(?m)^" + network + " +" + (client.passes.contains(network) ? "passed" : "FAILED"));
    }
  }
}
