package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Blob;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.ObjectKeys;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes an object in one request, or begins a {@link ResumableUpload}. */
record StorageUpload(BucketStore store, StorageRequest request) {
  private static final int MAX_METADATA = 8192;

  Response insert() throws IOException {
    store.require(request.bucket());
    Request http = request.http();
    String type = request.json() ? http.parameter("uploadType", "media") : "xml";
    return switch (type) {
      case "xml" -> whole(request.name(), xmlHeaders());
      case "media" ->
          whole(name(Node.object()), headers(Node.object(), http.header("Content-Type")));
      case "multipart" -> multipart();
      case "resumable" -> {
        Node resource = request.document();
        yield new ResumableUpload(store, request)
            .begin(name(resource), headers(resource, http.header("X-Upload-Content-Type")));
      }
      default -> throw StorageRequest.invalid("uploadType is media, multipart or resumable.");
    };
  }

  /** Checks the hashes that the client stated, in the headers or in x-goog-hash, and stores it. */
  Response commit(
      String name, Map<String, String> given, IncomingObject incoming, StorageConditions conditions)
      throws IOException {
    Blob.Hashes hashes = incoming.blob().hashes();
    Map<String, String> headers = new LinkedHashMap<>(given);
    checkHash("md5", headers.put(StorageObject.MD5, hashes.md5()), hashes.md5());
    checkHash("crc32c", headers.put(StorageObject.CRC32C, hashes.crc32c()), hashes.crc32c());
    return store.in(
        request.bucket(),
        bucket -> {
          StorageObject old = StorageObject.find(bucket, name);
          conditions.checkWrite(old);
          long next = old == null ? 0 : Long.parseLong(old.generation()) + 1;
          long generation = Math.max(next, ChronoUnit.MICROS.between(Instant.EPOCH, store.now()));
          headers.put(StorageObject.GENERATION, Long.toString(generation));
          StorageObject object =
              new StorageObject(bucket.name(), incoming.object(name, store.now(), headers));
          bucket.put(object.stored());
          return object
              .withHashes(request.json() ? Response.json(200, object.resource()) : Response.of(200))
              .with("ETag", object.stored().etag())
              .with(StorageObject.GENERATION, object.generation());
        });
  }

  private Response whole(String name, Map<String, String> headers) throws IOException {
    try (IncomingObject incoming = store.receiveAll(request.body())) {
      return commit(checked(name), headers, incoming, StorageConditions.of(request));
    }
  }

  private Response multipart() throws IOException {
    RelatedParts parts =
        new RelatedParts(request.http().header("Content-Type", ""), request.body());
    Node resource = StorageRequest.document(parts.description());
    String name = name(resource);
    Map<String, String> headers = headers(resource, parts.contentType());
    try (IncomingObject incoming = store.receiveAll(parts.content())) {
      return commit(name, headers, incoming, StorageConditions.of(request));
    }
  }

  private void checkHash(String algorithm, @Nullable String described, String actual) {
    List<String> stated = new ArrayList<>(described == null ? List.of() : List.of(described));
    for (String hash : String.join(",", request.http().headers().all("x-goog-hash")).split(",")) {
      if (hash.strip().startsWith(algorithm + "=")) {
        stated.add(hash.strip().substring(algorithm.length() + 1));
      }
    }
    if (!stated.stream().allMatch(actual::equals)) {
      throw new ServiceError(
          400, "BadDigest", "The stated " + algorithm + " is not that of the bytes.");
    }
  }

  private String name(Node resource) {
    return checked(request.http().parameter("name", resource.text("name")));
  }

  private static String checked(String name) {
    if (!ObjectKeys.isKey(name) || name.matches("(?s)\\.\\.?|.*[\\r\\n].*")) {
      throw StorageRequest.invalid(
          "An object's name is 1 to 1024 bytes on one line, and not . or ..");
    }
    return name;
  }

  private Map<String, String> xmlHeaders() {
    Map<String, String> kept = new LinkedHashMap<>();
    request
        .http()
        .headers()
        .fields()
        .forEach(field -> kept.put(field.getKey().toLowerCase(Locale.ROOT), field.getValue()));
    kept.keySet().removeIf(name -> !ObjectHeaders.GOOGLE.includes(name));
    kept.put(StorageObject.MD5, request.http().header("Content-MD5", ""));
    return checked(kept);
  }

  /** What the object keeps of its description. The type stands in where that has none. */
  private Map<String, String> headers(Node resource, @Nullable String type) {
    if (!resource.field("acl").items().isEmpty()) {
      throw ServiceError.notImplemented("an object's acl");
    }
    Map<String, String> kept = new LinkedHashMap<>();
    kept.put("content-type", Objects.toString(type, ""));
    kept.put("content-encoding", request.parameter("contentEncoding"));
    StorageObject.PROPERTIES.forEach(
        (property, header) -> {
          if (!resource.text(property).isEmpty()) {
            kept.put(header, resource.text(property));
          }
        });
    resource
        .field("metadata")
        .values()
        .forEach(
            (key, value) -> {
              if (!key.matches("[\\w!#$%&'*+.^`|~-]+")) {
                throw ServiceError.notImplemented("a metadata key that cannot name a header");
              }
              kept.put(ObjectHeaders.GOOGLE.metadataPrefix() + key, value.text());
            });
    kept.replaceAll(ObjectHeaders::value);
    kept.put(StorageObject.MD5, resource.text(StorageObject.MD5));
    kept.put(StorageObject.CRC32C, resource.text(StorageObject.CRC32C));
    return checked(kept);
  }

  private static Map<String, String> checked(Map<String, String> headers) {
    String prefix = ObjectHeaders.GOOGLE.metadataPrefix();
    headers
        .entrySet()
        .removeIf(each -> each.getValue().isEmpty() && !each.getKey().startsWith(prefix));
    ObjectHeaders.GOOGLE.checkSize(headers, MAX_METADATA);
    return headers;
  }
}
