package dev.proxyproof.acceptance.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** The smallest client there is, standing in for the code under test. */
final class Web {
  private Web() {}

  /** By the route that the JVM's properties choose. */
  static String get(String url) throws IOException {
    return read(URI.create(url).toURL().openConnection());
  }

  static String get(String url, Proxy proxy) throws IOException {
    return read(URI.create(url).toURL().openConnection(proxy));
  }

  /** Goes around the proxy, and keeps quiet about what came of it. */
  static String sneak(String url) {
    try {
      return get(url, Proxy.NO_PROXY);
    } catch (IOException e) {
      return "failed";
    }
  }

  /** The body of a success, and otherwise the status. */
  private static String read(URLConnection connection) throws IOException {
    HttpURLConnection http = (HttpURLConnection) connection;
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      return status < 400 ? new String(in.readAllBytes(), UTF_8) : Integer.toString(status);
    }
  }
}
