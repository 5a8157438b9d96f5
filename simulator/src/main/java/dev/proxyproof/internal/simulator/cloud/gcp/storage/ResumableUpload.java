package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.MultipartUpload;
import dev.proxyproof.internal.simulator.blob.ObjectFolder;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An upload in several requests. Each piece that has arrived is a part, under its offset. */
record ResumableUpload(BucketStore store, StorageRequest request) {
  private static final Pattern RANGE =
      Pattern.compile("bytes (?:\\*|(\\d{1,18})-(\\d{1,18}|\\*))/(\\d{1,18}|\\*)");

  /** The least that a piece may hold, unless it is the last. */
  private static final int MIN_PIECE = 256 << 10;

  Response begin(String name, Map<String, String> headers) throws IOException {
    StorageConditions conditions = StorageConditions.of(request);
    Map<String, String> kept = new LinkedHashMap<>(headers);
    kept.putAll(conditions.given());
    MultipartUpload upload =
        store.in(
            request.bucket(),
            bucket -> {
              conditions.checkWrite(StorageObject.find(bucket, name));
              return bucket.begin(
                  new MultipartUpload.Saved(name, store.now().toEpochMilli(), kept));
            });
    String url =
        "https://%s/upload/storage/v1/b/%s/o?uploadType=resumable&name=%s&upload_id=%s"
            .formatted(CloudStorage.HOST, request.bucket(), Urls.encode(name), upload.id());
    return Response.of(200).with("Location", url).with("X-GUploader-UploadID", upload.id());
  }

  /** Takes a piece, tells how far the upload is, or cancels it. */
  Response resume() throws IOException {
    synchronized (store) {
      // A client that lost the last answer asks again, and gets the object.
      StoredObject done =
          store
              .require(request.bucket())
              .completed(request.parameter("upload_id"), request.parameter("name"));
      if (done != null) {
        return Response.json(200, new StorageObject(request.bucket(), done).resource());
      }
    }
    if (request.http().method().equals("DELETE")) {
      end();
      return Response.of(499);
    }
    Matcher range = RANGE.matcher(request.http().header("Content-Range", "bytes 0-*/*"));
    if (!range.matches()) {
      throw StorageRequest.invalid("Content-Range must read bytes FIRST-LAST/SIZE.");
    }
    boolean toTheEnd = "*".equals(range.group(2));
    long total = range.group(3).equals("*") ? -1 : Long.parseLong(range.group(3));
    if (range.group(1) != null) {
      add(Long.parseLong(range.group(1)), toTheEnd ? -1 : Long.parseLong(range.group(2)), total);
    }
    List<StoredObject> pieces = store.in(request.bucket(), this::pieces);
    long size = size(pieces);
    if (total >= 0 && size > total) {
      throw StorageRequest.invalid("More bytes have arrived than Content-Range gives as the size.");
    }
    return size == total || (toTheEnd && total < 0) ? finish(pieces) : incomplete(size);
  }

  /** Bytes that have arrived before are passed over, so that a piece can be sent again. */
  private void add(long first, long last, long total) throws IOException {
    long size = size(store.in(request.bucket(), this::pieces));
    if (first > size) {
      throw StorageRequest.invalid("The upload has " + size + " bytes; go on from there.");
    }
    if (last >= 0 && last + 1 != total && last + 1 - first < MIN_PIECE) {
      throw StorageRequest.invalid("Each piece but the last needs at least 256 KiB.");
    }
    if (last >= 0 && last < size) {
      return;
    }
    InputStream body = request.body();
    body.skipNBytes(size - first);
    try (IncomingObject piece = store.receiveAll(body)) {
      if (last >= 0 && size + piece.blob().size() != last + 1) {
        throw StorageRequest.invalid("The body is not as long as Content-Range says.");
      }
      String key = String.format(Locale.ROOT, "%019d", size);
      synchronized (store) {
        upload(store.require(request.bucket()))
            .parts()
            .put(piece.object(key, store.now(), Map.of()));
      }
    }
  }

  private Response finish(List<StoredObject> pieces) throws IOException {
    MultipartUpload upload = store.in(request.bucket(), this::upload);
    Map<String, String> headers = new LinkedHashMap<>(upload.saved().headers());
    headers.put(StoredObject.UPLOAD_ID, upload.id());
    try (IncomingObject joined = store.receive(null)) {
      for (StoredObject piece : pieces) {
        joined.add(piece.blob(), piece.blob().whole());
      }
      joined.finish();
      Response response =
          new StorageUpload(store, request)
              .commit(upload.key(), headers, joined, new StorageConditions(headers));
      end();
      return response;
    }
  }

  private Response incomplete(long size) {
    // Google's Go client asks for this, as its HTTP library takes 308 for a redirect.
    Response response =
        "yes".equals(request.http().header("X-GUploader-No-308"))
            ? Response.of(200).with("X-Http-Status-Code-Override", "308")
            : Response.of(308);
    return size == 0 ? response : response.with("Range", "bytes=0-" + (size - 1));
  }

  private void end() throws IOException {
    synchronized (store) {
      Bucket bucket = store.require(request.bucket());
      bucket.end(upload(bucket));
    }
  }

  private List<StoredObject> pieces(Bucket bucket) throws IOException {
    ObjectFolder parts = upload(bucket).parts();
    List<StoredObject> pieces = new ArrayList<>();
    for (String key : parts.keys()) {
      pieces.add(Objects.requireNonNull(parts.find(key)));
    }
    return pieces;
  }

  private MultipartUpload upload(Bucket bucket) {
    MultipartUpload upload =
        bucket.upload(request.parameter("upload_id"), request.parameter("name"));
    if (upload == null) {
      throw new ServiceError(404, "NoSuchUpload", "The upload is unknown or was cancelled.");
    }
    return upload;
  }

  private static long size(List<StoredObject> pieces) {
    return pieces.stream().mapToLong(StoredObject::size).sum();
  }
}
