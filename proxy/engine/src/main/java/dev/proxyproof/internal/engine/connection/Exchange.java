package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.engine.transport.DiscardHandler;
import dev.proxyproof.internal.engine.transport.Http2;
import dev.proxyproof.internal.engine.transport.Transport;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.policy.Rejection;
import dev.proxyproof.journal.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.util.ReferenceCountUtil;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request and its response, or one tunnel, from the client's side. It stays on its loop. */
final class Exchange {
  private enum State {
    UNANSWERED,
    /** The head is written, and the body follows. */
    RESPONDING,
    /** The last piece is written, and has yet to reach the socket. */
    FLUSHING,
    /** The connection carries a tunnel or another protocol. */
    SWITCHED,
    ENDED
  }

  /** The request's body, which may outlast the response. */
  private enum Upload {
    /** The client may wait for 100 Continue before it sends any. */
    EXPECTS_CONTINUE,
    ARRIVING,
    DONE
  }

  final RequestReader reader;
  final ClientConnection connection;
  final EngineSettings settings;
  final RequestHead head;
  final ExchangeRecorder recorder;

  /** Null when the request names no target. */
  final @Nullable Destination destination;

  private final List<Runnable> endActions = new ArrayList<>(0);

  /** Who logged in to the proxy with this request. */
  @Nullable String user;

  private @Nullable Responder responder;
  private State state = State.UNANSWERED;
  private Upload upload = Upload.DONE;
  private boolean readsUpload;
  private boolean keepAlive;

  /** Whether the client can tell a cut body from a whole one without a reset. */
  private boolean framed;

  private long bodyLimit = Long.MAX_VALUE;

  Exchange(RequestReader reader, HttpRequest request) {
    this.reader = reader;
    connection = reader.connection;
    settings = connection.context.settings();
    if (reader.isStream()) {
      Http2.removeExtensionHeaders(request.headers());
    }
    head = RequestHead.read(request, connection);
    destination = destination(head, connection.destination(), settings);
    recorder = new ExchangeRecorder(reader, head, destination, settings);
    if (head.problem() == null && RequestHead.hasBody(request)) {
      upload = HttpUtil.is100ContinueExpected(request) ? Upload.EXPECTS_CONTINUE : Upload.ARRIVING;
    }
    keepAlive =
        head.problem() == null
            && RequestHead.upgrade(request) == null
            && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
            && HttpUtil.isKeepAlive(request)
            && !request
                .headers()
                .containsValue(HopByHop.PROXY_CONNECTION, HttpHeaderValues.CLOSE, true);
    connection.began(this);
  }

  private static @Nullable Destination destination(
      RequestHead head, @Nullable Destination ofConnection, EngineSettings settings) {
    if (head.target() == null) {
      return null;
    }
    Destination dialled = ofConnection == null ? settings.destination(head.target()) : ofConnection;
    // The Host header of a CONNECT says nothing of what the tunnel will carry.
    return dialled.aliases().isEmpty() || head.isConnect()
        ? dialled
        : dialled.named(head.requestedHost());
  }

  /** Notes the address that the proxy dialled, unless the client chose one itself. */
  void dialled(@Nullable String address) {
    if (destination == null || destination.address() == null) {
      recorder.draft.detail(Detail.ADDRESS, address);
    }
  }

  EventLoop loop() {
    return connection.channel.eventLoop();
  }

  boolean isEnded() {
    return state == State.ENDED;
  }

  private void enter(State next) {
    if (!isEnded()) {
      state = next;
    }
  }

  /** Whether the connection is free for the next request. */
  boolean isOver() {
    return isEnded() && upload == Upload.DONE;
  }

  void onEnd(Runnable action) {
    endActions.add(action);
  }

  // The request's body.

  boolean awaitsUpload() {
    return upload != Upload.DONE;
  }

  boolean readsUpload() {
    return readsUpload || isEnded();
  }

  void readUpload(boolean more) {
    readsUpload = more;
    if (more) {
      reader.process();
      flushUpload();
    }
  }

  /** Sets who answers. The body waits until {@link #readUpload}. */
  void attach(Responder answering) {
    responder = answering;
  }

