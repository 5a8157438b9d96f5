package dev.proxyproof.internal.simulator.cloud.gcp;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.CredentialRotation;
import dev.proxyproof.internal.simulator.cloud.common.Instance;
import dev.proxyproof.internal.simulator.cloud.common.Tree;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The instance's service account, and the tokens that it is given. */
public final class ServiceAccount {
  private static final String TOKEN_PREFIX = "ya29.c.";

  private final CloudContext cloud;
  private final CredentialRotation<String> accessTokens = new CredentialRotation<>();

  ServiceAccount(CloudContext cloud) {
    this.cloud = cloud;
  }

  /** Whether a path, from the server's root, is that of a token. */
  static boolean isCredential(List<String> path) {
    return path.size() == 6
        && path.get(3).equals("service-accounts")
        && (path.get(5).equals("token") || path.get(5).equals("identity"));
  }

  /** Whether the metadata server gave this access token to any machine, and it is still good. */
  public static boolean accepts(CloudContext cloud, String token) {
    if (!token.startsWith(TOKEN_PREFIX)) {
      return false;
    }
    String signed = token.substring(TOKEN_PREFIX.length());
    return Stream.of(cloud.instance(false), cloud.instance(true))
        .map(instance -> cloud.signer().expiry(email(instance), signed))
        .anyMatch(expiry -> expiry != null && cloud.now().isBefore(expiry));
  }

  /** The content of {@code service-accounts}, whose tokens depend on the request. */
  Map<String, Object> directories(Request request, Instance instance) {
    if (instance.role() == null) {
      return Map.of();
    }
    Tree.Lazy identity = () -> identityToken(request, instance);
    Tree.Lazy token = () -> accessToken(instance);
    Map<String, Object> directory =
        Tree.of(
            "aliases",
            new GcpLayout.Lines(List.of("default")),
            "email",
            email(instance),
            "identity",
            identity,
            "scopes",
            new GcpLayout.Lines(instance.cloud().gcp().scopes()),
            "token",
            token);
    return Tree.of(email(instance), directory, "default", directory);
  }

  private Tree.Document accessToken(Instance instance) {
    CredentialRotation.Lease<String> lease =
        accessTokens.current(
            instance,
            "access",
            expires -> TOKEN_PREFIX + cloud.signer().token(email(instance), expires));
    return new Tree.Document(
        Tree.of(
            "access_token", lease.value(),
            "expires_in", Duration.between(instance.now(), lease.expires()).toSeconds(),
            "token_type", "Bearer"));
  }

  private String identityToken(Request request, Instance instance) {
    String audience = request.parameter("audience", "");
    if (audience.isEmpty()) {
      throw GcpMetadata.refusal(400, "non-empty audience parameter required");
    }
    String subject =
        new BigInteger(instance.hex(email(instance), 16), 16)
            .add(BigInteger.TEN.pow(20))
            .toString();
    Map<String, Object> claims =
        Tree.of(
            "iss",
            "https://accounts.google.com",
            "aud",
            audience,
            "azp",
            subject,
            "sub",
            subject,
            "iat",
            instance.now().getEpochSecond(),
            "exp",
            instance.now().plus(instance.credentialLife()).getEpochSecond());
    if ("full".equals(request.parameter("format"))) {
      Object google = Tree.of("compute_engine", machineClaims(request, instance));
      claims.putAll(Tree.of("email", email(instance), "email_verified", true, "google", google));
    }
    return cloud.signer().jwt(claims);
  }

  private Map<String, Object> machineClaims(Request request, Instance instance) {
    return Tree.of(
        "instance_creation_timestamp", cloud.booted().getEpochSecond(),
        "instance_id", instance.id(),
        "instance_name", instance.machine().name(),
        "license_id", Boolean.parseBoolean(request.parameter("licenses")) ? List.of() : null,
        "project_id", instance.account(),
        "project_number", instance.cloud().gcp().projectNumber(),
        "zone", instance.zone());
  }

  private static String email(Instance instance) {
    String role = instance.machine().role();
    return role.contains("@") ? role : role + "@" + instance.account() + ".iam.gserviceaccount.com";
  }
}
