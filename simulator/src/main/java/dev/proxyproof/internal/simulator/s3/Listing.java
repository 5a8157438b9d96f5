package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.KeyPage;
import dev.proxyproof.internal.simulator.blob.MultipartUpload;
import dev.proxyproof.internal.simulator.blob.ObjectKeys;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.Times;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One page of a bucket's objects, versions or uploads. */
final class Listing {
  private final BucketStore store;
  private final S3Request request;
  private final String prefix;
  private final String delimiter;
  private final @Nullable String encoding;
  private final List<Xml> entries = new ArrayList<>();

  Listing(BucketStore store, S3Request request) {
    this.store = store;
    this.request = request;
    prefix = request.parameter("prefix", "");
    delimiter = request.parameter("delimiter", "");
    encoding = request.parameter("encoding-type");
    if (encoding != null && !encoding.equals("url")) {
      throw S3Request.invalid("encoding-type", "must be url");
    }
  }

  Response objects() throws IOException {
    String marker = request.parameter("marker", "");
    KeyPage page = collect(marker, object -> entry("Contents", object).add(S3Xml.owner("Owner")));
    return answer(
        page,
        head("ListBucketResult", page)
            .add("Marker", encode(marker))
            .add(
                "NextMarker",
                page.isTruncated() && !delimiter.isEmpty() ? encode(page.last()) : null));
  }

  Response objectsV2() throws IOException {
    String token = request.parameter("continuation-token");
    String start = request.parameter("start-after", "");
    boolean owner = Boolean.parseBoolean(request.parameter("fetch-owner"));
    KeyPage page =
        collect(
            token == null ? start : position(token),
            object -> {
              Xml entry = entry("Contents", object);
              return owner ? entry.add(S3Xml.owner("Owner")) : entry;
            });
    return answer(
        page,
        head("ListBucketResult", page)
            .add("StartAfter", start.isEmpty() ? null : encode(start))
            .add("ContinuationToken", token)
            .add("NextContinuationToken", page.nextToken())
            .add("KeyCount", page.count()));
  }

  Response versions() throws IOException {
    String marker = request.parameter("key-marker", "");
    String version = request.parameter("version-id-marker", "");
    S3Request.checkVersion(version.isEmpty() ? null : version);
    KeyPage page =
        collect(
            marker,
            object ->
                entry("Version", object)
                    .add("VersionId", "null")
                    .add("IsLatest", true)
                    .add(S3Xml.owner("Owner")));
    return answer(
        page,
        head("ListVersionsResult", page)
            .add("KeyMarker", encode(marker))
            .add("VersionIdMarker", version)
            .add("NextKeyMarker", page.isTruncated() ? encode(page.last()) : null)
            .add("NextVersionIdMarker", page.isTruncated() ? "null" : null));
  }

  Response uploads() throws IOException {
    String marker = request.parameter("key-marker", "");
    KeyPage page = new KeyPage(prefix, delimiter, marker, request.pageSize("max-uploads"));
    String idMarker = request.parameter("upload-id-marker", "");
    String lastId = "";
    for (MultipartUpload upload : uploadsAfter(marker, idMarker)) {
      if (page.admit(upload.key())) {
        entries.add(entry(upload));
        lastId = upload.id();
      }
    }
    return answer(
        page,
        new Xml("ListMultipartUploadsResult")
            .add("Bucket", request.bucket())
            .add("MaxUploads", page.size())
            .add("KeyMarker", encode(marker))
            .add("UploadIdMarker", idMarker)
            .add("NextKeyMarker", encode(page.last()))
            .add("NextUploadIdMarker", lastId));
  }

  private List<MultipartUpload> uploadsAfter(String marker, String idMarker) throws IOException {
    return store.in(request.bucket(), bucket -> List.copyOf(bucket.uploads())).stream()
        .filter(upload -> upload.key().startsWith(prefix))
        .filter(
            upload ->
                upload.key().equals(marker)
                    ? !idMarker.isEmpty() && upload.id().compareTo(idMarker) > 0
                    : ObjectKeys.compare(upload.key(), marker) > 0)
        .sorted(
            Comparator.comparing(MultipartUpload::key, ObjectKeys::compare)
                .thenComparing(MultipartUpload::id))
        .toList();
  }

  private KeyPage collect(String after, Function<StoredObject, Xml> entry) throws IOException {
    KeyPage page = new KeyPage(prefix, delimiter, after, request.pageSize("max-keys"));
    store.in(request.bucket(), page::fill).forEach(object -> entries.add(entry.apply(object)));
    return page;
  }

  private Xml head(String element, KeyPage page) {
    return new Xml(element).add("Name", request.bucket()).add("MaxKeys", page.size());
  }

  private Response answer(KeyPage page, Xml result) {
    result
        .add("Prefix", encode(prefix))
        .add("Delimiter", delimiter.isEmpty() ? null : encode(delimiter))
        .add("EncodingType", encoding)
        .add("IsTruncated", page.isTruncated());
    entries.forEach(result::add);
    page.commonPrefixes()
        .forEach(name -> result.add(new Xml("CommonPrefixes").add("Prefix", encode(name))));
    return S3Xml.ok(result);
  }

  private Xml entry(String element, StoredObject object) {
    return new Xml(element)
        .add("Key", encode(object.key()))
        .add("LastModified", Times.isoMillis(object.modified()))
        .add("ETag", object.etag())
        .add("ChecksumAlgorithm", Checksum.of(object))
        .add("Size", object.size())
        .add("StorageClass", Attributes.storageClass(object));
  }

  private Xml entry(MultipartUpload upload) {
    return new Xml("Upload")
        .add("Key", encode(upload.key()))
        .add("UploadId", upload.id())
        .add(S3Xml.owner("Initiator"))
        .add(S3Xml.owner("Owner"))
        .add("Initiated", Times.isoMillis(Instant.ofEpochMilli(upload.saved().initiated())));
  }

  private String encode(String text) {
    return encoding == null ? text : Urls.encodePath(text);
  }

  private static String position(String token) {
    String key = KeyPage.position(token);
    if (key == null || key.isEmpty()) {
      throw S3Request.invalid("continuation-token", "is not one that a listing gave");
    }
    return key;
  }
}
