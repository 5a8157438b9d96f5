package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can only be seen in a JVM that has done nothing else. */
class OwnJvmTest {
  private static final String MODULES = "--add-modules=java.instrument,jdk.unsupported";

  @TempDir Path dir;

  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  private Command java(Class<?> main, String... flags) throws Exception {
    Path classes = Path.of(main.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Command.of(Command.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        .and("-Djava.io.tmpdir=" + Files.createDirectories(dir.resolve("tmp x")))
        .and((Object[]) flags)
        .and("-cp", Command.jar() + File.pathSeparator + classes, main.getName());
  }

  @Test
  void manyLabsLeaveNoThreadDescriptorOrFile() throws Exception {
    assertThat(java(ManyLabs.class).and(Integer.getInteger("proxyproof.labs", 50)).run())
        .isEqualTo(new Command.Result(0, "threads [], descriptors 0, files []\n", ""));
  }

  /** Prints where names lead during capture and after it. The hosts file maps them to loopback. */
  static final class Names {
    public static void main(String[] names) throws IOException {
      try (Lab lab = Lab.builder().capture().start();
          ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
        for (String name : names) {
          try (Socket socket = new Socket(name, server.getLocalPort())) {
            System.out.println(
                name + (socket.getInetAddress().isLoopbackAddress() ? " real" : " lab"));
          }
        }
        lab.attempts().forEach(attempt -> System.out.println("recorded " + attempt.host()));
      }
      System.out.println("afterwards " + InetAddress.getByName("other.test").getHostAddress());
    }
  }

  private String hosts() throws IOException {
    return "-Djdk.net.hosts.file="
        + Files.writeString(
            dir.resolve("hosts"), "127.0.0.1 localhost docker.test db.test other.test\n");
  }

  @Test
  void theDockerHostAndListedHostsPassThroughAndCaptureEnds() throws Exception {
    Command.Result result =
        java(Names.class, hosts(), "-Dproxyproof.passThrough=db.test")
            .env("DOCKER_HOST", "tcp://docker.test:2375")
            .and("docker.test", "db.test", "other.test")
            .run();

    assertThat(result)
        .isEqualTo(
            new Command.Result(
                0,
                """
                docker.test real
                db.test real
                other.test lab
                recorded other.test
                afterwards 127.0.0.1
                """,
                ""));
    assertThat(dir.resolve("tmp x")).isEmptyDirectory();
  }

  @Test
  void aJvmThatRefusesAgentsFailsBeforeAnyConnection() throws Exception {
    Command.Result result =
        java(
                Names.class,
                hosts(),
                "-XX:-EnableDynamicAgentLoading",
                "--limit-modules=java.se,jdk.unsupported")
            .and("other.test")
            .run();

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .contains("capture cannot attach", "start it with -javaagent:" + Command.jar());
  }

  /** An application's module, which requires none of the JDK's that the agent needs. */
  @Test
  void onTheModulePathTheRemedyWorks() throws Exception {
    Path source = Files.createDirectories(dir.resolve("app/app"));
    Files.writeString(
        source.resolveSibling("module-info.java"), "module app { requires dev.proxyproof; }");
    Files.writeString(
        source.resolve("Main.java"),
        """
        package app;

        public class Main {
          public static void main(String[] arguments) throws Exception {
            System.setProperty("https.proxyHost", "developer.test");
            try (var lab = dev.proxyproof.Lab.builder().proxyVariables().capture().start()) {
              System.out.println(System.getenv("AWS_PROFILE") + " " + System.getProperty("https.proxyHost"));
              java.net.URI.create("https://a.test/").toURL().openStream();
            } catch (java.io.IOException blocked) {
              System.out.println(System.getenv("AWS_PROFILE") + " " + System.getProperty("https.proxyHost"));
              System.out.println(blocked instanceof java.net.UnknownHostException ? "unseen" : "captured");
            }
          }
        }
        """);
    String classes = dir.resolve("classes").toString();
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-p",
                    Command.jar(),
                    "-d",
                    classes,
                    source.resolveSibling("module-info.java").toString(),
                    source.resolve("Main.java").toString()))
        .isZero();

    assertThat(asModule(classes).run().err())
        .contains("start it with " + MODULES)
        .doesNotContain("NoClassDefFoundError");
    assertThat(asModule(classes, MODULES).env("AWS_PROFILE", "mine").run())
        .isEqualTo(new Command.Result(0, "null null\nmine developer.test\ncaptured\n", ""));
  }

  private static Command asModule(String classes, Object... flags) {
    return Command.of(Command.java(), "-XX:TieredStopAtLevel=1")
        .and(flags)
        .and("-p", Command.jar() + File.pathSeparator + classes, "-m", "app/app.Main");
  }

  /** JDK 17 still has its older sockets, which connect from native code. */
  @Test
  void aCanaryThatGetsPastFailsBeforeAnyConnection() throws Exception {
    org.junit.jupiter.api.Assumptions.assumeTrue(Runtime.version().feature() == 17);
    Command.Result result =
        java(Names.class, hosts(), "-Djdk.net.usePlainSocketImpl=true").and("other.test").run();

    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("a connection was not captured");
  }
}
