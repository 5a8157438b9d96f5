package dev.proxyproof.internal.placement.jvm;

import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.placement.DnsListener;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.TimeListener;
import dev.proxyproof.internal.policy.NetworkSettings;
import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.channels.DatagramChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records datagrams as they are sent, and lets none out. The lab answers those for DNS and its time
 * servers.
 */
final class DatagramCapture {
  private static final int DNS_PORT = 53;

  private final LabCore lab;
  private final LabView view;
  private final JvmCapture capture;

  /** One for each name server, because resolvers check the source address of an answer. */
  private final Map<InetSocketAddress, InetSocketAddress> dnsListeners = new ConcurrentHashMap<>();

  private final Map<InetSocketAddress, InetSocketAddress> timeListeners = new ConcurrentHashMap<>();

  /** The latest dial of each time server, which has the calling frames. */
  private final Map<InetSocketAddress, DirectDial> timeDials = new ConcurrentHashMap<>();

  private @Nullable DatagramChannel sink;

  DatagramCapture(LabCore lab, LabView view, JvmCapture capture) {
    this.lab = lab;
    this.view = view;
    this.capture = capture;
  }

  static boolean isDns(InetSocketAddress target) {
    return target.getPort() == DNS_PORT;
  }

  /** Not recorded: a UDP connect sends nothing, and programs use it to learn their own address. */
  InetSocketAddress connect(InetSocketAddress target) throws IOException {
    return isDns(target)
        ? listenerFor(target)
        : isTimeServer(target) ? timeListenerFor(target) : sink();
  }

  /** Where an unconnected socket's datagram goes. */
  InetSocketAddress send(InetSocketAddress target) throws IOException {
    InetSocketAddress canary = capture.canary();
    if (canary != null) {
      return canary;
    }
    write(target);
    return isDns(target) || capture.captures(target) ? connect(target) : target;
  }

  /** Records a write to a captured peer. The peer is null for an unconnected socket. */
  void write(@Nullable Object peer) {
    if (peer instanceof InetSocketAddress target
        && !isDns(target)
        && capture.captures(target)
        && !isTimeServer(target)) {
      record(target);
    }
  }

  /** Makes an answer from the lab appear to come from the server that was asked. */
  InetSocketAddress source(InetSocketAddress actual) {
    return Stream.concat(dnsListeners.entrySet().stream(), timeListeners.entrySet().stream())
        .filter(listener -> listener.getValue().equals(actual))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(actual);
  }

  private boolean isTimeServer(InetSocketAddress target) {
    return target.getPort() == NetworkSettings.NTP_PORT
        && TimeListener.addresses(lab, view).containsKey(target.getAddress());
  }

  private synchronized InetSocketAddress timeListenerFor(InetSocketAddress server)
      throws IOException {
    DirectDial dial = capture.dial(server);
    timeDials.put(server, dial);
    InetSocketAddress listener = timeListeners.get(server);
    if (listener == null) {
      Channel channel =
          TimeListener.start(
              lab,
              DnsListener.datagramChannel(lab.engine().group()),
              PassThrough.ANY_PORT,
              () -> timeDials.getOrDefault(server, dial));
      listener =
          new InetSocketAddress(
              PassThrough.ANY_PORT.getAddress(),
              ((InetSocketAddress) channel.localAddress()).getPort());
      timeListeners.put(server, listener);
    }
    return listener;
  }

  /** A native channel's later writes name no target, so its connect is the attempt. */
  InetSocketAddress connectNatively(InetSocketAddress target) throws IOException {
    return blocksNative(target) ? sink() : target;
  }

  /** Fails the write of a Netty packet that is aimed off this machine. */
  void sendNatively(Object message) throws IOException {
    if (recipient(message) instanceof InetSocketAddress target && blocksNative(target)) {
      throw new SocketException("the lab's network delivers no datagram to " + target);
    }
  }

  private boolean blocksNative(InetSocketAddress target) {
    if (isDns(target)) {
      capture.refuseUnseen(
          "a DNS query was sent on a native Netty transport, where the lab cannot answer it",
          "start the JVM with -Dio.netty.transport.noNative=true");
      return false;
    }
    if (target.isUnresolved() || !capture.captures(target)) {
      return false;
    }
    record(target);
    return true;
  }

  private static @Nullable Object recipient(Object message) throws IOException {
    try {
      return message.getClass().getMethod("recipient").invoke(message);
    } catch (NoSuchMethodException plainBuffer) {
      return null;
    } catch (ReflectiveOperationException e) {
      throw new IOException("the lab cannot tell where this datagram is going", e);
    }
  }

  private void record(InetSocketAddress target) {
    lab.engine().recordDatagram(capture.dial(target), null);
  }

  /** Nothing reads it. It is there so that the sender gets silence, not an ICMP error. */
  private synchronized InetSocketAddress sink() throws IOException {
    if (sink == null) {
      sink = DatagramChannel.open().bind(PassThrough.ANY_PORT);
    }
    return (InetSocketAddress) sink.getLocalAddress();
  }

  private synchronized InetSocketAddress listenerFor(InetSocketAddress server) throws IOException {
    InetSocketAddress listener = dnsListeners.get(server);
    if (listener == null) {
      int port = DnsListener.start(lab, Namespace.own(), view, PassThrough.ANY_PORT).port();
      listener = new InetSocketAddress(PassThrough.ANY_PORT.getAddress(), port);
      dnsListeners.put(server, listener);
    }
    return listener;
  }
}
