package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.upstream.Dialer;
import dev.proxyproof.internal.engine.upstream.NextHop;
import dev.proxyproof.journal.Outcome;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.Promise;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens a CONNECT tunnel: into the lab itself for a simulated host, or on to an upstream. */
final class Tunnel {
  private static final HttpResponseStatus ESTABLISHED =
      new HttpResponseStatus(200, "Connection established");

  private Tunnel() {}

  /** The hop is null for a tunnel that ends in the lab. */
  static void open(Exchange exchange, @Nullable NextHop hop) {
    ClientConnection connection = exchange.connection;
    if (hop != null) {
      connection
          .upstreams
          .dialer
          .tunnel(hop)
          .addListener((Promise<Channel> dialled) -> relay(exchange, hop, dialled));
      return;
    }
    long in = connection.bytesIn();
    long out = connection.bytesOut();
    exchange.onEnd(
        () -> {
          exchange.recorder.bytesIn = connection.bytesIn() - in;
          exchange.recorder.bytesOut = connection.bytesOut() - out;
        });
    establish(exchange, Outcome.SERVED, new ProtocolSniffer(connection));
  }

  private static void relay(Exchange exchange, NextHop hop, Promise<Channel> dialled) {
    if (exchange.isEnded()) {
      if (dialled.isSuccess()) {
        dialled.getNow().close();
      }
      return;
    }
    if (!dialled.isSuccess()) {
      exchange.refuse(Dialer.explain(hop, dialled.cause()));
      return;
    }
    Channel upstream = dialled.getNow();
    exchange.dialled(Dialer.addressOf(upstream));
    boolean mayIntercept =
        !exchange.head.isBare()
            && exchange
                .settings
                .proxy()
                .intercept()
                .covers(Objects.requireNonNull(exchange.destination));
    Relay relay = new Relay(exchange, upstream, mayIntercept);
    establish(exchange, Outcome.FORWARDED, relay.clientSide());
    relay.start();
  }

  private static void establish(Exchange exchange, Outcome outcome, ChannelHandler next) {

    exchange.connection.enterTunnel(Objects.requireNonNull(exchange.destination), exchange.user);
    exchange.takeOver(new DefaultHttpResponse(HttpVersion.HTTP_1_1, ESTABLISHED), outcome, next);
  }
}
