package dev.proxyproof.internal.simulator.dns;

import dev.proxyproof.internal.net.HostPattern;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Resolver} must know of its lab, beyond {@code network}. Names are normalized. */
public interface SiteNames {
  /** The addresses of a name of the proxy's, which every network resolves; otherwise null. */
  @Nullable List<InetAddress> ofProxy(String name);

  boolean cloudHas(String metadataName);

  /** The hosts that the scenario speaks of outside {@code network}. */
  List<HostPattern> mentioned();

  /** Whether a simulator has this very name, as a cluster's API has. */
  boolean serves(String name);

  /** The clients' search domains. */
  List<String> search();

  /** The names of the clients, by their addresses. */
  Map<String, String> clients();
}
