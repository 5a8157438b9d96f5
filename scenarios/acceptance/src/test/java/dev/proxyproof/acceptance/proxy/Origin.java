package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** origin.test on loopback, over http and https, which remembers what it was sent. */
final class Origin implements AutoCloseable {
  record Seen(String line, Map<String, List<String>> headers, int bodyHash) {}

  private final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();
  private final HttpServer plain;
  private final HttpsServer tls;

  /** Leaves its certificate in the folder, as origin.pem. */
  Origin(Path dir) throws Exception {
    Fixtures.certificate(dir, "origin");
    char[] password = "origin".toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(dir.resolve("origin.p12").toFile(), password), password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    InetSocketAddress any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    plain = HttpServer.create(any, 0);
    tls = HttpsServer.create(any, 0);
    tls.setHttpsConfigurator(new HttpsConfigurator(context));
    for (HttpServer server : List.of(plain, tls)) {
      server.createContext("/", this::answer);
      server.setExecutor(task -> new Thread(task).start());
      server.start();
    }
  }

  String http() {
    return "http://origin.test:" + plain.getAddress().getPort();
  }

  String https() {
    return "https://origin.test:" + tls.getAddress().getPort();
  }

  /** The requests since the last call. */
  List<Seen> take() {
    List<Seen> taken = new ArrayList<>();
    seen.drainTo(taken);
    return taken;
  }

  private void answer(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    String method = exchange.getRequestMethod();
    seen.add(
        new Seen(
            method + " " + exchange.getRequestURI(),
            new TreeMap<>(exchange.getRequestHeaders()),
            Arrays.hashCode(body)));
    byte[] text = ("got " + body.length).getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "text/plain; charset=utf-8");
    switch (exchange.getRequestURI().getPath()) {
      case "/moved" -> {
        exchange.getResponseHeaders().add("Location", "/new");
        exchange.sendResponseHeaders(302, text.length);
      }
      case "/missing" -> exchange.sendResponseHeaders(404, text.length);
      case "/chunked" -> exchange.sendResponseHeaders(200, 0);
      case "/cut" -> exchange.sendResponseHeaders(200, 100);
      default -> exchange.sendResponseHeaders(200, method.equals("HEAD") ? -1 : text.length);
    }
    if (!method.equals("HEAD")) {
      exchange.getResponseBody().write(text);
      exchange.getResponseBody().flush();
    }
    // With bytes still owed this throws, and the server drops the connection.
    exchange.getResponseBody().close();
  }

  @Override
  public void close() {
    plain.stop(0);
    tls.stop(0);
  }
}
