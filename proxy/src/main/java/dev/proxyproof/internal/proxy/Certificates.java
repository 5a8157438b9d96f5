package dev.proxyproof.internal.proxy;

import dev.proxyproof.internal.tls.Authority;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The server certificates that were used last, so that a host's is signed once. */
final class Certificates {
  private static final int KEPT = 1024;

  private record Subject(Authority issuer, List<String> names) {}

  private final Map<Subject, Authority.Identity> recent = new LinkedHashMap<>(16, 0.75f, true);

  synchronized Authority.Identity of(Authority issuer, List<String> names) {
    Authority.Identity identity =
        recent.computeIfAbsent(new Subject(issuer, names), subject -> issuer.server(names));
    if (recent.size() > KEPT) {
      recent.remove(recent.keySet().iterator().next());
    }
    return identity;
  }
}
