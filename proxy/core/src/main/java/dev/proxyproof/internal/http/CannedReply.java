package dev.proxyproof.internal.http;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import java.io.IOException;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A response that a scenario spells out. */
public record CannedReply(
    @Key(value = "The status code.", otherwise = "200") int status,
    @Key("Response headers.") Map<String, String> headers,
    @Key(value = "The body.", inline = true) @Nullable Content content) {

  public CannedReply {
    check(status, headers);
  }

  public static void check(int status, Map<String, String> headers) {
    if (status < 200 || status > 599) {
      throw BadInput.under("status", "a status is a number from 200 to 599");
    }
    Headers.check(headers);
  }

  public Response response(UnaryOperator<String> expand) throws IOException {
    Response response =
        content == null
            ? Response.of(status)
            : Response.of(status, "text/plain; charset=utf-8", Body.of(content, expand));
    return response.with(headers.entrySet());
  }
}
