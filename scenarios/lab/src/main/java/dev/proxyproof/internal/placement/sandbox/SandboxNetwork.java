package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.netfilter.Canary;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Two network namespaces and the veth pair between them. The workload's has a loopback of its own
 * and a default route. At the other end every address is local, and the lab's sockets listen.
 * Neither has any other link, so nothing can leave.
 */
final class SandboxNetwork implements AutoCloseable {
  static final String GATEWAY = "198.18.0.1";
  static final String DNS = "198.18.0.2";
  static final String WORKLOAD = "198.18.0.10";
  static final String GATEWAY_6 = "2001:2::1";
  static final String WORKLOAD_6 = "2001:2::a";

  /** Both ends have it and use no ARP, so that each accepts whatever the other sends. */
  static final String MAC = "02:00:c6:12:00:01";

  private static final String LAB_SIDE =
      """
      route add default dev lab0
      route add local default dev lo table 100
      rule add iif lab0 lookup 100
      """;

  /**
   * The rules let a workload bind any IPv4 source address, so that one script can play several
   * nodes, while only loopback and its own address are delivered at home.
   */
  private static final String WORKLOAD_SIDE =
      """
      link set lo up
      link set eth0 arp off up
      address add %1$s/32 dev eth0
      route add default via %2$s dev eth0 onlink
      rule add pref 1 iif eth0 lookup local
      rule add pref 2 to 127.0.0.0/8 lookup local
      rule add pref 3 to %1$s lookup local
      rule del pref 0
      """;

  final LabUser user;
  final NamespaceHolder labSide;
  final NamespaceHolder workloadSide;
  final RemoteSockets sockets;
  private final Closer closer;
  private boolean complete;

  private SandboxNetwork(Closer closer) throws IOException {
    this.closer = closer;
    user = LabUser.current();
    Path folder = closer.add(LazyFolder.temporary()).get();
    labSide = closer.add(NamespaceHolder.first(user));
    sockets = closer.add(new RemoteSockets(labSide, folder));
    workloadSide = closer.add(labSide.sibling());
  }

  static SandboxNetwork create() {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new CannotRun(
          "the sandbox needs Linux; here, give the scenario a run.image, test in the JVM with"
              + " @ProxyLab, or point clients at 'proxyproof serve'");
    }
    Closer closer = new Closer();
    try {
      SandboxNetwork network = new SandboxNetwork(closer);
      network.connect();
      return network;
    } catch (IOException | RuntimeException e) {
      closer.closeQuietly();
      throw e instanceof IOException io ? NamespaceErrors.ofNamespaces(io) : (RuntimeException) e;
    }
  }

  private void connect() throws IOException {
    labSide.ip(
        "-4",
        "link set lo up\n"
            + ("link add lab0 index 3 address " + MAC + " type veth")
            + (" peer name eth0 index 2 address " + MAC + " netns " + workloadSide.pid())
            // Or the shared MAC would give both ends one link-local address.
            + (Namespace.kernelHasIpv6() ? "\nlink set lab0 addrgenmode none" : "")
            + "\nlink set lab0 arp off up\n"
            + ("address add " + GATEWAY + "/32 dev lab0\naddress add " + DNS + "/32 dev lab0\n")
            + ("route add local " + Canary.TARGET + " dev lo\n")
            + LAB_SIDE);
    workloadSide.ip("-4", WORKLOAD_SIDE.replace("%1$s", WORKLOAD).replace("%2$s", GATEWAY));
    if (Namespace.kernelHasIpv6()) {
      // Link-local targets need a route by their own link.
      labSide.ip(
          "-6",
          ("address add " + GATEWAY_6 + "/128 dev lab0 nodad\n")
              + "route add local fe80::/10 dev lab0 table 100\n"
              + LAB_SIDE);
      workloadSide.ip(
          "-6",
          ("address add " + WORKLOAD_6 + "/128 dev eth0 nodad\n")
              + ("route add default via " + GATEWAY_6 + " dev eth0 onlink\n"));
    }
  }

  /** Lets the workload bind any address, and proves the link. No gateway can be added after it. */
  void complete() throws IOException {
    if (!complete) {
      workloadSide.ip("-4", "route add local default dev lo table local\n");
      proveLink();
      complete = true;
    }
  }

  /**
   * Connects to a closed port of the workload's side. Its refusal can come back only by the default
   * route. DNS's port is the source, since the capture rules leave that alone.
   */
  private void proveLink() throws IOException {
    Socket socket = sockets.open(true);
    try {
      socket.bind(Namespace.at(DNS, 53));
      socket.connect(Namespace.at(WORKLOAD, 9));
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
      while (System.nanoTime() - deadline < 0) {
        socket.finishConnect();
        LockSupport.parkNanos(200_000);
      }
    } catch (ConnectException refused) {
      return;
    } finally {
      socket.close();
    }
    throw new IOException("no packet came back from the workload's network");
  }

  /**
   * Once it is complete: gives the workload's connections this source address. The route names no
   * gateway, since the kernel refuses one by then, and a link without ARP needs none.
   */
  void sendFrom(String address) throws IOException {
    workloadSide.ip("-4", "route replace default dev eth0 src " + address + "\n");
  }

  Namespace lab() {
    return new Namespace(labSide.enter(), sockets);
  }

  @Override
  public void close() {
    closer.closeQuietly();
  }
}
