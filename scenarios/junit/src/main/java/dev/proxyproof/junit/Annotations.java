package dev.proxyproof.junit;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.embed.Baseline;
import dev.proxyproof.internal.embed.ScenarioLayers;
import dev.proxyproof.internal.junit.ScenarioResources;
import java.util.List;

/** Turns a {@link ProxyLab} into a scenario. */
final class Annotations {
  private static final String SOURCE = "@ProxyLab";

  private Annotations() {}

  static Baseline layOver(Baseline outer, ProxyLab lab, Class<?> testClass) {
    ScenarioLayers layers = outer.layers();
    if (!lab.value().isBlank()) {
      layers =
          layers.withFile(ScenarioResources.beside(testClass, lab.value().strip())).withCase(null);
    }
    if (!lab.scenarioCase().isBlank()) {
      layers = layers.withCase(lab.scenarioCase().strip());
    }
    if (!lab.yaml().isBlank()) {
      layers = layers.withYaml(lab.yaml(), SourceLocation.named(SOURCE + "(yaml)").atLine(1));
    }
    if (!lab.proxyProperties()) {
      layers = layers.set(List.of("run", "proxyEnv"), false, SOURCE);
    }
    if (!lab.trust()) {
      layers = layers.set(List.of("run", "trust"), "none", SOURCE);
    }
    if (lab.strict()) {
      layers = layers.set(List.of("strict"), true, SOURCE);
    }
    if (lab.reproduces().length > 0) {
      layers = layers.set(List.of("reproduces"), lab.reproduces(), SOURCE + "(reproduces)");
    }
    return outer.with(layers);
  }
}
