package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.http.HttpDate;
import dev.proxyproof.internal.policy.Rejection;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;

/** The headers that describe a response's last hop, from the lab to the client. */
final class ResponseFraming {
  private ResponseFraming() {}

  /**
   * Sets the version, Via, Connection and the body's framing.
   *
   * @return whether the client can tell the body's end from the connection's
   */
  static boolean prepare(HttpResponse response, Exchange exchange, boolean keepAlive) {
    HttpHeaders headers = response.headers();
    if (exchange.connection.isReadByProxy()) {
      HopByHop.addVia(response, response.protocolVersion());
    }
    response.setProtocolVersion(HttpVersion.HTTP_1_1);
    if (exchange.reader.isStream()) {
      return true;
    }
    if (!keepAlive) {
      headers.set("Connection", HttpHeaderValues.CLOSE);
    } else if (exchange.head.request().protocolVersion().minorVersion() == 0) {
      headers.set("Connection", HttpHeaderValues.KEEP_ALIVE);
      headers.set("Proxy-Connection", HttpHeaderValues.KEEP_ALIVE);
    }
    if (!hasBody(exchange.head.request(), response.status().code())
        || HttpUtil.isContentLengthSet(response)) {
      return true;
    }
    boolean chunks = exchange.head.request().protocolVersion().minorVersion() > 0;
    if (chunks) {
      headers.set("Transfer-Encoding", HttpHeaderValues.CHUNKED);
    }
    return chunks;
  }

  static boolean hasBody(HttpRequest request, int status) {
    return !request.method().equals(HttpMethod.HEAD)
        && status >= 200
        && status != 204
        && status != 304;
  }

  static HttpResponse refusal(Rejection rejection, int length, boolean byProxy) {
    HttpResponse response = newResponse(rejection.status());
    response
        .headers()
        .set("Content-Type", "text/plain; charset=utf-8")
        .setInt("Content-Length", length);
    if (byProxy) {
      response.headers().set("Proxy-Status", rejection.proxyStatus());
    }

    return response;
  }

  /** The head of a response that the lab makes itself. */
  static HttpResponse newResponse(int status) {
    HttpResponse response =
        new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status));
    response.headers().set("Date", HttpDate.of(Instant.now()));
    return response;
  }
}
