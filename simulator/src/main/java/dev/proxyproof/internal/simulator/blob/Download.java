package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some bytes as any HTTP server gives them: whole or as one range, and under conditions. */
public record Download(Blob blob, Validators validators) {
  /** Answers a GET or HEAD with 200, 206, 304, 412 or 416. The caller adds the content's type. */
  public Response answer(Request request) throws IOException {
    return answer(request.method(), request::header);
  }

  /** The same, for a service that has other names for some of the headers. */
  public Response answer(String method, Function<String, @Nullable String> headers)
      throws IOException {
    if (validators.failedCondition(headers) != null) {
      return Response.of(412);
    }
    if (validators.isUnchanged(headers)) {
      return validators.addTo(Response.of(304));
    }
    ByteRange part = validators.range(headers, blob.size());
    return part != null && part.length() == 0
        ? Response.of(416).with("Content-Range", "bytes */" + blob.size())
        : content(method, part);
  }

  /** 206 with the part, or 200 with everything when there is none. */
  public Response content(String method, @Nullable ByteRange part) throws IOException {
    ByteRange range = part == null ? blob.whole() : part;
    boolean partial = part != null && part.length() > 0;
    Body body = method.equals("HEAD") ? new Body(range.length(), out -> {}) : blob.body(range);
    Response response =
        validators
            .addTo(new Response(partial ? 206 : 200, Headers.NONE, body))
            .with("Accept-Ranges", "bytes");
    return partial ? response.with("Content-Range", range.contentRange(blob.size())) : response;
  }
}
