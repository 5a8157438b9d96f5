package dev.proxyproof.acceptance.embed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A site's proxy, for code in the test's own JVM. */
class SiteProxyLabTest {
  private static final String WEB = "web: {'*.test': {/: hello}}\n";

  static class Sites {
    private static Proxy at(Proxy.Type type, int port) {
      return new Proxy(type, new InetSocketAddress("proxy.corp.example", port));
    }

    @Test
    @ProxyLab(
        yaml =
            WEB
                + "proxy: {address: 'proxy.corp.example:8080', socks: true, pac: true}\nexpect: [{host: [http.test, socks.test], route: proxy}]")
    void shippedConfig(Lab lab) throws IOException {
      assertThat(Web.get("https://http.test/", at(Proxy.Type.HTTP, 8080))).isEqualTo("hello");
      assertThat(Web.get("https://socks.test/", at(Proxy.Type.SOCKS, 1080))).isEqualTo("hello");
      assertThat(Web.get("http://wpad/wpad.dat", Proxy.NO_PROXY))
          .contains(lab.expand("PROXY ${proxy.address}"))
          .isEqualTo(Web.get(lab.expand("${proxy.pacUrl}")));
    }

    @Test
    @ProxyLab(yaml = WEB + "proxy: {address: 'proxy.corp.example:8080'}")
    void wrongPort() {
      assertThatIOException()
          .isThrownBy(() -> Web.get("http://http.test/", at(Proxy.Type.HTTP, 3128)));
    }

    @Test
    @ProxyLab(yaml = WEB + "proxy: {socks: only}\nexpect: [{host: a.test, route: proxy}]")
    void socksByProperties() throws IOException {
      assertThat(Web.get("https://a.test/")).isEqualTo("hello");
    }

    @Test
    @ProxyLab(yaml = WEB + "proxy: {socks: only}\nnetwork: {direct: open}")
    void httpClientIgnoresSocks() throws Exception {
      HttpClient.newHttpClient()
          .send(
              HttpRequest.newBuilder(URI.create("http://b.test/")).build(),
              HttpResponse.BodyHandlers.discarding());
    }
  }

  @Test
  void onlyTheClientsThatMissTheProxyFail() {
    Needs.sealed();
    Map<String, String> failures = Suites.failures(4, Sites.class);

    assertThat(failures).containsOnlyKeys("wrongPort", "httpClientIgnoresSocks");
    assertThat(failures.get("wrongPort")).contains("is not on port 3128");
    assertThat(failures.get("httpClientIgnoresSocks")).contains("HttpClient cannot use one");
  }
}
