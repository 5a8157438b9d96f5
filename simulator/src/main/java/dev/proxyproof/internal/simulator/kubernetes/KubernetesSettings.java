package dev.proxyproof.internal.simulator.kubernetes;

import dev.proxyproof.internal.config.Key;
import java.util.List;

public record KubernetesSettings(@Key("The nodes that must ask to join.") List<String> nodes) {
  /** The names of the nodes that must ask to join. */
  public List<String> expectedNodes() {
    return nodes;
  }
}
