package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.net.ForwardUrl;
import dev.proxyproof.internal.net.HostPattern;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One host under a scenario's {@code web}. */
public record Site(
    @Key("A server of your own that answers for this host: an http, https or tcp:// URL.")
        @Nullable ForwardUrl forward,
    @Key(value = "Pages by path or glob.", prefix = "/") Map<String, Page> pages) {

  @Shorthand(key = "text")
  public record Page(
      @Key("Redirect to this URL, with status 302 unless a 3xx is given.")
          @Nullable String redirect,
      @Key("Accept WebSockets here, and echo their messages.") boolean websocket,
      @Key(value = "The response.", inline = true, otherwise = "{}") CannedReply reply) {
    public Page {
      if (redirect != null && !redirect.matches("[!-~]+")) {
        throw BadInput.under("redirect", "a URL has no spaces; percent-encode what is not ASCII");
      }
    }
  }

  public Site {
    if (forward != null && !pages.isEmpty()) {
      throw BadInput.under("forward", "a forwarded host has no pages of its own; keep one of them");
    }
    for (String path : pages.keySet()) {
      if (path.contains("?")) {
        throw BadInput.under(path, "pages are found without their query; remove the ? part");
      }
    }
  }

  /** Refuses a key under {@code web} that this site cannot answer at. */
  public void checkKey(HostPattern key) {
    if (forward != null && forward.server().isTcp() && key.port() == 0) {
      throw new BadInput(
          "a tcp:// forward needs the port that clients dial; write the host as HOST:PORT");
    }
  }
}
