package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.HttpDate;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.KeyPage;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operations that read one blob, and the listing of blobs. */
final class BlobReads {
  static final String STATED_MD5 = "x-ms-blob-content-md5";
  static final Map<String, String> NOT_LEASED =
      Map.of("x-ms-lease-status", "unlocked", "x-ms-lease-state", "available");

  private static final String DEFAULT_TYPE = "application/octet-stream";

  private BlobReads() {}

  static Response blob(BucketStore store, BlobRequest request) throws IOException {
    return store.in(request.bucket(), container -> read(request, require(container, request)));
  }

  static Response list(BucketStore store, BlobRequest request) throws IOException {
    KeyPage page = request.page();
    Xml entries = new Xml("Blobs");
    for (StoredObject blob : store.in(request.bucket(), page::fill)) {
      Xml entry = new Xml("Blob").add(name(blob.key())).add(properties(blob));
      if (request.parameter("include").contains("metadata")) {
        Xml metadata = new Xml("Metadata");
        ObjectHeaders.AZURE.metadata(blob).forEach(metadata::add);
        entry.add(metadata);
      }
      entries.add(entry);
    }
    page.commonPrefixes().forEach(prefix -> entries.add(new Xml("BlobPrefix").add(name(prefix))));
    return request.listing(page, entries);
  }

  static StoredObject require(Bucket container, BlobRequest request) throws IOException {
    StoredObject blob = container.objects().find(request.blob());
    if (blob == null) {
      throw new ServiceError(404, "BlobNotFound", "The specified blob does not exist.");
    }
    return blob;
  }

  static ServiceError conditionNotMet() {
    return new ServiceError(412, "ConditionNotMet", "A condition in an If- header does not hold.");
  }

  private static Response read(BlobRequest request, StoredObject blob) throws IOException {
    Request http = request.http();
    String range =
        http.method().equals("HEAD") ? "" : http.header("x-ms-range", http.header("Range", ""));
    Response content =
        blob.download()
            .answer(http.method(), name -> name.equals("Range") ? range : http.header(name));
    return switch (content.status()) {
      case 304 -> content.with("x-ms-error-code", "ConditionNotMet");
      case 412 -> throw conditionNotMet();
      // The SDKs learn from Content-Range that the blob is empty.
      case 416 ->
          AzureBlobService.refusal(
                  new ServiceError(416, "InvalidRange", "The range starts beyond the blob's end."))
              .with(content.headers().fields());
      default -> withOverrides(request, described(content, blob));
    };
  }

  private static Response described(Response content, StoredObject blob) {
    Response response =
        ObjectHeaders.AZURE
            .addTo(content.with("Content-Type", DEFAULT_TYPE), blob)
            .with("x-ms-blob-type", "BlockBlob")
            .with("x-ms-creation-time", HttpDate.of(blob.modified()))
            .with(NOT_LEASED.entrySet());
    String md5 = md5(blob);
    return md5 == null
        ? response
        : response.with(content.status() == 206 ? STATED_MD5 : "Content-MD5", md5);
  }

  private static Response withOverrides(BlobRequest request, Response plain) {
    Response response = plain;
    // Only a SAS for a blob or a container signs them.
    if (!request.parameter("sig").isEmpty() && request.parameter("ss").isEmpty()) {
      for (Map.Entry<String, String> override : SharedAccessSignature.OVERRIDES.entrySet()) {
        String value = ObjectHeaders.value(override.getKey(), request.parameter(override.getKey()));
        response = value.isEmpty() ? response : response.with(override.getValue(), value);
      }
    }
    return response;
  }

  /** XML cannot hold control characters, even as references. */
  private static Xml name(String name) {
    return name.chars().anyMatch(c -> c < ' ' || c >= 0xfffe)
        ? new Xml("Name").attribute("Encoded", "true").text(Urls.encode(name))
        : new Xml("Name").text(name);
  }

  private static Xml properties(StoredObject blob) {
    Xml properties =
        new Xml("Properties")
            .add("Creation-Time", HttpDate.of(blob.modified()))
            .add("Last-Modified", HttpDate.of(blob.modified()))
            .add("Etag", blob.etag().replace("\"", ""))
            .add("Content-Length", blob.size())
            .add("Content-MD5", md5(blob));
    for (String name : ObjectHeaders.AZURE.standard()) {
      String otherwise = name.equals("content-type") ? DEFAULT_TYPE : null;
      properties.add(
          ObjectHeaders.spelling(name),
          Objects.toString(ObjectHeaders.text(blob, name), otherwise));
    }
    return properties
        .add("BlobType", "BlockBlob")
        .add("LeaseStatus", "unlocked")
        .add("LeaseState", "available");
  }

  /** A blob that came in blocks has only the MD5 that its writer stated. */
  private static @Nullable String md5(StoredObject blob) {
    String stated = blob.headers().get(STATED_MD5);
    return stated != null || blob.etag().contains("-")
        ? stated
        : Digests.base64(HexFormat.of().parseHex(blob.etag().replace("\"", "")));
  }
}
