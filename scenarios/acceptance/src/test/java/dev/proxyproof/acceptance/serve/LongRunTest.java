package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lab with {@code --state}, through a crash and through more traffic than its heap holds. */
class LongRunTest {
  private static final String CURL = "curl -fs --fail-early -x 127.0.0.1:3128 ";

  @TempDir Path folder;

  @BeforeEach
  void writeScenario() throws IOException {
    Needs.program("curl");
    Files.writeString(
        folder.resolve("scenario.yaml"),
        """
        allowBlindSpots: true
        web: {"*.example.com": {"/*": {text: "hello\\n"}}}
        s3: {buckets: {infra: {}}}
        run: {env: {SIGNED: "${presign:infra/key}"}}
        expect:
          - {host: banned.example.com, route: none}
          - {host: a.example.com, route: proxy}
        """);
  }

  private static Served serve(Host host) throws IOException {
    return new Served(
        host,
        host.proxyproof("serve", "scenario.yaml", "--state", "state")
            .env("JAVA_TOOL_OPTIONS", "-Xmx32m -XX:+ExitOnOutOfMemoryError"));
  }

  @Test
  void afterAKillUnderLoadAllIsKeptAndTheCrashShows() throws Exception {
    try (Host host = new Host(folder)) {
      String ca;
      long answered = 0;
      try (Served lab = serve(host)) {
        ca = lab.call("ca");
        lab.call("objects/infra/key", "-X", "PUT", "-d", "content");
        host.sh("cp -r state/client before");
        Process load =
            host.command(
                    "sh",
                    "-c",
                    "exec " + CURL + "-Z --parallel-max 8 'http://a.example.com/[1-1000000]'")
                .builder()
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader replies = load.inputReader()) {
          while (replies.readLine() != null) {
            if (++answered == 1500) {
              lab.kill();
            }
          }
        } finally {
          load.destroyForcibly();
        }
      }
      assertThat(answered).isGreaterThanOrEqualTo(1500);
      String old = host.sh("md5sum state/journal/1/part-000001-*");

      String since;
      try (Served lab = serve(host)) {
        assertThat(lab.call("ca")).isEqualTo(ca);
        assertThat(host.sh(". before/proxyproof.env; curl -fsS --cacert before/ca.pem \"$SIGNED\""))
            .as("by the old CA and signature")
            .isEqualTo("content");
        assertThat(lab.call("journal/stream?host=a.example.com").lines().count())
            .isGreaterThanOrEqualTo(answered);

        Command.Result spanning = lab.verify("--out", "spanning");
        assertThat(spanning.exit()).isEqualTo(1);
        assertThat(new Run(1, "", "", folder.resolve("spanning")).errors())
            .containsExactly("journal-incomplete");

        since = spanning.out().replaceFirst("(?s).*--since\\s+(\\S+).*", "$1");
        host.sh(CURL + "http://a.example.com/");
        assertThat(lab.stop().out()).contains("JOURNAL-INCOMPLETE");
      }
      Command.Result later =
          host.proxyproof("verify", "scenario.yaml", "--journal", "state", "--since", since).run();
      assertThat(later.exit()).as(later.out() + later.err()).isZero();
      assertThat(host.sh("md5sum state/journal/1/part-000001-*")).isEqualTo(old);
      assertThat(host.sh("find state/keys state/simulators -type f -printf '%m\\n'").lines())
          .hasSizeGreaterThan(4)
          .containsOnly("600");
    }
  }

  @Test
  void theJournalRotatesPastTheHeapsSizeAndVerdictsCoverAllOfIt() throws Exception {
    int requests = 12_000;
    try (Host host = new Host(folder)) {
      try (Served lab = serve(host)) {
        host.sh(CURL + "http://banned.example.com/");
        String padding = "x".repeat(2000);
        host.sh(
            CURL
                + "-A "
                + padding
                + " -Z --parallel-max 4 'http://a.example.com/[1-"
                + requests
                + "]"
                + padding
                + "'");

        assertThat(Long.parseLong(host.sh("cat state/journal/1/part-* | wc -c").strip()))
            .isGreaterThan(32 << 20);
        assertThat(host.sh("ls state/journal/1/part-*").lines()).hasSizeGreaterThan(2);
        assertThat(lab.errors("")).containsExactly("unexpected-contact banned.example.com");
        assertThat(lab.errors("?client=127.0.0.1"))
            .containsExactly("unexpected-contact banned.example.com");
        assertThat(lab.stop().out()).contains((requests + 1) + " through the proxy");
      }

      // A second lab, which saw nothing wrong, does not make up for the part that the first lost.
      host.sh("mv state first; rm first/journal/1/part-000001-*");
      try (Served lab = serve(host)) {
        host.sh(CURL + "http://a.example.com/");
        assertThat(lab.stop().out()).contains("PASSED");
      }
      assertThat(host.proxyproof("verify", "scenario.yaml", "--journal", "first", "state").run())
          .satisfies(
              both ->
                  assertThat(both.out()).contains("JOURNAL-INCOMPLETE", "first begins at entry"))
          .extracting(Command.Result::exit)
          .isEqualTo(1);
    }
  }
}
