package dev.proxyproof.internal.workload.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuestRouterTest implements GuestRouter.Ports {
  private static final byte[] MAC = {2, 0, 10, 0, 0, 5};

  private final List<byte[]> toGuest = new ArrayList<>();
  private final List<byte[]> toNat = new ArrayList<>();
  private final List<String> recorded = new ArrayList<>();

  private GuestRouter router(String cloud, boolean silent) {
    return new GuestRouter(CloudIdentity.of(Binder.bind(cloud, CloudSettings.class)), silent, this);
  }

  private static byte[] packet(int protocol, String target, int port) {
    byte[] frame =
        Frames.udp(
            MAC, Frames.address("10.0.0.5"), 40000, Frames.address(target), port, new byte[16]);
    frame[Frames.HEADER + 9] = (byte) protocol;
    return frame;
  }

  @ParameterizedTest
  @CsvSource({
    "17, 10.0.0.1, 53, udp 10.0.0.1:53",
    "17, 10.0.0.2, 514, udp 10.0.0.2:514",
    "17, 192.0.2.1, 67, udp 192.0.2.1:67",
    "17, 239.255.255.250, 1900, udp 239.255.255.250:1900",
    "6, 198.18.0.130, 80, tcp 198.18.0.130:80",
    "47, 192.0.2.1, 0, gre 192.0.2.1:0",
    "253, 192.0.2.1, 0, ip 192.0.2.1:0"
  })
  void recordsOnceWhatTheNatWouldHide(int protocol, String target, int port, String entry) {
    GuestRouter router = router("{}", true);

    router.accept(packet(protocol, target, port));
    router.accept(packet(protocol, target, port));

    assertThat(recorded).containsExactly(entry);
    assertThat(toNat).isEmpty();
    assertThat(toGuest).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "aws, 10.0.0.2",
    "azure, 168.63.129.16",
    "gcp, 169.254.169.254",
    "openstack, 10.0.0.1"
  })
  void passesOnTcpAndTheCloudsOwnDns(String provider, String dns) {
    GuestRouter router = router("provider: " + provider, false);
    byte[] query = packet(Frames.UDP, dns, 53);
    byte[] segment = packet(Frames.TCP, "10.0.0.1", 80);

    router.accept(query);
    router.accept(segment);

    assertThat(toNat).endsWith(query, segment);
    assertThat(recorded).isEmpty();
  }

  @Test
  void ignoresWhatStaysOnTheLinkOrIsCutShort() {
    GuestRouter router = router("{}", false);

    Stream.of("224.0.0.251", "10.0.0.255", "255.255.255.255")
        .forEach(each -> router.accept(packet(Frames.UDP, each, 5353)));
    for (int length = 0; length < 38; length++) {
      router.accept(Arrays.copyOf(packet(Frames.UDP, "192.0.2.1", 9), length));
    }

    assertThat(recorded).isEmpty();
  }

  @Test
  void aScanBeyondTheLimitIsABlindSpot() {
    GuestRouter router = router("{}", true);

    for (int port = 1; port < 5000; port++) {
      router.accept(packet(Frames.UDP, "192.0.2.1", port));
    }

    assertThat(recorded).hasSize(4097).endsWith("overflow");
  }

  @Override
  public void toGuest(byte[] frame) {
    toGuest.add(frame);
  }

  @Override
  public void toNat(byte[] frame) {
    toNat.add(frame);
  }

  @Override
  public void record(InetSocketAddress target, String protocol, String client) {
    recorded.add(protocol + " " + target.getAddress().getHostAddress() + ":" + target.getPort());
  }

  @Override
  public void overflowed() {
    recorded.add("overflow");
  }
}
