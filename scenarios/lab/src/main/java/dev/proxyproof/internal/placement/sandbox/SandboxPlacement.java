package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.Durations;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.placement.DirectAttempts;
import dev.proxyproof.internal.placement.DnsListener;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.placement.netfilter.Canary;
import dev.proxyproof.internal.placement.netfilter.CapturePlan;
import dev.proxyproof.internal.placement.netfilter.KernelPoller;
import dev.proxyproof.internal.placement.netfilter.PacketCapture;
import dev.proxyproof.internal.policy.NetworkSettings;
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

/** A lab's listeners on its side of a {@link SandboxNetwork}. */
final class SandboxPlacement implements Placement {
  private final LabCore lab;
  private final SandboxNetwork network;
  private final RuleInputs ruleInputs;
  private final Sandbox.@Nullable Guest guest;
  private final DirectAttempts attempts;
  private final ProcessLookup processes;
  private final Closer closer = new Closer();
  private final List<String> blindSpots = new ArrayList<>(List.of("traffic over Unix sockets"));
  private Runnable readKernel = () -> {};
  private boolean hasNftables;
  private boolean reusable = true;

  /** What of a scenario is built into the rules. */
  private record RuleInputs(boolean proxy, NetworkSettings.Direct direct) {
    static RuleInputs of(Scenario scenario) {
      return new RuleInputs(scenario.proxy().enabled(), scenario.network().direct());
    }
  }

  SandboxPlacement(
      LabCore lab,
      SandboxNetwork network,
      List<ProcessTree> workloads,
      Sandbox.@Nullable Guest guest) {
    this.guest = guest;
    processes = closer.add(new ProcessLookup(network.workloadSide.pid(), workloads, lab::scenario));
    this.lab = lab;
    this.network = network;
    ruleInputs = RuleInputs.of(lab.scenario());
    attempts = new DirectAttempts(lab, LabView.IN_NAMESPACE);
    lab.engine().prepareTls();
    try {
      listen();
    } catch (IOException e) {
      close();
      throw new CannotRun(
          "the sandbox cannot capture here ("
              + e.getMessage()
              + "), so nothing was run;"
              + " it needs a Linux kernel of 4.18 or newer, not an emulated one such as gVisor",
          e);
    } catch (CannotRun e) {
      close();
      throw e;
    }
  }

  private void listen() throws IOException {
    int proxyPort = LabView.IN_NAMESPACE.proxy().port();
    List<String> exempt = new ArrayList<>();
    exempt.add("iif lo ip saddr " + Canary.TARGET);
    List<String> resolvers =
        guest == null ? List.of(SandboxNetwork.DNS) : List.of(SandboxNetwork.DNS, guest.dns());
    resolvers.forEach(
        dns -> exempt.add("ip daddr " + dns + " meta l4proto { tcp, udp } th dport 53"));
    if (ruleInputs.proxy()) {
      open(new Ingress.Proxy(processes), Namespace.at(SandboxNetwork.GATEWAY, proxyPort));
      exempt.add("ip daddr " + SandboxNetwork.GATEWAY + " tcp dport " + proxyPort);
    }
    PacketCapture capture = null;
    try {
      capture =
          closer.add(
              new PacketCapture(
                  lab, network.lab(), attempts, new CapturePlan("", exempt, false), processes));
    } catch (IOException | CannotRun e) {
      captureServedPorts(requireUnavailable(e));
    }
    if (capture != null) {
      hasNftables = true;
      readKernel = capture::drain;
      network.complete();
      capture.prove(false);
      capture.serveTime();
    }
    for (String dns : resolvers) {
      closer.add(
          DnsListener.start(
              lab, network.lab(), LabView.IN_NAMESPACE, Namespace.at(dns, 53), processes));
    }
    if (guest != null) {
      network.sendFrom(guest.address());
    }
  }

  /**
   * Seeing less is only for a machine without nftables. It must not cover up a mistake in our
   * rules.
   */
  private String requireUnavailable(Exception refusal) {
    String why = PacketCapture.whyUnavailable(network.lab());
    if (why == null) {
      throw new CannotRun(
          "nftables works here, but the lab's capture rules did not load ("
              + SystemTools.firstLine(refusal)
              + "), so nothing was run; report this, with the output of 'nft --version' and 'uname -r'",
          refusal);
    }
    return why;
  }

  private void captureServedPorts(String why) throws IOException {
    if (guest != null) {
      throw new CannotRun(
          "run.vm needs nftables, and " + why + "; install it, as with: sudo apt install nftables");
    }
    if (!lab.scenario().network().time().isEmpty() && lab.scenario().network().dhcp() == null) {
      throw new CannotRun(
          "network.time cannot be served, as "
              + why
              + "; install it, as with: sudo apt install nftables");
    }
    Set<Integer> ports = new TreeSet<>(lab.ports());
    ports.addAll(List.of(80, 443));
    // A wildcard listener cannot share a port with the lab's own two.
    ports.removeAll(List.of(53, LabView.IN_NAMESPACE.proxy().port()));
    Canary canary = new Canary(attempts);
    for (int port : ports) {
      open(
          new Ingress.Direct(canary, processes),
          Namespace.at(Namespace.kernelHasIpv6() ? "::" : "0.0.0.0", port));
    }
    UnservedPorts.divert(network.workloadSide, ports, ruleInputs.proxy());
    UnservedPorts unserved = new UnservedPorts(network, attempts);
    KernelPoller poller = closer.add(new KernelPoller(Duration.ofMillis(500), attempts, unserved));
    readKernel = () -> poller.now(unserved);
    blindSpots.add("the port of some direct traffic other than TCP to " + ports + ", as " + why);
    network.complete();
    canary.prove(network.lab(), false, 80);
  }

  private void open(Ingress ingress, InetSocketAddress address) throws IOException {
    Channel listener = network.lab().listen(lab.engine(), ingress, address);
    closer.add(() -> listener.close().awaitUninterruptibly());
  }

  boolean canServe(LabCore next) {
    return reusable && lab.equals(next) && ruleInputs.equals(RuleInputs.of(next.scenario()));
  }

  /** Whether another lab may have the network next. Without nftables its routes were changed. */
  boolean leavesNetworkClean() {
    return hasNftables;
  }

  @Override
  public Coverage coverage() {
    String linger = Durations.format(lab.scenario().run().linger());
    if (guest != null) {
      return new Coverage(
          PlacementKind.VM,
          true,
          List.of(
              "which program in the guest made an attempt",
              "IPv6, for which the guest has no route",
              "broadcasts and link-local multicast",
              "what the guest would do more than " + linger + " after it reports done"));
    }
    return new Coverage(PlacementKind.SANDBOX, true, blindSpots)
        .plus(List.of("children that outlive the command by " + linger));
  }

  @Override
  public void drain() {
    // Without nftables a network serves one run, as it notices each address only once.
    reusable &= hasNftables;
    readKernel.run();
  }

  @Override
  public void close() {
    reusable = false;
    closer.closeQuietly();
  }
}
