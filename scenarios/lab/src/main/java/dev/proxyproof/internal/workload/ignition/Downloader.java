package dev.proxyproof.internal.workload.ignition;

import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.openshift.ignition.FetchFailure;
import dev.proxyproof.internal.openshift.ignition.FetchRoutes;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import dev.proxyproof.internal.openshift.ignition.IgnitionConfig;
import dev.proxyproof.internal.openshift.ignition.IgnitionRelease;
import dev.proxyproof.internal.openshift.ignition.IgnitionResource;
import dev.proxyproof.internal.placement.loopback.LoopbackNetwork;
import dev.proxyproof.internal.workload.ignition.RetryingClient.Profile;
import java.io.IOException;
import java.io.InputStream;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clients of one Ignition process, with the settings that are in force for them. */
final class Downloader {
  private static final int HEADER_TIMEOUT = 10;
  private static final int FIRST_CONFIG_TIMEOUT = 120;

  private final LoopbackNetwork network;
  private final RetryingClient client;
  private final List<X509Certificate> systemRoots;
  private final GoTransport sdkTransport;
  private List<X509Certificate> roots;
  private GoTransport transport;
  private FetchRoutes routes;
  private int headerTimeout = HEADER_TIMEOUT;
  private int totalTimeout = FIRST_CONFIG_TIMEOUT;

  Downloader(
      LoopbackNetwork network,
      RetryingClient client,
      FetchRoutes routes,
      List<X509Certificate> systemRoots) {
    this.network = network;
    this.client = client;
    this.routes = routes;
    this.systemRoots = systemRoots;
    roots = systemRoots;
    sdkTransport = new GoTransport(network, systemRoots, HEADER_TIMEOUT);
    transport = sdkTransport;
  }

  IgnitionRelease release() {
    return routes.release();
  }

  FetchRoutes routes() {
    return routes;
  }

  /** Takes a config's proxy and timeouts. */
  void configure(IgnitionConfig config) {
    routes = routes.with(config.proxy());
    totalTimeout = Objects.requireNonNullElse(config.totalTimeout(), 0);
    headerTimeout = Objects.requireNonNullElse(config.headerTimeout(), HEADER_TIMEOUT);
    transport = new GoTransport(network, roots, headerTimeout);
  }

  /** Trusts these beside the system's roots, in place of any earlier ones. */
  void trust(List<X509Certificate> authorities) {
    roots = Stream.concat(systemRoots.stream(), authorities.stream()).toList();
    transport = new GoTransport(network, roots, headerTimeout);
  }

  /** Ignition's own client. */
  Profile ownProfile() {
    return new Profile(transport, routes::http, Profile.UNLIMITED, totalTimeout);
  }

  /** A cloud SDK's client, which does not trust the config's CAs. */
  Profile sdkProfile(Function<GoUrl, FetchRoutes.Way> routing, int tries) {
    return new Profile(sdkTransport, routing, tries, totalTimeout);
  }

  Profile s3Profile(Function<GoUrl, FetchRoutes.Way> routing) {
    return release().sharesClientWithS3()
        ? new Profile(transport, routing, 3, totalTimeout)
        : sdkProfile(routing, 4);
  }

  ReplyStream send(Profile profile, String method, GoUrl url, Headers headers)
      throws FetchFailure, InterruptedException {
    return client.send(profile, method, url, headers);
  }

  /** Ignition's default headers, overridden by the given ones. */
  Headers ownHeaders(Map<String, @Nullable String> given) {
    Headers headers =
        Headers.of(
            "User-Agent", "Ignition/" + release(),
            "Accept-Encoding", "identity",
            "Accept",
                "application/vnd.coreos.ignition+json;version=3."
                    + release().newestSpec()
                    + ".0, */*;q=0.1");
    for (Map.Entry<String, @Nullable String> header : given.entrySet()) {
      headers = headers.with(header.getKey(), Objects.requireNonNull(header.getValue()));
    }
    return headers;
  }

  InputStream http(IgnitionResource resource)
      throws IOException, FetchFailure, InterruptedException {
    return body(
        send(ownProfile(), "GET", resource.url(), ownHeaders(resource.headers())), resource.url());
  }

  InputStream tftp(GoUrl url) throws IOException {
    client.recordAdvice(url, routes.tftp());
    network.sendDatagram(GoTransport.endpoint(url));
    throw new IOException("no answer from " + url + "; the lab has no TFTP server");
  }

  /** The body of a success. Any other status ends the stage. */
  static InputStream body(ReplyStream reply, GoUrl url) throws IOException, FetchFailure {
    if (reply.status() == 200 || reply.status() == 204) {
      return reply;
    }
    reply.close();
    throw new FetchFailure(
        (reply.status() == 404 ? "resource not found: " : "failed to fetch resource: ") + url);
  }
}
