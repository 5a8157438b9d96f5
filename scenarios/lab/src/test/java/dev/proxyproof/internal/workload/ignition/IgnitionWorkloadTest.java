package dev.proxyproof.internal.workload.ignition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.Session;
import dev.proxyproof.internal.placement.loopback.LoopbackNetwork;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.journal.Route;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the comparison with the real 2.14 cannot show: other releases, and the stage's own limits.
 */
class IgnitionWorkloadTest {
  private final List<Entry> entries = new CopyOnWriteArrayList<>();
  private final List<String> log = new CopyOnWriteArrayList<>();

  @Test
  void from223S3IsAskedThroughTheProxyWithTheRolesSignature() {
    Entry.End end =
        run(
            "2.23",
            "s3://infra/a",
            "cloud: {region: eu-west-1}",
            "s3: {buckets: {infra: {objects: {a: hello}}}}");

    assertThat(end.exit()).as("%s", log).isZero();
    assertThat(requests())
        .filteredOn(line -> line.contains("amazonaws"))
        .containsExactly(
            "proxy HEAD infra.s3.eu-west-1.amazonaws.com/ 403",
            "proxy GET infra.s3.dualstack.eu-west-1.amazonaws.com/a 206");
  }

  @Test
  void anAzureBlobIsFirstTriedAroundTheProxyFrom221() {
    String[] scenario = {
      "cloud: {provider: azure}",
      "network: {direct: open}",
      "web: {a.blob.core.windows.net: {/c/f: hello}}"
    };

    run("2.20", "https://a.blob.core.windows.net/c/f", scenario);
    run("2.21", "https://a.blob.core.windows.net/c/f", scenario);

    assertThat(requests())
        .filteredOn(line -> line.contains("blob"))
        .containsExactly(
            "proxy GET a.blob.core.windows.net/c/f 200",
            "direct GET a.blob.core.windows.net/c/f 200");
  }

  @Test
  void aBlobInAFolderIsLeftToIgnitionsOwnClient() {
    run(
        "2.26",
        "https://a.blob.core.windows.net/c/d/f",
        "cloud: {provider: azure}",
        "web: {a.blob.core.windows.net: {/c/d/f: hello}}");

    assertThat(entries)
        .noneMatch(
            entry ->
                entry instanceof Attempt sent
                    && sent.route() == Route.DIRECT
                    && "a.blob.core.windows.net".equals(sent.host()));
    assertThat(requests()).contains("proxy GET a.blob.core.windows.net/c/d/f 200");
  }

  @Test
  void aPrivateAzureBlobIsReadWithTheManagedIdentity() {
    run(
        "2.21",
        "https://infra.blob.core.windows.net/boot/f",
        "cloud: {provider: azure, azure: {storageAccounts: {infra: {containers: {boot: {blobs: {f: hello}}}}}}}",
        "network: {direct: open}");

    assertThat(requests())
        .filteredOn(line -> line.contains("blob"))
        .containsExactly("direct GET infra.blob.core.windows.net/boot/f 200");
  }

  @Test
  void aBlackholeEndsPromptlyAndSaysWhatARealMachineWouldDo() {
    Entry.End end =
        run(
            "2.26, attempts: 1",
            "http://exempt.test/a?token=hunter2",
            "network: {direct: blackhole}");

    assertThat(end.exit()).isOne();
    assertThat(log)
        .last()
        .asString()
        .endsWith(
            "gave up on http://exempt.test/a after 1 attempt; a real machine retries for ever");
    assertThat(log + " " + entries).doesNotContain("hunter2");
  }

  @Test
  void outlastsAFaultThatEnds() {
    Entry.End end =
        run(
            "2.26",
            "http://a.test/f",
            "web: {a.test: {/f: hello}}",
            "faults: [{host: a.test, times: 3, respond: {status: 503}}]");

    assertThat(end.exit()).as("%s", log).isZero();
  }

  @Test
  void theRunsTimeoutEndsARequestThatHangs() {
    Entry.End end =
        run(
            "2.26",
            "http://a.test/f",
            "faults: [{hang: true}]",
            "cases: {short: {run: {timeout: 300ms}}}");

    assertThat(end.stop()).isEqualTo(Entry.Stop.TIMEOUT);
  }

