package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.Rejection;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request's head, read for where it is going.
 *
 * @param target null when it names none
 * @param authority the host and port as the client spelled them in the URL, if it did
 * @param path null for CONNECT, and when it could not be read
 * @param query with its question mark, or empty
 * @param problem why the request is not valid
 */
record RequestHead(
    HttpRequest request,
    String scheme,
    @Nullable Endpoint target,
    @Nullable String authority,
    @Nullable String path,
    String query,
    @Nullable Rejection problem) {

  private static final Pattern AUTHORITY = Pattern.compile("\\w+://(?:[^/?#]*@)?([^/?#]*)");

  static RequestHead read(HttpRequest request, ClientConnection connection) {
    String scheme =
        connection.target() != null && connection.handshake() != null ? "https" : "http";
    RequestHead head = new RequestHead(request, scheme, connection.target(), null, null, "", null);
    if (head.isBare()) {
      return head;
    }
    if (!RequestDecoder.isUnreadable(request)) {
      head = head.isConnect() ? head.tunnel() : head.url().orPacFile(connection);
    }
    Rejection invalid = RequestSyntax.check(request);
    return invalid == null ? head : head.with(invalid);
  }

  /** Whether bytes of another protocol may follow it. */
  static boolean mayTakeOver(HttpRequest request) {
    return !hasBody(request)
        && (request.method().equals(HttpMethod.CONNECT) || upgrade(request) != null);
  }

  static boolean hasBody(HttpRequest request) {
    String length = request.headers().get(HttpHeaderNames.CONTENT_LENGTH);
    return HttpUtil.isTransferEncodingChunked(request)
        || (length != null && !length.chars().allMatch(c -> c == '0'));
  }

  /** The protocol that it asks for. The JDK's routine offer of h2c is ignored, as it may be. */
  static @Nullable String upgrade(HttpRequest request) {
    String protocol = request.headers().get(HttpHeaderNames.UPGRADE);
    return protocol != null
            && !protocol.equals("h2c")
            && !protocol.startsWith("TLS/")
            && !hasBody(request)
            && request.protocolVersion().equals(HttpVersion.HTTP_1_1)
            && request
                .headers()
                .containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true)
        ? protocol
        : null;
  }

  boolean isConnect() {
    return request.method().equals(HttpMethod.CONNECT);
  }

  /** Whether it stands for a {@link BareConnection}, whose client sent no HTTP. */
  boolean isBare() {
    return request instanceof BareConnection.Opening;
  }

  String method() {
    return request.method().name();
  }

  /** The Host header, or the absolute URL's authority, which an origin reads in its place. */
  @Nullable String requestedAuthority() {
    if (!request.uri().startsWith("/") && authority == null && path != null) {
      Matcher url = AUTHORITY.matcher(request.uri());
      if (url.lookingAt()) {
        return url.group(1);
      }
    }
    return header(HttpHeaderNames.HOST);
  }

  @Nullable String requestedHost() {
    String named = requestedAuthority();
    Endpoint endpoint = named == null ? null : Endpoint.parse(named, 80);
    return endpoint == null ? null : endpoint.host();
  }

  @Nullable String header(CharSequence name) {
    return request.headers().get(name);
  }

  private RequestHead tunnel() {
    if (target != null) {
      return with(
          Rejection.malformed(400, "CONNECT was sent to " + target + ", which is not the proxy"));
    }
    Endpoint named = Endpoint.parse(request.uri(), 0);
    if (named == null) {
      return with(Rejection.malformed(400, "CONNECT needs HOST:PORT, with a port from 1 to 65535"));
    }
    RequestHead head = new RequestHead(request, scheme, named, request.uri(), null, "", null);
    return hasBody(request) ? head.with(Rejection.malformed(400, "CONNECT has no body")) : head;
  }

  private RequestHead url() {
    String url = asSent(request.uri());
    if (url.startsWith("/") || url.equals("*")) {
      RequestHead head = at(scheme, target, null, url);
      return target != null
          ? head
          : head.with(
              Rejection.malformed(400, "this is a proxy: it needs an absolute URL, or CONNECT"));
    }
    int start = url.indexOf("://");
    String named = start < 0 ? "" : url.substring(0, start).toLowerCase(Locale.ROOT);
    if (!named.equals("http") && !named.equals("https")) {
      return with(Rejection.malformed(400, "the request's target is not an http URL"));
    }
    start += "://".length();
    int end = start;
    while (end < url.length() && "/?#".indexOf(url.charAt(end)) < 0) {
      end++;
    }
    String host = url.substring(Math.max(start, url.lastIndexOf('@', end - 1) + 1), end);
    if (target != null) {
      return at(scheme, target, null, url.substring(end));
    }
    Endpoint endpoint = Endpoint.parse(host, Endpoint.defaultPort(named));
    return endpoint == null
        ? with(Rejection.malformed(400, "the URL has no valid host and port"))
        : at(named, endpoint, host, url.substring(end));
  }

  /** The PAC file is the one thing that a client may ask of the proxy as of a web server. */
  private RequestHead orPacFile(ClientConnection connection) {
    ProxySettings proxy = connection.context.settings().proxy();
    if (target != null || !proxy.pac().isAt(path)) {
      return this;
    }
    Endpoint own = new Endpoint(proxy.host(), connection.listener().getPort());
    return new RequestHead(request, scheme, own, null, path, query, null);
  }

  private RequestHead at(
      String inScheme, @Nullable Endpoint endpoint, @Nullable String host, String rest) {
    int hash = rest.indexOf('#');
    String sent = hash < 0 ? rest : rest.substring(0, hash);
    int mark = sent.indexOf('?');
    String ownPath = mark < 0 ? sent : sent.substring(0, mark);
    if (ownPath.isEmpty()) {
      ownPath = mark < 0 && request.method().equals(HttpMethod.OPTIONS) ? "*" : "/";
    }
    return new RequestHead(
        request, inScheme, endpoint, host, ownPath, mark < 0 ? "" : sent.substring(mark), null);
  }

  private RequestHead with(Rejection invalid) {
    return new RequestHead(request, scheme, target, authority, path, query, invalid);
  }

  /** Netty reads a request line as Latin-1 and writes it as UTF-8. */
  static String asSent(String url) {
    for (int i = 0; i < url.length(); i++) {
      if (url.charAt(i) > 127) {
        return new String(url.getBytes(ISO_8859_1), UTF_8);
      }
    }
    return url;
  }
}
