package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.ByteRange;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.MultipartUpload;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A multipart upload up to its {@link Completion}. */
final class Multipart {
  static final String COMPOSITE = "COMPOSITE";

  private Multipart() {}

  static Response create(BucketStore store, S3Request request) throws IOException {
    Map<String, String> checksum = chosenChecksum(request);
    Map<String, String> headers = Attributes.of(request);
    headers.putAll(checksum);
    MultipartUpload.Saved details =
        new MultipartUpload.Saved(request.key(), store.now().toEpochMilli(), headers);
    MultipartUpload upload = store.in(request.bucket(), bucket -> bucket.begin(details));
    return Encryption.report(
        request,
        headers,
        S3Xml.ok(about("InitiateMultipartUploadResult", request, upload))
            .with(checksum.entrySet()));
  }

  static Response putPart(BucketStore store, S3Request request) throws IOException {
    String number = MultipartUpload.partKey(request.partNumber());
    MultipartUpload upload = store.in(request.bucket(), bucket -> upload(bucket, request));
    Checksum chosen = checksumOf(upload);
    Payload payload = new Payload(request);
    if (chosen != null && payload.checksum() != null && payload.checksum() != chosen) {
      throw new ServiceError(400, "InvalidRequest", "The upload's checksum is " + chosen + ".");
    }
    try (IncomingObject incoming = payload.receive(store, chosen)) {
      StoredObject part = commit(store, request, incoming.object(number, store.now(), Map.of()));
      return Encryption.report(
          request,
          upload.saved().headers(),
          Checksum.report(part, Response.of(200).with("ETag", part.etag())));
    }
  }

  static Response copyPart(BucketStore store, S3Request request) throws IOException {
    String number = MultipartUpload.partKey(request.partNumber());
    MultipartUpload upload = store.in(request.bucket(), bucket -> upload(bucket, request));
    Checksum chosen = checksumOf(upload);
    try (CopySource source = CopySource.open(store, request);
        IncomingObject incoming = store.receive(chosen)) {
      source.copy(copiedRange(request, source.object()), incoming);
      StoredObject part = commit(store, request, incoming.object(number, store.now(), Map.of()));
      return Encryption.report(
          request, upload.saved().headers(), CopySource.result("CopyPartResult", part));
    }
  }

  static Response abort(BucketStore store, S3Request request) throws IOException {
    return store.in(
        request.bucket(),
        bucket -> {
          bucket.end(upload(bucket, request));
          return Response.of(204);
        });
  }

  static Response parts(BucketStore store, S3Request request) throws IOException {
    return store.in(request.bucket(), bucket -> S3Xml.ok(parts(request, upload(bucket, request))));
  }

  private static Xml parts(S3Request request, MultipartUpload upload) throws IOException {
    int size = request.pageSize("max-parts");
    int marker = request.number("part-number-marker", 0);
    List<Integer> numbers =
        upload.parts().keys().stream().map(Integer::valueOf).filter(n -> n > marker).toList();
    Xml result = about("ListPartsResult", request, upload);
    int last = marker;
    for (int number : numbers.subList(0, Math.min(size, numbers.size()))) {
      StoredObject part =
          Objects.requireNonNull(upload.parts().find(MultipartUpload.partKey(number)));
      Xml entry = new Xml("Part").add("PartNumber", number).add("ETag", part.etag());
      entry.add("LastModified", Times.isoMillis(part.modified())).add("Size", part.size());
      result.add(Checksum.report(part, entry));
      last = number;
    }
    return result
        .add("ChecksumAlgorithm", checksumOf(upload))
        .add("PartNumberMarker", marker)
        .add("NextPartNumberMarker", last)
        .add("MaxParts", size)
        .add("IsTruncated", size > 0 && numbers.size() > size);
  }

  static MultipartUpload upload(Bucket bucket, S3Request request) {
    String id = request.parameter("uploadId", "");
    MultipartUpload upload = bucket.upload(id, request.key());
    if (upload == null) {
      throw new ServiceError(404, "NoSuchUpload", "The upload is unknown, aborted or completed.")
          .with("UploadId", id);
    }
    return upload;
  }

  static @Nullable Checksum checksumOf(MultipartUpload upload) {
    String name = upload.saved().headers().get(Checksum.ALGORITHM);
    return name == null ? null : Checksum.named(name);
  }

  private static StoredObject commit(BucketStore store, S3Request request, StoredObject part)
      throws IOException {
    return store.in(
        request.bucket(),
        bucket -> {
          upload(bucket, request).parts().put(part);
          return part;
        });
  }

  private static Map<String, String> chosenChecksum(S3Request request) {
    String name = request.header(Checksum.ALGORITHM);
    if (name == null) {
      return Map.of();
    }
    Checksum checksum = Checksum.named(name);
    String usual = checksum == Checksum.CRC64NVME ? "FULL_OBJECT" : COMPOSITE;
    String type = Objects.requireNonNullElse(request.header(Checksum.TYPE), usual);
    if (!type.equals(usual) && !(type.equals("FULL_OBJECT") && checksum.isCrc())) {
      throw new ServiceError(
          400, "InvalidRequest", "That checksum type does not go with " + checksum);
    }
    return Map.of(Checksum.ALGORITHM, checksum.name(), Checksum.TYPE, type);
  }

  /** Unlike a read's range, this one needs both ends, and both within the object. */
  private static ByteRange copiedRange(S3Request request, StoredObject source) {
    String header = CopySource.HEADER + "-range";
    String range = request.header(header);
    if (range == null) {
      return source.blob().whole();
    }
    Matcher ends = Pattern.compile("bytes=(\\d{1,18})-(\\d{1,18})").matcher(range);
    if (ends.matches()) {
      long first = Long.parseLong(ends.group(1));
      long last = Long.parseLong(ends.group(2));
      if (first <= last && last < source.size()) {
        return new ByteRange(first, last - first + 1);
      }
    }
    throw S3Request.invalid(
        header, "must read bytes=FIRST-LAST, within " + source.size() + " bytes");
  }

  private static Xml about(String element, S3Request request, MultipartUpload upload) {
    return new Xml(element)
        .add("Bucket", request.bucket())
        .add("Key", request.key())
        .add("UploadId", upload.id());
  }
}
