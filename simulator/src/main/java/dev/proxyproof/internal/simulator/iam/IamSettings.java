package dev.proxyproof.internal.simulator.iam;

import dev.proxyproof.internal.config.Key;
import java.util.List;

/** A scenario's {@code iam}. */
public record IamSettings(@Key("Long-lived keys that S3 and STS accept.") List<AccessKey> keys) {
  public record AccessKey(
      @Key(value = "The key's id.", required = true) String accessKeyId,
      @Key(value = "The key's secret.", required = true) String secretAccessKey) {}
}
