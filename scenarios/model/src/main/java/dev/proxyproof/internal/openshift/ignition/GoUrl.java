package dev.proxyproof.internal.openshift.ignition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL as Go reads it. {@link URI} differs where it matters here: it refuses spaces in a path,
 * underscores in a host and an {@code @} in a password, all of which Go takes.
 *
 * @param userinfo still encoded
 * @param authority the host and port as written
 * @param path for an opaque URL, such as {@code arn:…}, all that follows the scheme
 */
public record GoUrl(
    String scheme, @Nullable String userinfo, String authority, String path, String query) {
  private static final Pattern FORM =
      Pattern.compile(
          "([a-zA-Z][a-zA-Z\\d+.-]*):(?://(?:([^/?#]*)@)?([^/?#]*))?([^?#]*)(?:\\?([^#]*))?(?:#.*)?");
  private static final Pattern AUTHORITY =
      Pattern.compile("(\\[[^\\]]+]|[^\\s\\[\\]%\\\\^`{|}:]*)(:\\d*)?");
  private static final Pattern USERINFO = Pattern.compile("[\\w.~!$&'()*+,;=:%@-]*");
  private static final Pattern BROKEN = Pattern.compile("%(?!\\p{XDigit}{2})|\\p{Cntrl}");

  /** What Go makes of an empty text. */
  static final GoUrl EMPTY = new GoUrl("", null, "", "", "");

  /** Null when Go would not read it as an absolute URL. */
  public static @Nullable GoUrl read(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      return null;
    }
    String userinfo = form.group(2);
    String authority = Objects.requireNonNullElse(form.group(3), "");
    if (!AUTHORITY.matcher(authority).matches()
        || BROKEN.matcher(userinfo + "/" + form.group(4)).find()
        || (userinfo != null && !USERINFO.matcher(userinfo).matches())) {
      return null;
    }
    String query = Objects.requireNonNullElse(form.group(5), "");
    return new GoUrl(
        form.group(1).toLowerCase(Locale.ROOT), userinfo, authority, form.group(4), query);
  }

  public static GoUrl https(String host, String path, String query) {
    return new GoUrl("https", null, host, path, query);
  }

  public boolean isHttp() {
    return scheme.equals("http") || scheme.equals("https");
  }

  /** In lower case and without brackets, but with any trailing dot. */
  public String host() {
    return authority.replaceFirst(":\\d*$", "").replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
  }

  /** What a client would dial; null when there is no usable host and port. */
  public @Nullable Endpoint endpoint() {
    return Endpoint.parse(authority, scheme.equals("tftp") ? 69 : Endpoint.defaultPort(scheme));
  }

  /** The path and query for a request line, with what cannot stand there escaped. */
  public String target() {
    String raw = (path.isEmpty() ? "/" : path) + (query.isEmpty() ? "" : "?" + query);
    return Pattern.compile("[^!-~]+|[\"<>\\\\^`{|}]")
        .matcher(raw)
        .replaceAll(odd -> Urls.encode(odd.group()));
  }

  /** The value of a Basic header for the userinfo, or null. */
  public @Nullable String basic() {
    if (userinfo == null) {
      return null;
    }
    String pair = Urls.decode(userinfo.contains(":") ? userinfo : userinfo + ":");
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  /** Where a redirect leads; null when its Location is no URL. */
  public @Nullable GoUrl resolve(String location) {
    GoUrl absolute = read(location);
    try {
      return absolute != null
          ? absolute
          : read(
              new URI(scheme + "://" + authority + target())
                  .resolve(new URI(location.replace(" ", "%20")))
                  .toString());
    } catch (URISyntaxException e) {
      return null;
    }
  }

  /** Without what may be secret: the userinfo, the query and a data URL's content. */
  @Override
  public String toString() {
    if (scheme.isEmpty()) {
      return "the source";
    }
    if (scheme.equals("data")) {
      return "data:...";
    }
    return scheme + (authority.isEmpty() ? ":" : "://" + authority) + path;
  }
}
