package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;

/** The proxy's host and port at a site, as a program's shipped config has them. */
public record ProxyAddress(Endpoint endpoint) {
  public static ProxyAddress parse(String text) {
    Endpoint endpoint = Endpoint.parse(text, 0);
    if (endpoint == null) {
      throw new BadInput(
          "the proxy's address is a host and a port, with no scheme or login; write it like proxy.corp.example:8080");
    }
    if (Hosts.isLoopback(endpoint.host()) || Hosts.isMetadata(endpoint.host())) {
      throw new BadInput(
          endpoint.host()
              + " is the workload's own machine or its metadata service, so the lab cannot put its proxy there; give another name or address");
    }
    return new ProxyAddress(endpoint);
  }

  @Override
  public String toString() {
    return endpoint.toString();
  }
}
