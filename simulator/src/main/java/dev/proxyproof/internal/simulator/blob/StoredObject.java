package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.Digests;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/**
 * An object, or a part of an upload.
 *
 * @param etag with its quotes
 * @param headers by lower-case name: what it is served with, and its ACL, tags and checksum
 * @param parts the size of each part, when it was uploaded in parts
 */
public record StoredObject(
    String key,
    Blob blob,
    String etag,
    Instant modified,
    Map<String, String> headers,
    List<Long> parts)
    implements ObjectFolder.Slot {

  /** Among the headers of an object that came from an upload, so that a retry can be told. */
  public static final String UPLOAD_ID = "upload-id";

  public StoredObject {
    modified = modified.truncatedTo(ChronoUnit.SECONDS);
  }

  public static String etag(byte[] md5) {
    return '"' + Digests.hex(md5) + '"';
  }

  /** The form of an ETag that is not the content's MD5. */
  public static String etag(byte[] md5, int parts) {
    return '"' + Digests.hex(md5) + "-" + parts + '"';
  }

  @Override
  public StoredObject object() {
    return this;
  }

  public long size() {
    return blob.size();
  }

  public Validators validators() {
    return new Validators(etag, modified);
  }

  public Download download() {
    return new Download(blob, validators());
  }
}
