package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of docs/guide/vm.md on the Debian image of examples/vm, which {@code
 * .ci/install slow/vm} builds.
 */
@Tag("slow")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class VmExampleTest {
  @TempDir Path dir;

  private Run boot(String name) throws Exception {
    Needs.sealed();
    Path image = Needs.tool("debian.qcow2");
    FileTime built = Files.getLastModifiedTime(image);
    Path example = Files.createDirectory(dir.resolve("examples")).resolve("vm");
    Command.of("cp", "-r", Needs.root().resolve("examples/vm"), example).output();
    Files.deleteIfExists(example.resolve("debian.qcow2"));
    Files.createSymbolicLink(example.resolve("debian.qcow2"), image);
    String line =
        Files.readAllLines(Needs.root().resolve("docs/guide/vm.md")).stream()
            .filter(each -> each.startsWith("./proxyproof ") && each.contains(" " + name + " "))
            .findFirst()
            .orElseThrow();
    Object[] arguments = line.replace("./proxyproof ", "").split(" ");

    // The longer limit is for a machine that runs other tests too.
    Run run = Machine.finish(Command.proxyproof(arguments).and("--timeout", "18m").in(dir), dir);

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(Files.getLastModifiedTime(image)).isEqualTo(built);
    assertThat(console(run)).contains("the agent is installed");
    return run;
  }

  private static String console(Run run) throws IOException {
    return Files.readString(run.folder().resolve("console.log"));
  }

  @Test
  void brokenUserDataFailsAndNamesEachHost() throws Exception {
    Run run = boot("broken");

    assertThat(run.errors())
        .containsOnly(
            "bypass config.example.com", "bypass apt.example.com", "bypass get.example.com");
    assertThat(run.err())
        .contains("cloud-init fetches #include", "give apt the proxy", "at the top of runcmd");
  }

  @Test
  void fixedUserDataPasses() throws Exception {
    Run run = boot("fixed");

    assertThat(run.verdict().path("passed").asBoolean()).isTrue();
    assertThat(console(run)).contains("Datasource DataSourceEc2");
  }

  @Test
  void variablesReachTheUnitsOfAUefiDiskOnGcp() throws Exception {
    Run run = boot("proxy-in-image");

    assertThat(run.verdict().path("passed").asBoolean()).isTrue();
    assertThat(Machine.attempts(run)).contains("proxy GET config.example.com:443 served");
    assertThat(console(run)).contains("BdsDxe", "Datasource DataSourceGCE");
  }
}
