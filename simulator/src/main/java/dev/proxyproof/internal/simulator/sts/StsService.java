package dev.proxyproof.internal.simulator.sts;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.Surroundings;
import dev.proxyproof.internal.simulator.iam.Iam;

public final class StsService implements Service {
  public StsService(Iam iam, Surroundings surroundings) {}

  @Override
  public String name() {
    return "sts";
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