  @Test
  void neverDialsAPortOfThisMachine() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server
          .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
          .configureBlocking(false);

      Entry.End end =
          run("2.26, attempts: 1", "http://127.0.0.1:" + server.socket().getLocalPort() + "/");

      assertThat(end.exit()).isOne();
      assertThat(server.accept()).isNull();
    }
  }

  @Test
  void tftpIsADirectDatagram() {
    assertThat(run("2.26", "tftp://boot.test/f").exit()).isOne();
    assertThat(entries)
        .anyMatch(
            entry ->
                entry instanceof Attempt sent
                    && sent.route() == Route.DIRECT
                    && sent.port() == 69
                    && "boot.test".equals(sent.host()));
  }

  @Test
  void aConfigThatReplacesItselfIsStopped() {
    String loop =
        "{\"ignition\":{\"version\":\"3.2.0\",\"config\":{\"replace\":{\"source\":\"http://a.test/loop\"}}}}";

    Entry.End end =
        runScenario(
            "network: {direct: open}\nweb: {a.test: {/loop: '%s'}}\ncloud: {provider: none}\nrun: {ignition: {config: '%s'}}"
                .formatted(loop, loop));

    assertThat(end.exit()).isOne();
    assertThat(log).last().asString().contains("more than 20 deep");
  }

  @Test
  void aRedirectLoopIsStopped() {
    Entry.End end =
        run("2.26, attempts: 1", "http://a.test/f", "web: {a.test: {/f: {redirect: /f}}}");

    assertThat(end.exit()).isOne();
    assertThat(log).anyMatch(line -> line.endsWith("more than 30 redirects"));
  }

  @Test
  void aRemoteFileHasNoSizeLimitAndComesFromS3InRanges(@TempDir Path dir) throws Exception {
    byte[] content = new byte[17 << 20];
    new Random(1).nextBytes(content);
    String hash = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    Path file = Files.write(dir.resolve("image"), content);

    Entry.End end =
        run(
            "2.26",
            "s3://infra/a\", \"verification\": {\"hash\": \"sha256-"
                + hash
                + "\"}, \"compression\": \"",
            "s3: {buckets: {infra: {objects: {a: {file: '" + file + "'}}}}}");

    assertThat(end.exit()).as("%s", log).isZero();
    assertThat(requests()).filteredOn(line -> line.endsWith("/a 206")).hasSize(4);
  }

  /** Fetches one remote file, with a config that has the proxy. */
  private Entry.End run(String version, String source, String... keys) {
    String config =
        """
        {"ignition": {"version": "3.2.0", "proxy": {"httpProxy": "${proxy.url}", "httpsProxy": "${proxy.url}", "noProxy": ["exempt.test"]}}, \
        "storage": {"files": [{"path": "/f", "contents": {"source": "%s"}}]}}"""
            .formatted(source);
    return runScenario(
        "run: {proxyEnv: false, ignition: {version: "
            + version
            + ", config: '"
            + config
            + "'}}\n"
            + String.join("\n", keys));
  }

  private Entry.End runScenario(String text) {
    Needs.sealed();
    Journal journal = new Journal();
    journal.subscribe(entries::add);
    try (LabCore lab =
        new LabCore(
            new ScenarioFile(Documents.parse(text, new SourceLocation("test", Path.of(""), 1)))
                .cases()
                .get(0),
            journal)) {
      try (LoopbackNetwork network = new LoopbackNetwork(lab)) {
        Session.begin(
                lab,
                network,
                lab.journal(),
                new Environment(lab, lab.view()).settings(List.of("ignition")))
            .run(new IgnitionWorkload(lab, network, log::add), Session.StopRequest.NEVER);
      }
    }
    return (Entry.End) entries.get(entries.size() - 1);
  }

  private List<String> requests() {
    return entries.stream()
        .filter(entry -> entry instanceof Attempt attempt && attempt.kind() == Attempt.Kind.REQUEST)
        .map(Attempt.class::cast)
        .map(
            request ->
                EnumNames.of(request.route())
                    + " "
                    + request.method()
                    + " "
                    + request.host()
                    + request.path()
                    + " "
                    + request.status())
        .toList();
  }
}
