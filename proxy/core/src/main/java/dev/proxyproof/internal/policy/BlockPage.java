package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.http.Headers;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code proxy.blockPage}: what a web filter shows in place of a refused page. */
public record BlockPage(
    @Key(value = "The status code. Some filters answer 200, or redirect.", otherwise = "403")
        int status,
    @Key("Response headers. Content-Type is text/html unless it is given.")
        Map<String, String> headers,
    @Key(value = "The page.", inline = true) @Nullable Content content) {
  private static final String PAGE =
      "<html><title>Blocked</title><h1>This site is blocked by your organisation's policy</h1></html>\n";

  public BlockPage {
    if (status < 200 || status > 599 || status == 407) {
      throw BadInput.under(
          "status",
          "a block page's status is a number from 200 to 599, and not 407, which asks for a login");
    }
    Headers.check(headers);
  }

  /** To a CONNECT, a status below 300 would mean that the tunnel is open. */
  CannedReply reply(boolean toConnect) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(headers);
    all.putIfAbsent("Content-Type", "text/html; charset=utf-8");
    return new CannedReply(
        toConnect && status < 300 ? 403 : status,
        all,
        content == null ? Content.ofText(PAGE) : content);
  }
}
