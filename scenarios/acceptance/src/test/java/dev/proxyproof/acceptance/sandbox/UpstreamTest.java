package dev.proxyproof.acceptance.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.proxyproof.acceptance.Run;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpstreamTest {
  @Test
  void aServerOutsideIsReachedOnlyThroughTheProxyAndOnlyWhenListed(@TempDir Path dir)
      throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          asked.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    try {
      Run run =
          Run.of(
              dir,
              """
              run:
                noProxy: []
                command:
                  - sh
                  - -c
                  - |
                    get() { curl -s -o /dev/null -w '%{http_code} ' "$@"; }
                    get http://SERVER/forwarded
                    get --proxytunnel http://SERVER/tunnelled
                    get --noproxy '*' http://SERVER/direct
                    echo
              cases:
                listed:
                  proxy: {upstream: ["SERVER"]}
                  expect: [{host: "SERVER", path: /forwarded, route: proxy}]
                unlisted: {}
              """
                  .replace("SERVER", "127.0.0.1:" + server.getAddress().getPort()));

      assertThat(run.exit()).as(run.err()).isZero();
      assertThat(run.out()).startsWith("204 204 000 \n").containsOnlyOnce("204 204");
      assertThat(asked).containsExactly("/forwarded", "/tunnelled");
      assertThat(Machine.attempts(run.inCase("listed")))
          .hasSize(2)
          .allMatch(each -> each.matches("proxy .* forwarded"));
    } finally {
      server.stop(0);
    }
  }
}
