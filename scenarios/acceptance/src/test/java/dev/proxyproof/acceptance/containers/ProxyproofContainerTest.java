package dev.proxyproof.acceptance.containers;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.Lab;
import dev.proxyproof.testcontainers.ProxyproofContainer;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.startupcheck.OneShotStartupCheckStrategy;
import org.testcontainers.utility.DockerImageName;

@Tag("docker")
@Timeout(300)
class ProxyproofContainerTest {
  private static final String IGNITION =
      "ignition -platform=aws -stage=fetch -root=/tmp -config-cache=/tmp/config.json"
          + " -state-file=/tmp/state -neednet=/tmp/neednet -log-to-stdout";

  @BeforeAll
  static void engine() {
    Docker.require();
  }

  @Test
  void realIgnitionBypassesTheProxyWhenItsStubNamesNone() throws Exception {
    try (var lab = fromDockerfile().withScenario(ignition("broken"));
        var node = lab.attach(oneShot(IGNITION))) {
      node.start();

      assertThatThrownBy(() -> assertThat(lab).hasNoBypass())
          .isInstanceOf(AssertionError.class)
          .hasMessageMatching("(?s).*BYPASS +infra\\.s3\\S*\\.amazonaws\\.com:443.*");
      assertThatThrownBy(() -> assertThat(lab).fetched("*.amazonaws.com").viaProxy())
          .isInstanceOf(AssertionError.class);

      lab.reset();
      assertThat(lab.recording().attempts()).isEmpty();
    }
  }

  @Test
  void realIgnitionPassesWithTheFixedStubInAnImageBuiltFromTheJar() {
    var lab = new ProxyproofContainer().withScenario(ignition("fixed"));
    try (lab;
        var node = lab.attach(oneShot(IGNITION))) {
      node.start();

      assertThat(lab).fetched("169.254.169.254").directly();
      assertThat(lab).fetched("*.amazonaws.com").withPath("/bootstrap.ign").viaProxy();
    }
    // A stopped lab keeps its journal.
    assertThat(lab).hasNoBypass();
  }

  @Test
  void theCasReachTheSystemsBundleOfAReadOnlyContainer() throws Exception {
    Lab.Builder site =
        Lab.builder()
            .yaml("{proxy: {intercept: true}, run: {proxyEnv: lower, trust: system}}")
            .page("https://a.test/", "hello");
    try (var lab = new ProxyproofContainer().withScenario(site);
        var client = lab.attach(idle())) {
      client.withCreateContainerCmdModifier(
          create -> create.withUser("1000").getHostConfig().withReadonlyRootfs(true));
      client.start();

      assertThat(client.execInContainer("curl", "-fsS", "https://a.test/").getStdout())
          .isEqualTo("hello");
      assertThat(client.execInContainer("env").getStdout())
          .doesNotContain("trust-", "HTTPS_PROXY", "JAVA_TOOL_OPTIONS");
      assertThat(lab).fetched("a.test").viaProxy();
    }
  }

