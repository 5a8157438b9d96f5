package dev.proxyproof.internal.simulator.ignition;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.net.Endpoint;
import java.util.List;
import java.util.Map;

/** The two small configs that the OpenShift installer gives machines as their user data. */
public final class Stubs {
  private Stubs() {}

  /**
   * The bootstrap machine's stub, which points at the real config.
   *
   * @param merges whether it merges that config, and so keeps its proxy and CAs, or is replaced
   * @param authorities the URLs of certificates to trust
   * @param proxy the {@code ignition.proxy} section; empty for none
   */
  public static String bootstrap(
      String source, boolean merges, List<String> authorities, Node proxy) {
    Map<String, String> reference = Map.of("source", source);
    return config(
        merges ? Map.of("merge", List.of(reference)) : Map.of("replace", reference),
        authorities,
        proxy);
  }

  /** A node's pointer to its pool. It has no proxy, as the server is inside the cluster. */
  public static String pointer(String host, String pool, String authority) {
    String source =
        "https://" + new Endpoint(host, MachineConfigServer.TLS_PORT) + "/config/" + pool;
    return config(
        Map.of("merge", List.of(Map.of("source", source))), List.of(authority), Node.object());
  }

  private static String config(Object references, List<String> authorities, Node proxy) {
    Node ignition = Node.object("version", "3.2.0", "config", references);
    if (!authorities.isEmpty()) {
      List<?> sources = authorities.stream().map(url -> Map.of("source", url)).toList();
      ignition = ignition.with("security.tls.certificateAuthorities", sources);
    }
    return Json.write(
        Map.of("ignition", ignition.with("proxy", proxy.values().isEmpty() ? null : proxy)));
  }
}
