package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.transport.HoldingHandler;
import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.policy.Decision;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.nio.channels.ClosedChannelException;

/**
 * A direct connection to a host with a {@code tcp://} forward. Its server may speak first, so
 * nothing is read before the dial. It is served as a tunnel that nobody had to ask for, and this
 * handler keeps the tunnel's HTTP answers from the client: a refusal becomes a reset.
 */
final class BareConnection extends ChannelOutboundHandlerAdapter {
  /** Takes the place of the CONNECT. */
  static final class Opening extends DefaultHttpRequest {
    private Opening() {
      // No request can follow one of HTTP/1.0.
      super(HttpVersion.HTTP_1_0, HttpMethod.CONNECT, "");
    }
  }

  private BareConnection() {}

  /** False, with nothing done, if the connection is not of this kind. */
  static boolean serve(ClientConnection connection) {
    Destination destination = connection.destination();
    if (destination == null) {
      return false;
    }
    Decision.Serve decision = connection.context.settings().policy().direct(destination);
    ServerUrl forward = decision.service().forward(decision.host());
    if (forward == null || !forward.isTcp()) {
      return false;
    }
    RequestReader reader = new RequestReader(connection, connection.channel);
    reader.putFirst(new Opening());
    HoldingHandler.resume(connection.channel, new BareConnection(), reader);
    reader.process();
    return true;
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    if (!(message instanceof HttpObject)) {
      ctx.write(message, promise);
      return;
    }
    ReferenceCountUtil.release(message);
    if (message instanceof LastHttpContent) {
      promise.setFailure(new ClosedChannelException());
      Transport.reset(ctx.channel());
    } else {
      promise.setSuccess();
    }
  }
}
