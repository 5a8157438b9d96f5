package dev.proxyproof.internal.simulator.registry;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.shared.NamedService;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Serves the registries of a scenario, with their token hosts and blob hosts. */
public final class RegistryService extends NamedService {
  private final List<Registry> registries = new ArrayList<>();

  public RegistryService(Map<String, RegistrySettings> settings) {
    super("registry");
    settings.forEach((host, each) -> registries.add(new Registry(host, each)));
  }

  @Override
  public boolean serves(Endpoint target) {
    return registries.stream().anyMatch(registry -> registry.serves(target));
  }

  @Override
  public boolean speaksHttp2() {
    return true;
  }

  @Override
  public Set<Integer> ports() {
    Set<Integer> ports = new TreeSet<>(super.ports());
    registries.forEach(registry -> registry.hosts().forEach(host -> ports.add(host.port())));
    return ports;
  }

  @Override
  public Response handle(Request request) throws IOException {
    List<Map.Entry<String, String>> form = Registry.form(request);
    for (Registry registry : registries) {
      Response response = registry.answer(request, form);
      if (response != null) {
        return response;
      }
    }
    return Registry.error(
        404,
        "UNSUPPORTED",
        request.host()
            + " belongs to a registry, and serves only /v2/ or the URLs that the registry hands out");
  }
}
