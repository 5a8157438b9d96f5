package dev.proxyproof.acceptance.openshift;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each entry from the jar, with nothing on the PATH but a shell and curl. */
class CatalogTest {
  /** A finding's code alone could come from any mishap, so each entry names its cause here. */
  private static final Map<String, String> CAUSES =
      Map.ofEntries(
          entry("aws-metadata-no-proxy", "through the proxy and refused"),
          entry("azure-metadata-no-proxy", "169.254.169.254"),
          entry("bundled-roots", "untrusted-ca"),
          entry("child-loses-proxy", "child process"),
          entry("connect-to-port-80", "CONNECT to port 80"),
          entry("csr-approval-timeout", "node-3 never asked"),
          entry("encoded-proxy-password", "still percent-encoded"),
          entry("falls-back-to-direct", "fell back"),
          entry("https-without-connect", "in the clear"),
          entry("ignition-ignores-variables", "ignores proxy variables"),
          entry("ignition-s3-proxy", "has no ignition.proxy"),
          entry("imds-hop-limit", "hop limit is 1"),
          entry("ironic-secure-boot", "capabilities are not valid"),
          entry("malformed-ssh-key", "install-config-broken.yaml:20: sshKey: key 2"),
          entry("no-proxy-spelling", "*.corp.test"),
          entry("plain-text-to-tls-proxy", "listens on TLS"),
          entry("proxy-credentials-leak", "Proxy-Authorization"),
          entry("proxy-host-role", "the proxy's machine"),
          entry("resolves-before-proxy", "local-dns"),
          entry("sts-around-proxy", "sts.amazonaws.com:443 was dialled directly"));

  private static final Map<String, String> TITLES = new LinkedHashMap<>();
  private static final Map<String, Future<Run>> RUNS = new HashMap<>();
  private static final ExecutorService TWO_AT_ONCE = Executors.newFixedThreadPool(2);

  @TempDir static Path dir;

  @BeforeAll
  static void startAll() throws Exception {
    Needs.sealed();
    Path bin = Files.createDirectory(dir.resolve("bin"));
    for (String program : List.of("sh", "curl")) {
      Files.copy(Path.of(Needs.program(program)), bin.resolve(program));
    }
    for (String line : Command.proxyproof("list").run().out().lines().toList()) {
      String[] columns = line.split(" +", 2);
      TITLES.put(columns[0], columns[1]);
      RUNS.put(columns[0], TWO_AT_ONCE.submit(() -> run(columns[0], bin)));
    }
  }

  @AfterAll
  static void stopAll() throws InterruptedException {
    TWO_AT_ONCE.shutdownNow();
    assertThat(TWO_AT_ONCE.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
  }

  private static Run run(String name, Path bin) throws Exception {
    Command.Result result =
        Command.proxyproof("run", name, "--out", name).env("PATH", bin.toString()).in(dir).run();
    return new Run(result.exit(), result.out(), result.err(), dir.resolve(name));
  }

  static Set<String> names() {
    return TITLES.keySet();
  }

  @ParameterizedTest
  @MethodSource("names")
  void brokenFailsForItsCauseAndFixedPasses(String name) throws Exception {
    Run run = RUNS.get(name).get();

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.err()).doesNotContain(": not found");
    JsonNode broken = run.inCase("broken").verdict();
    assertThat(broken.path("passed").toString()).isEqualTo("false");
    assertThat(CAUSES).containsKey(name);
    assertThat(broken.path("findings").toString()).contains(CAUSES.get(name));
    assertThat(run.inCase("fixed").verdict().path("passed").toString()).isEqualTo("true");
  }

  @Test
  @Timeout(300)
  void theManualHasEveryEntryWithItsTitleAndAFindingThatItGives() throws Exception {
    Map<String, String> documented = new HashMap<>();
    for (String line : Files.readAllLines(Needs.root().resolve("docs/reference/catalog.md"))) {
      String[] cells = line.replace("`", "").split(" ?\\| ?");
      if (line.startsWith("| `") && cells.length == 5) {
        documented.put(cells[1], cells[2]);
        assertThat(TITLES).containsKey(cells[1]);
        assertThat(
                RUNS.get(cells[1]).get().inCase("broken").errors().stream()
                    .map(error -> error.split(" ")[0]))
            .as(cells[1])
            .contains(cells[3].split(", "));
      }
    }
    assertThat(documented).isEqualTo(TITLES).containsOnlyKeys(CAUSES.keySet());
  }

  @Test
  void theBuiltInStageWritesEveryReport() throws Exception {
    Run run = RUNS.get("ignition-s3-proxy").get();

    assertThat(run.folder().resolve("report.html")).isNotEmptyFile();
    assertThat(
            Stream.of(
                "journal.jsonl",
                "verdict.json",
                "junit.xml",
                "report.html",
                "access.log",
                "ca.pem"))
        .allSatisfy(
            file -> assertThat(run.inCase("fixed").folder().resolve(file)).isNotEmptyFile());
  }

  @Test
  void theBadKeyIsNamedBeforeAnyTraffic() throws Exception {
    Run run = RUNS.get("malformed-ssh-key").get().inCase("broken");

    assertThat(run.journal())
        .extracting(entry -> entry.path("kind").asText())
        .containsExactly("start", "invalid-config", "end");
  }

  @Test
  void theNodeThatNeverAskedIsNamedWithItsRoute() throws Exception {
    Run run = RUNS.get("csr-approval-timeout").get().inCase("broken");

    assertThat(run.out()).contains("approved node-2-server", "2 of 3 nodes have joined");
    List<JsonNode> journal = run.journal();
    assertThat(run.verdict().path("findings"))
        .filteredOn(finding -> finding.path("code").asText().equals("node-missing"))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.path("message").asText()).contains("node-3", "proxy");
              JsonNode cited = journal.get(finding.at("/entries/0").asInt() - 1);
              assertThat(cited.path("clientAddress").asText()).isEqualTo("10.0.0.13");
            });
  }

  @Test
  void ironicAcceptsThePatchAndRefusesTheDeployment() throws Exception {
    Run run = RUNS.get("ironic-secure-boot").get();

    assertThat(run.out())
        .containsSubsequence(
            "PATCH /v1/nodes/master-0: 200",
            "master-0/states/provision: 400",
            "active, with secure boot");
    assertThat(run.err()).contains("Error parsing capabilities");
  }
}
