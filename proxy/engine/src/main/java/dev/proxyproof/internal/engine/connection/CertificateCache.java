package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.tls.Authority;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The server certificates that were used last, so that a host's is signed once. */
final class CertificateCache {
  private static final int KEPT = 1024;

  /**
   * By issuer, names and traits. Not a record, whose first hashCode would slow the first handshake.
   */
  private final Map<List<Object>, Authority.Identity> recent = new LinkedHashMap<>(16, 0.75f, true);

  synchronized Authority.Identity of(
      Authority issuer, List<String> names, Set<Authority.Trait> traits) {
    Authority.Identity identity =
        recent.computeIfAbsent(
            List.of(issuer, names, traits), subject -> issuer.server(names, traits));
    if (recent.size() > KEPT) {
      recent.remove(recent.keySet().iterator().next());
    }
    return identity;
  }
}
