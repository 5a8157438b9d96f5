package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** The operations that write an object in one request. */
final class Writes {
  private Writes() {}

  static Response put(BucketStore store, S3Request request) throws IOException {
    Map<String, String> headers = Attributes.of(request);
    try (IncomingObject incoming = new Payload(request).receive(store, null)) {
      StoredObject object =
          commit(store, request, incoming.object(request.key(), store.now(), headers));
      return Encryption.report(
          request, headers, Checksum.report(object, Response.of(200).with("ETag", object.etag())));
    }
  }

  static Response copy(BucketStore store, S3Request request) throws IOException {
    try (CopySource source = CopySource.open(store, request)) {
      Map<String, String> headers = copiedHeaders(request, source);
      String algorithm = request.header(Checksum.ALGORITHM);
      Checksum checksum =
          algorithm == null ? Checksum.of(source.object()) : Checksum.named(algorithm);
      try (IncomingObject incoming = store.receive(checksum)) {
        source.copy(source.object().blob().whole(), incoming);
        StoredObject copy =
            commit(store, request, incoming.object(request.key(), store.now(), headers));
        return Encryption.report(request, headers, CopySource.result("CopyObjectResult", copy));
      }
    }
  }

  private static StoredObject commit(BucketStore store, S3Request request, StoredObject object)
      throws IOException {
    return store.in(
        request.bucket(),
        bucket -> {
          Preconditions.checkWrite(request, bucket);
          bucket.put(object);
          return object;
        });
  }

  private static Map<String, String> copiedHeaders(S3Request request, CopySource source) {
    Map<String, String> headers = Attributes.of(request);
    boolean keepsMetadata = keeps(request, "x-amz-metadata-directive");
    boolean keepsTags = keeps(request, "x-amz-tagging-directive");
    Predicate<String> copied =
        name ->
            name.equals(Attributes.TAGS)
                ? keepsTags
                : keepsMetadata && ObjectHeaders.S3.includes(name);
    headers.keySet().removeIf(copied);
    boolean ontoItself =
        source.bucket().equals(request.bucket()) && source.object().key().equals(request.key());
    if (ontoItself
        && keepsMetadata
        && headers.isEmpty()
        && request.header(Attributes.STORAGE_CLASS) == null
        && request.header(Checksum.ALGORITHM) == null) {
      throw new ServiceError(400, "InvalidRequest", "A copy onto itself must change something.");
    }
    source.object().headers().entrySet().stream()
        .filter(header -> copied.test(header.getKey()))
        .forEach(header -> headers.put(header.getKey(), header.getValue()));
    return headers;
  }

  private static boolean keeps(S3Request request, String directive) {
    String value = Objects.requireNonNullElse(request.header(directive), "COPY");
    if (!value.matches("COPY|REPLACE")) {
      throw S3Request.invalid(directive, "must be COPY or REPLACE");
    }
    return value.equals("COPY");
  }
}
