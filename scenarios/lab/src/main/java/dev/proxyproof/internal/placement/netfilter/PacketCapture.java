package dev.proxyproof.internal.placement.netfilter;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.engine.connection.ClientLookup;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.DirectAttempts;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.policy.NetworkSettings;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Records every packet that enters a namespace, but for those exempted: TCP through a direct
 * listener, the rest as blocked attempts. It needs nftables, and CAP_NET_ADMIN over the namespace.
 */
public final class PacketCapture implements AutoCloseable {
  private final LabCore lab;
  private final Namespace namespace;
  private final DirectAttempts attempts;
  private final Closer listeners = new Closer();
  private final Handshakes handshakes = new Handshakes();
  private final PacketCounters counters;
  private final Canary canary;
  private final @Nullable ClientLookup lookup;
  private final KernelPoller poller;

  /**
   * Loads the rules, in place of any that a killed lab left.
   *
   * @throws IOException with nft's own message, when the kernel refuses the rules
   */
  public PacketCapture(
      LabCore lab,
      Namespace namespace,
      DirectAttempts attempts,
      CapturePlan plan,
      @Nullable ClientLookup lookup)
      throws IOException {
    this.lookup = lookup;
    this.lab = lab;
    this.namespace = namespace;
    this.attempts = attempts;
    counters = new PacketCounters(attempts);
    canary = new Canary(attempts);
    try {
      boolean silent = lab.scenario().network().direct() == NetworkSettings.Direct.BLACKHOLE;
      String table =
          new CaptureRules(plan, silent)
              .table(listen("127.0.0.1"), namespace.hasIpv6Loopback() ? listen("::1") : 0);
      namespace.run(table, "nft", "-f", "-");
    } catch (IOException | RuntimeException e) {
      listeners.closeQuietly();
      throw e;
    }
    poller =
        new KernelPoller(
            Duration.ofSeconds(1),
            attempts,
            () -> handshakes.delete(handshakes.in(read(), true), namespace));
  }

  /** Why no lab could use nftables in this namespace, or null when one can. */
  public static @Nullable String whyUnavailable(Namespace namespace) {
    if (SystemTools.find("nft") == null) {
      return "nftables is not installed";
    }
    try {
      namespace.run(
          CaptureRules.featureTest(namespace.hasIpv6Loopback()), "nft", "--check", "-f", "-");
      return null;
    } catch (IOException e) {
      // With a cause, nft could not even be started, which says nothing of the kernel.
      return e.getCause() != null
          ? null
          : "nftables does not work here (" + SystemTools.firstLine(e) + ")";
    }
  }

  private int listen(String loopback) throws IOException {
    Channel listener =
        namespace.listen(
            lab.engine(),
            new Ingress.Direct(handshakes.noting(canary), lookup),
            Namespace.at(loopback, 0));
    listeners.add(() -> listener.close().awaitUninterruptibly());
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /** Answers as the scenario's time servers, also after it changes. */
  public void serveTime() {
    TimeServers time = listeners.add(new TimeServers(lab, namespace, attempts));
    listeners.add(lab.onChange(time::matchScenario));
    time.matchScenario();
  }

  /** Throws unless a connection of the lab's own is captured. */
  public void prove(boolean ipv6) throws IOException {
    canary.prove(namespace, ipv6, 9);
  }

  /** Records the packets so far that reached no listener. The engine must have drained. */
  public void drain() {
    poller.now(this::recordUnfinished);
  }

  private void recordUnfinished() throws IOException {
    List<Handshakes.Connection> waiting = handshakes.in(read(), false);
    if (waiting.isEmpty()) {
      return;
    }
    // A handshake that was merely under way has been accepted by the second reading.
    lab.engine().drain();
    List<Handshakes.Connection> unfinished =
        handshakes.in(read(), false).stream().filter(Set.copyOf(waiting)::contains).toList();
    unfinished.stream()
        .filter(each -> !Canary.isOwn(each.dialled(), each.client()))
        .forEach(
            each ->
                attempts.recordUnfinished(each.dialled(), Hosts.text(each.client().getAddress())));
    handshakes.delete(unfinished, namespace);
  }

  private TableListing read() throws IOException {
    TableListing listing =
        TableListing.parse(
            namespace.run("", "nft", "-j", "-p", "list", "table", "inet", CaptureRules.TABLE));
    counters.read(listing);
    return listing;
  }

  /** Without this the rules outlive the lab, and drop all that they capture. */
  void removeRules() {
    poller.close();
    try {
      namespace.run(CaptureRules.REMOVAL, "nft", "-f", "-");
    } catch (IOException e) {
      throw new CannotRun(
          "the capture rules remain ("
              + e.getMessage()
              + "); remove them with: nft delete table inet "
              + CaptureRules.TABLE,
          e);
    }
  }

  /** Stops recording. It does not drain. */
  @Override
  public void close() {
    poller.close();
    listeners.closeQuietly();
  }
}
