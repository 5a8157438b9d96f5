package dev.proxyproof.internal.engine.upstream;

import dev.proxyproof.internal.engine.transport.HoldingHandler;
import dev.proxyproof.internal.engine.transport.Http2;
import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.net.Endpoint;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** The upstream connections of one client connection. They share its loop, and end with it. */
public final class UpstreamPool {
  private static final int MAX_IDLE = 8;

  public final Dialer dialer;
  private final Supplier<UpstreamContext> context;
  private final EventLoop loop;
  private final List<Channel> owned = new ArrayList<>(0);
  private final Deque<UpstreamConnection> idle = new ArrayDeque<>(1);
  private @Nullable Channel multiplexed;
  private @Nullable Endpoint multiplexedTo;
  private @Nullable Channel tunnel;
  private boolean closed;

  public UpstreamPool(Supplier<UpstreamContext> context, EventLoop loop) {
    this.context = context;
    this.loop = loop;
    dialer = new Dialer(context, loop, this::own);
  }

  private void own(Channel channel) {
    if (closed) {
      channel.close();
    } else if (!owned.contains(channel)) {
      owned.add(channel);
      channel.closeFuture().addListener(done -> release(channel));
    }
  }

  /** Leaves closing this channel to the caller. */
  public void release(Channel channel) {
    owned.remove(channel);
  }

  /** Keeps an intercepted tunnel's connection for the first request inside. */
  public void keepTunnel(Channel channel) {
    own(channel);
    tunnel = channel;
  }

  /** A connection that an earlier request has finished with, or null. */
  public @Nullable UpstreamConnection reuse(NextHop hop) {
    for (Iterator<UpstreamConnection> connections = idle.iterator(); connections.hasNext(); ) {
      UpstreamConnection connection = connections.next();
      if (connection.hop.sharesConnectionWith(hop) && connection.channel.isActive()) {
        connections.remove();
        return connection;
      }
    }
    return null;
  }

  public void keep(UpstreamConnection connection) {
    idle.addFirst(connection);
    if (idle.size() > MAX_IDLE) {
      idle.removeLast().channel.close();
    }
  }

  /** A new connection, or a new stream. HTTP/2 is offered only for a client that speaks it. */
  public Promise<UpstreamConnection> open(NextHop hop, boolean offerHttp2) {
    if (multiplexed != null
        && hop.server().equals(multiplexedTo)
        && Http2.canOpenStream(multiplexed)) {
      return stream(hop, multiplexed);
    }
    if (!hop.secure()) {
      return Futures.then(loop, dialer.connect(hop.first()), channel -> http1(hop, channel));
    }
    UpstreamContext current = context.get();
    Promise<SSLEngine> prepared =
        current.workers.offLoop(loop, () -> current.tlsClient(hop.tlsName(), offerHttp2));
    return Futures.then(
        loop,
        prepared,
        tls -> Futures.then(loop, keptOrNewTunnel(hop), channel -> secure(hop, channel, tls)));
  }

  private Promise<Channel> keptOrNewTunnel(NextHop hop) {
    Channel kept = tunnel;
    tunnel = null;
    return kept != null && kept.isActive()
        ? loop.<Channel>newPromise().setSuccess(kept)
        : dialer.tunnel(hop);
  }

  private Promise<UpstreamConnection> secure(NextHop hop, Channel channel, SSLEngine tls) {
    SslHandler handler = new SslHandler(tls);
    handler.setHandshakeTimeoutMillis(Limits.HANDSHAKE.toMillis());
    HoldingHandler.resume(channel, handler, new HoldingHandler(channel));
    return Futures.then(
        loop,
        handler.handshakeFuture(),
        secured -> {
          if (!"h2".equals(tls.getApplicationProtocol())) {
            return http1(hop, channel);
          }
          channel.pipeline().get(HoldingHandler.class).handOver(() -> Http2.startClient(channel));
          multiplexed = channel;
          multiplexedTo = hop.server();
          return stream(hop, channel);
        });
  }

  private Promise<UpstreamConnection> http1(NextHop hop, Channel channel) {
    HttpClientCodec codec = new HttpClientCodec(Limits.decoding(), false, false);
    UpstreamConnection connection = new UpstreamConnection(hop, channel, codec);
    HoldingHandler.resume(channel, codec, connection);
    return loop.<UpstreamConnection>newPromise().setSuccess(connection);
  }

  private Promise<UpstreamConnection> stream(NextHop hop, Channel http2) {
    return Futures.then(
        loop,
        Http2.openStream(http2),
        stream -> {
          UpstreamConnection connection = new UpstreamConnection(hop, stream, null);
          stream.pipeline().addLast(connection);
          return loop.newSucceededFuture(connection);
        });
  }

  public void close() {
    closed = true;
    List.copyOf(owned).forEach(Transport::close);
  }
}
