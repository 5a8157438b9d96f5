package dev.proxyproof.acceptance.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that hold on to the lab's connections, threads and descriptors. */
class PressureTest {
  private static final String GET = "GET http://a.test/ HTTP/1.1\r\nHost: a.test\r\n\r\n";
  private static final String CONNECT = "CONNECT a.test:443 HTTP/1.1\r\n\r\n";
  private static final String UPLOAD =
"""
POST http://ironic.cluster.test:6385/v1/nodes HTTP/1.1\r
Host: ironic.cluster.test\r
Expect: 100-continue\r
Content-Length: 17\r
\r
""";

  @TempDir Path dir;

  private static void write(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
  }

  @Test
  void slowClientsHoldUpNobodyElse() throws Exception {
    try (SmallLab lab = new SmallLab(dir, 1024)) {
      Socket half = null;
      Socket upload = null;
      for (int i = 0; i < 500; i++) {
        half = lab.send("proxy", GET.substring(0, 30));
      }
      for (int i = 0; i < 40; i++) {
        // Together they ask for 40 GiB, of a lab with 96 MiB.
        assertThat(SmallLab.status(lab.send("proxy", GET.replace("/ ", "/big ")))).isEqualTo(200);
        upload = lab.send("proxy", UPLOAD);
        assertThat(SmallLab.status(upload)).as("the simulator is reading").isEqualTo(100);
        write(upload, "{\"driver\":");
        Socket tunnel = lab.send("proxy", CONNECT);
        assertThat(SmallLab.status(tunnel)).isEqualTo(200);
        write(tunnel, "\26\3\1\2\0\1");
      }

      assertThat(lab.curl("https://a.test/")).isEqualTo("hello");
      write(half, GET.substring(30));
      assertThat(SmallLab.status(half)).isEqualTo(200);
      write(upload, "\"ipmi\"}");
      assertThat(SmallLab.status(upload)).isEqualTo(201);
      assertThat(lab.verdictSoFar().path("passed").asBoolean()).isTrue();

      lab.dropClients();
      assertThat(lab.curl("https://a.test/")).isEqualTo("hello");
      assertThat(lab.stop().path("passed").asBoolean()).isTrue();
    }
  }

  @Test
  void withoutDescriptorsClientsWaitAndNoVerdictPasses() throws Exception {
    try (SmallLab lab = new SmallLab(dir, 100)) {
      Socket early = lab.send("proxy", CONNECT);
      assertThat(SmallLab.status(early)).isEqualTo(200);
      lab.exhaust();
      lab.send("dns", "");
      // The first handshake loads much. What fails to load now must not stay broken.
      SSLSocketFactory strangers = (SSLSocketFactory) SSLSocketFactory.getDefault();
      SSLSocket tls = (SSLSocket) strangers.createSocket(early, "a.test", 443, false);
      assertThatThrownBy(tls::startHandshake).hasMessageContaining("certification path");

      lab.dropClients();
      assertThat(lab.curl("https://a.test/")).isEqualTo("hello");
      assertThat(lab.verdictSoFar().path("passed").asBoolean()).isTrue();

      lab.dropClients();
      lab.exhaust();
      lab.send("proxy", GET);
      JsonNode verdict = lab.stop();
      assertThat(verdict.path("passed").asBoolean(true)).isFalse();
      assertThat(verdict.path("findings"))
          .filteredOn(finding -> finding.path("severity").asText().equals("error"))
          .singleElement()
          .asString()
          .contains("journal-incomplete", "out of file descriptors", "ulimit -n");
    }
  }
}