  void upload(HttpContent content) {
    if (content.decoderResult().isFailure()) {
      content.release();
      uploadFailed("the body's chunks are not valid");
      return;
    }
    upload = content instanceof LastHttpContent ? Upload.DONE : Upload.ARRIVING;
    recorder.bytesIn += content.content().readableBytes();
    if (responder == null) {
      content.release();
    } else {
      responder.upload(content);
    }
  }

  void flushUpload() {
    if (responder != null) {
      responder.flush();
    }
  }

  void uploadFailed(String reason) {
    upload = Upload.DONE;
    keepAlive = false;
    if (isEnded()) {
      reader.closeGracefully();
    } else if (recorder.isRecorded()) {
      cut(Entry.Ending.ABORTED);
    } else {
      refuse(Rejection.malformed(400, reason));
    }
  }

  // The response.

  void writable() {
    if (responder != null) {
      responder.writable();
    }
  }

  /** Sends a 1xx response, to a client that can take one. */
  void interim(HttpResponseStatus status, HttpHeaders headers) {
    if (!isEnded()
        && !recorder.isRecorded()
        && head.request().protocolVersion().minorVersion() > 0) {
      if (upload == Upload.EXPECTS_CONTINUE && status.equals(HttpResponseStatus.CONTINUE)) {
        upload = Upload.ARRIVING;
      }
      FullHttpResponse response =
          new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.EMPTY_BUFFER);
      response.headers().set(headers);
      reader.channel.writeAndFlush(response);
    }
  }

  void sendContinue() {
    if (upload == Upload.EXPECTS_CONTINUE) {
      interim(HttpResponseStatus.CONTINUE, EmptyHttpHeaders.INSTANCE);
    }
  }

  /** Records the attempt, and then writes the head, unflushed. A full response ends with it. */
  void respond(HttpResponse response, Outcome outcome) {
    if (isEnded()) {
      ReferenceCountUtil.release(response);
      return;
    }
    recorder.responding(response, outcome);
    enter(State.RESPONDING);
    // Without 100 Continue the client may or may not send its body, so no request can follow.
    keepAlive &= upload != Upload.EXPECTS_CONTINUE;
    if (head.isConnect() && head.problem() == null) {
      connectRefused(response.status().code());
    }
    framed = ResponseFraming.prepare(response, this, keepAlive);
    ChannelFuture written = reader.channel.write(response);
    if (response instanceof FullHttpResponse) {
      sentLast(written);
    }
  }

  /**
   * After a 403 or 407 the client may try again on this connection. Not so if it has already sent
   * bytes for the tunnel: nothing tells where they end and its next request begins.
   */
  private void connectRefused(int status) {
    keepAlive &= status == 403 || status == 407;
    if (reader.hasEarlyBytes()) {
      keepAlive = false;
      connection.recordBytesBehindRefusal();
    }
  }

  /** A handshake needs its connection, so here even HTTP/1.0 may keep it, as at real proxies. */
  void keepAliveIfAsked() {
    HttpRequest request = head.request();
    keepAlive |=
        request.protocolVersion().equals(HttpVersion.HTTP_1_0)
            && (HttpUtil.isKeepAlive(request)
                || request
                    .headers()
                    .containsValue(HopByHop.PROXY_CONNECTION, HttpHeaderValues.KEEP_ALIVE, true));
  }

  /** Writes a piece of the body, unflushed unless it is the last. */
  ChannelFuture send(HttpContent content) {
    if (isEnded() || state == State.FLUSHING) {
      content.release();
      return reader.channel.newFailedFuture(new ClosedChannelException());
    }
    ByteBuf bytes = content.content();
    if (!countOutput(bytes)) {
      enter(State.FLUSHING);
      return reader
          .channel
          .writeAndFlush(new DefaultHttpContent(bytes))
          .addListener(written -> cut(Entry.Ending.TRUNCATED));
    }
    ChannelFuture written = reader.channel.write(content);
    if (content instanceof LastHttpContent) {
      sentLast(written);
    }
    return written;
  }

  /**
   * Counts body bytes. False means that a fault's limit shortened the buffer, so nothing follows.
   */
  boolean countOutput(ByteBuf bytes) {
    boolean whole = bytes.readableBytes() <= bodyLimit - recorder.bytesOut;
    if (!whole) {
      bytes.writerIndex(bytes.readerIndex() + (int) (bodyLimit - recorder.bytesOut));
    }
    recorder.bytesOut += bytes.readableBytes();
    return whole;
  }

  void cutAfter(long bytes) {
    bodyLimit = bytes;
  }

  private void sentLast(ChannelFuture written) {
    enter(State.FLUSHING);
    written.addListener(
        result -> {
          if (!result.isSuccess()) {
            cut(Entry.Ending.ABORTED);
          } else if (!isEnded()) {
            end(Entry.Ending.COMPLETE);
            if (!keepAlive) {
              reader.closeGracefully();
            } else if (head.isConnect()) {
              reader.takeOver(new ProtocolSniffer(connection, true));
            } else {
              reader.process();
            }
          }
        });
    if (reader.isStream()) {
      reader.channel.flush();
    } else {
      FlushBatch.add(connection);
    }
  }

  /** Answers in the origin's place, or cuts the response when that has begun. */
  void refuse(Rejection rejection) {
    refuse(rejection, List.of());
  }

  /** The offers are the values of Proxy-Authenticate. */
  void refuse(Rejection rejection, List<String> offers) {
    if (recorder.isRecorded()) {
      cut(Entry.Ending.TRUNCATED);
      return;
    }
    detachResponder(false);
    recorder.draft.reason(rejection.text()).detail(Detail.RULE, rejection.rule());
    if (rejection.cause() != null) {
      recorder.draft.cause(rejection.cause());
    }
    keepAlive &= rejection.outcome() != Outcome.MALFORMED;
    byte[] text = ("proxyproof: " + rejection.text() + "\n").getBytes(UTF_8);
    HttpResponse response =
        ResponseFraming.refusal(rejection, text.length, connection.isReadByProxy());
    response.headers().add("Proxy-Authenticate", offers);
    respond(response, rejection.outcome());
    boolean bodiless = head.request().method().equals(HttpMethod.HEAD);
    send(
        new DefaultLastHttpContent(
            bodiless ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(text)));
  }

  /** Records it as failed, and leaves the client waiting until it gives up. */
  void hang(String reason) {
    hang(Outcome.FAULT, reason);
  }

  void hang(Outcome outcome, String reason) {
    if (!isEnded()) {
      recorder.draft.reason(reason);
      recorder.write(outcome);
      detachResponder(false);
      reader.takeOver(new DiscardHandler(reader.channel));
    }
  }

  /** Writes a 200 to CONNECT or a 101, and gives the connection to the handlers. */
  void takeOver(HttpResponse response, Outcome outcome, ChannelHandler... handlers) {
    recorder.answered(response, outcome);
    enter(State.SWITCHED);
    responder = null;
    reader.channel.writeAndFlush(response);
    reader.takeOver(handlers);
  }

  /** Ends it so that the client can tell that the response is not whole. */
  void cut(Entry.Ending ending) {
    if (isEnded()) {
      return;
    }
    end(ending);
    if (reader.isStream()) {
      reader.channel.writeAndFlush(new DefaultHttp2ResetFrame(Http2Error.INTERNAL_ERROR));
    } else if (framed) {
      reader.closeGracefully();
    } else {
      reader
          .channel
          .writeAndFlush(Unpooled.EMPTY_BUFFER)
          .addListener(written -> Transport.reset(reader.channel));
    }
  }

  /** Writes the closing entry and lets go of the responder. Only the first call counts. */
  void end(Entry.Ending ending) {
    if (!isEnded()) {
      // Leaving is the only way for a client to end a tunnel.
      boolean leftTunnel = state == State.SWITCHED && ending == Entry.Ending.ABORTED;
      state = State.ENDED;
      connection.ended(this);
      endActions.forEach(Runnable::run);
      recorder.close(leftTunnel ? Entry.Ending.COMPLETE : ending);
      detachResponder(ending == Entry.Ending.COMPLETE);
    }
  }

  private void detachResponder(boolean whole) {
    Responder released = responder;
    responder = null;
    if (released != null) {
      released.ended(whole);
    }
  }
}
