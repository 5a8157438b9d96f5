package dev.proxyproof.internal.simulator.registry;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import java.security.SecureRandom;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Bearer tokens and the signatures of blob URLs. Both carry their proof, so none is kept. */
final class RegistryTokens {
  private static final byte[] KEY = new byte[32];

  static {
    new SecureRandom().nextBytes(KEY);
  }

  private RegistryTokens() {}

  /** A token for pulls from these repositories. */
  static String issue(String registry, List<String> repositories) {
    return Stream.concat(Stream.of(""), repositories.stream())
        .map(repository -> sign(registry, repository))
        .collect(Collectors.joining("."));
  }

  /** The empty repository is the registry as such, which each of its tokens opens. */
  static boolean grants(Request request, String registry, String repository) {
    return List.of(credentials(request, "Bearer").split("\\."))
        .contains(sign(registry, repository));
  }

  static String sign(String registry, String subject) {
    return Digests.hex(Digests.hmacSha256(KEY, registry + " " + subject));
  }

  /** What follows the scheme in Authorization; empty when it has another scheme. */
  static String credentials(Request request, String scheme) {
    String[] parts = request.header("Authorization", "").split(" +", 2);
    return parts.length == 2 && parts[0].equalsIgnoreCase(scheme) ? parts[1] : "";
  }
}
