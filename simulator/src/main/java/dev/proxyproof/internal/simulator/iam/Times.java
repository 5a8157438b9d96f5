package dev.proxyproof.internal.simulator.iam;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The dates in AWS's headers, and how old a request may be. */
public final class Times {
  static final Duration SKEW = Duration.ofMinutes(15);

  // The JDK's own RFC 1123 form leaves out a day's leading zero, which Go rejects.
  private static final DateTimeFormatter HTTP =
      DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);

  private Times() {}

  public static String http(Instant time) {
    return HTTP.format(time);
  }

  /** The time in a header, or null when it holds none. */
  public static @Nullable Instant parse(@Nullable String header) {
    Date date = header == null ? null : io.netty.handler.codec.DateFormatter.parseHttpDate(header);
    return date == null ? null : date.toInstant();
  }

  static Instant required(@Nullable String header) {
    Instant time = parse(header);
    if (time == null) {
      throw new AwsError(403, "AccessDenied", "A signed request needs a Date or an X-Amz-Date.");
    }
    return time;
  }

  static void checkSkew(Instant time, Instant now) {
    if (Duration.between(time, now).abs().compareTo(SKEW) > 0) {
      throw new AwsError(
              403, "RequestTimeTooSkewed", "The request's time is off by more than 15 minutes.")
          .with("RequestTime", time)
          .with("ServerTime", now.truncatedTo(ChronoUnit.SECONDS))
          .with("MaxAllowedSkewMilliseconds", SKEW.toMillis());
    }
  }

  static void checkExpiry(Instant expiry, Instant now) {
    if (now.isAfter(expiry)) {
      throw new AwsError(403, "AccessDenied", "Request has expired")
          .with("Expires", expiry)
          .with("ServerTime", now.truncatedTo(ChronoUnit.SECONDS));
    }
  }
}
