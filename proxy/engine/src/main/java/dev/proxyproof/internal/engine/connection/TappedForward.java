package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.UpstreamTap;
import dev.proxyproof.internal.net.Endpoint;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.InputStream;
import java.util.Objects;

/** Shows one forwarded exchange to an {@link UpstreamTap}. */
final class TappedForward {
  private final UpstreamTap.TappedCall call;
  private boolean ended;

  TappedForward(UpstreamTap tap, Exchange exchange, Endpoint host) {
    RequestHead head = exchange.head;
    // Uncompressed, an answer suits every client, and its tokens can be found.
    head.request().headers().set("Accept-Encoding", "identity");
    call =
        tap.begin(
            new Request(
                exchange.connection.route,
                head.method(),
                head.scheme(),
                host,
                Objects.requireNonNullElse(head.path(), "/"),
                head.query().isEmpty() ? "" : head.query().substring(1),
                new Headers(head.request().headers().entries()),
                InputStream.nullInputStream()));
    exchange.onEnd(() -> end(false));
  }

  void uploaded(HttpContent content) {
    if (!ended) {
      call.uploaded(content.content().nioBuffer());
    }
  }

  void answered(HttpResponse response) {
    call.answered(response.status().code(), new Headers(response.headers().entries()));
    if (response instanceof HttpContent whole) {
      downloaded(whole);
    }
  }

  void downloaded(HttpContent content) {
    if (!ended) {
      call.downloaded(content.content().nioBuffer());
    }
    if (content instanceof LastHttpContent) {
      end(true);
    }
  }

  private void end(boolean whole) {
    if (!ended) {
      ended = true;
      call.ended(whole);
    }
  }
}
