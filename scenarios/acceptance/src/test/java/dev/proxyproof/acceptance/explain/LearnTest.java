package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LearnTest {
  private static final String WEB =
      """
      web:
        "*": {/: ok}
        "*:8443": {/: ok}
      """;

  private static final List<String> URLS =
      List.of(
          "https://example.com/",
          "https://cdn.example.com/",
          "http://mirror.test/",
          "https://registry.test:8443/",
          "http://203.0.113.7/",
          "http://[2001:db8::7]/");

  @TempDir static Path dir;
  private static Run learnedFrom;

  @BeforeAll
  static void runWithOneBypass() throws Exception {
    String script = "curl -gfs \"$@\"; curl -s --noproxy '*' https://around.test/; true";
    learnedFrom =
        Run.of(
            dir,
            WEB,
            Stream.concat(Stream.of("--", "sh", "-c", script, "sh"), URLS.stream()).toArray());
    assertThat(learnedFrom.errors()).containsExactly("bypass around.test");
  }

  @Test
  void theLearnedScenarioPassesTheSameFetchesAndExcusesNoBypass() throws Exception {
    String cases =
        """
        run: {command: [sh, -c, 'curl -gfs %s; eval "$ALSO"; true']}
        cases:
          same: {}
          bypass: {run: {env: {ALSO: "curl -s --noproxy '*' https://around.test/"}}}
          another: {run: {env: {ALSO: "curl -s https://another.test/"}}}
        """
            .formatted(String.join(" ", URLS));
    Run run = Run.of(dir, learn("scenario") + WEB + cases);
    assertThat(run.inCase("same").errors()).isEmpty();
    assertThat(run.inCase("bypass").errors()).containsExactly("bypass around.test");
    assertThat(run.inCase("another").errors()).containsExactly("unexpected-contact another.test");
  }

  @Test
  void squidWithTheLearnedAclPassesTheRunAndRefusesAllElse() throws Exception {
    Files.writeString(dir.resolve("learned.conf"), learn("squid"));
    try (Lab origins = Lab.builder().yaml(WEB).start()) {
      Process squid = squid(origins.proxyAddress().getPort());
      try {
        awaitReady(squid);
        assertThat(statuses(origins, URLS))
            .hasSameSizeAs(URLS)
            .allMatch(each -> each.endsWith(" 200"));
        List<String> others =
            List.of(
                "https://another.test/",
                "https://around.test/",
                "https://sub.example.com/",
                "http://example.com/",
                "https://mirror.test:8443/",
                "http://203.0.113.8/");
        assertThat(statuses(origins, others))
            .hasSameSizeAs(others)
            .allMatch(each -> each.contains("403"));
      } finally {
        squid.destroyForcibly().waitFor();
      }
    }
  }

  private static String learn(String format) throws Exception {
    Command.Result result =
        Command.proxyproof(
                "learn", "--format", format, learnedFrom.folder().resolve("journal.jsonl"))
            .run();
    assertThat(result.exit()).as(result.err()).isZero();
    assertThat(result.err()).startsWith("defect: bypass: around.test:443");
    return result.out();
  }

  /** Squid hands what it allows to the lab, which allows everything. */
  private static Process squid(int parentPort) throws IOException {
    Files.writeString(
        dir.resolve("squid.conf"),
        """
        http_port 127.0.0.1:13128
        include %s
        cache_peer 127.0.0.1 parent %d 0 no-query no-digest no-netdb-exchange
        never_direct allow all
        dns_nameservers 127.0.0.1
        access_log none
        cache_log /dev/null
        pid_filename none
        pinger_enable off
        visible_hostname squid.test
        """
            .formatted(dir.resolve("learned.conf"), parentPort));
    // As root it would switch to a user that cannot read this folder.
    return Command.of("unshare", "--user", "--map-user=1000", "--map-group=1000")
        .and(Needs.program("squid"), "-N", "-d1", "-f", dir.resolve("squid.conf"))
        .and("-n", "learned" + ProcessHandle.current().pid())
        .builder()
        .redirectErrorStream(true)
        .start();
  }

  private static void awaitReady(Process squid) throws IOException {
    StringBuilder log = new StringBuilder();
    while (log.indexOf("Accepting HTTP") < 0 || log.indexOf("Configuring Parent") < 0) {
      String line = squid.inputReader().readLine();
      assertThat(line).as("Squid stopped: %s", log).isNotNull();
      log.append(line).append('\n');
    }
    assertThat(log).doesNotContain("learned_");
  }

  /** For each URL, the status of its CONNECT and of its request. */
  private static List<String> statuses(Lab origins, List<String> urls) throws Exception {
    return Command.of(Needs.program("curl"), "-gs", "-x", "127.0.0.1:13128")
        .and(
            "--cacert",
            origins.expand("${ca.file}"),
            "-w",
            "%{stderr}%{http_connect} %{http_code}\n")
        .and(urls.toArray())
        .run()
        .err()
        .lines()
        .toList();
  }
}
