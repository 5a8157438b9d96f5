package dev.proxyproof.internal.simulator.registry;

import dev.proxyproof.internal.net.Endpoint;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Docker Hub's hosts, and its rules for names, which clients apply before they ask. */
final class DockerHub {
  /** Docker, containerd and skopeo dial the second, and crane the third. */
  private static final List<Endpoint> HOSTS =
      Stream.of("docker.io", "registry-1.docker.io", "index.docker.io")
          .map(Registry::address)
          .toList();

  private static final String TOKEN_HOST = "auth.docker.io";
  private static final String BLOB_HOST = "production.cloudflare.docker.com";

  private DockerHub() {}

  /** Null for another registry. */
  static @Nullable String tokenHost(Endpoint registry) {
    return HOSTS.contains(registry) ? TOKEN_HOST : null;
  }

  /** Null for another registry. */
  static @Nullable String blobHost(Endpoint registry) {
    return HOSTS.contains(registry) ? BLOB_HOST : null;
  }

  /** The one name of a registry that has several. */
  static Endpoint canonical(Endpoint registry) {
    return HOSTS.contains(registry) ? HOSTS.get(0) : registry;
  }

  /** The name that clients ask this registry for: {@code alpine} is {@code library/alpine}. */
  static String repository(Endpoint registry, String name) {
    return HOSTS.contains(registry) && !name.contains("/") ? "library/" + name : name;
  }
}
