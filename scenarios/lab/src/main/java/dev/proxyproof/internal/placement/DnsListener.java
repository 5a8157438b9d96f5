package dev.proxyproof.internal.placement;

import dev.proxyproof.internal.engine.transport.AcceptPause;
import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.simulator.dns.DnsServer;
import dev.proxyproof.internal.simulator.dns.Resolver;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The lab's DNS server on one address, over UDP and TCP. */
public final class DnsListener implements AutoCloseable {
  private final List<Channel> channels = new ArrayList<>();
  private final EventLoopGroup group;
  private final Supplier<Resolver> resolver;

  private final DnsServer.Askers askers;

  private DnsListener(LabCore lab, LabView from, DnsServer.Askers askers) {
    this.askers = askers;
    group = lab.engine().group();
    resolver = () -> lab.resolver(from);
  }

  /** In the lab's own namespace this works on any system. Port 0 picks one for both protocols. */
  public static DnsListener start(
      LabCore lab, Namespace namespace, LabView from, InetSocketAddress address)
      throws IOException {
    return start(lab, namespace, from, address, DnsServer.Askers.UNKNOWN);
  }

  public static DnsListener start(
      LabCore lab,
      Namespace namespace,
      LabView from,
      InetSocketAddress address,
      DnsServer.Askers askers)
      throws IOException {
    DnsListener listener = new DnsListener(lab, from, askers);
    try {
      if (namespace.enter().isEmpty()) {
        listener.bind(address);
      } else {
        listener.streams(
            new EpollServerSocketChannel(namespace.bind(true, address).intValue()), null);
        listener.datagrams(
            new EpollDatagramChannel(namespace.bind(false, address).intValue()), null);
      }
    } catch (IOException e) {
      listener.close();
      throw e;
    }
    return listener;
  }

  public int port() {
    return ((InetSocketAddress) channels.get(0).localAddress()).getPort();
  }

  private void bind(InetSocketAddress address) throws IOException {
    streams(Transport.listener(address.getAddress()), address);
    datagrams(datagramChannel(group), new InetSocketAddress(address.getAddress(), port()));
  }

  /** An unbound channel of the kind that these loops take. */
  public static Channel datagramChannel(EventLoopGroup group) {
    return ((IoEventLoopGroup) group).isCompatible(EpollIoHandle.class)
        ? new EpollDatagramChannel()
        : new NioDatagramChannel();
  }

  private void streams(ServerChannel channel, @Nullable InetSocketAddress address)
      throws IOException {
    ChannelFactory<ServerChannel> given = () -> channel;
    ChannelInitializer<Channel> each =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel client) {
            DnsServer.serveStream(client, resolver);
          }
        };
    ServerBootstrap bootstrap =
        new ServerBootstrap()
            .group(group)
            .channelFactory(given)
            .handler(new AcceptPause(() -> {}))
            .childHandler(each);
    channels.add(Transport.await(address == null ? bootstrap.register() : bootstrap.bind(address)));
  }

  private void datagrams(Channel channel, @Nullable InetSocketAddress address) throws IOException {
    DnsServer.serveDatagrams(channel, resolver, askers);
    Transport.await(group.register(channel));
    channels.add(channel);
    if (address != null) {
      Transport.await(channel.bind(address));
    }
  }

  @Override
  public void close() {
    channels.forEach(channel -> channel.close().awaitUninterruptibly());
  }
}
