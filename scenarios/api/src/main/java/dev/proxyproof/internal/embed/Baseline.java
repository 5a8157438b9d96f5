package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.lab.Simulators;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a lab is reset to.
 *
 * @param seeds what was put into an object store outside a test, to be put there again
 */
public record Baseline(ScenarioLayers layers, List<Seed> seeds) {
  public static final Baseline EMPTY = new Baseline(ScenarioLayers.EMPTY, List.of());

  /** A change to an object store that can be repeated. */
  @FunctionalInterface
  public interface Seed {
    void applyTo(Simulators simulators) throws IOException;
  }

  public Baseline with(ScenarioLayers other) {
    return new Baseline(other, seeds);
  }

  Baseline with(Seed seed) {
    return new Baseline(layers, Stream.concat(seeds.stream(), Stream.of(seed)).toList());
  }
}
