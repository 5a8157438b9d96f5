package dev.proxyproof.internal.simulator.ironic;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.Surroundings;

public final class IronicService implements Service {
  public IronicService(IronicSettings settings, Surroundings surroundings) {}

  @Override
  public String name() {
    return "ironic";
  }

  @Override
  public boolean serves(Endpoint target) {
    return false;
  }

  @Override
  public Response handle(Request request) {
    return Response.of(501);
  }
}
