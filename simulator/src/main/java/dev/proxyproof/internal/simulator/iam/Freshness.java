package dev.proxyproof.internal.simulator.iam;

import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How old a signed request may be. */
final class Freshness {
  static final Duration SKEW = Duration.ofMinutes(15);

  private Freshness() {}

  static Instant date(@Nullable String header) {
    Instant time = Times.parse(header);
    if (time == null) {
      throw new ServiceError(
          403, "AccessDenied", "A signed request needs a Date or an X-Amz-Date.");
    }
    return time;
  }

  static void checkSkew(Instant time, Instant now) {
    if (Duration.between(time, now).abs().compareTo(SKEW) > 0) {
      throw new ServiceError(
              403, "RequestTimeTooSkewed", "The request's time is off by more than 15 minutes.")
          .with("RequestTime", time)
          .with("ServerTime", Times.iso(now))
          .with("MaxAllowedSkewMilliseconds", SKEW.toMillis());
    }
  }

  static void checkExpiry(Instant expiry, Instant now) {
    if (now.isAfter(expiry)) {
      throw new ServiceError(403, "AccessDenied", "Request has expired")
          .with("Expires", expiry)
          .with("ServerTime", Times.iso(now));
    }
  }
}
