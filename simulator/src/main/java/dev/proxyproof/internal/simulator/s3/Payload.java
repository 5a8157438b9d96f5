package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.io.IOException;
import java.io.InputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's body, with every check of it that the headers ask for. */
final class Payload {

  private static final int MAX_DOCUMENT = 4 << 20;
  private static final Pattern HASH_FORMS =
      Pattern.compile(
          "\\p{XDigit}{64}|UNSIGNED-PAYLOAD|STREAMING-UNSIGNED-PAYLOAD-TRAILER"
              + "|STREAMING-AWS4-HMAC-SHA256-PAYLOAD(-TRAILER)?");

  private final S3Request request;
  private final String statedHash;
  private final MessageDigest sha256 = Digests.named("SHA-256");
  private final InputStream in;
  private final @Nullable Checksum checksum;

  Payload(S3Request request) {
    this.request = request;
    Request http = request.http();
    statedHash = http.header(SigV4.PAYLOAD_HASH, SigV4.UNSIGNED_PAYLOAD);
    boolean signedChunks = statedHash.startsWith("STREAMING-AWS4");
    if (!HASH_FORMS.matcher(statedHash).matches() || (signedChunks && request.signer() == null)) {
      throw S3Request.invalid(
          SigV4.PAYLOAD_HASH, "must be a SHA-256 in hex or name a kind of payload");
    }
    if (statedHash.startsWith("STREAMING-")) {
      in = new AwsChunked(http.body(), signedChunks ? request.signer() : null);
    } else {
      in = isHashed() ? new DigestInputStream(http.body(), sha256) : http.body();
    }
    checksum = statedChecksum(request);
  }

  /** The algorithm of the checksum that came with the request, if any. */
  @Nullable Checksum checksum() {
    return checksum;
  }

  /** Takes in an object's bytes. The fallback algorithm serves when the request names none. */
  IncomingObject receive(BucketStore store, @Nullable Checksum fallback) throws IOException {
    long length = statedLength();
    IncomingObject incoming = store.receive(checksum == null ? fallback : checksum);
    try {
      incoming.add(in, length);
      if (incoming.blob().size() != length || in.read() >= 0) {
        throw incomplete();
      }
      incoming.finish();
      checkHashes(incoming.md5());
      checkChecksum(incoming.checksum());
      return incoming;
    } catch (IOException | RuntimeException e) {
      incoming.close();
      throw e;
    }
  }

  /**
   * A small body, whole. With {@code ownsChecksum} false, the checksum header describes the object,
   * and is not checked against this body.
   */
  byte[] document(boolean ownsChecksum) throws IOException {
    byte[] bytes = in.readNBytes(MAX_DOCUMENT + 1);
    if (bytes.length > MAX_DOCUMENT) {
      throw new ServiceError(
          400, "MaxMessageLengthExceeded", "The XML is above the limit of 4 MiB.");
    }
    checkHashes(Digests.named("MD5").digest(bytes));
    if (ownsChecksum && checksum != null) {
      checkChecksum(Digests.base64(checksum.start().digest(bytes)));
    }
    return bytes;
  }

  void requireChecksum() {
    if (checksum == null && request.header("Content-MD5") == null) {
      throw new ServiceError(
          400, "InvalidRequest", "This request needs Content-MD5 or an x-amz-checksum- header.");
    }
  }

  static ServiceError incomplete() {
    return new ServiceError(
        400, "IncompleteBody", "The body's length or framing is not as stated.");
  }

  private boolean isHashed() {
    return !statedHash.contains("-");
  }

  private long statedLength() {
    String header = in instanceof AwsChunked ? "x-amz-decoded-content-length" : "Content-Length";
    String length = request.header(header);
    if (length == null || !length.matches("\\d{1,18}")) {
      throw new ServiceError(
          411, "MissingContentLength", "An upload needs the header " + header + ".");
    }
    if (Long.parseLong(length) > BucketStore.MAX_PUT) {
      throw new ServiceError(400, "EntityTooLarge", "Above 5 GiB, upload in parts.")
          .with("ProposedSize", length)
          .with("MaxSizeAllowed", BucketStore.MAX_PUT);
    }
    return Long.parseLong(length);
  }

  private void checkHashes(byte[] md5) {
    String actual = Digests.hex(sha256.digest());
    if (isHashed() && !actual.equalsIgnoreCase(statedHash)) {
      throw new ServiceError(
              400,
              "XAmzContentSHA256Mismatch",
              SigV4.PAYLOAD_HASH + " is not the hash of the body.")
          .with("ClientComputedContentSHA256", statedHash)
          .with("S3ComputedContentSHA256", actual);
    }
    String stated = request.header("Content-MD5");
    if (stated != null && !stated.matches("[A-Za-z0-9+/]{22}==")) {
      throw new ServiceError(400, "InvalidDigest", "Content-MD5 must be 16 bytes in Base64.");
    }
    if (stated != null) {
      Checksum.MD5.check(stated, Digests.base64(md5));
    }
  }

  private void checkChecksum(String actual) {
    if (checksum == null) {
      return;
    }
    String stated = request.header(checksum.header());
    if (stated == null && in instanceof AwsChunked chunks) {
      stated = chunks.trailer(checksum.header());
    }
    if (stated == null) {
      throw AwsChunked.badTrailer();
    }
    checksum.check(stated, actual);
  }

  private static @Nullable Checksum statedChecksum(S3Request request) {
    Set<String> names = new HashSet<>(request.headers().keySet());
    names.removeIf(name -> !name.startsWith(Checksum.PREFIX));
    names.removeAll(Set.of(Checksum.ALGORITHM, Checksum.TYPE, Checksum.MODE));
    String trailer = request.header("x-amz-trailer");
    if (trailer != null) {
      names.add(trailer.strip().toLowerCase(Locale.ROOT));
    }
    if (names.size() > 1) {
      throw new ServiceError(400, "InvalidRequest", "A request takes one x-amz-checksum- header.");
    }
    return names.isEmpty() ? null : Checksum.named(names.iterator().next());
  }
}
