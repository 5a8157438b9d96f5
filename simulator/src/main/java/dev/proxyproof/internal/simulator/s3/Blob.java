package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.simulator.wire.Span;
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

  Span whole() {
    return new Span(0, size);
  }

  /**
   * Opens the bytes now, so that a later write cannot take them away. Writing the body closes them,
   * and the JDK's cleaner does so for a body that is never written.
   */
  Body body(Span span) throws IOException {
    return Body.of(open(), "the object's file", span.offset(), span.length());
  }

  /** The stream goes on giving these bytes after the object was replaced or deleted. */
  InputStream open() throws IOException {
    return file == null ? new ByteArrayInputStream(bytes) : Files.newInputStream(file);
  }
}
