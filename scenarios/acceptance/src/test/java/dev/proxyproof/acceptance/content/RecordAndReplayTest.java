package dev.proxyproof.acceptance.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Records the bootstrap example's script against nginx, git and docker-registry. */
@Timeout(300)
class RecordAndReplayTest {
  /** The servers need ports 80 and 443, so they get an address of their own. */
  private static final String ADDRESS = "127.0.44.3";

  private static final List<String> HOSTS =
      List.of(
          "get.example.com",
          "downloads.example.com",
          "github.com",
          "registry.npmjs.org",
          "pypi.org",
          "files.pythonhosted.org",
          "deb.example.com",
          "quay.io",
          "auth.quay.io",
          "cdn.quay.io",
          "ghcr.io",
          "pkg-containers.githubusercontent.com");

  @TempDir Path dir;
  private Process servers;

  @BeforeEach
  void startServers() throws Exception {
    Needs.sealed();
    BootstrapExample.make(dir);
    Path log = dir.resolve("servers.log");
    servers =
        Command.of("sh", BootstrapExample.resource("servers.sh"), Needs.tool("servers"), ADDRESS)
            .env("PATH", BootstrapExample.path())
            .in(dir)
            .builder()
            .redirectError(log.toFile())
            .start();
    assertThat(servers.inputReader(UTF_8).readLine()).as(Files.readString(log)).isEqualTo("ready");
    Files.writeString(
        dir.resolve("real.yaml"),
        """
        proxy: {upstream: %s, resolve: {%s}, upstreamCa: {file: cert.pem}}
        replay: recording
        run:
          command: [sh, bootstrap.sh]
          timeout: 4m
          env: LOGINS
        """
            .formatted(
                HOSTS,
                HOSTS.stream().map(host -> host + ": " + ADDRESS).collect(Collectors.joining(", ")))
            .replace("LOGINS", logins()));
  }

  private String logins() {
    return "{CURL_HOME: DIR, REGISTRY_AUTH_FILE: DIR/auth.json, NPM_CONFIG_USERCONFIG: DIR/npmrc, GIT_CONFIG_GLOBAL: DIR/gitconfig}"
        .replace("DIR", dir.resolve("client").toString());
  }

  @AfterEach
  void stopServers() {
    if (servers != null) {
      List<ProcessHandle> all = servers.descendants().toList();
      all.forEach(ProcessHandle::destroyForcibly);
      servers.onExit().join();
    }
  }

  @Test
  void aFetchThatTheScriptDoesWithoutLeavesAGap() throws Exception {
    String fetch = "curl -s -o /dev/null https://get.example.com/latest; ";
    String direct = "curl -s -o /dev/null --noproxy '*' https://pypi.org/simple/tiny/; ";

    assertThat(recorded(fetch + direct))
        .contains("cut short", "pypi.org:443 went around the proxy");
    assertThat(recorded(fetch + "curl -s --cacert cert.pem https://get.example.com/other; "))
        .contains("cut short", "get.example.com:443 refused the proxy's CA");
    assertThat(recorded(direct + direct.replace("--noproxy '*'", "")))
        .contains("Recorded 1 answer");
  }

  private String recorded(String script) throws Exception {
    return BootstrapExample.run(
            dir, "real.yaml", "--record", "recording", "--", "sh", "-c", script + "true")
        .err();
  }

  @Test
  void theScriptPassesFromItsRecordingWhichHoldsNoSecret() throws Exception {
    record();
    Map<Path, String> recording = recording();
    assertThat(recording.toString()).doesNotContain(Files.readAllLines(dir.resolve("secrets.txt")));

    Run offline =
        BootstrapExample.run(
            dir,
            "real.yaml",
            "--record",
            "recording",
            "--",
            "sh",
            "-c",
            "curl -s https://pypi.org/simple/tiny/ http://pypi.org/; exit 0");
    assertThat(offline.exit()).as(offline.err()).isOne();
    assertThat(offline.err()).contains("cut short", "got no whole answer", "is kept");
    assertThat(recording()).isEqualTo(recording);

    Files.writeString(
        dir.resolve("replay.yaml"),
        """
        replay: recording
        strict: true
        run: {command: [sh, bootstrap.sh], timeout: 4m}
        cases:
          script:
            run: {env: LOGINS}
          direct:
            network: {direct: open}
            expect: [{host: "*", route: direct}]
            run: {proxyEnv: false, command: [curl, -fsSL, -r, 10-22, "https://get.example.com/latest"]}
          other:
            run: {command: [curl, -fsSL, -o, /dev/null, "https://get.example.com/latest?build=202501011200"]}
            reproduces: [replay-miss]
          miss:
            run: {command: [curl, -sI, -o, /dev/null, "https://downloads.example.com/tool-1.1.sh"]}
            reproduces: [replay-miss]
        """
            .replace("LOGINS", logins()));
    Run replayed = BootstrapExample.run(dir, "replay.yaml");
    assertThat(replayed.exit()).as(replayed.out() + replayed.err()).isZero();
    assertThat(replayed.out())
        .contains("tool 1.0", "version 2")
        .endsWith("tiny_1_all.deb\necho tool 1.0");
    assertThat(replayed.inCase("miss").errors())
        .containsExactly("replay-miss downloads.example.com");
    assertThat(replayed.err()).contains("GET https://downloads.example.com/tool-1.0.sh");
  }

