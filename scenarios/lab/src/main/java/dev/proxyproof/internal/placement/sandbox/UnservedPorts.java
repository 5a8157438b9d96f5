package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.DirectAttempts;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.netfilter.KernelPoller;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Notices, without nftables, what goes to ports that the lab does not listen on. Only served ports
 * are routed through the gateway. For all else the kernel asks on the link who has the address,
 * nobody answers, and the question stays in its neighbour table.
 */
final class UnservedPorts implements KernelPoller.Reading {
  private static final String CONNECTED = "01";
  private static final String SYN_SENT = "02";
  private static final String REMEDY =
      "install nftables (sudo apt install nftables), on a kernel with nft_tproxy";

  private final NamespaceHolder workloadSide;
  private final NamespaceHolder labSide;
  private final DirectAttempts attempts;
  private final Set<InetAddress> noticed = new HashSet<>();
  private final Set<String> sockets = new HashSet<>();

  private boolean reportedLoss;

  UnservedPorts(SandboxNetwork network, DirectAttempts attempts) {
    workloadSide = network.workloadSide;
    labSide = network.labSide;
    this.attempts = attempts;
  }

  /** Changes the workload's routes to that effect. */
  static void divert(NamespaceHolder workloadSide, Set<Integer> ports, boolean proxy)
      throws IOException {
    String own =
        ("rule add pref 10 to " + SandboxNetwork.DNS + " dport 53 lookup 100\n")
            // The kernel reports a DNS answer that came after its socket closed.
            + ("rule add pref 10 to " + SandboxNetwork.DNS + " ipproto 1 lookup 100\n")
            + (proxy
                ? "rule add pref 10 to "
                    + SandboxNetwork.GATEWAY
                    + " ipproto 6 dport 3128 lookup 100\n"
                : "");
    workloadSide.ip("-4", "link set eth0 arp on\n" + routes(SandboxNetwork.GATEWAY, ports) + own);
    if (Namespace.kernelHasIpv6()) {
      workloadSide.ip("-6", routes(SandboxNetwork.GATEWAY_6, ports));
    }
  }

  private static String routes(String gateway, Set<Integer> ports) {
    // The gateway's own address would hide packets to it, so the next hop is another.
    String hop = gateway + "5";
    StringBuilder commands = new StringBuilder();
    commands.append(
        "neigh replace " + hop + " lladdr " + SandboxNetwork.MAC + " dev eth0 nud permanent\n");
    commands.append("route add default via " + hop + " dev eth0 onlink table 100\n");
    commands.append("route del default\nroute add default dev eth0\n");
    ports.forEach(
        port -> commands.append("rule add pref 10 ipproto 6 dport " + port + " lookup 100\n"));
    return commands.toString();
  }

  @Override
  public void run() throws IOException {
    for (String family : Namespace.kernelHasIpv6() ? List.of("-4", "-6") : List.of("-4")) {
      Set<InetAddress> asked = new LinkedHashSet<>();
      for (String line : workloadSide.ip(family, "neigh show dev eth0 nud all\n").split("\n")) {
        InetAddress address = Hosts.literal(line.split(" ", 2)[0]);
        if (address != null && !line.contains("PERMANENT") && !isHousekeeping(address)) {
          asked.add(address);
        }
      }
      if (!asked.isEmpty()) {
        record(asked);
      }
    }
    if (!reportedLoss && lostHandshakes()) {
      reportedLoss = true;
      attempts.blindSpot(
          "some connections ended before the lab could take them, and only nftables can name those",
          REMEDY);
    }
  }

  /** The kernel counts what a full queue dropped, and what the client reset half-way. */
  private boolean lostHandshakes() throws IOException {
    List<String> lines = Files.readAllLines(Path.of("/proc/" + labSide.pid() + "/net/netstat"));
    List<String> names = List.of(lines.get(0).split(" "));
    String[] counts = lines.get(1).split(" ");
    return Stream.of("ListenDrops", "EmbryonicRsts")
        .anyMatch(name -> !counts[names.indexOf(name)].equals("0"));
  }

  /** The groups that a kernel writes to on its own: routers, listener reports, solicited nodes. */
  private static boolean isHousekeeping(InetAddress address) {
    String text = Hosts.text(address);
    return Set.of("ff02::2", "ff02::16", "224.0.0.22").contains(text)
        || text.startsWith("ff02::1:ff");
  }

  private void record(Set<InetAddress> asked) throws IOException {
    Set<InetAddress> named = new HashSet<>();
    for (String protocol : List.of("tcp", "udp")) {
      for (String table : SocketTable.names(protocol)) {
        nameFromSockets(protocol, table, asked, named);
      }
    }
    boolean first = noticed.isEmpty();
    for (InetAddress address : asked) {
      if (noticed.add(address) && !named.contains(address)) {
        attempts.record(new InetSocketAddress(address, 0), "ip", null);
      }
    }
    if (first) {
      attempts.blindSpot(
          "the workload sent direct traffic whose ports and protocols only nftables can tell",
          REMEDY);
    }
  }

  /** A socket that still waits for its handshake, or is connected for datagrams, has the port. */
  private void nameFromSockets(
      String protocol, String table, Set<InetAddress> asked, Set<InetAddress> named)
      throws IOException {
    for (SocketTable.Row row : SocketTable.read(workloadSide.pid(), table, "")) {
      if (row.state().equals(protocol.equals("tcp") ? SYN_SENT : CONNECTED)
          && asked.contains(row.remote().getAddress())
          && sockets.add(table + row.local() + row.remote())) {
        attempts.record(row.remote(), protocol, Hosts.text(row.local().getAddress()));
        named.add(row.remote().getAddress());
      }
    }
  }
}
