package dev.proxyproof.internal.placement.sidecar;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.scenario.ClusterSettings;

/**
 * Passes direct connections to {@code cluster.ranges} on to the address that was dialled. It serves
 * nothing to the proxy, as a site's proxy has no way into a cluster.
 */
record ClusterRelay(ClusterSettings cluster) implements Service {
  @Override
  public String name() {
    return "cluster";
  }

  @Override
  public boolean serves(Endpoint target) {
    return false;
  }

  @Override
  public boolean takesDirect(Endpoint dialled) {
    return cluster.hasAddress(dialled.host());
  }

  @Override
  public ServerUrl forward(Endpoint target) {
    return new ServerUrl("tcp", target, "", null);
  }

  @Override
  public Response handle(Request request) {
    throw new IllegalStateException("the cluster answers for itself");
  }
}
