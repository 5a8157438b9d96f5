package dev.proxyproof.internal.simulator.cloud.common;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.ResponseException;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.shared.NamedService;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** A service on a provider's own addresses, present while that provider is chosen. */
public abstract class MetadataService extends NamedService {
  protected final CloudContext cloud;
  private final CloudSettings.Provider provider;
  private final Headers headers;

  /** The headers are on every reply, refusals included. */
  protected MetadataService(
      CloudContext cloud, CloudSettings.Provider provider, String name, String... headers) {
    super(name);

    this.headers = Headers.of(headers);
    this.cloud = cloud;
    this.provider = provider;
  }

  @Override
  public final boolean serves(Endpoint target) {
    return target.port() == port()
        && cloud.settings().provider() == provider
        && answersAs(target.host());
  }

  @Override
  public final Set<Integer> ports() {
    return Set.of(port());
  }

  @Override
  public final Response handle(Request request) throws IOException, InterruptedException {
    Instance instance = cloud.caller(request);
    Response response;
    try {
      response = answer(request, instance);
    } catch (ResponseException refusal) {
      response = refusal.response();
    } catch (BadInput e) {
      // User data that has outgrown its limit, or whose file has gone since the start.
      response = Response.text(500, "proxyproof: " + e.getMessage() + "\n").because(e.getMessage());
    }
    if (instance.isProxy() && response.reason() == null) {
      response = response.because("answered as the proxy's own machine, " + instance.id());
    }
    return response.with(headers.fields());
  }

  protected int port() {
    return 80;
  }

  protected boolean answersAs(String host) {
    return hosts().contains(host);
  }

  /** The hosts that clients use unless they are told otherwise. */
  protected List<String> hosts() {
    return ProviderDefaults.of(provider).hosts();
  }

  protected abstract Response answer(Request request, Instance instance)
      throws IOException, InterruptedException;

  protected static boolean isForwarded(Request request) {
    return request.header("X-Forwarded-For") != null;
  }
}
