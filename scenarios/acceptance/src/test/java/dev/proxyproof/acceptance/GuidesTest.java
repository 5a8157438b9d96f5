package dev.proxyproof.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.ManualPage;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the guides that need only one machine, from an empty folder. */
class GuidesTest {
  @TempDir Path dir;

  private Command.Result follow(ManualPage guide) throws Exception {
    Needs.sealed();
    Files.writeString(dir.resolve("scenario.yaml"), guide.block("yaml"));
    Command.Result result =
        Command.of("bash", "-ec", Command.shellFunction() + guide.script("sh")).in(dir).run();
    assertThat(result.exit()).as(result.out() + result.err()).isZero();
    return result;
  }

  @Test
  void gateAScript() throws Exception {
    Needs.program("curl");
    ManualPage guide = ManualPage.named("guide/ci");
    Files.writeString(dir.resolve("install.sh"), guide.block("sh install.sh"));

    assertThat(follow(guide).out()).contains("4 of 4 networks passed");
    assertThat(dir.resolve("out").toFile().list())
        .contains("junit.xml", "summary.md", "report.html");
  }

  @Test
  void checkAnOpenShiftInstall() throws Exception {
    ManualPage guide = ManualPage.named("guide/openshift");
    Files.writeString(dir.resolve("install-config.yaml"), guide.block("yaml install-config"));

    Command.Result result = follow(guide);

    assertThat(result.out()).contains("effective noProxy: ");
    assertThat(result.err()).contains("BYPASS", "Ignition 2.23");
  }
}
