package dev.proxyproof.internal.simulator.iam;

import dev.proxyproof.internal.simulator.Surroundings;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;

/** Issues the credentials that S3 and STS accept. */
public final class Iam {
  public Iam(Supplier<IamSettings> settings, Surroundings surroundings) {}

  /** New credentials for a session of a role. */
  public Credentials issue(String accountId, String role, String session, Duration life) {
    return new Credentials("ASIA", "secret", "token", Instant.now().plus(life));
  }
}
