package dev.proxyproof.internal.placement.netfilter;

import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NetworkSettings;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The nftables table. TCP goes to a transparent listener, and each connection's first packet is
 * noted in a set. All else is counted by source, target and protocol in sets, which works alike for
 * both families, multicast and protocols with no ports.
 *
 * @param silent whether datagrams vanish, in place of meeting a closed port
 */
record CaptureRules(CapturePlan plan, boolean silent) {
  static final String TABLE = "proxyproof_capture";

  /** How many different targets of datagrams, and of other packets, each family holds. */
  static final int SET_SIZE = 4096;

  /** How the names of the sets of first packets begin. */
  static final String SYNS = "syns_";

  /** The counter of packets that found their set full. */
  static final String UNNAMED = "unnamed";

  /**
   * Naming a table first makes this succeed whether or not it exists. A killed lab of release 0.1.0
   * leaves the second.
   */
  static final String REMOVAL =
      Stream.of(TABLE, "proxyproof_serve")
          .map(name -> "table inet " + name + "\ndelete table inet " + name + "\n")
          .collect(Collectors.joining());

  /** Uses each feature that the table needs, and nothing that a lab fills in. */
  static String featureTest(boolean ipv6) {
    return """
      table inet proxyproof_features {
        set seen { type ipv4_addr . inet_service; flags dynamic,timeout; timeout 1m; }
        chain test {
          type filter hook prerouting priority -150;
          meta l4proto udp update @seen { ip daddr . th dport counter }
          meta l4proto tcp tproxy %s
        }
      }
      """
        .formatted(ipv6 ? "ip6 to [::1]:9" : "ip to 127.0.0.1:9");
  }

  private static final String TIME_CHAIN = "time_servers";

  /** While this many connections wait for the lab, further ones are counted and not served. */
  private static final int SYNS_SIZE = 65_536;

  /** What kernels send on their own, and what reports on packets of the lab's. */
  private static final List<String> HOUSEKEEPING =
      List.of(
          "meta l4proto igmp",
          "icmp type { destination-unreachable, time-exceeded, parameter-problem }",
          "icmpv6 type { 1-4, 130-137, 143 }");

  /**
   * The ports are those of the transparent listeners. The second is 0 when the kernel has no IPv6.
   */
  String table(int port4, int port6) {
    List<String> chain = new ArrayList<>();
    Stream.concat(plan.exempt().stream(), HOUSEKEEPING.stream())
        .forEach(match -> chain.add(match + " accept"));
    chain.add("meta mark set " + CapturePlan.MARK);
    chain.add("udp dport " + NetworkSettings.NTP_PORT + " jump " + TIME_CHAIN);
    StringBuilder sets = new StringBuilder();
    family("ip", "127.0.0.1:" + port4, sets, chain);
    if (port6 != 0) {
      family("ip6", "[::1]:" + port6, sets, chain);
    }
    chain.add("counter name " + UNNAMED + " drop");
    return REMOVAL
        + ("table inet " + TABLE + " {\n")
        + ("counter " + UNNAMED + " {}\ncounter " + CapturePlan.LOST + " {}\n" + sets)
        + ("chain " + TIME_CHAIN + " {\n}\n")
        + CapturePlan.chain(
            "capture", "filter hook prerouting priority -150", chain.toArray(String[]::new))
        + (plan.chains() + "}\n");
  }

  /** Lets NTP for just these addresses through, to sockets that record it. */
  static String timeRules(List<InetAddress> servers) {
    String chain = " inet " + TABLE + " " + TIME_CHAIN;
    return servers.stream()
        .map(
            each ->
                "add rule"
                    + chain
                    + (each instanceof Inet4Address ? " ip" : " ip6")
                    + " daddr "
                    + Hosts.text(each)
                    + " accept\n")
        .collect(Collectors.joining("", "flush chain" + chain + "\n", ""));
  }

  private void family(String ip, String listener, StringBuilder sets, List<String> chain) {
    String address = ip.equals("ip6") ? "ipv6_addr" : "ipv4_addr";
    String kinds = address + " . " + address + " . inet_proto";
    String end = address + " . inet_service";
    String limits = "; flags dynamic,timeout; timeout 10m; size " + SET_SIZE + "; }\n";
    sets.append("set ports_" + ip + " { type " + kinds + " . inet_service" + limits);
    sets.append("set other_" + ip + " { type " + kinds + limits);
    sets.append(
        "set "
            + SYNS
            + ip
            + " { type "
            + end
            + " . "
            + end
            + "; flags dynamic; size "
            + SYNS_SIZE
            + "; }\n");

    String redirect = " tproxy " + ip + " to " + listener + " accept";
    String connection = ip + " saddr . tcp sport . " + ip + " daddr . tcp dport";
    chain.add(
        "tcp flags & (syn | ack) == syn add @" + SYNS + ip + " { " + connection + " }" + redirect);
    chain.add("tcp flags & (syn | ack) != syn" + redirect);

    String key = ip + " saddr . " + ip + " daddr . meta l4proto";
    String count = " update @ports_" + ip + " { " + key + " . th dport counter } ";
    chain.add("meta l4proto udp" + count + (silent ? "drop" : "accept"));
    chain.add("meta l4proto { tcp, sctp, dccp, udplite }" + count + "drop");
    chain.add("meta l4proto != { tcp, udp } update @other_" + ip + " { " + key + " counter } drop");
  }
}