  @Test
  @Tag("slow")
  @Timeout(1200)
  void aLayerOfTwoGibibytesIsRecordedAndReplayedInASmallHeap() throws Exception {
    long size = 2L << 30;
    Needs.that(Files.getFileStore(dir).getUsableSpace() > 3 * size, "6 GiB of disk are not free");
    String hash = "a7c744c13cc101ed66c29f672f92455547889cc586ce6d44fe76ae824958ea51";
    Path folder = dir.resolve("storage/docker/registry/v2/blobs/sha256/a7/" + hash);
    try (RandomAccessFile zeros =
        new RandomAccessFile(Files.createDirectories(folder).resolve("data").toFile(), "rw")) {
      zeros.setLength(size);
    }
    String pull = "crane blob ghcr.io/acme/agent@sha256:" + hash + " | sha256sum";

    for (List<String> flags : List.of(List.of("--record", "recording"), List.of("--strict"))) {
      Command.Result result =
          BootstrapExample.proxyproof(dir, "run", "real.yaml", "--timeout", "9m")
              .and(flags.toArray())
              .and("--", "sh", "-c", pull)
              .env("JDK_JAVA_OPTIONS", "-Xmx64m")
              .run();
      stopServers();
      assertThat(result.exit()).as(result.err()).isZero();
      assertThat(result.err()).contains("-Xmx64m");
      assertThat(result.out()).startsWith(hash);
    }
    assertThat(dir.resolve("recording/bodies/" + hash)).hasSize(size);
  }

  /** These clients cannot all cope with every network, but none may lack an answer in any. */
  @Test
  @Tag("slow")
  @Timeout(1200)
  void theRecordingServesTheScriptInTheMatrix() throws Exception {
    record();
    Files.writeString(
        dir.resolve("replay.yaml"),
        // npm would wait over a minute in each network whose CA it refuses.
        "{replay: recording, run: {command: [sh, bootstrap.sh], timeout: 4m, env: %s}}"
            .formatted(logins().replace("{", "{NPM_CONFIG_FETCH_RETRIES: '0', ")));

    Command.Result matrix =
        BootstrapExample.proxyproof(dir, "matrix", "replay.yaml", "--out", "out").run();

    JsonNode networks =
        new ObjectMapper().readTree(dir.resolve("out/matrix.json").toFile()).path("networks");
    assertThat(networks.findValuesAsText("code")).as(matrix.err()).doesNotContain("replay-miss");
    assertThat(networks)
        .filteredOn(network -> network.path("passed").asBoolean())
        .extracting(network -> network.path("name").asText())
        .as(matrix.out() + matrix.err())
        .contains(
            "plain", "lower-case", "basic-auth", "no-dns", "connect-443-only", "silent-firewall");
  }

  /** Records the script, and stops the servers. */
  private void record() throws Exception {
    Run run = BootstrapExample.run(dir, "real.yaml", "--record", "recording");
    stopServers();
    assertThat(run.exit())
        .as(run.out() + run.err() + Files.readString(dir.resolve("servers.log")))
        .isZero();
    assertThat(run.err().lines().filter(line -> line.startsWith("Recorded ")))
        .singleElement()
        .asString()
        .contains(HOSTS);
  }

  private Map<Path, String> recording() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(dir.resolve("recording"))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(file, Files.readString(file, ISO_8859_1));
      }
    }
    return files;
  }
}
