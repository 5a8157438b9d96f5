package dev.proxyproof.testcontainers;

import com.github.dockerjava.api.model.ContainerNetwork;
import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.embed.ScenarioLayers;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.testcontainers.containers.GenericContainer;

/**
 * A container outside the lab, to which the lab forwards a name.
 *
 * @param web whether it is a web site's HTTP server, as opposed to a host whose bytes are relayed
 */
record Peer(HostPattern host, GenericContainer<?> container, boolean web) {
  Peer {
    if (!web && !host.isExact()) {
      throw new BadInput("a peer has one name, such as db.corp.test; for a pattern use webPeer");
    }
  }

  /** Puts whichever of the two has no network yet on the other's. */
  void shareNetwork(GenericContainer<?> lab) {
    if (isUnplaced(container) && lab.getNetwork() != null) {
      container.withNetwork(lab.getNetwork());
    } else if (isUnplaced(lab) && container.getNetwork() != null) {
      lab.withNetwork(container.getNetwork());
    }
  }

  private static boolean isUnplaced(GenericContainer<?> container) {
    return container.getContainerId() == null
        && container.getNetwork() == null
        && container.getNetworkMode() == null;
  }

  /** Its part of the scenario. Both containers must be running. */
  ScenarioLayers keys(GenericContainer<?> lab) {
    List<Integer> ports = container.getExposedPorts();
    if (ports.isEmpty()) {
      throw new IllegalStateException(
          "the peer " + host + " has no port; call withExposedPorts on its container");
    }
    String address = address(lab);
    if (web) {
      return forward(ScenarioLayers.EMPTY, host, "http://" + new Endpoint(address, ports.get(0)));
    }
    ScenarioLayers keys = ScenarioLayers.EMPTY;
    for (int port : host.port() == 0 ? ports : ports.subList(0, 1)) {
      Endpoint site = new Endpoint(host.host(), host.port() == 0 ? port : host.port());
      int served = ports.contains(site.port()) ? site.port() : port;
      keys =
          forward(keys, site, "tcp://" + new Endpoint(address, served))
              .append("network.reachable", List.of(site.toString()), "peer(...)");
    }
    return keys;
  }

  private static ScenarioLayers forward(ScenarioLayers keys, Object site, String url) {
    return keys.set(List.of("web", site.toString(), "forward"), url, "peer(...)");
  }

  private String address(GenericContainer<?> lab) {
    Set<String> ours = networks(lab).keySet();
    return networks(container).entrySet().stream()
        .filter(network -> ours.contains(network.getKey()))
        .map(network -> network.getValue().getIpAddress())
        .filter(address -> address != null && !address.isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "the peer "
                        + host
                        + " is not running on a network of the lab's; give both the same"
                        + " withNetwork before they start, and do not attach a peer"));
  }

  private static Map<String, ContainerNetwork> networks(GenericContainer<?> container) {
    return container.getCurrentContainerInfo().getNetworkSettings().getNetworks();
  }
}
