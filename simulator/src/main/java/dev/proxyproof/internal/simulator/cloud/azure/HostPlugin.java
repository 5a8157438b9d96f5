package dev.proxyproof.internal.simulator.cloud.azure;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.cloud.common.AzureSettings;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.cloud.common.Instance;
import dev.proxyproof.internal.simulator.cloud.common.MetadataService;
import java.util.List;
import java.util.Map;

/** WireServer's second port, on a host that has no extensions for its guest agent. */
public final class HostPlugin extends MetadataService {
  public HostPlugin(CloudContext cloud) {
    super(cloud, CloudSettings.Provider.AZURE, "azure-wireserver");
  }

  @Override
  protected List<String> hosts() {
    return List.of(AzureSettings.WIRE_SERVER);
  }

  @Override
  protected int port() {
    return 32526;
  }

  @Override
  protected Response answer(Request request, Instance instance) {
    return switch (request.method() + " " + String.join("/", request.segments())) {
      case "GET versions" -> AzureMetadata.json(200, Map.of("versions", List.of("2015-09-01")));
      case "GET health" -> Response.of(200);
      case "GET vmSettings" ->
          Response.of(404)
              .because("there are no VM settings, so the agent keeps to the goal state");
      default -> Response.of(404).because("only /versions and /health are served on this port");
    };
  }
}
