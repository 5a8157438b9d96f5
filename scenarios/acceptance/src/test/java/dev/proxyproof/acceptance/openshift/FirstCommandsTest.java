package dev.proxyproof.acceptance.openshift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code demo} and {@code list}, as someone with nothing but Java meets them. */
class FirstCommandsTest {
  @TempDir Path dir;

  /** Under another system's name the lab takes NIO, and no program is within reach. */
  @Test
  void theDemoNeedsNeitherLinuxNorAnyProgramAndLeavesNothing() throws Exception {
    Needs.sealed();
    Command.Result result =
        Command.of(
                Command.java(),
                "-XX:TieredStopAtLevel=1",
                "-Dos.name=FreeBSD",
                "-Djava.io.tmpdir=" + dir)
            .and("-DsocksProxyHost=127.0.0.1", "-jar", Command.jar(), "demo")
            .env("PATH", dir.toString())
            .env("https_proxy", "http://127.0.0.1:9")
            .in(dir)
            .run();

    assertThat(result.exit()).as(result.err()).isZero();
    assertThat(result.err()).isEmpty();
    assertThat(result.out())
        .containsSubsequence(
            "broken", "BYPASS  infra.s3.amazonaws.com:443", "REPRODUCED", "fixed", "PASSED")
        .containsPattern("proxy +GET https://infra.s3.amazonaws.com/bootstrap.ign +200");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void anEntryIsDescribedAndCopiedButNeverOverAnotherFile() throws Exception {
    assertThat(proxyproof("list", "malformed-ssh-key").out())
        .contains(
            "\n\nStaging:", "broken  reproduces invalid-config", "fixed   passes", "only Java");

    assertThat(proxyproof("list", "malformed-ssh-key", "--copy", "mine").exit()).isZero();
    assertThat(proxyproof("check", "mine/scenario.yaml").out())
        .contains("cases: broken, fixed", "OK");

    Command.Result again = proxyproof("list", "bundled-roots", "--copy", "mine");
    assertThat(again.exit()).isEqualTo(2);
    assertThat(dir.resolve("mine/scenario.yaml")).content().contains("SSH key");
    assertThat(Command.proxyproof("run", "mine").in(dir).run().err())
        .contains("mine is a folder; name its scenario");
  }

  @Test
  void aMisspeltNameGetsTheNearest() throws Exception {
    Command.Result result = proxyproof("list", "bundled-root");

    assertThat(result.exit()).isEqualTo(2);
    assertThat(result.err()).contains("did you mean 'bundled-roots'");
    assertThat(Command.proxyproof("list", "azure").run().err())
        .contains("did you mean 'azure-metadata-no-proxy'?");
  }

  private Command.Result proxyproof(Object... arguments) throws Exception {
    return Command.proxyproof(arguments).in(dir).run();
  }
}
