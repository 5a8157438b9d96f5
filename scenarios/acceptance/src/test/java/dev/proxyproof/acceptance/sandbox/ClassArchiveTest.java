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
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's archive of classes: once with the real JVM, and its corners with a script. */
class ClassArchiveTest {
  /** Prints the archive that it was given. With $MEET, a dump waits there for another. */
  private static final String FAKE_JAVA =
      """
      #!/bin/sh
      for word; do
        case $word in
          -XX:SharedArchiveFile=*) archive=${word#*=} ;;
          -Xshare:dump)
            echo noise; echo noise >&2; echo dump >>"$DUMPS"
            eval "${MEET:-}"
            echo classes >"$archive"; exit ;;
          -Xshare:on) exit "${CHECK:-0}" ;;
        esac
      done
      [ -z "${archive:-}" ] || cat "$archive"
      """;

  @TempDir Path dir;
  private Path target;
  private Path jar;

  @BeforeEach
  void checkOut() throws IOException {
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxr-xr-x"));
    target = Files.createDirectories(dir.resolve("scenarios/jar/target"));
    for (String name : List.of("proxyproof", "pom.xml", "scenarios/jar/warm-up.yaml")) {
      Files.copy(Needs.root().resolve(name), dir.resolve(name));
    }
    jar = Files.copy(Path.of(Command.jar()), target.resolve("proxyproof.jar"));
  }

  @Test
  void theFirstRunMakesItInSilenceAndABrokenOneDoesNoHarm() throws Exception {
    Needs.sealed();
    Command.Result first =
        real("run", "--", "sh", "-c", "curl -so /dev/null http://a.test/; echo out; echo err >&2")
            .run();
    assertThat(first.exit()).as(first.err()).isZero();
    assertThat(first.out()).isEqualTo("out\n");
    assertThat(first.err()).startsWith("err\n");

    // Only a warm-up that got as far as the sandbox's verdict loads these.
    assertThat(real("--version").env("_JAVA_OPTIONS", "-XX:+PrintSharedArchiveAndExit").run().out())
        .contains(
            "dev.proxyproof.internal.placement.netfilter.PacketCounters",
            "sun.security.ssl.ServerHello",
            "picocli.CommandLine",
            "archive is valid");

    Path archive = target.resolve(made().get(0));
    Files.delete(archive);
    Files.setLastModifiedTime(
        Files.writeString(archive, "x".repeat(5000)), Files.getLastModifiedTime(jar));
    Command.Result broken = real("--version").run();
    assertThat(broken.out() + broken.err()).matches("proxyproof \\S+\n");
  }

  @Test
  void thereIsOneForEachJdkUntilTheJarChanges() throws Exception {
    for (String jdk : List.of("a", "a", "b", "a")) {
      assertThat(fake(List.of(), jdk).run()).isEqualTo(new Command.Result(0, "classes\n", ""));
    }
    assertThat(dumps()).isEqualTo(2);
    assertThat(made()).hasSize(2);

    Files.setLastModifiedTime(jar, FileTime.from(Instant.now().plusSeconds(3600)));
    fake(List.of(), "a").run();
    fake(List.of(), "a").run();
    assertThat(dumps()).isEqualTo(3);
    assertThat(made()).hasSize(1);
  }

  @Test
  void oneThatFailsItsCheckIsNeitherUsedNorMadeAgain() throws Exception {
    Command launcher = fake(List.of(), "a").env("CHECK", "1");

    assertThat(List.of(launcher.run(), launcher.run())).containsOnly(new Command.Result(0, "", ""));
    assertThat(dumps()).isEqualTo(1);
  }

  @Test
  void twoLaunchersMayMakeItAtOnce() throws Exception {
    Command.of("mkfifo", dir.resolve("meet")).run();
    Process one = fake(List.of(), "a").env("MEET", ": >meet").builder().start();
    try {
      assertThat(fake(List.of(), "a").env("MEET", ": <meet").run().out()).isEqualTo("classes\n");
      assertThat(one.getInputStream()).hasContent("classes\n");
      assertThat(made()).hasSize(1);
    } finally {
      one.descendants().forEach(ProcessHandle::destroyForcibly);
      one.destroyForcibly();
    }
  }

  @Test
  void aReadOnlyCheckoutRunsWithoutOne() throws Exception {
    Needs.sealed();
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("r-xr-xr-x"));

    assertThat(fake(Machine.notRoot(), "a").run()).isEqualTo(new Command.Result(0, "", ""));
    assertThat(made()).isEmpty();
  }

  private Command real(Object... arguments) {
    return Command.of(dir.resolve("proxyproof"))
        .and(arguments)
        .env("JAVA_HOME", System.getProperty("java.home"));
  }

  private Command fake(List<String> prefix, String jdk) throws IOException {
    Path java = dir.resolve(jdk + "/bin/java");
    if (!Files.exists(java)) {
      Files.createDirectories(java.getParent());
      Files.setPosixFilePermissions(
          Files.writeString(java, FAKE_JAVA), PosixFilePermissions.fromString("rwxr-xr-x"));
      Files.writeString(dir.resolve(jdk + "/release"), "JAVA_VERSION=\"17.0.1\"\n");
    }
    return Command.of(prefix.toArray())
        .and("./proxyproof", "run")
        .env("JAVA_HOME", dir.resolve(jdk).toString())
        .env("DUMPS", dir.resolve("dumps").toString())
        .in(dir);
  }

  private int dumps() throws IOException {
    return Files.readAllLines(dir.resolve("dumps")).size();
  }

  private List<String> made() {
    return Stream.of(target.toFile().list()).filter(name -> name.startsWith("classes")).toList();
  }
}
