package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.transport.HoldingHandler;
import dev.proxyproof.internal.engine.transport.Http2;
import dev.proxyproof.internal.engine.upstream.Dialer;
import dev.proxyproof.internal.engine.upstream.NextHop;
import dev.proxyproof.internal.engine.upstream.UpstreamConnection;
import dev.proxyproof.internal.http.UpstreamTap;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.policy.Rejection;
import dev.proxyproof.journal.Outcome;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Promise;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes one request to a real server, and streams its response back. */
final class ForwardingResponder implements Responder, UpstreamConnection.Listener {
  private static final Set<HttpMethod> SAFE =
      Set.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.OPTIONS);

  private final Exchange exchange;
  private final NextHop hop;
  private final @Nullable ForwardedUrls urls;
  private @Nullable TappedForward tapped;
  private @Nullable UpstreamConnection upstream;

  /** A server may close a kept-alive connection just as it is reused. A safe request is resent. */
  private boolean mayRetry;

  private boolean inInterimResponse;
  private boolean reusable;
  private boolean uploaded;
  private boolean abandoned;

  private ForwardingResponder(Exchange exchange, NextHop hop, @Nullable ForwardedUrls urls) {
    this.urls = urls;
    this.exchange = exchange;
    this.hop = hop;
  }

  static void relay(Exchange exchange, NextHop hop, @Nullable UpstreamTap tap) {
    ForwardingResponder responder = new ForwardingResponder(exchange, hop, null);
    responder.tapped = tap == null ? null : new TappedForward(tap, exchange, hop.server());
    responder.start();
  }

  /** To a server that stands behind a site under a URL of its own. */
  static void forward(Exchange exchange, ServerUrl server) {
    RequestHead head = exchange.head;
    NextHop hop = NextHop.to(server);
    Endpoint dialled = Objects.requireNonNull(head.target());
    String host = Objects.requireNonNullElse(head.requestedHost(), dialled.host());
    Endpoint site = new Endpoint(host, dialled.port());
    new ForwardingResponder(exchange, hop, new ForwardedUrls(hop, head.scheme(), site)).start();
  }

  private void start() {
    exchange.attach(this);
    UpstreamConnection kept = exchange.connection.upstreams.reuse(hop);
    if (kept == null) {
      dial();
    } else {
      mayRetry = !exchange.awaitsUpload() && SAFE.contains(exchange.head.request().method());
      send(kept);
    }
  }

  private void dial() {
    exchange
        .connection
        .upstreams
        .open(hop, exchange.reader.isStream())
        .addListener(
            (Promise<UpstreamConnection> opened) -> {
              if (opened.isSuccess() && abandoned) {
                opened.getNow().channel.close();
              } else if (opened.isSuccess()) {
                send(opened.getNow());
              } else if (!abandoned) {
                exchange.refuse(Dialer.explain(hop, opened.cause()));
              }
            });
  }

  private void send(UpstreamConnection to) {
    upstream = to;
    to.listener = this;
    exchange.dialled(to.address);
    RequestHead head = exchange.head;
    HttpHeaders headers = HopByHop.forNextHop(exchange);
    hop.authorize(headers, "Authorization");
    if (urls != null) {
      urls.request(headers);
    }
    String url = hop.prefix() + head.path() + head.query();
    if (hop.parent() != null && !hop.secure()) {
      url = "http://" + hop.server().authority("http") + url;
      hop.first().authorize(headers, "Proxy-Authorization");
    }
    if (to.codec == null) {
      headers.remove(HttpHeaderNames.CONNECTION);
    }
    uploaded = !exchange.awaitsUpload();
    HttpMethod method = head.request().method();
    HttpRequest request =
        uploaded
            ? new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1,
                method,
                url,
                Unpooled.EMPTY_BUFFER,
                headers,
                EmptyHttpHeaders.INSTANCE)
            : new DefaultHttpRequest(HttpVersion.HTTP_1_1, method, url, headers);
    to.channel
        .writeAndFlush(request)
        .addListener(
            written -> {
              if (!written.isSuccess() && to.listener == this) {
                disconnected();
              }
            });
    if (!uploaded) {
      exchange.readUpload(true);
    }
  }

  @Override
  public void upload(HttpContent content) {
    if (upstream == null) {
      content.release();
      return;
    }
    uploaded = content instanceof LastHttpContent;
    if (tapped != null) {
      tapped.uploaded(content);
    }
    upstream.channel.write(content);
  }

  @Override
  public void flush() {
    if (upstream != null) {
      upstream.channel.flush();
    }
  }

  @Override
  public void upstreamWritable(boolean writable) {
    if (writable) {
      // This event can come from within a flush, where another one would be ignored.
      exchange.loop().execute(() -> exchange.readUpload(true));
    } else {
      exchange.readUpload(false);
    }
  }

  @Override
  public void received(HttpObject part) {
    mayRetry = false;
    if (part.decoderResult().isFailure()) {
      ReferenceCountUtil.release(part);
      fail("http_protocol_error", "did not answer with valid HTTP");
    } else if (part instanceof HttpResponse response) {
      head(response);
    } else if (inInterimResponse) {
      ReferenceCountUtil.release(part);
    } else {
      if (part instanceof LastHttpContent) {
        detach(reusable && uploaded);
      }
      if (tapped != null) {
        tapped.downloaded((HttpContent) part);
      }
      exchange.send((HttpContent) part);
      if (upstream != null && !exchange.reader.channel.isWritable()) {
        upstream.channel.config().setAutoRead(false);
      }
    }
  }

  private void head(HttpResponse response) {
    HttpHeaders headers = response.headers();
    int status = response.status().code();
    boolean http1 = Objects.requireNonNull(upstream).codec != null;
    if (status == 101) {
      switchProtocols(response);
      return;
    }
    if (status == 407 && hop.parent() != null && !hop.secure()) {
      // The client cannot answer this challenge: its own credentials end at the lab.
      ReferenceCountUtil.release(response);
      detach(false);
      String reason = "the parent proxy answered with status 407";
      exchange.refuse(Rejection.unreachable("destination_unavailable", reason));
      return;
    }
    reusable = http1 && HttpUtil.isKeepAlive(response);
    if (!http1) {
      Http2.removeExtensionHeaders(headers);
    }
    HopByHop.strip(headers);
    if (urls != null) {
      urls.response(headers);
    }
    inInterimResponse = status < 200;
    if (inInterimResponse) {
      exchange.interim(response.status(), headers);
      ReferenceCountUtil.release(response);
      return;
    }
    if (response instanceof FullHttpResponse) {
      detach(false);
    }
    if (tapped != null) {
      tapped.answered(response);
    }
    exchange.respond(response, Outcome.FORWARDED);
  }

  private void switchProtocols(HttpResponse response) {
    UpstreamConnection from = Objects.requireNonNull(upstream);
    if (from.codec == null || RequestHead.upgrade(exchange.head.request()) == null) {
      fail("http_upgrade_failed", "switched protocols without being asked");
      return;
    }
    upstream = null;
    from.listener = null;
    // The codec stays: behind a 101 it passes bytes through.
    from.codec.removeOutboundHandler();
    from.channel.pipeline().replace(from, null, new HoldingHandler(from.channel));
    Relay relay = new Relay(exchange, from.channel, false);
    exchange.takeOver(response, Outcome.FORWARDED, relay.clientSide());
    relay.start();
  }

  @Override
  public void readComplete() {
    exchange.reader.channel.flush();
  }

  @Override
  public void writable() {
    if (upstream != null) {
      upstream.channel.config().setAutoRead(true);
    }
  }

  @Override
  public void disconnected() {
    if (mayRetry) {
      mayRetry = false;
      detach(false);
      dial();
    } else {
      fail("connection_terminated", "closed the connection without an answer");
    }
  }

  private void fail(String error, String what) {
    detach(false);
    exchange.refuse(Rejection.unreachable(error, hop.server() + " " + what));
  }

  @Override
  public void ended(boolean whole) {
    abandoned = true;
    detach(false);
  }

  private void detach(boolean keep) {
    UpstreamConnection used = upstream;
    upstream = null;
    if (used != null) {
      used.listener = null;
      used.channel.config().setAutoRead(true);
      if (keep) {
        exchange.connection.upstreams.keep(used);
      } else {
        used.channel.close();
      }
    }
  }
}
