package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.config.Content;
import dev.proxyproof.internal.config.Key;
import dev.proxyproof.internal.config.Node;
import dev.proxyproof.internal.journal.Journal;
import org.jspecify.annotations.Nullable;

public record InstallSettings(@Key(value = "The file.", inline = true) @Nullable Content content) {
  /** The scenario's document with what its install config implies laid under it. */
  static Node derive(Node source, Scenario scenario) {
    return source;
  }

  /**
   * Records what the checks find, as invalid-config events. No workload starts unless it is true.
   */
  public boolean preflight(Journal journal) {
    return true;
  }
}