  @Test
  void nothingLeavesByTheLabsInterfaceOrThroughDockersResolver() throws Exception {
    try (var outside = new Outside();
        var network = Network.newNetwork();
        var lab = outside.asResolver(fromDockerfile().withNetwork(network));
        var free = outside.asResolver(idle().withNetwork(network).withNetworkAliases("neighbour"));
        var inside = lab.attach(idle().withEnv("no_proxy", "own.test"))) {
      free.start();
      inside.start();
      String neighbour = free.execInContainer("dig", "+short", "neighbour").getStdout().strip();
      String script =
          """
          curl --noproxy '*' --max-time 1 %1$s:7000 &
          dig +tries=1 +time=1 -p 7000 @%1$s udp.test &
          curl --noproxy '*' --max-time 1 '[2001:db8::1]:7000' &
          dig +tries=1 +time=1 resolver.test &
          wait
          """
              .formatted(Docker.BRIDGE);

      inside.execInContainer("sh", "-c", script);

      assertThat(outside.heard()).isEmpty();
      assertThat(lab.recording().attempts())
          .extracting(attempt -> attempt.host() + ":" + attempt.port())
          .containsExactlyInAnyOrder(
              Docker.BRIDGE + ":7000", Docker.BRIDGE + ":7000", "2001:db8::1:7000");
      assertThat(lab.recording().journal()).contains("resolver.test");
      assertThat(free.getContainerInfo().getNetworkSettings().getNetworks().values())
          .anyMatch(joined -> neighbour.equals(joined.getIpAddress()));
      for (String transport : List.of("+notcp", "+tcp")) {
        assertThat(inside.execInContainer("dig", "+short", transport, "neighbour").getStdout())
            .startsWith("198.1");
      }
      assertThat(inside.execInContainer("busybox", "arping", "-c1", Docker.BRIDGE).getStderr())
          .containsPattern("not permitted|permission denied");
      assertThat(inside.execInContainer("env").getStdout())
          .contains("\nno_proxy=own.test\n", "https_proxy=http://proxy.lab.test:3128\n");

      free.execInContainer("sh", "-c", script);
      assertThat(outside.heard()).containsExactly("tcp", "udp", "dns");

      Docker.run("kill", lab.getContainerId());
      assertThatThrownBy(() -> assertThat(lab).hasNoBypass())
          .isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void aLabThatCannotCaptureSaysWhyAndDoesNotStart() throws Exception {
    try (var lab = fromDockerfile()) {
      lab.withCreateContainerCmdModifier(create -> create.getHostConfig().withCapAdd());

      assertThatThrownBy(lab::start).hasStackTraceContaining("--cap-add NET_ADMIN");
      assertThatThrownBy(lab::recording).hasMessageContaining("the lab is not running");
    }
  }

  private static ProxyproofContainer fromDockerfile() throws Exception {
    return new ProxyproofContainer(DockerImageName.parse(Docker.labImage()));
  }

  private static Lab.Builder ignition(String caseName) {
    Path file = Needs.root().resolve("examples/ignition/scenario.yaml");
    return Lab.builder().scenario(file).scenarioCase(caseName);
  }

  private static GenericContainer<?> oneShot(String command) {
    return new GenericContainer<>(Docker.CLIENTS)
        .withCommand(command)
        .withStartupCheckStrategy(new OneShotStartupCheckStrategy());
  }

  private static GenericContainer<?> idle() {
    return new GenericContainer<>(Docker.CLIENTS).withCommand("sleep 300");
  }

  /** Listeners on the engine's bridge, which stand for the world beyond the lab. */
  private static final class Outside implements AutoCloseable {
    private final ServerSocketChannel tcp = ServerSocketChannel.open();
    private final DatagramChannel udp = DatagramChannel.open();
    private final DatagramChannel dns = DatagramChannel.open();

    Outside() throws IOException {
      tcp.bind(new InetSocketAddress(Docker.BRIDGE, 7000)).configureBlocking(false);
      udp.bind(new InetSocketAddress(Docker.BRIDGE, 7000)).configureBlocking(false);
      dns.bind(new InetSocketAddress(Docker.BRIDGE, 53)).configureBlocking(false);
    }

    /** Makes Docker's resolver forward this container's questions here. */
    <T extends GenericContainer<?>> T asResolver(T container) {
      container.withCreateContainerCmdModifier(
          create -> create.getHostConfig().withDns(Docker.BRIDGE));
      return container;
    }

    List<String> heard() throws IOException {
      List<String> heard = new ArrayList<>();
      try (SocketChannel connection = tcp.accept()) {
        if (connection != null) {
          heard.add("tcp");
        }
      }
      if (udp.receive(ByteBuffer.allocate(512)) != null) {
        heard.add("udp");
      }
      if (dns.receive(ByteBuffer.allocate(512)) != null) {
        heard.add("dns");
      }
      return heard;
    }

    @Override
    public void close() throws IOException {
      tcp.close();
      udp.close();
      dns.close();
    }
  }
}
