package dev.proxyproof.internal.engine.transport;

import io.netty.handler.codec.http.HttpDecoderConfig;
import java.time.Duration;

/** The engine's limits. docs/reference/limits.md states them. */
public final class Limits {
  public static final int REQUEST_LINE = 32 << 10;
  public static final int HEADER_SECTION = 64 << 10;
  public static final int BACKLOG = 4096;
  public static final int SIMULATOR_CALLS = 2048;
  static final int HTTP2_STREAMS = 256;
  public static final Duration IDLE = Duration.ofMinutes(15);
  public static final Duration CONNECT = Duration.ofSeconds(30);
  public static final Duration HANDSHAKE = Duration.ofSeconds(30);

  /** How long a closing connection keeps reading, so that no reset destroys the last response. */
  static final Duration LINGER = Duration.ofSeconds(5);

  /** How long a drain waits for client look-ups, and then for unfinished responses. */
  public static final Duration DRAIN = Duration.ofMillis(500);

  private Limits() {}

  public static HttpDecoderConfig decoding() {
    return new HttpDecoderConfig()
        .setMaxInitialLineLength(REQUEST_LINE)
        .setMaxHeaderSize(HEADER_SECTION)
        .setMaxChunkSize(1 << 20);
  }
}
