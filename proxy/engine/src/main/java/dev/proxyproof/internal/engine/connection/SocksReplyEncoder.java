package dev.proxyproof.internal.engine.connection;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.socksx.v5.DefaultSocks5CommandResponse;
import io.netty.handler.codec.socksx.v5.Socks5AddressType;
import io.netty.handler.codec.socksx.v5.Socks5CommandResponse;
import io.netty.handler.codec.socksx.v5.Socks5CommandStatus;
import io.netty.handler.codec.socksx.v5.Socks5ServerEncoder;
import io.netty.util.ReferenceCountUtil;

/** Writes the answer to a CONNECT as a SOCKS5 reply, which has no headers and no body. */
final class SocksReplyEncoder extends ChannelOutboundHandlerAdapter {
  private final ClientConnection connection;

  SocksReplyEncoder(ClientConnection connection) {
    this.connection = connection;
  }

  static Socks5CommandResponse reply(Socks5CommandStatus status) {
    return new DefaultSocks5CommandResponse(status, Socks5AddressType.IPv4);
  }

  /** Takes both encoders out of a pipeline that is to carry the tunnel's bytes. */
  static void remove(ChannelPipeline pipeline) {
    if (pipeline.get(SocksReplyEncoder.class) != null) {
      pipeline.remove(SocksReplyEncoder.class);
      pipeline.remove(Socks5ServerEncoder.class);
    }
  }

  @Override
  public void write(ChannelHandlerContext ctx, Object message, ChannelPromise promise) {
    if (message instanceof HttpObject) {
      Object sent =
          message instanceof HttpResponse head ? reply(status(head)) : Unpooled.EMPTY_BUFFER;
      ReferenceCountUtil.release(message);
      ctx.write(sent, promise);
    } else {
      ctx.write(message, promise);
    }
  }

  /** The status alone cannot tell success: a scenario may choose 200 for a refusal. */
  private Socks5CommandStatus status(HttpResponse head) {
    if (connection.target() != null) {
      return Socks5CommandStatus.SUCCESS;
    }
    if (head.headers().get("Proxy-Status", "").contains("error=connection_refused;")) {
      return Socks5CommandStatus.CONNECTION_REFUSED;
    }
    return switch (head.status().code()) {
      case 502, 504 -> Socks5CommandStatus.HOST_UNREACHABLE;
      case 500, 503 -> Socks5CommandStatus.FAILURE;
      default -> Socks5CommandStatus.FORBIDDEN;
    };
  }
}
