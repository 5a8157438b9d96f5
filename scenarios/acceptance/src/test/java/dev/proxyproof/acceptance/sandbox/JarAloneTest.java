package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar in an empty folder, with no scenario, for a user who is not root. */
class JarAloneTest {
  @TempDir Path dir;

  @Test
  void demoShowsTheBypassAndItsFix() throws Exception {
    Command.Result demo = Machine.jar(Machine.notRoot(), dir).and("demo").run();

    assertThat(demo.exit()).as(demo.err()).isZero();
    assertThat(demo.out() + demo.err()).containsSubsequence("BYPASS", "amazonaws.com", "PASSED");
    assertThat(dir.toFile().list()).containsExactly("proxyproof.jar");
  }

  @Test
  void curlPassesAndLeavesNothingBehind() throws Exception {
    Command.Result curl =
        Machine.jar(Machine.notRoot(), dir)
            .and("run", "--", "curl", "https://example.com/")
            .env("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + dir)
            .run();

    assertThat(curl.exit()).as(curl.err()).isZero();
    assertThat(curl.err()).containsPattern("proxy +GET https://example.com/").contains("PASSED");
    assertThat(dir.toFile().list()).containsExactly("proxyproof.jar");
  }

  @Test
  void curlAroundTheProxyFailsAndNamesTheHost() throws Exception {
    Run run =
        Machine.run(Machine.notRoot(), dir, "--", "curl", "--noproxy", "*", "https://example.com/");

    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.errors()).contains("bypass example.com");
    assertThat(run.err()).contains("BYPASS  example.com:443");
    assertThat(run.folder().toFile().list())
        .contains(
            "journal.jsonl", "verdict.json", "junit.xml", "report.html", "access.log", "ca.pem");
  }
}
