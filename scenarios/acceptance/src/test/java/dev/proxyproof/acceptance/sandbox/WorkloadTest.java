package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a workload is given, and what is kept from it. */
class WorkloadTest {
  @TempDir Path dir;

  @Test
  void aCommandKeepsItsStreamsWordsFolderAndUserButNotTheCallersSecrets() throws Exception {
    Files.createDirectory(dir.resolve(".aws"));
    Files.writeString(dir.resolve(".aws/credentials"), "secret");
    Files.writeString(
        dir.resolve("s.yaml"), "expect: [{host: '*', route: none}]\nrun: {command: ['false']}");
    Files.writeString(
        dir.resolve("work.sh"),
        """
        cat; id -u; pwd; printf '<%s>' "$@"; echo; echo only-this >&2
        echo "[$AWS_PROFILE$ALL_PROXY$SSL_CERT_DIR$NODE_USE_ENV_PROXY] $KEPT $no_proxy"
        ls -A ~/.aws; test -S engine.sock || echo hidden
        """);
    // The shell makes the bytes, so that this JVM's own locale has no part in them.
    List<String> machine = new ArrayList<>(Machine.notRoot());
    machine.addAll(List.of("sh", "-c", "echo input | \"$@\" \"$(printf 'caf\\303\\251')\"", "sh"));
    try (ServerSocketChannel engine = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      engine.bind(UnixDomainSocketAddress.of(dir.resolve("engine.sock")));
      Command command =
          Machine.command(
                  machine,
                  dir,
                  "s.yaml",
                  "--",
                  "sh",
                  "work.sh",
                  "${workdir}",
                  "it's",
                  "",
                  "@s.yaml",
                  "--")
              .env("LC_ALL", "C")
              .env("DOCKER_HOST", "unix://" + dir.resolve("engine.sock"))
              .env("AWS_PROFILE", "real")
              .env("ALL_PROXY", "socks5://a.test")
              .env("SSL_CERT_DIR", "/x")
              .env("NODE_USE_ENV_PROXY", "1")
              .env("KEPT", "kept");

      Run run = Machine.finish(command, dir);

      assertThat(run.exit()).as(run.err()).isZero();
      assertThat(run.out().lines())
          .containsExactly(
              "input",
              "1234",
              dir.toRealPath().toString(),
              "<${workdir}><it's><><@s.yaml><--><café>",
              "[] kept localhost,127.0.0.1,::1,169.254.169.254,fd00:ec2::254",
              "hidden");
      assertThat(run.err()).startsWith("only-this\n");
    }
  }

  @Test
  void theManualsExamplePassesUntilItsTimeIsCut() throws Exception {
    String page = Files.readString(Needs.root().resolve("docs/reference/sandbox.md"));
    String example = page.split("```yaml\n")[1].split("```")[0];

    Run run = Run.of(dir, example);
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).startsWith("1.4.2");

    Run cut = Run.of(dir, example, "--timeout", "100ms", "--", "sleep", "600");
    assertThat(cut.exit()).as(cut.err()).isEqualTo(1);
    assertThat(cut.errors()).contains("workload-failed");
    assertThat(cut.err()).contains("still running at its time limit");
  }

  @Test
  void clientsFindTheProxyAndTrustWhatTheScenarioSays() throws Exception {
    Needs.program("wget");
    Run run =
        Run.of(
            dir,
            """
            proxy: {auth: {user: ci, password: "p@ss 'w\\"rd"}}
            web: {a.test: {/: {text: "hello\\n"}}}
            cases:
              clients:
                run:
                  files:
                    bin/work: |
                      #!/bin/sh
                      wget -qO- https://a.test/ && "$JAVA" -XX:TieredStopAtLevel=1 Fetch.java
                    Fetch.java: |
                      import java.net.*;
                      class Fetch {
                        public static void main(String[] a) throws Exception {
                          System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
                          Authenticator.setDefault(new Authenticator() {
                            protected PasswordAuthentication getPasswordAuthentication() {
                              return new PasswordAuthentication(System.getProperty("https.proxyUser"),
                                  System.getProperty("https.proxyPassword").toCharArray());
                            }
                          });
                          new URL("https://a.test/").openStream().transferTo(System.out);
                          new URL("http://169.254.169.254/latest/meta-data/").openStream().close();
                        }
                      }
                  command: [bin/work]
                  env: {JAVA: "JAVA_PATH"}
                expect:
                  - {host: a.test, path: /, route: proxy}
                  - {host: 169.254.169.254, route: direct}
              variables:
                run: {command: [printenv, odd.name, https_proxy], env: {odd.name: "$${x}"}, unset: [https_proxy], exit: 1}
                expect: [{host: "*", route: none}]
              distrust:
                run: {command: [curl, -s, "https://a.test/"], trust: none, exit: 60}
            """
                .replace("JAVA_PATH", Command.java()));

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo("hello\nhello\n${x}\n");
    assertThat(run.err()).contains("Picked up JAVA_TOOL_OPTIONS").doesNotContain("p@ss", "p%40ss");
    assertThat(Files.readString(run.folder().resolve("clients/journal.jsonl")))
        .doesNotContain("p@ss", "p%40ss");
  }
}
