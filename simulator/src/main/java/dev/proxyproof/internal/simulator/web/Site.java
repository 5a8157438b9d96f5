package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.ForwardUrl;
import dev.proxyproof.internal.net.HostPattern;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One host under a scenario's {@code web}. */
public record Site(
    @Key("A server of your own that answers for this host: an http, https or tcp:// URL.")
        @Nullable ForwardUrl forward,
    @Key(value = "Pages by path or glob.", prefix = "/") Map<String, WebPage> pages) {

  public Site {
    if (forward != null && !pages.isEmpty()) {
      throw BadInput.under("forward", "a forwarded host has no pages of its own; keep one of them");
    }
    Map<String, WebPage> trimmed = new LinkedHashMap<>();
    for (Map.Entry<String, WebPage> page : pages.entrySet()) {
      String path = page.getKey().strip();
      if (path.contains("?")) {
        throw BadInput.under(path, "pages are found without their query; remove the ? part");
      }
      page.getValue().checkPath(path);
      if (trimmed.put(path, page.getValue()) != null) {
        throw BadInput.under(page.getKey(), "another page has this path; keep one of them");
      }
    }
    pages = Collections.unmodifiableMap(trimmed);
  }

  /** Refuses a key under {@code web} that this site cannot answer at. */
  public void checkKey(HostPattern key) {
    if (forward != null && forward.server().isTcp() && key.port() == 0) {
      throw new BadInput(
          "a tcp:// forward needs the port that clients dial; write the host as HOST:PORT");
    }
  }
}
