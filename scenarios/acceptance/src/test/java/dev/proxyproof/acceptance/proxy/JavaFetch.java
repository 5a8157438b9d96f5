package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;

/** The JDK's client, which reads and prints what {@code compare/fetch.sh} does. */
final class JavaFetch {
  private JavaFetch() {}

  public static void main(String[] arguments) throws Exception {
    for (String line : Files.readAllLines(Path.of("requests.txt"))) {
      String[] words = line.split(" ", -1);
      try {
        HttpResponse<String> reply = fetch(words[1], URI.create(words[2]), URI.create(words[3]));
        String body = reply.statusCode() == 200 ? reply.body() : "";
        System.out.println(words[0] + " " + reply.statusCode() + " " + body);
      } catch (IOException e) {
        System.out.println(words[0] + " failed " + e.getMessage());
      }
    }
    System.exit(0);
  }

  private static HttpResponse<String> fetch(String method, URI url, URI proxy) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .method(
                method,
                method.equals("POST")
                    ? HttpRequest.BodyPublishers.ofFile(Path.of("upload"))
                    : HttpRequest.BodyPublishers.noBody());
    if (proxy.getUserInfo() != null) {
      String login = Base64.getEncoder().encodeToString(proxy.getUserInfo().getBytes(UTF_8));
      request.header("Proxy-Authorization", "Basic " + login);
    }
    return HttpClient.newBuilder()
        .proxy(ProxySelector.of(new InetSocketAddress(proxy.getHost(), proxy.getPort())))
        .followRedirects(HttpClient.Redirect.NORMAL)
        .build()
        .send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
