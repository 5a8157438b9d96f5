package dev.proxyproof.acceptance.embed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code examples/gradle} with the built jar. {@code .ci/install slow/gradle} gets the rest. */
@Tag("slow")
@Timeout(900)
class GradleExampleTest {
  private static final String JVM_FLAGS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  @TempDir Path dir;

  @Test
  void eachFrameworkPassesAndFailsOnABypassThatTheCodeSwallows() throws Exception {
    Needs.sealed();
    Needs.that(
        Files.isDirectory(Path.of(System.getProperty("user.home"), ".m2/repository/org/testng")),
        "TestNG is missing; .ci/install slow/gradle gets it");
    Command.of("cp", "-r", Needs.root().resolve("examples/gradle") + "/.", dir).output();
    Files.copy(Path.of(Command.jar()), dir.resolve("proxyproof.jar"));
    Files.writeString(
        dir.resolve("built-jar.gradle"),
        """
        allprojects {
            repositories.exclusiveContent {
                forRepository { repositories.flatDir { dirs rootDir } }
                filter { includeGroup 'dev.proxyproof' }
            }
        }
        """);

    Command.Result good = gradle();

    assertThat(good.exit()).as(good.out() + good.err()).isZero();
    assertThat(good.out().lines().filter(line -> line.endsWith(" PASSED"))).hasSize(3);

    Path code = dir.resolve("src/test/java/com/example/Releases.java");
    Files.writeString(
        code,
        Files.readString(code)
            .replace(
                "throws IOException {",
                """
                throws IOException {
                try { new java.net.Socket("mirror.corp.test", 443); } catch (IOException e) {}
                """));

    Command.Result bad = gradle();

    assertThat(bad.exit()).as(bad.out() + bad.err()).isOne();
    assertThat(bad.out().split("> Task :"))
        .filteredOn(task -> task.contains("BYPASS  mirror.corp.test:443"))
        .as(bad.out() + bad.err())
        .allMatch(task -> task.contains("com.example.Releases.latest(Releases.java:"))
        .extracting(task -> task.split("\\s")[0])
        .containsExactlyInAnyOrder("test", "junit4", "testng");
    assertThat(dir.resolve("build/proxyproof"))
        .isDirectoryRecursivelyContaining("glob:**/report.html");
  }

  private Command.Result gradle() throws Exception {
    return Command.of(Needs.tool("gradle/bin/gradle"), "--offline", "--no-daemon", "--continue")
        .and("--console=plain", "--init-script", "built-jar.gradle", "test", "junit4", "testng")
        .env("GRADLE_USER_HOME", dir.resolve("home").toString())
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("JAVA_TOOL_OPTIONS", JVM_FLAGS)
        .in(dir)
        .run();
  }
}
