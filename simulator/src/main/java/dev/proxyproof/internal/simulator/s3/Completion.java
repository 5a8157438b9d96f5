package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.MultipartUpload;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Joins the parts of an upload into its object. A refusal leaves the upload as it was. */
final class Completion {
  private static final long MIN_PART = 5 << 20;

  private final BucketStore store;
  private final S3Request request;
  private final Payload payload;

  Completion(BucketStore store, S3Request request) {
    this.store = store;
    this.request = request;
    payload = new Payload(request);
  }

  Response complete() throws IOException {
    XmlInput root = S3Xml.parse(payload.document(false), "CompleteMultipartUpload");
    try {
      return join(root);
    } catch (ServiceError e) {
      // A retry finds the upload gone, or sees it go while it is joining the parts itself.
      synchronized (store) {
        Bucket bucket = store.require(request.bucket());
        StoredObject done = bucket.completed(request.parameter("uploadId", ""), request.key());
        if (done == null || !isMadeOf(done, root)) {
          throw e;
        }
        return result(bucket, done);
      }
    }
  }

  private Response join(XmlInput root) throws IOException {
    MultipartUpload upload =
        store.in(request.bucket(), bucket -> Multipart.upload(bucket, request));
    List<StoredObject> parts = store.in(request.bucket(), bucket -> chosenParts(upload, root));
    checkSizes(parts);
    Checksum chosen = Multipart.checksumOf(upload);
    Checksum checksum = chosen == null ? payload.checksum() : chosen;
    try (IncomingObject joined = store.receive(isComposite(upload) ? null : checksum)) {
      for (StoredObject part : parts) {
        append(part, joined);
      }
      joined.finish();
      Map<String, String> headers = new LinkedHashMap<>(upload.saved().headers());
      headers.put(StoredObject.UPLOAD_ID, upload.id());
      if (checksum != null) {
        String value = isComposite(upload) ? composite(checksum, parts) : joined.checksum();
        checkStated(checksum, value);
        headers.put(checksum.header(), value);
      }
      List<Long> sizes = parts.stream().map(StoredObject::size).toList();
      String etag = etag(parts.stream().map(StoredObject::etag).toList());
      return commit(
          new StoredObject(request.key(), joined.blob(), etag, store.now(), headers, sizes));
    }
  }

  private Response commit(StoredObject object) throws IOException {
    return store.in(
        request.bucket(),
        bucket -> {
          MultipartUpload upload = Multipart.upload(bucket, request);
          Preconditions.checkWrite(request, bucket);
          bucket.put(object);
          bucket.end(upload);
          return result(bucket, object);
        });
  }

  private Response result(Bucket bucket, StoredObject object) {
    String host = S3Host.of(bucket.name(), bucket.region());
    Xml result =
        new Xml("CompleteMultipartUploadResult")
            .add("Location", "https://" + host + "/" + Urls.encodePath(object.key()))
            .add("Bucket", bucket.name())
            .add("Key", object.key())
            .add("ETag", object.etag())
            .add("ChecksumType", Checksum.of(object) == null ? null : Checksum.typeOf(object));
    return Encryption.report(request, object.headers(), S3Xml.ok(Checksum.report(object, result)));
  }

  private static boolean isMadeOf(StoredObject object, XmlInput root) {
    List<String> listed =
        root.children("Part").stream()
            .map(part -> S3Xml.requiredText(part, "ETag").strip())
            .toList();
    return listed.stream().allMatch(etag -> etag.matches("\"?\\p{XDigit}{32}\"?"))
        && etag(listed).equals(object.etag());
  }

  private static List<StoredObject> chosenParts(MultipartUpload upload, XmlInput root)
      throws IOException {
    List<StoredObject> parts = new ArrayList<>();
    int previous = 0;
    for (XmlInput listed : root.children("Part")) {
      String digits = S3Xml.requiredText(listed, "PartNumber").strip();
      if (!digits.matches("\\d{1,9}")) {
        throw S3Xml.malformed();
      }
      int number = Integer.parseInt(digits);
      if (!parts.isEmpty() && number <= previous) {
        throw new ServiceError(400, "InvalidPartOrder", "List the parts in ascending order.");
      }
      StoredObject part = upload.parts().find(MultipartUpload.partKey(number));
      if (part == null || !isDescribed(part, listed)) {
        throw invalidPart(number);
      }
      parts.add(part);
      previous = number;
    }
    if (parts.isEmpty()) {
      throw S3Xml.malformed();
    }
    return parts;
  }

  private static boolean isDescribed(StoredObject part, XmlInput listed) {
    Checksum checksum = Checksum.of(part);
    String stated = checksum == null ? null : listed.text(checksum.element());
    String etag = S3Xml.requiredText(listed, "ETag").strip().replace("\"", "");
    return part.etag().equals('"' + etag + '"')
        && (checksum == null || stated == null || stated.equals(checksum.valueOf(part)));
  }

  private void checkSizes(List<StoredObject> parts) {
    for (StoredObject part : parts.subList(0, parts.size() - 1)) {
      if (part.size() < MIN_PART) {
        throw new ServiceError(
                400, "EntityTooSmall", "Each part but the last needs at least 5 MiB.")
            .with("PartNumber", Integer.parseInt(part.key()))
            .with("ProposedSize", part.size())
            .with("MinSizeAllowed", MIN_PART);
      }
    }
    String stated = request.header("x-amz-mp-object-size");
    long total = parts.stream().mapToLong(StoredObject::size).sum();
    if (stated != null && !stated.equals(Long.toString(total))) {
      throw new ServiceError(
          400, "InvalidRequest", "x-amz-mp-object-size is not that of the parts.");
    }
  }

  private void checkStated(Checksum checksum, String actual) {
    if (payload.checksum() != null && payload.checksum() != checksum) {
      throw new ServiceError(400, "InvalidRequest", "The upload's checksum is " + checksum + ".");
    }
    String stated = request.header(checksum.header());
    if (stated != null) {
      // A composite checksum may come without its count of parts.
      checksum.check(stated, stated.contains("-") ? actual : actual.split("-")[0]);
    }
  }

  private static void append(StoredObject part, IncomingObject joined) throws IOException {
    try {
      joined.add(part.blob(), part.blob().whole());
    } catch (NoSuchFileException e) {
      // The part was uploaded again, or the upload ended, since the list was checked.
      throw invalidPart(Integer.parseInt(part.key()));
    }
  }

  private static boolean isComposite(MultipartUpload upload) {
    return Multipart.COMPOSITE.equals(upload.saved().headers().get(Checksum.TYPE));
  }

  private static String composite(Checksum checksum, List<StoredObject> parts) {
    MessageDigest digest = checksum.start();
    parts.forEach(part -> digest.update(Base64.getDecoder().decode(checksum.valueOf(part))));
    return Digests.base64(digest.digest()) + "-" + parts.size();
  }

  private static String etag(List<String> parts) {
    MessageDigest md5 = Digests.named("MD5");
    parts.forEach(part -> md5.update(HexFormat.of().parseHex(part.replace("\"", ""))));
    return StoredObject.etag(md5.digest(), parts.size());
  }

  private static ServiceError invalidPart(int number) {
    return new ServiceError(
            400, "InvalidPart", "A part is missing, or has another ETag or checksum.")
        .with("PartNumber", number);
  }
}
