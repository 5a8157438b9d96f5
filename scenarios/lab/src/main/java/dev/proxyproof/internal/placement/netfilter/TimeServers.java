package dev.proxyproof.internal.placement.netfilter;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.DirectAttempts;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.placement.TimeListener;
import dev.proxyproof.internal.policy.NetworkSettings;
import io.netty.channel.Channel;
import io.netty.channel.epoll.EpollDatagramChannel;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Keeps a socket on each address of the scenario's time servers, and lets NTP through to it. */
final class TimeServers implements AutoCloseable {
  private final LabCore lab;
  private final Namespace namespace;
  private final DirectAttempts attempts;
  private final Closer sockets = new Closer();
  private Map<InetAddress, String> served = Map.of();

  TimeServers(LabCore lab, Namespace namespace, DirectAttempts attempts) {
    this.lab = lab;
    this.namespace = namespace;
    this.attempts = attempts;
  }

  synchronized void matchScenario() {
    Map<InetAddress, String> wanted = TimeListener.addresses(lab, attempts.view());
    if (wanted.equals(served)) {
      return;
    }
    try {
      // Without a rule a datagram is counted, so none goes unrecorded meanwhile.
      namespace.run(CaptureRules.timeRules(List.of()), "nft", "-f", "-");
      close();
      List<InetAddress> bound = new ArrayList<>();
      for (Map.Entry<InetAddress, String> server : wanted.entrySet()) {
        if (server.getKey() instanceof Inet4Address || namespace.hasIpv6Loopback()) {
          listen(
              new InetSocketAddress(server.getKey(), NetworkSettings.NTP_PORT), server.getValue());
          bound.add(server.getKey());
        }
      }
      namespace.run(CaptureRules.timeRules(bound), "nft", "-f", "-");
      served = wanted;
    } catch (IOException e) {
      throw new CannotRun(
          "network.time cannot be served ("
              + SystemTools.firstLine(e)
              + "); the lab needs UDP port 123, so stop what has it, or give the lab CAP_NET_BIND_SERVICE",
          e);
    }
  }

  private void listen(InetSocketAddress address, String host) throws IOException {
    // The machine's own NTP daemon may have the port on its wildcard address.
    Channel socket = new EpollDatagramChannel(namespace.bind(false, true, address).intValue());
    sockets.add(() -> socket.close().awaitUninterruptibly());
    TimeListener.start(
        lab,
        socket,
        null,
        () ->
            new DirectDial(
                new Endpoint(host, address.getPort()),
                Hosts.text(address.getAddress()),
                List.of()));
  }

  @Override
  public synchronized void close() {
    served = Map.of();
    sockets.closeQuietly();
  }
}
