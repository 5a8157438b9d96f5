package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An answer that sends its client to another host or port: a redirect, or a token challenge. */
record Referral(Attempt from, Endpoint to) {
  private static final Pattern SERVER = Pattern.compile("(?i)^(?:([a-z]+):)?//([^/]+)");

  static @Nullable Referral in(Attempt answer) {
    String url = answer.detail(answer.status() / 100 == 3 ? Detail.LOCATION : Detail.REALM);
    if (url == null) {
      return null;
    }
    Matcher server = SERVER.matcher(url);
    if (!server.find()) {
      return null;
    }
    String scheme =
        server.group(1) != null
            ? server.group(1)
            : Objects.requireNonNullElse(answer.scheme(), "http");
    Endpoint to =
        Endpoint.parse(server.group(2), Endpoint.defaultPort(scheme.toLowerCase(Locale.ROOT)));
    return to == null || (to.host().equals(answer.host()) && to.port() == answer.port())
        ? null
        : new Referral(answer, to);
  }

  boolean isChallenge() {
    return from.status() / 100 != 3;
  }

  String describe() {
    String where = to.host().equals(from.host()) ? "its port " + to.port() : to.host();
    return isChallenge()
        ? "a 401 from " + from.host() + " sent the client to " + where + " for a token"
        : "a redirect from " + from.host() + " led to " + where;
  }
}
