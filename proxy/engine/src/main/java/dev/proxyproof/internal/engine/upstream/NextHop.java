package dev.proxyproof.internal.engine.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.policy.ProxySettings;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A real server that the lab dials.
 *
 * @param tlsName the host that its certificate must name
 * @param prefix goes before each request's path
 * @param listed the entries that permit the dial
 * @param parent the proxy to go through
 */
public record NextHop(
    Endpoint server,
    boolean secure,
    Endpoint tlsName,
    String prefix,
    @Nullable String userinfo,
    List<HostPattern> listed,
    @Nullable ServerUrl parent) {

  public static NextHop upstream(Endpoint target, String scheme, ProxySettings proxy) {
    // To a parent, loopback would mean its own machine.
    ServerUrl parent = Hosts.isLoopback(target.host()) ? null : proxy.parent();
    return new NextHop(target, scheme.equals("https"), target, "", null, proxy.upstream(), parent);
  }

  /** A server whose URL the scenario gives, which is all the permission that it needs. */
  public static NextHop to(ServerUrl url) {
    List<HostPattern> own = List.of(HostPattern.parse(url.endpoint().toString()));
    return new NextHop(
        url.endpoint(), url.isSecure(), url.endpoint(), url.path(), url.userinfo(), own, null);
  }

  /** The server of a {@code tcp://} forward, which is spoken to as if it were the site itself. */
  public static NextHop asSite(ServerUrl url, Endpoint site, String scheme) {
    return new NextHop(
        url.endpoint(), scheme.equals("https"), site, "", null, to(url).listed, null);
  }

  /** Whether a connection that was opened for the other may serve this one. */
  @SuppressWarnings("ReferenceEquality") // The same list is the usual case, and spares comparing.
  boolean sharesConnectionWith(NextHop other) {
    return server.port() == other.server.port()
        && server.host().equals(other.server.host())
        && secure == other.secure
        && tlsName.host().equals(other.tlsName.host())
        && (listed == other.listed || listed.equals(other.listed))
        && Objects.equals(parent, other.parent);
  }

  /** The parent if there is one, or else this server. */
  public NextHop first() {
    return parent == null ? this : to(parent);
  }

  /** Sets the header to the URL's Basic credentials, if it has any. */
  public void authorize(HttpHeaders headers, String name) {
    if (userinfo != null) {
      headers.set(name, "Basic " + Base64.getEncoder().encodeToString(userinfo.getBytes(UTF_8)));
    }
  }
}
