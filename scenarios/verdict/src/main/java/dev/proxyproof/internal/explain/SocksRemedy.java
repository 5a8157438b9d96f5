package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.journal.Outcome;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Remedies where a SOCKS proxy is the cause. Each is null where it is not. */
public final class SocksRemedy {
  private static final String UNUSED =
      "this network's only proxy is SOCKS5, and the client did not use it; ";

  private SocksRemedy() {}

  public static boolean cameBySocks(Attempt attempt) {
    return attempt.detail(Detail.PROXY_PROTOCOL) != null;
  }

  /** For a client that dialled or looked up this host. */
  static @Nullable String schemeAsHost(String host) {
    return host.equals("socks5h") || host.equals("socks5")
        ? "the client does not know "
            + host
            + "://, and took the scheme for the proxy's host; "
            + (host.equals("socks5h")
                ? "if it speaks SOCKS at all, write the URL with socks5://, as an older Go needs; otherwise "
                : "")
            + "it needs an HTTP proxy"
        : null;
  }

  /** For a client that went direct. */
  static @Nullable String bypass(
      ProxySettings proxy, WorkloadProxySettings given, Attempt attempt, Endpoint target) {
    if (proxy.socks() != ProxySettings.Socks.ONLY
        || given.exempting(target) != null
        || !given.dropped().isEmpty()
        || (given.isKnown() && given.proxyEnv().equals("false"))) {
      return null;
    }
    Client client = given.client();
    if (given.readsProperties()) {
      return UNUSED + forJvm(given, attempt);
    }
    // The usual remedies fit a client that had no proxy, or is known to speak SOCKS.
    if ((given.isKnown() && given.proxyVariables().isEmpty())
        || (client != null && client.proxyVariables(true).contains("all_proxy"))) {
      return null;
    }
    return UNUSED
        + "it may not speak SOCKS, or may have been told to go direct; look for a proxy option of its own, or make it read all_proxy and accept a socks5h:// URL there";
  }

  private static String forJvm(WorkloadProxySettings given, Attempt attempt) {
    if (given.client() != null
        && String.valueOf(attempt.userAgent()).startsWith("Java-http-client")) {
      return "the JDK's HttpClient cannot use one, so fetch with a client that can, such as HttpURLConnection or OkHttp";
    }
    return given.jvm().hasSocksProxy()
        ? "the JVM had socksProxyHost, so the client may be one that ignores it, as the JDK's HttpClient does, or may have been given Proxy.NO_PROXY or a ProxySelector of its own"
        : "a JVM takes it from the properties socksProxyHost and socksProxyPort, which HttpURLConnection obeys and the JDK's HttpClient ignores";
  }

  static @Nullable String failure(ProxySettings proxy, Attempt attempt) {
    String rule = Objects.requireNonNullElse(attempt.detail(Detail.RULE), "");
    if (rule.startsWith("proxy.socks")) {
      return attempt.reason()
          + (cameBySocks(attempt)
              ? "; set proxy.socks: true, or give the client ${proxy.url}"
              : "; give the client ${proxy.socksUrl}");
    }
    if (!cameBySocks(attempt)) {
      return null;
    }
    if (attempt.outcome() == Outcome.AUTH_REQUIRED) {
      return switch (Objects.requireNonNullElse(attempt.detail(Detail.AUTH), "absent")) {
        case "absent" ->
            "the client sent no SOCKS5 password; give it the user and password, as ${proxy.socksUrl} has them (a JVM takes them only from a java.net.Authenticator)";
        case "wrong" ->
            "the SOCKS5 credentials were wrong; give the client those of proxy.auth, as ${proxy.socksUrl} has them";
        default ->
            "the SOCKS5 credentials arrived still percent-encoded; decode the proxy URL's user and password before they are sent";
      };
    }
    if (attempt.outcome() == Outcome.MALFORMED && attempt.host() == null) {
      String reason = String.valueOf(attempt.reason());
      return reason
          + (reason.contains("only CONNECT")
              ? "; make the client open TCP connections alone, with CONNECT"
              : proxy.offers(ProxyProtocol.HTTP)
                  ? "; make the client speak SOCKS5 here, or give it the HTTP proxy, ${proxy.url}"
                  : "; make the client speak SOCKS5 to a proxy whose URL starts with socks5h://");
    }
    if (rule.contains("connectPorts")) {
      return "SOCKS may not reach port %d; add it to proxy.connectPorts".formatted(attempt.port());
    }
    return null;
  }

  /** For a client that looked a host up, and then made this attempt through the proxy. */
  static @Nullable String localDns(@Nullable Attempt proxied) {
    return proxied != null && "address".equals(proxied.detail(Detail.ASKED_BY))
        ? "the client gave the SOCKS proxy an address, and behind one it often cannot resolve names; make it send the name, as socks5h:// asks and socks5:// does not (in Java, connect to an unresolved InetSocketAddress)"
        : null;
  }
}
