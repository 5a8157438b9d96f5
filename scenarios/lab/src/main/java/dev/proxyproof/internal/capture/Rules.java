package dev.proxyproof.internal.capture;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The nftables table. TCP goes to a transparent listener. All else is counted by source, target and
 * protocol in sets, which works alike for both families, multicast and protocols with no ports.
 */
final class Rules {
  static final String TABLE = "proxyproof_capture";

  /** How many different targets of datagrams, and of other packets, each family holds. */
  static final int SET_SIZE = 4096;

  /** What kernels send on their own, and what reports on packets of the lab's. */
  private static final List<String> HOUSEKEEPING =
      List.of(
          "meta l4proto igmp",
          "icmp type { destination-unreachable, time-exceeded, parameter-problem }",
          "icmpv6 type { 1-4, 130-137, 143 }");

  private Rules() {}

  /**
   * @param port6 0 when the kernel has no IPv6
   * @param silent whether datagrams vanish, in place of meeting a closed port
   */
  static String table(List<String> exempt, int port4, int port6, boolean silent) {
    List<String> chain = new ArrayList<>();
    Stream.concat(exempt.stream(), HOUSEKEEPING.stream())
        .forEach(match -> chain.add(match + " accept"));
    chain.add("meta mark set " + Capture.MARK);
    StringBuilder sets = new StringBuilder();
    family("ip", "ipv4_addr", "127.0.0.1:" + port4, silent, sets, chain);
    if (port6 != 0) {
      family("ip6", "ipv6_addr", "[::1]:" + port6, silent, sets, chain);
    }
    chain.add("counter name unnamed drop");
    return removal()
        + ("table inet " + TABLE + " {\ncounter unnamed {}\n" + sets)
        + "chain capture {\ntype filter hook prerouting priority -150;\n"
        + String.join("\n", chain)
        + "\n}\n}\n";
  }

  /** Naming the table first makes this succeed whether or not it exists. */
  static String removal() {
    return "table inet " + TABLE + "\ndelete table inet " + TABLE + "\n";
  }

  private static void family(
      String ip, String type, String door, boolean silent, StringBuilder sets, List<String> chain) {
    String kinds = type + " . " + type + " . inet_proto";
    String limits = "; flags dynamic,timeout; timeout 10m; size " + SET_SIZE + "; }\n";
    sets.append("set ports_" + ip + " { type " + kinds + " . inet_service" + limits);
    sets.append("set other_" + ip + " { type " + kinds + limits);
    String key = ip + " saddr . " + ip + " daddr . meta l4proto";
    String ported = " update @ports_" + ip + " { " + key + " . th dport counter } ";
    chain.add("meta l4proto tcp tproxy " + ip + " to " + door + " accept");
    chain.add("meta l4proto udp" + ported + (silent ? "drop" : "accept"));
    chain.add("meta l4proto { tcp, sctp, dccp, udplite }" + ported + "drop");
    chain.add("meta l4proto != { tcp, udp } update @other_" + ip + " { " + key + " counter } drop");
  }
}
