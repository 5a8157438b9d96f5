package dev.proxyproof.internal.simulator.replay;

import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes cookies, signed URLs and echoed credentials out of a response before it is stored. */
final class StoredResponse {
  /** A larger body is not searched for tokens. */
  static final int MAX_SEARCHED = 256 << 10;

  static final String STAND_IN = "not-recorded";

  /** They differ in each answer, or describe a transfer that the replay makes anew. */
  private static final Pattern PASSING =
      Pattern.compile("(?i)date|age|expires|via|alt-svc|trailer|cf-ray|x-amz-id-2|.*request-?id");

  private static final Pattern SECRET_HEADER =
      Pattern.compile(
          "(?i).*(cookie|token|secret|password|credential|session|signature|[cx]srf|jwt|-key|auth).*");

  private static final Pattern URL_HEADER = Pattern.compile("(?i)(.*-)?location");
  private static final Pattern URL_WITHIN =
      Pattern.compile("(?i)https?://[^\\s\"<>]++|(?<=<)[^>]++|(?<=url=)[^\\s\"]++");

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
}
