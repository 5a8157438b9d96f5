package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.PrivateFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bytes on their way into the store, hashed as they pass. Closing deletes them unless they were
 * stored.
 */
public final class IncomingObject implements AutoCloseable {
  private final Path file;
  private final FileChannel channel;
  private final MessageDigest md5 = Digests.named("MD5");
  private final @Nullable Algorithm algorithm;
  private final @Nullable MessageDigest checksum;
  private long size;
  private byte[] md5Sum = new byte[0];
  private String checksumValue = "";

  /** A checksum to take beside MD5. */
  public interface Algorithm {
    MessageDigest start();

    /** The header under which an object keeps it. */
    String header();
  }

  IncomingObject(Path file, @Nullable Algorithm algorithm) throws IOException {
    this.file = file;
    this.algorithm = algorithm;
    checksum = algorithm == null ? null : algorithm.start();
    channel = PrivateFiles.create(file);
  }

  /** Appends the stream's bytes, up to the limit. */
  public void add(InputStream in, long limit) throws IOException {
    OutputStream out = Channels.newOutputStream(channel);
    byte[] buffer = new byte[64 << 10];
    for (long left = limit; left > 0; ) {
      int count = in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
      if (count == 0) {
        return;
      }
      out.write(buffer, 0, count);
      md5.update(buffer, 0, count);
      if (checksum != null) {
        checksum.update(buffer, 0, count);
      }
      size += count;
      left -= count;
    }
  }

  /** Appends a range of stored bytes. Throws {@link NoSuchFileException} when they have gone. */
  public void add(Blob blob, ByteRange range) throws IOException {
    try (InputStream in = blob.open()) {
      in.skipNBytes(range.offset());
      add(in, range.length());
    }
  }

  /** Ends the writing. The hashes are known from here on. */
  public void finish() throws IOException {
    channel.force(false);
    channel.close();
    md5Sum = md5.digest();
    checksumValue = checksum == null ? "" : Digests.base64(checksum.digest());
  }

  public Blob blob() {
    return new Blob(file, size);
  }

  public byte[] md5() {
    return md5Sum;
  }

  public String checksum() {
    return checksumValue;
  }

  /** These bytes as an object in one piece, with their checksum among its headers. */
  public StoredObject object(String key, Instant now, Map<String, String> headers) {
    Map<String, String> all = new LinkedHashMap<>(headers);
    if (algorithm != null) {
      all.put(algorithm.header(), checksumValue);
    }
    return new StoredObject(key, blob(), StoredObject.etag(md5Sum), now, all, List.of());
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(file);
  }
}
