package dev.proxyproof.internal.simulator.metadata.aws;

import dev.proxyproof.internal.simulator.iam.Credentials;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.metadata.Instance;
import dev.proxyproof.internal.simulator.metadata.Rotation;
import dev.proxyproof.internal.simulator.metadata.Tree;
import dev.proxyproof.internal.simulator.wire.Times;
import java.util.Map;

/** The rotating credentials that one service hands out. */
final class RoleCredentials {
  private final Iam iam;
  private final Rotation<Credentials> rotation = new Rotation<>();

  RoleCredentials(Iam iam) {
    this.iam = iam;
  }

  Rotation.Lease<Credentials> current(Instance instance, String role, String session) {
    return rotation.current(
        instance,
        role,
        expires -> iam.issue(instance.account(), role, session, instance.credentialLife()));
  }

  /** The fields that instance metadata, ECS and EKS have in common. */
  static Map<String, Object> fields(Credentials credentials) {
    return Tree.of(
        "AccessKeyId", credentials.accessKeyId(),
        "SecretAccessKey", credentials.secretAccessKey(),
        "Token", credentials.sessionToken(),
        "Expiration", Times.iso(credentials.expiration()));
  }
}
