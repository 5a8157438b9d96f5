package dev.proxyproof.internal.simulator.replay;

import static dev.proxyproof.internal.simulator.replay.StoredResponse.STAND_IN;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Request;
import java.util.Collections;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a token endpoint's answer from other bodies, and keeps only its harmless values. */
final class TokenAnswer {
  private static final Pattern TOKEN_PATH =
      Pattern.compile(
          "(?i).*([/_-])(tokens?|o?auth2?|authenticate|authorize|login|sessions?|credentials)/?");
  private static final Pattern OAUTH_FIELD = Pattern.compile("(?i)(access|refresh|id)_?token");

  /** npm's and PyPI's, whose packages have names such as oauth2. */
  private static final Set<String> INDEX_FIELDS = Set.of("versions", "files", "releases");

  private static final Pattern HARMLESS_NAME =
      Pattern.compile(
          "(?i)(issued_?)?token_?type|scopes?|status|error(_description)?|expires_?(in|on|at)|xmlns(:.*)?");

  /** A time, or a URL that is only a host. */
  private static final Pattern HARMLESS_VALUE =
      Pattern.compile("|\\d{4}-\\d\\d-\\d\\d[T ][\\d:.+Z-]++|https?://[\\w.-]++(:\\d++)?/?");

  /** A string and the colon that makes it a name, a number, or an object's end. */
  private static final Pattern JSON_PART =
      Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"(\\s*+:)?|(-?\\d[\\d.eE+-]*+)|}");

  /** In these, group 1 is a name and group 2 its value. */
  private static final Pattern FORM_FIELD = Pattern.compile("(?:^|&)([\\w.%-]++)=([^&\\s]++)");

  private static final Pattern XML_TEXT =
      Pattern.compile(
          "(?s)<([\\w.:/-]++)[^<>]*+>\\s*+(?:<!\\[CDATA\\[)?((?<=\\[).*?(?=]]>)|[^<]++)");
  private static final Pattern XML_ATTRIBUTE =
      Pattern.compile("\\s(?!version=|encoding=|standalone=)([\\w.:-]++)=[\"']([^\"']++)");

  private static final Pattern BARE_TOKEN = Pattern.compile("[\\w.~+/:-]{8,}+=*");
  private static final Pattern HTML = Pattern.compile("(?is)<(!doctype html|html).*");

  private TokenAnswer() {}

  /**
   * The body to store.
   *
   * @param realm whether a challenge has named the request's URL
   */
  static String scrub(String body, Request request, boolean realm) {
    Matcher path = TOKEN_PATH.matcher(request.path());
    if (!realm && !path.matches()) {
      boolean oauth =
          OAUTH_FIELD.matcher(body).find()
              && fields(body).stream().anyMatch(OAUTH_FIELD.asMatchPredicate());
      return oauth ? keepingHarmless(body) : body;
    }
    if (realm || !request.isRead()) {
      return keepingHarmless(body);
    }
    if (!Collections.disjoint(fields(body), INDEX_FIELDS)) {
      return body;
    }
    // A name that only ends in such a word, as next-auth does, needs a second sign.
    boolean tokenEndpoint =
        path.group(1).equals("/")
            || BARE_TOKEN.matcher(body.strip()).matches()
            || !replace(body, (name, value) -> StoredQuery.isSecret(name)).equals(body);
    return tokenEndpoint ? keepingHarmless(body) : body;
  }

  private static Set<String> fields(String json) {
    try {
      return Json.parse(json, "body").values().keySet();
    } catch (BadInput notJson) {
      return Set.of();
    }
  }

  private static String keepingHarmless(String body) {
    String text = body.strip();
    if (HTML.matcher(text).matches()) {
      return replace(body, (name, value) -> StoredQuery.isSecret(name));
    }
    if (!text.matches("(?s)[{\\[\"<].*|[\\w.%-]++=[^=\\s]\\S*+|")) {
      return STAND_IN;
    }
    return replace(
        body,
        (name, value) ->
            !HARMLESS_NAME.matcher(name).matches() && !HARMLESS_VALUE.matcher(value).matches());
  }

  /** JSON text, less the values whose names speak of a credential. */
  static String withoutSecretFields(String json) {
    return replaceInJson(json, (name, value) -> StoredQuery.isSecret(name));
  }

  private static String replace(String body, BiPredicate<String, String> secret) {
    String text = body.stripLeading();
    if (text.startsWith("<")) {
      return replace(XML_ATTRIBUTE, replace(XML_TEXT, body, secret), secret);
    }
    return text.matches("(?s)[{\\[\"].*")
        ? replaceInJson(body, secret)
        : replace(FORM_FIELD, body, secret);
  }

  private static String replace(Pattern fields, String text, BiPredicate<String, String> secret) {
    return fields
        .matcher(text)
        .replaceAll(
            field ->
                secret.test(field.group(1), field.group(2))
                    ? Matcher.quoteReplacement(text.substring(field.start(), field.start(2)))
                        + STAND_IN
                    : "$0");
  }

  /** An array's items go by its name. Most numbers are lifetimes, so only their names tell. */
  private static String replaceInJson(String json, BiPredicate<String, String> secret) {
    StringBuilder clean = new StringBuilder();
    Matcher part = JSON_PART.matcher(json);
    String name = "";
    while (part.find()) {
      String string = part.group(1);
      if (part.group(2) != null) {
        name = string;
      } else if (string != null) {
        part.appendReplacement(clean, secret.test(name, string) ? '"' + STAND_IN + '"' : "$0");
      } else if (part.group(3) != null) {
        part.appendReplacement(clean, StoredQuery.isSecret(name) ? "0" : "$0");
      } else {
        name = "";
      }
    }
    return part.appendTail(clean).toString();
  }
}
