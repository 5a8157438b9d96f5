package dev.proxyproof.testcontainers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.fail;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.Volume;
import dev.proxyproof.Lab;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.shaded.com.github.dockerjava.core.command.CreateContainerCmdImpl;

/** What the container does before it starts, which needs no Docker engine. */
class ProxyproofContainerSetupTest {
  private final ProxyproofContainer lab = new ProxyproofContainer();

  private static GenericContainer<?> workload() {
    return new GenericContainer<>("acme/agent:1");
  }

  /** Applies a container's modifiers to a create command that is never sent. */
  private static CreateContainerCmd createCommand(GenericContainer<?> container, HostConfig host) {
    CreateContainerCmd create =
        new CreateContainerCmdImpl(command -> fail("nothing may be created"), null, "image")
            .withHostConfig(host);
    container.getCreateContainerCmdModifiers().forEach(modifier -> modifier.modify(create));
    return create;
  }

  @Test
  void eachLabServesUnderATokenOfItsOwn() {
    assertThat(lab.getCommandParts()).startsWith("serve").contains("--container");
    assertThat(lab.getEnvMap().get("PROXYPROOF_TOKEN"))
        .isNotBlank()
        .isNotEqualTo(new ProxyproofContainer().getEnvMap().get("PROXYPROOF_TOKEN"));
  }

  @Test
  void theControlPortIsPublishedWhateverPortsTheUserSets() {
    lab.attach(workload()).withExposedPorts(9090);
    lab.withExposedPorts(8080).configure();

    assertThat(lab.getExposedPorts()).containsExactlyInAnyOrder(8080, 9090, 3129);
  }

  @Test
  void itAddsNetAdminAndKeepsTheUsersCapabilitiesAndSysctls() {
    Map<String, String> sysctls =
        Map.of("net.ipv6.conf.lo.disable_ipv6", "1", "net.core.somaxconn", "64");

    CreateContainerCmd create =
        createCommand(lab, new HostConfig().withCapAdd(Capability.SYS_TIME).withSysctls(sysctls));

    assertThat(create.getHostConfig().getCapAdd())
        .containsExactly(Capability.SYS_TIME, Capability.NET_ADMIN);
    assertThat(create.getHostConfig().getSysctls()).containsAllEntriesOf(sysctls);
    assertThat(create.getHostConfig().getDnsSearch()).containsExactly(".");
    assertThat(create.getVolumes()).containsExactly(new Volume("/proxyproof"));
  }

  @Test
  void anAttachedContainerStartsTheLabFirst() {
    // Compared here, since printing a container would resolve its image.
    assertThat(lab.attach(workload()).getDependencies().contains(lab)).isTrue();
  }

  @Test
  void aContainerWithFixedPortsOrANetworkOfItsOwnIsRefused() {
    List<Consumer<GenericContainer<?>>> mistakes =
        List.of(
            container -> container.setPortBindings(List.of("80:80")),
            container -> container.withNetworkMode("host"),
            container -> container.withNetwork(Network.newNetwork()));

    for (Consumer<GenericContainer<?>> mistake : mistakes) {
      GenericContainer<?> before = workload();
      mistake.accept(before);
      assertThatIllegalStateException()
          .isThrownBy(() -> lab.attach(before))
          .withMessageContaining("shares the lab's network");

      GenericContainer<?> after = lab.attach(workload());
      mistake.accept(after);
      assertThatIllegalStateException()
          .isThrownBy(() -> createCommand(after, new HostConfig()))
          .withMessageContaining("shares the lab's network");
    }
  }

  @Test
  void aContainerThatHasStartedIsRefused() {
    class Started extends GenericContainer<Started> {
      Started() {
        super("acme/agent:1");
      }

      @Override
      public String getContainerId() {
        return "abc";
      }
    }

    assertThatIllegalStateException()
        .isThrownBy(() -> lab.attach(new Started()))
        .withMessageContaining("attach it before start()");
  }

  @Test
  void aBadScenarioIsRefusedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lab.withScenario(Lab.builder().set("proxi", 1)))
        .withMessageContaining("did you mean 'proxy'?");
  }

  @Test
  void aLabThatHasNotStartedHasNoJournal() {
    assertThatIllegalStateException()
        .isThrownBy(lab::recording)
        .withMessageContaining("not running");
    assertThatIllegalStateException().isThrownBy(lab::reset).withMessageContaining("not running");
    assertThatIllegalStateException()
        .isThrownBy(() -> lab.s3().keys("infra"))
        .withMessageContaining("not running");
  }

  @Test
  void aLabThatNeverStartedGivesNoPass() {
    assertThatIllegalStateException()
        .isThrownBy(lab.withVerdictAtEnd()::close)
        .withMessageContaining("not running");
  }

  @Test
  void aPeerStartsFirstAndOnTheLabsNetwork() {
    Network network = Network.newNetwork();
    GenericContainer<?> peer = lab.withNetwork(network).peer("db.test", workload());

    assertThat(lab.getDependencies().contains(peer)).isTrue();
    assertThat(peer.getNetwork()).isSameAs(network);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> lab.peer("*.test", workload()))
        .withMessageContaining("webPeer");
  }
}
