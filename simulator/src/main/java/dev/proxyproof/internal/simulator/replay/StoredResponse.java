package dev.proxyproof.internal.simulator.replay;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes cookies, signed URLs and tokens out of a response before it is stored. */
final class StoredResponse {
  /** A larger body is not searched for tokens. */
  static final int MAX_SEARCHED = 256 << 10;

  private static final String STAND_IN = "not-recorded";

  /** They differ in each answer, or describe a transfer that the replay makes anew. */
  private static final Pattern PASSING =
      Pattern.compile("(?i)date|age|expires|via|alt-svc|trailer|cf-ray|x-amz-id-2|.*request-?id");

  private static final Pattern SECRET_HEADER =
      Pattern.compile(
          "(?i).*(cookie|token|secret|password|credential|session|signature|[cx]srf|jwt|-key|auth).*");

  private static final Pattern URL_HEADER = Pattern.compile("(?i)(.*-)?location");
  private static final Pattern URL_WITHIN =
      Pattern.compile("(?i)https?://[^\\s\"<>]++|(?<=<)[^>]++|(?<=url=)[^\\s\"]++");

  private static final Pattern TOKEN_PATH =
      Pattern.compile(
          "(?i).*[/_-](tokens?|o?auth2?|authenticate|authorize|login|sessions?|credentials)/?");
  private static final Pattern OAUTH_FIELD = Pattern.compile("(?i)(access|refresh|id)_?token");

  private static final Pattern JSON_FIELD =
      Pattern.compile("(\"([\\w.-]++)\"\\s*+:\\s*+\")(?:[^\"\\\\]++|\\\\.)*+");
  private static final Pattern FORM_OR_XML_FIELD =
      Pattern.compile("((?:^|[&<])([\\w.-]++)[=>])[^&<\\s]++");

  private StoredResponse() {}

  /** What a request carries that a server may echo. A shorter value would be found by chance. */
  private static List<String> credentials(Request request) {
    Stream<String> inHeaders =
        request.headers().fields().stream()
            .filter(field -> SECRET_HEADER.matcher(field.getKey()).matches())
            .flatMap(field -> Stream.of(field.getValue().split(";")))
            .map(value -> value.strip().replaceFirst("^[\\w-]+( |=(?=[^=]))", ""));
    Stream<String> inQuery =
        request.parameters().stream()
            .filter(parameter -> StoredQuery.isSecret(parameter.getKey()))
            .flatMap(
                parameter -> Stream.of(parameter.getValue(), Urls.encode(parameter.getValue())));
    return Stream.concat(inHeaders, inQuery).filter(value -> value.length() >= 8).toList();
  }

  /** An error page often quotes the request. */
  static String error(String body, Request request) {
    return credentials(request).stream()
        .reduce(body, (text, secret) -> text.replace(secret, STAND_IN));
  }

  static Map<String, List<String>> headers(Headers received, Request request) {
    List<String> credentials = credentials(request);
    Map<String, List<String>> stored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Map.Entry<String, String> field : received.fields()) {
      String name = field.getKey();
      String value =
          URL_HEADER.matcher(name).matches()
              ? StoredQuery.scrub(field.getValue())
              : URL_WITHIN
                  .matcher(field.getValue())
                  .replaceAll(url -> Matcher.quoteReplacement(StoredQuery.scrub(url.group())));
      boolean secret =
          (SECRET_HEADER.matcher(name).matches() && !name.equalsIgnoreCase("WWW-Authenticate"))
              || credentials.stream().anyMatch(value::contains);
      if (!secret && !PASSING.matcher(name).matches() && RecordedExchange.isHeader(name, value)) {
        stored.computeIfAbsent(name, absent -> new ArrayList<>()).add(value);
      }
    }
    return stored;
  }

  static boolean isTokenPath(String path) {
    return TOKEN_PATH.matcher(path).matches();
  }

  /**
   * A body without its tokens.
   *
   * @param tokenEndpoint whether it comes from one; elsewhere only an OAuth answer is changed
   */
  static String body(String body, boolean tokenEndpoint) {
    String start = body.stripLeading();
    if (start.startsWith("{") || start.startsWith("[")) {
      return tokenEndpoint || isOAuthAnswer(body)
          ? withoutFields(body, StoredQuery::isSecret)
          : body;
    }
    if (!tokenEndpoint) {
      return body;
    }
    return body.strip().matches("[\\w.~+/:-]{8,}+=*")
        ? STAND_IN
        : replace(FORM_OR_XML_FIELD, body, StoredQuery::isSecret);
  }

  private static boolean isOAuthAnswer(String body) {
    if (!OAUTH_FIELD.matcher(body).find()) {
      return false;
    }
    try {
      return Json.parse(body, "body").values().keySet().stream()
          .anyMatch(OAUTH_FIELD.asMatchPredicate());
    } catch (BadInput notJson) {
      return false;
    }
  }

  /** JSON text, with a stand-in for the string value of each such field. */
  static String withoutFields(String json, Predicate<String> secret) {
    return replace(JSON_FIELD, json, secret);
  }

  private static String replace(Pattern fields, String text, Predicate<String> secret) {
    return fields
        .matcher(text)
        .replaceAll(field -> secret.test(field.group(2)) ? "$1" + STAND_IN : "$0");
  }
}
