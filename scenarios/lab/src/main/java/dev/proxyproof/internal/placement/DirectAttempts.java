package dev.proxyproof.internal.placement;

import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.journal.Outcome;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names what a workload dialled. */
public final class DirectAttempts implements Ingress.Destinations {
  private final LabCore lab;
  private final LabView from;

  public DirectAttempts(LabCore lab, LabView from) {
    this.lab = lab;
    this.from = from;
  }

  public LabView view() {
    return from;
  }

  @Override
  public DirectDial identify(InetSocketAddress local, InetSocketAddress remote) {
    return name(local);
  }

  private DirectDial name(InetSocketAddress dialled) {
    if (from.proxyAddresses().contains(dialled.getAddress())) {
      Endpoint target = new Endpoint(from.proxy().host(), dialled.getPort());
      return new DirectDial(target, Hosts.text(dialled.getAddress()), List.of());
    }
    return lab.resolver(from).identify(dialled, List.of());
  }

  /**
   * Records packets that no listener took.
   *
   * @param dialled its port is 0 when there is none, or it is not known
   * @param protocol {@code ip} when it is not known
   */
  public void record(InetSocketAddress dialled, String protocol, @Nullable String client) {
    DirectDial dial = name(dialled);
    if (protocol.equals("udp")) {
      lab.engine().recordDatagram(dial, client);
    } else {
      blocked(dial, protocol, client, "the lab does not carry this port or protocol");
    }
  }

  /** Records the rest of a burst of such packets as one entry. */
  public void recordBurst(InetSocketAddress dialled, String protocol, String client, long packets) {
    AttemptDraft draft =
        name(dialled).draft(protocol, Outcome.BLOCKED, "the lab does not carry these packets");
    lab.journal()
        .append(draft.clientAddress(client).detail(Detail.PACKETS, Long.toString(packets)));
  }

  /** Records a TCP connection that was begun, and that no listener took. */
  public void recordUnfinished(InetSocketAddress dialled, String client) {
    blocked(name(dialled), "tcp", client, "the handshake was never finished");
  }

  private void blocked(DirectDial dial, String protocol, @Nullable String client, String reason) {
    lab.journal().append(dial.draft(protocol, Outcome.BLOCKED, reason).clientAddress(client));
  }

  /** Fails the verdict, since traffic went where it could not be named in full. */
  public void blindSpot(String reason, String remedy) {
    lab.journal().problem(Entry.Event.BLIND_SPOT, reason, remedy);
  }
}
