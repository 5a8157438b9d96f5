package dev.proxyproof.internal.simulator.blob;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The headers that a store keeps with an object and serves it with, by lower-case name. */
public record ObjectHeaders(String store, String metadataPrefix, List<String> standard) {
  private static final List<String> COMMON =
      List.of(
          "cache-control",
          "content-disposition",
          "content-encoding",
          "content-language",
          "content-type");

  public static final ObjectHeaders S3 =
      new ObjectHeaders(
          "S3", "x-amz-meta-", Stream.concat(COMMON.stream(), Stream.of("expires")).toList());
  public static final ObjectHeaders AZURE = new ObjectHeaders("Azure", "x-ms-meta-", COMMON);
  public static final ObjectHeaders GOOGLE =
      new ObjectHeaders("Cloud Storage", "x-goog-meta-", COMMON);

  public boolean includes(String name) {
    return name.startsWith(metadataPrefix) || standard.contains(name);
  }

  /** Adds those of an object's headers to a response. */
  public Response addTo(Response response, StoredObject object) {
    return response.with(
        object.headers().entrySet().stream()
            .filter(header -> includes(header.getKey()))
            .map(header -> Map.entry(spelling(header.getKey()), header.getValue()))
            .toList());
  }

  /**
   * Scripts search a response for {@code Content-Type}, and the clouds' own names are lower case.
   */
  public static String spelling(String name) {
    return name.startsWith("x-")
        ? name
        : Stream.of(name.split("-"))
            .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
            .collect(Collectors.joining("-"));
  }

  /** Text from a query or a document as a header's value, one character a byte. */
  public static String value(String name, String text) {
    if (text.chars().anyMatch(c -> (c < ' ' && c != '\t') || c == 0x7f)) {
      throw new ServiceError(400, "InvalidArgument", name + " cannot be sent as a header.")
          .with("ArgumentName", name);
    }
    return new String(text.strip().getBytes(UTF_8), ISO_8859_1);
  }
}
