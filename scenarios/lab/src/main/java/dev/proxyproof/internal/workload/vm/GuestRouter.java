package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.net.Hosts;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Decides on each frame that a guest sends. QEMU's NAT would drop or answer much in silence: the
 * guest's own subnet, its router, and all but three protocols. So it gets only TCP, NTP and the
 * cloud's DNS, which it carries faithfully, and the rest is recorded here.
 */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer is one whole array.
final class GuestRouter {
  private static final int MAX_TARGETS = 4096;
  private static final int IP = Frames.HEADER;
  private static final int ICMPV6 = 58;
  private static final int IGMP = 2;
  private static final int NTP = 123;
  private static final int NEIGHBOUR_SOLICITATION = 135;
  private static final int BROADCAST = -1;
  private static final int NAT = Frames.address(GuestLink.NAT_NETWORK.split("/")[0]);
  private static final Map<Integer, String> PROTOCOLS =
      Map.of(
          Frames.ICMP,
          "icmp",
          Frames.TCP,
          "tcp",
          Frames.UDP,
          "udp",
          47,
          "gre",
          50,
          "esp",
          ICMPV6,
          "ipv6-icmp",
          132,
          "sctp");

  /** Unreachable, time exceeded and parameter problem: these only report on the lab's packets. */
  private static final Set<Integer> ICMP_ERRORS = Set.of(3, 11, 12);

  /** Where frames and findings go. */
  interface Ports {
    void toGuest(byte[] frame);

    void toNat(byte[] frame);

    /** The port is 0 where the protocol has none. */
    void record(InetSocketAddress target, String protocol, String client);

    void overflowed();
  }

  private final CloudIdentity cloud;
  private final boolean silent;
  private final Ports ports;
  private final int own;
  private final int dns;
  private final int subnetBroadcast;
  private final Set<String> recorded = new HashSet<>();
  private int lastSource;

  /**
   * @param silent whether datagrams vanish, in place of meeting a closed port
   */
  GuestRouter(CloudIdentity cloud, boolean silent, Ports ports) {
    this.cloud = cloud;
    this.silent = silent;
    this.ports = ports;
    own = Frames.address(cloud.address());
    dns = Frames.address(cloud.dns());
    subnetBroadcast = own | ~Frames.address(cloud.instance().netmask());
  }

  void accept(byte[] bytes) {
    ByteBuffer frame = ByteBuffer.wrap(bytes);
    try {
      switch (frame.getChar(12)) {
        case Frames.ARP -> arp(frame);
        case Frames.IPV4 -> ipv4(frame);
        case Frames.IPV6 -> ipv6(frame);
        default -> {}
      }
    } catch (IndexOutOfBoundsException cutShort) {
      // No network would carry it either.
    }
  }

  /** As in a cloud, the router answers for every address but the guest's own. */
  private void arp(ByteBuffer frame) {
    int sender = frame.getInt(IP + 14);
    int target = frame.getInt(IP + 24);
    if (frame.getChar(IP + 6) == 1 && sender != 0 && target != sender && target != own) {
      ports.toGuest(
          Frames.arpReply(Frames.ROUTER_MAC, target, Frames.sourceMac(frame.array()), sender));
    }
  }

  private void ipv4(ByteBuffer frame) {
    int headerLength = 4 * (frame.get(IP) & 15);
    int payload = IP + headerLength;
    int protocol = frame.get(IP + 9) & 0xff;
    int target = frame.getInt(IP + 16);
    boolean laterFragment = (frame.getChar(IP + 6) & 0x1fff) != 0;
    int port = laterFragment ? 0 : port(frame, protocol, payload);
    boolean broadcast = target == BROADCAST || target == subnetBroadcast;
    boolean multicast = target >>> 28 == 0xe;
    if (protocol == Frames.UDP
        && port == GuestLease.SERVER_PORT
        && frame.getChar(payload) == GuestLease.CLIENT_PORT) {
      dhcp(frame, payload + 8);
    } else if (broadcast || target >>> 8 == 0xe00000 || protocol == IGMP) {
      // It stays on the link.
    } else if (((protocol == Frames.TCP || (protocol == Frames.UDP && port == NTP))
            && !multicast
            && target >>> 7 != NAT >>> 7)
        || (protocol == Frames.UDP && target == dns && port == 53)) {
      forward(frame);
    } else if (!laterFragment
        && !(protocol == Frames.ICMP && ICMP_ERRORS.contains(frame.get(payload) & 0xff))) {
      record(address(frame, IP + 16, 4), port, protocol, address(frame, IP + 12, 4));
      if (protocol == Frames.UDP && !silent && !multicast) {
        ports.toGuest(Frames.portUnreachable(frame.array(), headerLength));
      }
    }
  }

  private void dhcp(ByteBuffer frame, int start) {
    byte[] answer = GuestLease.answer(frame.slice(start, frame.limit() - start), cloud);
    if (answer != null) {
      int router = Frames.address(cloud.instance().gateway());
      ports.toGuest(
          Frames.udp(
              Frames.sourceMac(frame.array()),
              router,
              GuestLease.SERVER_PORT,
              BROADCAST,
              GuestLease.CLIENT_PORT,
              answer));
    }
  }

  private void forward(ByteBuffer frame) {
    int source = frame.getInt(IP + 12);
    if (source != lastSource) {
      // Or the NAT would ask for the guest's MAC, from an address that the guest must not learn.
      ports.toNat(
          Frames.arpReply(Frames.sourceMac(frame.array()), source, Frames.ROUTER_MAC, source));
      lastSource = source;
    }
    ports.toNat(frame.array());
  }

  /**
   * The guest gets no IPv6 route. If it makes one, its search for a neighbour is all that shows.
   */
  private void ipv6(ByteBuffer frame) {
    int payload = IP + 40;
    int protocol = frame.get(IP + 6) & 0xff;
    InetAddress source = address(frame, IP + 8, 16);
    InetAddress target = address(frame, IP + 24, 16);
    if (protocol == ICMPV6 && (frame.get(payload) & 0xff) == NEIGHBOUR_SOLICITATION) {
      if (!source.isAnyLocalAddress()) {
        record(address(frame, payload + 8, 16), 0, protocol, source);
      }
    } else if (!target.isMCLinkLocal()) {
      record(target, port(frame, protocol, payload), protocol, source);
    }
  }

  private static int port(ByteBuffer frame, int protocol, int payload) {
    return protocol == Frames.TCP || protocol == Frames.UDP ? frame.getChar(payload + 2) : 0;
  }

  private static InetAddress address(ByteBuffer frame, int at, int length) {
    byte[] bytes = new byte[length];
    frame.get(at, bytes);
    return Hosts.address(bytes);
  }

  private void record(InetAddress target, int port, int protocol, InetAddress source) {
    if (recorded.size() > MAX_TARGETS
        || !recorded.add(target + " " + port + " " + protocol + " " + source)) {
      return;
    }
    if (recorded.size() > MAX_TARGETS) {
      ports.overflowed();
    } else {
      ports.record(
          new InetSocketAddress(target, port),
          PROTOCOLS.getOrDefault(protocol, "ip"),
          Hosts.text(source));
    }
  }
}
