package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Body;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** An object's bytes: in a file, or in memory when the scenario spells them out. */
public final class Blob {
  private final @Nullable Path file;
  private final byte[] bytes;
  private final long size;
  private volatile @Nullable Hashes hashes;

  /** Each in Base64. */
  public record Hashes(String md5, String crc32c) {}

  public Blob(Path file, long size) {
    this.file = file;
    this.bytes = new byte[0];
    this.size = size;
  }

  public Blob(byte[] bytes) {
    this.file = null;
    this.bytes = bytes;
    this.size = bytes.length;
  }

  public long size() {
    return size;
  }

  public Path file() {
    return Objects.requireNonNull(file);
  }

  public ByteRange whole() {
    return new ByteRange(0, size);
  }

  /**
   * Opens the bytes now, so that a later write cannot take them away. Writing the body closes them,
   * and the JDK's cleaner does so for a body that is never written.
   */
  public Body body(ByteRange range) throws IOException {
    return Body.of(open(), "the object's file", range.offset(), range.length());
  }

  /** The first call reads all the bytes. */
  public Hashes hashes() throws IOException {
    Hashes known = hashes;
    if (known == null) {
      MessageDigest md5 = Digests.named("MD5");
      CRC32C crc = new CRC32C();
      try (InputStream in = new CheckedInputStream(new DigestInputStream(open(), md5), crc)) {
        in.transferTo(OutputStream.nullOutputStream());
      }
      byte[] sum = ByteBuffer.allocate(4).putInt((int) crc.getValue()).array();
      known = new Hashes(Digests.base64(md5.digest()), Digests.base64(sum));
      hashes = known;
    }
    return known;
  }

  /** The stream goes on giving these bytes after the object was replaced or deleted. */
  public InputStream open() throws IOException {
    return file == null ? new ByteArrayInputStream(bytes) : Files.newInputStream(file);
  }
}
