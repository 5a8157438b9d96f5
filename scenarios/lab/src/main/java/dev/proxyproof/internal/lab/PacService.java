package dev.proxyproof.internal.lab;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.PacSettings;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Serves the site's PAC file: the user's, or one that says what the proxy variables would. */
final class PacService implements Service {
  private final LabCore lab;
  private final ProxySettings proxy;

  PacService(LabCore lab) {
    this.lab = lab;
    proxy = lab.scenario().proxy();
  }

  @Override
  public String name() {
    return Attempt.PAC_SERVICE;
  }

  @Override
  public boolean serves(Endpoint target) {
    return proxy.wpadHosts().contains(target);
  }

  @Override
  public Response handle(Request request) throws IOException {
    if (!request.isRead() || !proxy.pac().isAt(request.path())) {
      return Response.text(404, "this server has only " + PacSettings.WPAD_PATH + "\n");
    }
    Content own = proxy.pac().content();
    return Response.of(
        200,
        "application/x-ns-proxy-autoconfig",
        Body.of(own == null ? Content.ofText(script()) : own, lab::expand));
  }

  private String script() {
    StringBuilder script = new StringBuilder("function FindProxyForURL(url, host) {\n");
    script.append("  host = host.toLowerCase();\n");
    for (String entry : String.join(",", new Environment(lab, lab.view()).noProxy()).split(",")) {
      String condition = condition(entry.strip());
      if (condition != null) {
        script.append("  if (" + condition + ") return \"DIRECT\";\n");
      }
    }
    ProxyProtocol protocol = proxy.usualProtocol();
    String kind = protocol == ProxyProtocol.SOCKS5 ? "SOCKS5 " : proxy.tls() ? "HTTPS " : "PROXY ";
    // With DIRECT behind it, the file would tell clients to go around a proxy that is down.
    return script + "  return " + Json.write(kind + lab.view().told(proxy, protocol)) + ";\n}\n";
  }

  /** Null for an entry that is no host pattern, or a range of IPv6, which PAC cannot say. */
  private static @Nullable String condition(String entry) {
    HostPattern pattern;
    try {
      pattern = HostPattern.parse(entry.startsWith(".") ? "*" + entry : entry);
    } catch (BadInput e) {
      return null;
    }
    String host = pattern.host();
    String quoted = Json.write(host);
    String condition;
    if (host.startsWith("*")) {
      condition = "shExpMatch(host, " + quoted + ")";
    } else if (pattern.isExact()) {
      condition =
          "host == "
              + quoted
              + (Hosts.literal(host) == null
                  ? " || dnsDomainIs(host, " + Json.write("." + host) + ")"
                  : "");
    } else if (host.contains(":")) {
      return null;
    } else {
      int prefix = Integer.parseInt(entry.replaceFirst(".*/(\\d+).*", "$1"));
      byte[] mask = ByteBuffer.allocate(4).putInt((int) (-1L << (32 - prefix))).array();
      // For a name, isInNet would make the client look it up.
      condition =
          "/^[0-9.]+$/.test(host) && isInNet(host, "
              + quoted
              + ", "
              + Json.write(Hosts.text(Hosts.address(mask)))
              + ")";
    }
    return pattern.port() == 0 ? condition : "(" + condition + ") && " + hasPort(pattern.port());
  }

  private static String hasPort(int port) {
    String given = "^\\w+:\\/\\/[^\\/]*:" + port + "\\/";
    String scheme = port == 80 ? "http" : port == 443 ? "https" : null;
    return "/"
        + given
        + (scheme == null ? "" : "|^" + scheme + ":\\/\\/([^\\/:]*|\\[.*\\])\\/")
        + "/.test(url)";
  }
}
