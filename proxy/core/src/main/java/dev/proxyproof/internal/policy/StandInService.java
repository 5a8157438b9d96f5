package dev.proxyproof.internal.policy;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;

/** Answers for a host that nothing serves, and says how to add it. */
final class StandInService implements Service {
  static final Service INSTANCE = new StandInService();

  private StandInService() {}

  @Override
  public String name() {
    return "stand-in";
  }

  @Override
  public boolean serves(Endpoint target) {
    return true;
  }

  @Override
  public boolean yieldsToUpstream(HostPattern entry, Endpoint target) {
    return true;
  }

  @Override
  public boolean speaksHttp2() {
    return true;
  }

  @Override
  public Response handle(Request request) {
    Endpoint target = request.target();
    String site = target.authority(target.port() == 443 ? "https" : "http");
    Response aws = AwsStandIn.answer(request, site);
    return (aws != null ? aws : advice(request, site)).because("nothing serves this host");
  }

  private static Response advice(Request request, String site) {
    return Response.text(
        404,
        "proxyproof: nothing serves "
            + site
            + " in this lab. To add it, put this in the scenario:\n\nweb:\n  "
            + Json.write(site)
            + ":\n    "
            + Json.write(request.path())
            + ": {text: hello}\n\nOr list the real host under proxy.upstream.\n");
  }
}
