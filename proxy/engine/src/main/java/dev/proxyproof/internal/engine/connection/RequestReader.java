package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.transport.DiscardHandler;
import dev.proxyproof.internal.engine.transport.QueueingHandler;
import dev.proxyproof.internal.journal.Entry;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** Takes the requests of an HTTP/1 connection one at a time, or the one of an HTTP/2 stream. */
final class RequestReader extends QueueingHandler {
  final ClientConnection connection;
  private @Nullable Exchange exchange;
  private boolean closing;

  RequestReader(ClientConnection connection, Channel channel) {
    super(channel);
    this.connection = connection;
  }

  static void serveHttp1(ClientConnection connection) {
    connection
        .channel
        .pipeline()
        .addLast(
            new RequestDecoder(),
            new HttpResponseEncoder(),
            new RequestReader(connection, connection.channel));
  }

  /** Puts a request that the client did not have to send ahead of its input. */
  void putFirst(HttpRequest request) {
    queue.addFirst(request);
  }

  boolean isStream() {
    return channel.parent() instanceof DuplexChannel;
  }

  @Override
  protected boolean processNext() {
    Object next = queue.peek();
    if (closing || connection.isClosed()) {
      return false;
    }
    if (exchange != null && exchange.isOver()) {
      exchange = null;
    }
    if (exchange != null && exchange.awaitsUpload()) {
      if (next instanceof HttpContent content && exchange.readsUpload()) {
        queue.poll();
        exchange.upload(content);
        return true;
      }
      if (next == null && inputEnded) {
        exchange.uploadFailed("the request ended before its body did");
      }
      return false;
    }
    if (exchange == null && next instanceof HttpRequest request) {
      queue.poll();
      exchange = new Exchange(this, request);
      ReferenceCountUtil.release(request);
      Dispatcher.dispatch(exchange);
      return true;
    }
    if (next != null
        && !(next instanceof HttpRequest)
        && (exchange == null || next instanceof HttpContent)) {
      // The empty end of a request without a body.
      ReferenceCountUtil.release(queue.poll());
      return true;
    }
    if (exchange == null && inputEnded) {
      closing = true;
      channel.close();
    }
    return false;
  }

  /** Whether bytes for another protocol have come behind the present request. */
  boolean hasEarlyBytes() {
    RequestDecoder decoder = channel.pipeline().get(RequestDecoder.class);
    return decoder != null && decoder.sawEarlyBytes;
  }

  /** No further request will be read. */
  void closeGracefully() {
    if (!closing && !isStream()) {
      closing = true;
      DiscardHandler.closeGracefully(this);
    }
  }

  /** Turns the connection over to another protocol, with the bytes that have come for it. */
  void takeOver(ChannelHandler... handlers) {
    ChannelPipeline pipeline = channel.pipeline();
    RequestDecoder decoder = pipeline.get(RequestDecoder.class);
    if (decoder != null) {
      pipeline.remove(HttpResponseEncoder.class);
      handOver(() -> pipeline.addLast(handlers));
      if (pipeline.context(decoder) != null) {
        pipeline.remove(decoder);
      }
    } else if (pipeline.get(BareConnection.class) != null) {
      handOver(() -> pipeline.addLast(handlers));
    } else if (connection.bySocks && !isStream()) {
      SocksReplyEncoder.remove(pipeline);
      handOver(() -> pipeline.addLast(handlers));
    }
  }

  /** Records the requests that were pipelined behind one that never ended. */
  void recordQueued() {
    for (Object message : queue) {
      if (message instanceof HttpRequest request) {
        new Exchange(this, request).end(Entry.Ending.ABORTED);
      }
    }
    closing = true;
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext ctx) {
    if (exchange != null) {
      exchange.flushUpload();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext ctx) {
    if (exchange != null && channel.isWritable()) {
      exchange.writable();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext ctx) {
    if (exchange != null) {
      exchange.end(Entry.Ending.ABORTED);
    }
  }
}
