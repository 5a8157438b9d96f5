package dev.proxyproof.acceptance.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A recording leaves the lab's container, and it and a layout get into another. */
@Tag("docker")
@Timeout(300)
class ImageRecordingTest {
  @TempDir Path dir;

  @Test
  void anImageIsRecordedAndThenRunsFromItsRecordingAndARegistry() throws Exception {
    Docker.require();
    Files.copy(Needs.root().resolve("examples/bootstrap/make-content.sh"), dir.resolve("make.sh"));
    Command.of("sh", dir.resolve("make.sh")).output();
    HttpServer server = HttpServer.create(new InetSocketAddress(Docker.BRIDGE, 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("real\n".getBytes(UTF_8));
          exchange.close();
        });
    String scenario =
        """
        proxy: {upstream: [real.test], resolve: {real.test: %s}}
        replay: recording
        registry: {quay.io: {images: {agent: content/agent-oci}}}
        run:
          image: proxyproof-test/clients
          command: [curl, -fsS, --proxytunnel, "http://real.test:%d/", "https://quay.io/v2/agent/tags/list"]
        """
            .formatted(Docker.BRIDGE, server.getAddress().getPort());
    server.start();
    Run recorded;
    try {
      recorded = Run.of(dir, scenario, "--record", "recording");
    } finally {
      server.stop(0);
    }
    Run replayed = Run.of(dir, scenario, "--strict");

    assertThat(recorded.exit()).as(recorded.err()).isZero();
    assertThat(replayed.exit()).as(replayed.err()).isZero();
    assertThat(replayed.out()).isEqualTo("real\n{\"name\":\"agent\",\"tags\":[\"1.0\"]}");
  }
}
