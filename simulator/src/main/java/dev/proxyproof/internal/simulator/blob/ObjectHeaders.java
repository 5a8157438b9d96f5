package dev.proxyproof.internal.simulator.blob;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /** Refuses user metadata whose names and values together are above the limit. */
  public void checkSize(Map<String, String> headers, int limit) {
    int size = 0;
    for (Map.Entry<String, String> header : headers.entrySet()) {
      if (header.getKey().startsWith(metadataPrefix)) {
        size += header.getKey().length() - metadataPrefix.length() + header.getValue().length();
      }
    }
    if (size > limit) {
      throw new ServiceError(
              400, "MetadataTooLarge", "User metadata is at most " + limit + " bytes.")
          .with("Size", size)
          .with("MaxSizeAllowed", limit);
    }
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

  /** An object's user metadata, by the names that follow the prefix. */
  public Map<String, String> metadata(StoredObject object) {
    Map<String, String> metadata = new TreeMap<>();
    for (String name : object.headers().keySet()) {
      if (name.startsWith(metadataPrefix)) {
        metadata.put(
            name.substring(metadataPrefix.length()), Objects.requireNonNull(text(object, name)));
      }
    }
    return metadata;
  }

  /** An object's header as text for a document: the reverse of {@link #value}. */
  public static @Nullable String text(StoredObject object, String name) {
    String value = object.headers().get(name);
    return value == null ? null : new String(value.getBytes(ISO_8859_1), UTF_8);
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
