package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.net.AwsPartition;

/** Who holds a key, as {@code GetCallerIdentity} tells it. */
public record Principal(String accountId, String arn, String userId) {
  static Principal user(String accountId, String name) {
    String arn = "arn:aws:iam::" + accountId + ":user/" + name;
    return new Principal(accountId, arn, uniqueId("AIDA", arn));
  }

  public static Principal session(String accountId, String role, String session) {
    String arn = "arn:aws:sts::" + accountId + ":assumed-role/" + role;
    return new Principal(accountId, arn + "/" + session, uniqueId("AROA", arn) + ":" + session);
  }

  public String arnIn(AwsPartition partition) {
    return arn.replaceFirst("^arn:aws:", "arn:" + partition.id() + ":");
  }

  public boolean isRoleSession() {
    return userId.startsWith("AROA");
  }

  private static String uniqueId(String prefix, String arn) {
    return Iam.identifier(prefix, Digests.named("SHA-256").digest(arn.getBytes(UTF_8)), 17);
  }
}
