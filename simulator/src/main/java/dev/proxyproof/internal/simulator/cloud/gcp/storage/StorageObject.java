package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Blob;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.cloud.common.Tree;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** An object as Cloud Storage describes and serves it. Use it under the store's lock. */
record StorageObject(String bucket, StoredObject stored) {
  // What an upload adds to the object's headers.
  static final String GENERATION = "x-goog-generation";
  static final String MD5 = "md5Hash";
  static final String CRC32C = "crc32c";

  /** The JSON API's name for each standard header. */
  static final Map<String, String> PROPERTIES =
      Map.of(
          "cacheControl", "cache-control",
          "contentDisposition", "content-disposition",
          "contentEncoding", "content-encoding",
          "contentLanguage", "content-language",
          "contentType", "content-type");

  private static final String DEFAULT_TYPE = "application/octet-stream";

  static @Nullable StorageObject find(Bucket bucket, String name) throws IOException {
    StoredObject stored = bucket.objects().find(name);
    return stored == null ? null : new StorageObject(bucket.name(), stored);
  }

  /**
   * Microseconds since the epoch. Where no upload gave them, the last six digits follow the
   * content.
   */
  String generation() {
    long derived =
        stored.modified().getEpochSecond() * 1_000_000
            + Math.floorMod(stored.etag().hashCode(), 1_000_000);
    return stored.headers().getOrDefault(GENERATION, Long.toString(derived));
  }

  Response read(StorageRequest request) throws IOException {
    if (StorageConditions.of(request).isUnchanged(this)) {
      return Response.of(304);
    }
    if (request.json() && !request.parameter("alt").equals("media")) {
      return Response.json(200, resource());
    }
    String encoding = stored.headers().getOrDefault("content-encoding", "identity");
    boolean unzips =
        encoding.equals("gzip") && !request.http().header("Accept-Encoding", "").contains("gzip");
    Response content = unzips ? unzipped() : content(request.http());
    return content
        .with(GENERATION, generation())
        .with("x-goog-metageneration", "1")
        .with("x-goog-stored-content-encoding", encoding)
        .with("x-goog-stored-content-length", Long.toString(stored.size()));
  }

  /** The JSON API's description. */
  Map<String, Object> resource() throws IOException {
    String path = "/storage/v1/b/" + bucket + "/o/" + Urls.encode(stored.key());
    Map<String, String> metadata = ObjectHeaders.GOOGLE.metadata(stored);
    Map<String, Object> resource =
        Tree.of(
            "kind",
            "storage#object",
            "id",
            bucket + "/" + stored.key() + "/" + generation(),
            "mediaLink",
            "https://" + CloudStorage.HOST + "/download" + path + "?alt=media",
            "name",
            stored.key(),
            "bucket",
            bucket,
            "generation",
            generation(),
            "metageneration",
            "1",
            "contentType",
            DEFAULT_TYPE,
            "storageClass",
            "STANDARD",
            "size",
            Long.toString(stored.size()),
            "etag",
            stored.etag().replace("\"", ""),
            "md5Hash",
            hashes().md5(),
            "crc32c",
            hashes().crc32c(),
            "timeCreated",
            Times.isoMillis(stored.modified()),
            "updated",
            Times.isoMillis(stored.modified()),
            "metadata",
            metadata.isEmpty() ? null : metadata);
    PROPERTIES.forEach(
        (property, header) ->
            resource.putAll(Tree.of(property, ObjectHeaders.text(stored, header))));
    return resource;
  }

  Response withHashes(Response response) throws IOException {
    return response.with("x-goog-hash", "crc32c=" + hashes().crc32c() + ",md5=" + hashes().md5());
  }

  private Response content(Request http) throws IOException {
    Response content = stored.download().answer(http);
    return switch (content.status()) {
      case 412 -> throw StorageConditions.failed();
      case 416 ->
          throw new ServiceError(416, "InvalidRange", "The requested range cannot be satisfied.");
      // A part has no hashes, which could cost a pass over a large file.
      case 200 -> withHashes(described(content));
      default -> described(content);
    };
  }

  /** For a client that does not take gzip. Ranges do not apply. */
  private Response unzipped() throws IOException {
    InputStream zipped = stored.blob().open();
    Body body =
        new Body(
            -1,
            out -> {
              try (zipped;
                  InputStream in = new GZIPInputStream(zipped)) {
                in.transferTo(out);
              }
            });
    return Response.of(200, stored.headers().getOrDefault("content-type", DEFAULT_TYPE), body);
  }

  private Response described(Response content) {
    return ObjectHeaders.GOOGLE.addTo(content.with("Content-Type", DEFAULT_TYPE), stored);
  }

  private Blob.Hashes hashes() throws IOException {
    String md5 = stored.headers().get(MD5);
    String crc = stored.headers().get(CRC32C);
    return md5 == null || crc == null ? stored.blob().hashes() : new Blob.Hashes(md5, crc);
  }
}
