package dev.proxyproof.internal.networks;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of customer network.
 *
 * @param overlay the scenario keys that stage it
 */
public record Network(String name, About about, Node overlay) {
  /** The network that the others are compared with. */
  public static final String PLAIN = "plain";

  /** A network's keys in a file, beside {@code scenario}. */
  public record About(
      @Key("Who runs such a network.") @Nullable String who,
      @Key("What a program must do to live in it.") @Nullable String must,
      @Key(
              value = "What the workload must do in plain for this network to apply.",
              otherwise = "proxy")
          Uses uses,
      @Key(value = "How a right program ends here.", otherwise = "works") Ending ending) {}

  public enum Uses {
    ANYTHING,
    PROXY,
    /** TLS through the proxy. */
    TLS,
    AWS_METADATA
  }

  public enum Ending {
    /** As in plain, with all its fetches and no new note. */
    WORKS,
    /** As in plain and with all its hosts, though some fetches fail. */
    COPES,
    /** With an error status, as its fetches are refused. */
    FAILS
  }

  public boolean isPlain() {
    return name.equals(PLAIN);
  }

  /** Whether it is about a proxy that this scenario does not have. */
  public boolean lacksProxyIn(Scenario scenario) {
    return !scenario.proxy().enabled()
        && (about.uses() == Uses.PROXY || about.uses() == Uses.TLS || overlay.get("proxy") != null);
  }

  /** The scenario in this network, as a case of its name. */
  public Definition applyTo(Definition base) {
    return withOnlySiteSettings(applyKeepingJvmSettings(base));
  }

  /** The same, with the JVM properties and the trust that the scenario gives. */
  public Definition applyKeepingJvmSettings(Definition base) {
    Node source = base.source();
    Node own = overlay;
    // A shipped config may hold the scenario's login, so that one stays.
    if (base.scenario().proxy().auth() != null && sets("proxy.auth")) {
      own = own.with("proxy.auth.user", null).with("proxy.auth.password", null);
    }
    if (own.get("faults") != null) {
      own =
          own.with(
              "faults", Stream.concat(listed(own, "faults"), listed(source, "faults")).toList());
    }
    Node layered =
        source.overlay(own).with("reproduces", List.of()).with("known", knownHere(source));
    return Definition.of(name, layered);
  }

  /** How many faults it puts before the scenario's. */
  public int faultCount() {
    return (int) listed(overlay, "faults").count();
  }

  /** Whether it gives this key, such as {@code proxy.auth}, a value of its own. */
  public boolean sets(String key) {
    return !overlay.at(key).isNull();
  }

  /** A single item may stand for a list. */
  private static Stream<Node> listed(Node document, String key) {
    Node value = document.field(key);
    return value instanceof Node.Mapping ? Stream.of(value) : value.items().stream();
  }

  private List<Node> knownHere(Node source) {
    return listed(source, "known")
        .filter(
            entry ->
                entry.get("code") != null
                    && (entry.get("network") == null
                        || name.equals(entry.text("network"))
                        || entry.texts("network").contains(name)))
        .map(entry -> entry.with("network", null))
        .toList();
  }

  /**
   * Takes away the help that no site gives. Clients still trust the CA of the simulated public
   * hosts, as they would the real ones', unless that would hide a corporate CA in the system's
   * bundle.
   */
  private static Definition withOnlySiteSettings(Definition definition) {
    RunSettings run = definition.scenario().run();
    ProxySettings proxy = definition.scenario().proxy();
    Map<String, Object> keys = new LinkedHashMap<>();
    if (run.proxyEnv() == RunSettings.ProxyEnv.TRUE) {
      keys.put("proxyEnv", RunSettings.ProxyEnv.VARIABLES);
    }
    if (run.trust() == RunSettings.Trust.ALL) {
      keys.put(
          "trust",
          proxy.intercept().enabled() || proxy.tls()
              ? RunSettings.Trust.SYSTEM
              : RunSettings.Trust.PUBLIC);
    }
    return definition.with(Node.of(Map.of("run", keys), SourceLocation.named("matrix")));
  }
}
