package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in a small checkout, whose Maven only copies the jar that this build made. */
class LauncherTest {
  @TempDir Path dir;

  @Test
  void buildsOnlyWhenASourceIsNewerThanTheJar() throws Exception {
    Path source = write("checkout/proxy/src/main/A.java", "");
    Path link = Files.createSymbolicLink(dir.resolve("link"), dir.relativize(launcher()));
    write(
        "bin/mvn",
        "#!/bin/sh\necho maven speaks; cp \"$JAR\" scenarios/jar/target/proxyproof.jar\n");
    Command version =
        Command.of(link, "--version")
            .env("JAR", Command.jar())
            .env("PATH", dir.resolve("bin") + ":" + System.getenv("PATH"));

    Command.Result first = version.run();
    assertThat(first.out()).matches("proxyproof \\d\\S+\n");
    assertThat(first.err()).contains("maven speaks");
    assertThat(version.run().err()).isEmpty();

    Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(60)));
    write("bin/mvn", "#!/bin/sh\nexit 1\n");
    Command.Result stale = version.run();
    assertThat(stale.exit()).isEqualTo(3);
    assertThat(stale.out()).isEmpty();
    assertThat(stale.err()).contains("the build failed");
  }

  @Test
  void namesWhatIsMissing() throws Exception {
    Path launcher = launcher();
    write("old/bin/java", "");
    write("old/release", "JAVA_VERSION=\"1.8.0_402\"\n");
    Path tools = Files.createDirectory(dir.resolve("tools"));
    for (String tool : List.of("dirname", "readlink", "sed", "mkdir")) {
      write("tools/" + tool, "#!/bin/sh\nexec " + Needs.program(tool) + " \"$@\"\n");
    }
    Map<String, String> remedies =
        Map.of(
            dir.resolve("none").toString(), "install JDK 17",
            dir.resolve("old").toString(), "is Java 8; install JDK 17",
            System.getProperty("java.home"), "apt install maven");

    for (Map.Entry<String, String> each : remedies.entrySet()) {
      Command.Result result =
          Command.of(launcher, "list")
              .env("JAVA_HOME", each.getKey())
              .env("PATH", tools.toString())
              .run();

      assertThat(result.exit()).isEqualTo(3);
      assertThat(result.err()).contains(each.getValue());
    }
  }

  private Path launcher() throws IOException {
    write("checkout/pom.xml", "");
    return write("checkout/proxyproof", Files.readString(Needs.root().resolve("proxyproof")));
  }

  private Path write(String name, String text) throws IOException {
    Path file = dir.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
