package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.upstream.NextHop;
import dev.proxyproof.internal.net.Endpoint;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server behind a {@code forward} has another scheme, port and path than the client knows. This
 * keeps them out of the URLs that it hands out.
 */
final class ForwardedUrls {
  private static final Pattern URL = Pattern.compile("(?i)(?:(https?):)?//([^/?#@]+)([/?#].*)?");

  private final NextHop hop;
  private final String scheme;
  private final Endpoint site;

  /** The site is the host that the client asked for. */
  ForwardedUrls(NextHop hop, String scheme, Endpoint site) {
    this.hop = hop;
    this.scheme = scheme;
    this.site = site;
  }

  void request(HttpHeaders headers) {
    if (hop.secure() != scheme.equals("https")) {
      headers.set("X-Forwarded-Proto", scheme);
    }
  }

  void response(HttpHeaders headers) {
    for (String name : List.of("Location", "Content-Location")) {
      String url = headers.get(name);
      String seen = url == null ? null : asTheClientKnowsIt(url);
      if (!Objects.equals(url, seen)) {
        headers.set(name, seen);
      }
    }
  }

  String asTheClientKnowsIt(String location) {
    Matcher url = URL.matcher(location);
    if (!url.matches()) {
      return withoutPrefix(location);
    }
    String given = url.group(1) == null ? scheme : url.group(1).toLowerCase(Locale.ROOT);
    String authority = url.group(2);
    Endpoint named = Endpoint.parse(authority, Endpoint.defaultPort(given));
    if (named == null || !(named.equals(hop.server()) || named.host().equals(site.host()))) {
      return location;
    }
    String rest = withoutPrefix(Objects.requireNonNullElse(url.group(3), ""));
    boolean portGiven = Endpoint.parse(authority, 0) != null;
    // A change to https, or to a port of the server's choice, is one that it means.
    boolean sameSite =
        portGiven
            ? named.port() == hop.server().port()
                || (named.port() == site.port() && given.equals("http"))
            : named.equals(hop.server())
                || (given.equals("http")
                    && !hop.secure()
                    && (site.port() == 443 || hop.server().port() == 80));
    return sameSite
        ? scheme + "://" + site.authority(scheme) + rest
        : location.substring(0, url.end(2)) + rest;
  }

  private String withoutPrefix(String path) {
    if (hop.prefix().isEmpty() || !path.startsWith(hop.prefix())) {
      return path;
    }
    String rest = path.substring(hop.prefix().length());
    if (rest.isEmpty() || rest.startsWith("?") || rest.startsWith("#")) {
      return "/" + rest;
    }
    // Behind two slashes the client would read a host.
    return rest.startsWith("/") && !rest.startsWith("//") ? rest : path;
  }
}
