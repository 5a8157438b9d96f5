package dev.proxyproof.internal.simulator.replay;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import java.net.URL;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request and its answer, as a recording's index has them. */
public record RecordedExchange(
    @Key(value = "The request's method.", required = true) String method,
    @Key(value = "The request's URL, without its secrets.", required = true) String url,
    @Key("The request's headers that choose between answers.") Map<String, String> request,
    @Key("A hash of the request's body.") @Nullable String upload,
    @Key(value = "The answer's status.", required = true) int status,
    @Key("The answer's headers.") Map<String, List<String>> headers,
    @Key("The SHA-256 of the answer's body, which names its file.") @Nullable String body,
    @Key("The body's length in bytes.") long size) {

  static final String SHA256 = "[0-9a-f]{64}";
  static final String AUTHORIZATION = "Authorization";

  /** The headers that ask for less than the whole of a resource. */
  static final List<String> CONDITIONS =
      List.of(
          "Range",
          "If-Range",
          "If-None-Match",
          "If-Modified-Since",
          "If-Match",
          "If-Unmodified-Since");

  /** The headers that ask for one form of a resource, the weightier first. */
  static final List<String> NEGOTIATION = List.of("Git-Protocol", "Accept");

  private static final Pattern URL = Pattern.compile("(?s)(https?)://([^/?]+)([^?]*).*");

  public RecordedExchange {
    if (target(url) == null) {
      throw BadInput.under("url", "this is no http or https URL");
    }
    if (status < 200 || status > 999) {
      throw BadInput.under("status", "a status is a number from 200 to 999");
    }
    if (body != null && !body.matches(SHA256)) {
      throw BadInput.under("body", "a body is named by its SHA-256, in 64 hexadecimal digits");
    }
    if (body == null && size != 0) {
      throw BadInput.under("size", "this answer has a size, and no body");
    }
    headers.forEach(
        (name, values) -> {
          if (!values.stream().allMatch(value -> isHeader(name, value))) {
            throw BadInput.under(
                List.of("headers", name),
                "a header is a name without spaces, and one line of text");
          }
        });
  }

  static boolean isHeader(String name, String value) {
    return name.matches("[\\w!#$%&'*+.^`|~-]+")
        && value.matches("(?![ \\t])[\\t\\x20-\\x7e\\x80-\\xff]*");
  }

  /** The URL that a request is stored under. */
  static String url(Request request) {
    String origin = request.scheme() + "://" + request.target().authority(request.scheme());
    return origin + request.path() + StoredQuery.of(request.query());
  }

  /** The headers that a request is stored with. Of a credential, only that there was one. */
  static Map<String, String> headers(Request request) {
    Map<String, String> kept = new TreeMap<>();
    Stream.concat(NEGOTIATION.stream(), CONDITIONS.stream())
        .filter(name -> request.header(name) != null)
        .forEach(name -> kept.put(name, String.join(", ", request.headers().all(name))));
    if (request.header(AUTHORIZATION) != null) {
      kept.put(AUTHORIZATION, "***");
    }
    return kept;
  }

  /** What all requests for one thing have in common, whatever their method and headers. */
  static List<Object> resource(String url, @Nullable String upload) {
    return List.of(
        Urls.decode(url.split("\\?", 2)[0]),
        StoredQuery.of(StoredQuery.queryOf(url)).hashes(false),
        String.valueOf(upload));
  }

  List<Object> resource() {
    return resource(url, upload);
  }

  Endpoint target() {
    return Objects.requireNonNull(target(url));
  }

  private static @Nullable Endpoint target(String url) {
    Matcher parts = URL.matcher(url);
    return parts.matches()
        ? Endpoint.parse(parts.group(2), Endpoint.defaultPort(parts.group(1)))
        : null;
  }

  /** Whether the answer holds only for the range or the condition that its request had. */
  boolean isConditional() {
    return Set.of(206, 304, 412, 416).contains(status);
  }

  boolean variesBy(String header) {
    return headers.entrySet().stream()
        .filter(field -> field.getKey().equalsIgnoreCase("Vary"))
        .flatMap(field -> Stream.of(String.join(",", field.getValue()).split(",")))
        .anyMatch(name -> name.strip().equalsIgnoreCase(header));
  }

  Map<String, @Nullable Object> json() {
    Map<String, Object> fields = new LinkedHashMap<>();
    headers.forEach(
        (name, values) -> fields.put(name, values.size() == 1 ? values.get(0) : values));
    Map<String, @Nullable Object> json =
        Json.object(
            "method", method,
            "url", url,
            "request", request.isEmpty() ? null : request,
            "upload", upload,
            "status", status,
            "headers", fields,
            "body", body,
            "size", body == null ? null : size);
    json.values().removeIf(Objects::isNull);
    return json;
  }
}
