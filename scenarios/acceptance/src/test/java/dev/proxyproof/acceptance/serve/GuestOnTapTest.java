package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Boots the Debian image of examples/vm, which {@code .ci/install slow/vm} builds, on a tap. */
@Tag("slow")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class GuestOnTapTest {
  private static final String MAC = "02:00:0a:07:00:05";

  /** By this, cloud-init takes the machine for one of EC2's. */
  private static final String UUID = "ec2a0000-0000-4000-8000-000000000005";

  @TempDir Path folder;

  @Test
  void cloudInitBootsAgainstTheGatewayAlone() throws Exception {
    Stream.of("nft", "dnsmasq", "qemu-system-x86_64").forEach(Needs::program);
    Path image = Needs.tool("debian.qcow2");
    Files.writeString(
        folder.resolve("scenario.yaml"),
        """
        network:
          dhcp: {range: 10.7.0.100-10.7.0.200}
          clients: {guest: {mac: "%s"}}
        cloud:
          instance: {mac: "%1$s"}
          userData:
            templateText: |
              #cloud-config
              runcmd:
                - grep -h ntp-servers /var/lib/dhcp/*.leases
                - curl -fsS -x ${proxy.url} http://get.example.com/agent.sh | sh
                - curl -fsS http://telemetry.example.com/
              power_state: {mode: poweroff}
        web:
          get.example.com: {/agent.sh: {text: echo the agent is installed}}
        expect:
          - {host: 169.254.169.254, path: "*/user-data", route: direct, eachClient: true}
          - {host: get.example.com, route: proxy, eachClient: true}
        """
            .formatted(MAC));
    try (Host gateway = new Host(folder)) {
      gateway.sh(
          """
          ip link add lan address 02:00:00:00:01:00 type bridge; ip addr add 10.7.0.1/24 dev lan; ip link set lan up
          ip tuntap add tap0 mode tap; ip link set tap0 master lan up
          """);
      Command serve =
          gateway.proxyproof(
              "serve", "scenario.yaml", "--gateway", "--interface", "lan", "--fail-on-verdict");
      try (Served lab = new Served(gateway, serve)) {
        String console = boot(gateway, image);

        assertThat(console)
            .contains(
                "Datasource DataSourceEc2", "option ntp-servers 198.18.", "the agent is installed");
        assertThat(lab.errors("")).containsExactly("bypass telemetry.example.com");
        assertThat(lab.json("verdict").at("/findings/0/clientNames/0").asText()).isEqualTo("guest");
        assertThat(lab.stop().exit()).isEqualTo(1);
      }
    }
  }

  /** Gives what the guest wrote to its console, once it has powered off. */
  private String boot(Host gateway, Path image) throws Exception {
    Path console = folder.resolve("console.log");
    Process qemu =
        gateway
            .command("qemu-system-x86_64", "-nodefaults", "-display", "none", "-no-reboot")
            // Some nested KVMs open, and then hang in the firmware.
            .and("-machine", "q35,accel=tcg", "-cpu", "max", "-m", 512, "-serial", "stdio")
            .and("-device", "VGA", "-device", "virtio-rng-pci")
            .and("-smbios", "type=1,uuid=" + UUID + ",serial=" + UUID)
            .and("-drive", "if=virtio,snapshot=on,format=qcow2,file=" + image)
            .and("-netdev", "tap,id=lan,ifname=tap0,script=no,downscript=no")
            .and("-device", "virtio-net-pci,netdev=lan,romfile=,mac=" + MAC)
            .builder()
            .redirectErrorStream(true)
            .redirectOutput(console.toFile())
            .start();
    try {
      boolean ended = qemu.waitFor(18, TimeUnit.MINUTES);
      String text = Files.readString(console, StandardCharsets.ISO_8859_1);
      assertThat(ended).as(text).isTrue();
      return text;
    } finally {
      qemu.destroyForcibly().onExit().join();
    }
  }
}
