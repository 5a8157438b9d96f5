package dev.proxyproof.internal.sandbox;

import dev.proxyproof.internal.capture.Capture;
import dev.proxyproof.internal.capture.Dials;
import dev.proxyproof.internal.capture.DnsListener;
import dev.proxyproof.internal.capture.Handshakes;
import dev.proxyproof.internal.capture.Namespace;
import dev.proxyproof.internal.capture.Programs;
import dev.proxyproof.internal.capture.Sweeper;
import dev.proxyproof.internal.lab.CannotRun;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.Vantage;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.proxy.Door;
import dev.proxyproof.internal.scenario.Scenario;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A lab's listeners at the far end of a {@link Network}. */
final class Doors implements AutoCloseable {
  private static final String SOCKETS = "traffic over Unix sockets";

  private final LabCore lab;
  private final Network network;
  private final Shape shape;
  private final Dials dials;
  private final Handshakes handshakes;
  private final Resources resources = new Resources();
  private final List<String> blindSpots = new ArrayList<>(List.of(SOCKETS));
  private @Nullable Capture capture;
  private @Nullable Sweeper unserved;
  private boolean used;

  /** What of a scenario is built into the rules. */
  private record Shape(boolean proxy, NetworkSettings.Direct direct) {
    static Shape of(Scenario scenario) {
      return new Shape(scenario.proxy().enabled(), scenario.network().direct());
    }
  }

  private Doors(LabCore lab, Network network) {
    this.lab = lab;
    this.network = network;
    shape = Shape.of(lab.scenario());
    dials = new Dials(lab, Vantage.ENCLOSED);
    handshakes = new Handshakes(dials);
  }

  static Doors open(LabCore lab, Network network) {
    lab.engine().prepareTls();
    Doors doors = new Doors(lab, network);
    try {
      doors.listen();

      return doors;
    } catch (IOException | InterruptedException e) {
      doors.close();
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new CannotRun(
          "the sandbox cannot capture here ("
              + e.getMessage()
              + "), so nothing was run;"
              + " it needs a Linux kernel of 4.18 or newer, not an emulated one such as gVisor",
          e);
    }
  }

  private void listen() throws IOException, InterruptedException {
    Canary canary = new Canary(dials);
    Door direct = new Door.Direct(handshakes.answeredBy(canary));
    int proxyPort = Vantage.ENCLOSED.proxy().port();
    List<String> exempt = new ArrayList<>();
    exempt.add("iif lo ip saddr " + Network.GATEWAY + " tcp sport 9");
    exempt.add("ip daddr " + Network.DNS + " meta l4proto { tcp, udp } th dport 53");
    if (shape.proxy()) {
      open(Door.PROXY, Network.at(Network.GATEWAY, proxyPort));
      exempt.add("ip daddr " + Network.GATEWAY + " tcp dport " + proxyPort);
    }
    String lack = captureAll(direct, exempt);
    if (lack != null) {
      captureServed(direct, lack);
    }
    network.complete();
    canary.dial(network, lack == null ? 9 : 80);
    resources.add(
        DnsListener.start(lab, network.lab(), Vantage.ENCLOSED, Network.at(Network.DNS, 53)));
  }

  /** Returns why that cannot be done, or null. */
  private @Nullable String captureAll(Door direct, List<String> exempt) {
    if (Programs.find("nft") == null) {
      return "nftables is not installed";
    }
    try {
      capture = Capture.start(lab, network.lab(), dials, direct, exempt, handshakes);
      resources.onClose(capture::abandon);
      return null;
    } catch (IOException e) {
      return "nftables does not work here ("
          + String.valueOf(e.getMessage()).split("\n", 2)[0]
          + ")";
    }
  }

  private void captureServed(Door direct, String lack) throws IOException {
    Set<Integer> ports = new TreeSet<>(lab.ports());
    ports.addAll(List.of(80, 443));
    // A wildcard listener cannot share a port with the lab's own two.
    ports.removeAll(List.of(53, Vantage.ENCLOSED.proxy().port()));
    for (int port : ports) {
      open(direct, Network.at(Namespace.kernelHasIpv6() ? "::" : "0.0.0.0", port));
    }
    UnservedPorts.divert(network.near, ports, shape.proxy());
    unserved =
        resources.add(
            Sweeper.every(Duration.ofMillis(500), dials, new UnservedPorts(network, dials)));
    blindSpots.add("the port of some direct traffic other than TCP to " + ports + ", as " + lack);
  }

  private void open(Door door, InetSocketAddress address) throws IOException {
    Channel listener = network.lab().listen(lab.engine(), door, address);
    resources.onClose(() -> listener.close().awaitUninterruptibly());
  }

  /** Without nftables a network serves one run, as it notices each address only once. */
  boolean canServe(LabCore next) {
    return lab.equals(next)
        && shape.equals(Shape.of(next.scenario()))
        && (capture != null || !used);
  }

  /** Whether another lab may have the network next. Without nftables its routes were changed. */
  boolean leavesNetworkClean() {
    return capture != null;
  }

  List<String> blindSpots() {
    return List.copyOf(blindSpots);
  }

  /** Puts all that a finished workload has sent into the journal. */
  void drain() {
    used = true;
    if (capture != null) {
      capture.drain();
    }
    if (unserved != null) {
      unserved.now();
    }
    lab.engine().drain();
    handshakes.recordUnanswered();
  }

  @Override
  public void close() {
    resources.close();
  }
}
