package dev.proxyproof.internal.net;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Secrets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The URL of a server that the lab dials. Only a {@link ForwardUrl} has the scheme {@code tcp}.
 *
 * @param path empty, or a prefix without a final slash
 * @param userinfo decoded
 */
public record ServerUrl(String scheme, Endpoint endpoint, String path, @Nullable String userinfo) {
  private static final Pattern FORM =
      Pattern.compile("(?i)(https?)://(?:(.*)@)?([^/]+)([!-~&&[^?#]]*?)/?");

  public static ServerUrl parse(String text) {
    Matcher url = FORM.matcher(text);
    if (url.matches()) {
      String scheme = url.group(1).toLowerCase(Locale.ROOT);
      Endpoint endpoint = Endpoint.parse(url.group(3), Endpoint.defaultPort(scheme));
      if (endpoint != null) {
        String userinfo = url.group(2) == null ? null : Urls.decode(url.group(2));
        return new ServerUrl(scheme, endpoint, url.group(4), userinfo);
      }
    }
    throw new BadInput("'" + Secrets.masked(text) + "' is no server's URL; write http://HOST:PORT");
  }

  public boolean isTcp() {
    return scheme.equals("tcp");
  }

  public boolean isSecure() {
    return scheme.equals("https");
  }

  @Override
  public String toString() {
    return scheme + "://" + endpoint + path;
  }
}
