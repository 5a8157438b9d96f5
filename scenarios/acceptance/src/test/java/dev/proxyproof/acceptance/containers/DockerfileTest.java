package dev.proxyproof.acceptance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.Capability;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.MountableFile;

@Tag("docker")
@Timeout(300)
class DockerfileTest {
  @Test
  void withoutPrivilegesItIsAPlainProxyThatGivesNoPass() throws Exception {
    Path scenario = Needs.root().resolve("examples/compose/scenario.yaml");
    try (GenericContainer<?> lab = new GenericContainer<>(Docker.labImage())) {
      lab.withCommand("serve", "/scenario.yaml")
          .withCopyFileToContainer(MountableFile.forHostPath(scenario, 0644), "/scenario.yaml")
          // The JVM then refuses to start unless the class archive fits.
          .withEnv("JAVA_TOOL_OPTIONS", "-Xshare:on")
          .withExposedPorts(3128)
          .withCreateContainerCmdModifier(
              create ->
                  create
                      .getHostConfig()
                      .withCapDrop(Capability.ALL)
                      .withSecurityOpts(List.of("no-new-privileges")))
          .waitingFor(Wait.forHealthcheck())
          .start();

      Command.Result fetch =
          Command.of(Needs.program("curl"), "-fsS", "http://mirror.corp.test/release.txt")
              .and("--proxy", "127.0.0.1:" + lab.getMappedPort(3128))
              .run();
      var verify =
          lab.execInContainer(
              "proxyproof", "verify", "/scenario.yaml", "--lab", "http://127.0.0.1:3129");

      assertThat(fetch.out()).as(fetch.err()).isEqualTo("1.4.2\n");
      assertThat(lab.execInContainer("id", "-u").getStdout()).isEqualTo("31280\n");
      assertThat(verify.getExitCode()).as(verify.getStderr()).isEqualTo(1);
      assertThat(verify.getStdout()).containsIgnoringCase("blind");
    }
  }

  @Test
  void withNetAdminItCapturesUnasked() throws Exception {
    try (GenericContainer<?> lab = new GenericContainer<>(Docker.labImage())) {
      lab.withCreateContainerCmdModifier(
              create -> create.getHostConfig().withCapAdd(Capability.NET_ADMIN))
          .waitingFor(Wait.forLogMessage("ready\n", 1))
          .start();

      String token =
          Docker.run(
              "run",
              "--rm",
              "--network=container:" + lab.getContainerId(),
              Docker.CLIENTS,
              "curl",
              "-fsS",
              "-XPUT",
              "-HX-aws-ec2-metadata-token-ttl-seconds:60",
              "http://169.254.169.254/latest/api/token");

      assertThat(token).isNotEmpty();
    }
  }

  @Test
  void itIsUnhealthyWhenNoLabAnswers() throws Exception {
    assertThat(Command.of("docker", "run", "--rm", Docker.labImage(), "health").run().exit())
        .isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "--read-only, --proxy-port=3128, --tmpfs /tmp:exec",
    "--cap-drop=NET_ADMIN, --container, --cap-add NET_ADMIN",
    "--cap-add=NET_ADMIN --network=host, --proxy-port=3128, drop --network host",
    "--cap-add=NET_ADMIN --security-opt=no-new-privileges, --container, --user 0:31280"
  })
  void itRefusesWhereItCannotOrShouldNotCapture(String options, String argument, String remedy)
      throws Exception {
    Command.Result result =
        Command.of("docker", "run", "--rm")
            .and((Object[]) options.split(" "))
            .and(Docker.labImage(), "serve", argument)
            .run();

    assertThat(result.exit()).as(result.err()).isEqualTo(3);
    assertThat(result.err()).contains(remedy).hasLineCount(1);
  }
}
