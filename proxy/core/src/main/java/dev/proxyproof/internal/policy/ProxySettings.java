package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.net.Urls;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code proxy}. */
@Shorthand(key = "enabled", off = "none")
public record ProxySettings(
    @Key(value = "Whether the network has a proxy; `proxy: none` says no.", otherwise = "true")
        boolean enabled,
    @Key(
            "The proxy's own host and port, as a shipped config has them. Default: proxy.lab.test:3128.")
        @Nullable ProxyAddress address,
    @Key(
            value = "SOCKS5 on port 1080 of the proxy's host; only takes the HTTP proxy away.",
            otherwise = "false")
        Socks socks,
    @Key(
            value =
                "A PAC file at http://wpad/wpad.dat, and /proxy.pac on the proxy: true, or a file of your own.",
            otherwise = "false")
        PacSettings pac,
    @Key("The login that the proxy demands.") @Nullable Auth auth,
    @Key(value = "The hosts that the proxy lets through.", otherwise = "*") List<HostPattern> allow,
    @Key("Hosts that the proxy refuses, even when allowed.") List<HostPattern> deny,
    @Key("The ports that CONNECT may reach. Empty means any.") List<Integer> connectPorts,
    @Key(
            value =
                "Whether the proxy can reach private addresses, which one in a DMZ or a cloud cannot.",
            otherwise = "true")
        boolean reachesPrivate,
    @Key("A page in place of the proxy's plain refusals.") @Nullable BlockPage blockPage,
    @Key(value = "Re-sign TLS with the corporate CA: true, or keys.", otherwise = "false")
        Interception intercept,
    @Key("Certificates name an OCSP responder and a CRL, which the lab serves.") boolean revocation,
    @Key("Listen on TLS, so that the proxy's URL is https.") boolean tls,
    @Key(value = "Offer HTTP/2 wherever the lab ends TLS.", otherwise = "true") boolean http2,
    @Key(value = "Add X-Forwarded-For to the requests that the proxy reads.", otherwise = "true")
        boolean forwardedFor,
    @Key(value = "What a proxied request for cloud metadata gets.", otherwise = "denied")
        Metadata metadata,
    @Key("Real hosts that the proxy may dial. Hosts that the scenario serves stay simulated.")
        List<HostPattern> upstream,
    @Key("Addresses for upstream names, in place of this machine's DNS.")
        Map<String, String> resolve,
    @Key("PEM certificates to trust for upstreams, beside the JVM's roots.")
        @Nullable Content upstreamCa,
    @Key("An http:// proxy through which upstreams are dialled.") @Nullable ServerUrl parent) {
  /** The proxy's name unless the scenario gives it another, and beside that one. */
  public static final String LAB_HOST = "proxy.lab.test";

  public static final int SOCKS_PORT = 1080;

  public enum Socks {
    FALSE,
    TRUE,
    ONLY
  }

  public record Auth(
      @Key(value = "The user name.", required = true) String user,
      @Key(value = "The password, not percent-encoded.", required = true) String password,
      @Key("The user's Windows domain. In capitals, it is also the Kerberos realm.")
          @Nullable String domain,
      @Key(value = "The ways to log in, in the order that they are offered.", otherwise = "basic")
          List<AuthScheme> schemes,
      @Key(
              value =
                  "Whether the workload gets the login in the proxy's URL and a JVM's properties.",
              otherwise = "true")
          boolean inUrl) {
    public Auth {
      if (user.isEmpty() || user.contains(":")) {
        throw BadInput.under("user", "a user name is not empty and has no colon");
      }
      if (domain != null && !domain.matches("\\w[\\w.-]{0,252}")) {
        throw BadInput.under(
            "domain", "a domain is up to 253 letters, digits, dots and hyphens, such as CORP");
      }
      if (schemes.isEmpty()) {
        throw BadInput.under("schemes", "name at least one scheme, or leave the key out for basic");
      }
      boolean negotiates = schemes.contains(AuthScheme.NEGOTIATE);
      if (user.contains("\\") && (negotiates || schemes.contains(AuthScheme.NTLM))) {
        throw BadInput.under("user", "give the name alone, and its domain under the key domain");
      }
      if (negotiates && !user.matches("[ -~]+")) {
        throw BadInput.under("user", "a Kerberos name is ASCII; change it, or leave out negotiate");
      }
      schemes = schemes.stream().distinct().toList();
    }

    public boolean offersKerberos() {
      return schemes.contains(AuthScheme.NEGOTIATE);
    }

    /** A Basic login. */
    public Auth(String user, String password) {
      this(user, password, null, List.of(AuthScheme.BASIC), true);
    }

    /** As in a URL, before the {@code @}. */
    public String userinfo() {
      return Urls.encode(user) + ":" + Urls.encode(password);
    }

    @Override
    public String toString() {
      return user + ":***";
    }
  }

  @Shorthand(key = "mode")
  public record Metadata(
      @Key(value = "Refuse it, or answer as the proxy's own machine.", otherwise = "denied")
          Mode mode,
      @Key("A reply of your choice in place of the refusal.") @Nullable CannedReply respond) {
    public enum Mode {
      DENIED,
      OWN_HOST
    }

    public Metadata {
      if (mode == Mode.OWN_HOST && respond != null) {
        throw BadInput.under("respond", "give either mode: own-host or respond");
      }
    }
  }

  public ProxySettings {
    if (connectPorts.stream().anyMatch(port -> port < 1 || port > 65535)) {
      throw BadInput.under("connectPorts", "a port is a number from 1 to 65535");
    }
    if (socks == Socks.TRUE && address != null && address.endpoint().port() == SOCKS_PORT) {
      throw BadInput.under(
          "address", "port 1080 is SOCKS's; give the HTTP proxy another, or set socks: only");
    }
    if (parent != null && parent.isSecure()) {
      throw BadInput.under("parent", "the parent proxy's URL starts with http://");
    }
    Map<String, String> normalized = new LinkedHashMap<>();
    resolve.forEach(
        (name, value) -> {
          if (Hosts.literal(value) == null) {
            throw BadInput.under(List.of("resolve", name), "'" + value + "' is no IP address");
          }
          normalized.put(Hosts.normalize(name), value);
        });
    resolve = Collections.unmodifiableMap(normalized);
  }

  public boolean offers(ProxyProtocol protocol) {
    return enabled && socks != (protocol == ProxyProtocol.HTTP ? Socks.ONLY : Socks.FALSE);
  }

  /** The protocol that a workload is told to use. */
  public ProxyProtocol usualProtocol() {
    return socks == Socks.ONLY ? ProxyProtocol.SOCKS5 : ProxyProtocol.HTTP;
  }

  /** The proxy's name or address at the site. */
  public String host() {
    return address == null ? LAB_HOST : address.endpoint().host();
  }

  /** Where WPAD clients find the PAC file: {@code wpad}, alone and in the proxy's domain. */
  public List<Endpoint> wpadHosts() {
    if (!enabled || !pac.enabled()) {
      return List.of();
    }
    int dot = Hosts.literal(host()) == null ? host().indexOf('.') : -1;
    return dot < 0
        ? List.of(PacSettings.WPAD)
        : List.of(
            PacSettings.WPAD,
            new Endpoint("wpad" + host().substring(dot), PacSettings.WPAD.port()));
  }

  /** The port of SOCKS at the site. Where it is the only proxy, {@code address} is its address. */
  public int socksPort() {
    return socks == Socks.ONLY && address != null ? address.endpoint().port() : SOCKS_PORT;
  }

  /** What the proxy speaks where a client has dialled, or null if the proxy is not there. */
  public @Nullable ProxyProtocol protocolAt(Endpoint dialled) {
    boolean ownHost = dialled.host().equals(host()) || dialled.host().equals(LAB_HOST);
    if (ownHost && dialled.port() == socksPort() && offers(ProxyProtocol.SOCKS5)) {
      return ProxyProtocol.SOCKS5;
    }
    return enabled && address != null && address.endpoint().equals(dialled)
        ? ProxyProtocol.HTTP
        : null;
  }
}
