package dev.proxyproof.benchmark.hosts;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import dev.proxyproof.benchmark.OriginServer;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** WireMock as a browser proxy, with its journal in memory. */
public final class WireMockHost extends Host {
  private final String folder;
  private @Nullable WireMockServer server;

  private WireMockHost(String folder) {
    this.folder = folder;
  }

  public static void main(String[] arguments) throws IOException {
    new WireMockHost(arguments[1]).run(arguments);
  }

  @Override
  int start(int port) {
    server =
        new WireMockServer(
            WireMockConfiguration.options()
                .port(port)
                .enableBrowserProxying(true)
                .caKeystorePath(folder + "/../wiremock-ca.jks"));
    server.start();
    server.stubFor(
        WireMock.get(WireMock.urlPathEqualTo("/small"))
            .withScheme("https")
            .willReturn(WireMock.ok(OriginServer.SMALL)));
    return server.port();
  }

  @Override
  void stop() {
    Objects.requireNonNull(server).stop();
  }
}
