package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.ZoneOffset.UTC;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Measures the table of differing answers in docs/reference/proxy.md, over raw sockets. */
class SquidDifferencesTest {
  private static final String LOGIN = "Proxy-Authorization: Basic Y2k6cEBzcw==\r\n";
  private static final String HEADERS = "Host: origin.test:443\r\nConnection: close\r\n" + LOGIN;

  private final AtomicInteger fetchesOfKept = new AtomicInteger();

  private interface Probe {
    String through(Daemon proxy) throws IOException;
  }

  private record Row(String name, Probe probe) {}

  @Test
  void theDocumentedTableIsWhatBothDo(@TempDir Path dir) throws Exception {
    Needs.sealed();
    List<String> measured = new ArrayList<>();
    // Port 443, because Squid dials it for a CONNECT that names none.
    try (ServerSocket origin = new ServerSocket(443, 50, InetAddress.getLoopbackAddress());
        Daemon squid = Daemon.squid(dir);
        Daemon lab = Daemon.lab(dir, SquidComparisonTest.SCENARIO)) {
      Fixtures.serve(origin, this::answer);
      for (Row row : rows()) {
        measured.add(
            "| %s | %s | %s |"
                .formatted(row.name(), row.probe().through(squid), row.probe().through(lab)));
      }
      squid.stop();
    }

    assertThat(
            Files.readAllLines(Needs.root().resolve("docs/reference/proxy.md")).stream()
                .dropWhile(line -> !line.startsWith("| Case | Squid"))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> line.replaceFirst("[^|]+\\|$", "")))
        .containsExactlyElementsOf(measured);
  }

  private List<Row> rows() {
    String upload = "Content-Length: 5\r\n";
    return List.of(
        status("a refused connection", head("GET http://origin.test:81/", "")),
        status(
            "`CONNECT` to a name that does not resolve", head("CONNECT nowhere.invalid:443", "")),
        new Row(
            "`CONNECT` without a port",
            proxy -> firstStatus(proxy, head("CONNECT origin.test", ""))),
        status(
            "an `https://` URL without `CONNECT`, to a closed port",
            head("GET https://origin.test:81/", "")),
        status("HTTP/1.1 without `Host`", get("/", "").replace("Host:", "X:")),
        status("bare LF line ends", get("/", "").replace("\r", "")),
        status(
            "`Content-Length` with `Transfer-Encoding`",
            post(upload + "Transfer-Encoding: chunked\r\n") + "0\r\n\r\n"),
        status("two different lengths", post(upload + "Content-Length: 4\r\n") + "hello"),
        status("a negative length", post("Content-Length: -1\r\n")),
        status("a 16 KiB URL", get("/" + "a".repeat(16 << 10), "")),
        status("an answer that is not HTTP", get("/not-http", "")),
        new Row(
            "the proxy's own address",
            proxy -> firstStatus(proxy, head("GET http://127.0.0.1:" + proxy.port() + "/", ""))),
        new Row("a reply after the client's half-close, in a tunnel", this::halfClose),
        new Row(
            "`Upgrade: websocket` in an absolute-form request",
            proxy -> {
              String reply = all(proxy, get("/", "Connection: Upgrade\r\nUpgrade: websocket\r\n"));
              return reply.contains("saw an upgrade") ? "passed on" : "removed";
            }),
        new Row(
            "a cacheable URL, fetched twice",
            proxy -> {
              fetchesOfKept.set(0);
              all(proxy, get("/kept", ""));
              all(proxy, get("/kept", ""));
              return fetchesOfKept.get() == 1 ? "cached" : "fetched twice";
            }));
  }

  private static Row status(String name, String request) {
    return new Row(name, proxy -> firstStatus(proxy, request));
  }

  private static String head(String line, String more) {
    return line + " HTTP/1.1\r\n" + HEADERS + more + "\r\n";
  }

  private static String get(String path, String more) {
    return head("GET http://origin.test:443" + path, more);
  }

  private static String post(String more) {
    return head("POST http://origin.test:443/", more);
  }

  private static Socket send(Daemon proxy, String request) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxy.port());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(request.getBytes(ISO_8859_1));
    return socket;
  }

  private static String firstStatus(Daemon proxy, String request) throws IOException {
    try (Socket socket = send(proxy, request)) {
      return new String(socket.getInputStream().readNBytes(12), ISO_8859_1).substring(9);
    }
  }

  private static String all(Daemon proxy, String request) throws IOException {
    try (Socket socket = send(proxy, request)) {
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private String halfClose(Daemon proxy) throws IOException {
    try (Socket socket = send(proxy, head("CONNECT origin.test:443", ""))) {
      assertThat(Fixtures.head(socket)).startsWith("HTTP/1.1 200");
      socket.getOutputStream().write("GET /after-the-end\r\n\r\n".getBytes(ISO_8859_1));
      socket.shutdownOutput();
      return socket.getInputStream().read() < 0 ? "lost" : "delivered";
    }
  }

  private void answer(Socket socket) throws IOException {
    String head = Fixtures.head(socket);
    if (head.contains("/after-the-end")) {
      socket.getInputStream().readAllBytes();
    }
    if (head.contains("/kept")) {
      fetchesOfKept.incrementAndGet();
    }
    String body = head.contains("Upgrade: websocket") ? "saw an upgrade" : "ok";
    String reply =
        head.contains("/not-http")
            ? "SSH-2.0-other\r\n\r\n"
            : "HTTP/1.1 200 OK\r\nCache-Control: public, max-age=3600\r\nConnection: close\r\n"
                + ("Date: " + RFC_1123_DATE_TIME.format(Instant.now().atZone(UTC)) + "\r\n")
                + ("Content-Length: " + body.length() + "\r\n\r\n" + body);
    socket.getOutputStream().write(reply.getBytes(ISO_8859_1));
    socket.shutdownOutput();
    socket.getInputStream().readAllBytes();
  }
}
