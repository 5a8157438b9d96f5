package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.engine.transport.QueueingHandler;
import dev.proxyproof.internal.policy.Rejection;
import dev.proxyproof.journal.Outcome;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.Base64;

/** A simulated WebSocket endpoint, which sends each message back. */
final class WebSocketEcho extends QueueingHandler {
  private static final int MAX_FRAME = 16 << 20;

  /** RFC 6455, section 1.3. */
  private static final String GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

  private WebSocketEcho(Channel channel) {
    super(channel);
  }

  static void accept(Exchange exchange) {
    String key = exchange.head.header(HttpHeaderNames.SEC_WEBSOCKET_KEY);
    if (exchange.isEnded()) {
      return;
    }
    if (key == null
        || !"websocket".equalsIgnoreCase(RequestHead.upgrade(exchange.head.request()))) {
      String reason = "this is a WebSocket endpoint";
      exchange.refuse(new Rejection(426, Outcome.SERVED, "http_upgrade_failed", reason));
      return;
    }
    HttpResponse response = ResponseFraming.newResponse(101);
    HopByHop.upgrade(response.headers(), "websocket");
    response
        .headers()
        .set("Sec-WebSocket-Accept", Base64.getEncoder().encodeToString(sha1(key + GUID)));
    exchange.takeOver(
        response,
        Outcome.SERVED,
        new WebSocket13FrameEncoder(false),
        new WebSocket13FrameDecoder(true, false, MAX_FRAME),
        new WebSocketEcho(exchange.reader.channel));
  }

  private static byte[] sha1(String text) {
    return Digests.hash("SHA-1", text.getBytes(US_ASCII));
  }

  @Override
  protected boolean processNext() {
    if (queue.isEmpty() && inputEnded) {
      channel.close();
    }
    if (queue.isEmpty() || !channel.isWritable()) {
      return false;
    }
    WebSocketFrame frame = (WebSocketFrame) queue.remove();
    if (frame instanceof PongWebSocketFrame) {
      frame.release();
    } else if (frame instanceof CloseWebSocketFrame) {
      channel.writeAndFlush(frame).addListener(ChannelFutureListener.CLOSE);
    } else {
      channel.writeAndFlush(
          frame instanceof PingWebSocketFrame ? new PongWebSocketFrame(frame.content()) : frame);
    }
    return true;
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ctx) {
    process();
  }
}
