package dev.proxyproof.internal.simulator.wire;

import io.netty.handler.codec.DateFormatter;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Times as the clouds write them, in UTC and whole seconds. The JDK's formatters are left out: they
 * and their locale data would be a third of the classes that a first S3 request loads.
 */
public final class Times {
  private Times() {}

  /** {@code 2030-01-01T00:00:00Z}. Some SDKs cannot parse a fraction. */
  public static String iso(Instant time) {
    LocalDateTime utc = utc(time);
    return utc.toLocalDate() + "T" + clock(utc) + "Z";
  }

  /** {@code Tue, 01 Jan 2030 00:00:00 GMT}. Go needs the day's leading zero. */
  public static String http(Instant time) {
    LocalDateTime utc = utc(time);
    return String.join(
        " ",
        abbreviated(utc.getDayOfWeek()) + ",",
        twoDigits(utc.getDayOfMonth()),
        abbreviated(utc.getMonth()),
        Integer.toString(utc.getYear()),
        clock(utc),
        "GMT");
  }

  /** The time in a header, or null when it holds none. */
  public static @Nullable Instant parse(@Nullable String header) {
    Date date = header == null ? null : DateFormatter.parseHttpDate(header);
    return date == null ? null : date.toInstant();
  }

  private static LocalDateTime utc(Instant time) {
    return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
  }

  private static String clock(LocalDateTime utc) {
    return String.join(
        ":", twoDigits(utc.getHour()), twoDigits(utc.getMinute()), twoDigits(utc.getSecond()));
  }

  private static String twoDigits(int number) {
    return Integer.toString(100 + number).substring(1);
  }

  private static String abbreviated(Enum<?> name) {
    return name.name().charAt(0) + name.name().substring(1, 3).toLowerCase(Locale.ROOT);
  }
}
