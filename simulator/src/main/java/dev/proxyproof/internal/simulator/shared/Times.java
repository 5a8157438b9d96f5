package dev.proxyproof.internal.simulator.shared;

import io.netty.handler.codec.DateFormatter;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/**
 * Times as the clouds write them, in UTC and whole seconds. The JDK's formatters are left out: they
 * and their locale data would be a third of the classes that a first S3 request loads.
 */
public final class Times {
  private Times() {}

  /** {@code 2030-01-01T00:00:00Z}. Some SDKs cannot parse a fraction. */
  public static String iso(Instant time) {
    LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
    // LocalDateTime leaves out seconds that are zero.
    return utc + (utc.getSecond() == 0 ? ":00Z" : "Z");
  }

  /** {@code 2030-01-01T00:00:00.000Z}, as the object stores have it. */
  public static String isoMillis(Instant time) {
    return iso(time).replace("Z", ".000Z");
  }

  /** The time in a header, or null when it holds none. */
  public static @Nullable Instant parse(@Nullable String header) {
    // Netty throws for longer text.
    Date date = header == null || header.length() > 64 ? null : DateFormatter.parseHttpDate(header);
    return date == null ? null : date.toInstant();
  }
}
