package dev.proxyproof.internal.simulator.s3;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object's bytes: in a file, or in memory when the scenario spells them out. */
final class Blob {
  private final @Nullable Path file;
  private final byte[] bytes;
  private final long size;

  Blob(Path file, long size) {
    this.file = file;
    this.bytes = new byte[0];
    this.size = size;
  }

  Blob(byte[] bytes) {
    this.file = null;
    this.bytes = bytes;
    this.size = bytes.length;
  }

  long size() {
    return size;
  }

  Path file() {
    return Objects.requireNonNull(file);
  }

  /** The stream goes on giving these bytes after the object was replaced or deleted. */
  InputStream open() throws IOException {
    return file == null ? new ByteArrayInputStream(bytes) : Files.newInputStream(file);
  }
}
