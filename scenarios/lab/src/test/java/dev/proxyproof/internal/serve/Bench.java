package dev.proxyproof.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A standalone lab in this JVM, without capture, and a client for its proxy and its API. */
final class Bench implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final StandaloneLab lab;
  final ControlClient control;
  final URI api;
  final String token;
  private final int proxyPort;

  record Answer(int status, String body) {
    Map<String, @Nullable Object> json() {
      assertThat(status).as(body).isEqualTo(200);
      return ((Node.Mapping) Json.parse(body, SourceLocation.named("answer"))).plain();
    }

    /** One field of each item of a list. */
    List<String> each(String list, String field) {
      return ((List<?>) Objects.requireNonNull(json().get(list)))
          .stream().map(item -> String.valueOf(((Map<?, ?>) item).get(field))).toList();
    }
  }

  /** Keeps its state and outputs in the folder. */
  Bench(Path folder, String scenario) throws IOException {
    Needs.sealed();
    Definition definition =
        Definition.empty().with(Documents.parse(scenario, SourceLocation.named("scenario")));
    ServeOptions options =
        new ServeOptions(
            ServeOptions.Mode.PLAIN,
            null,
            null,
            0,
            0,
            null,
            0,
            List.of(),
            folder.resolve("state"),
            folder.resolve("out"),
            null,
            null);
    lab = StandaloneLab.start("bench", definition, options, () -> {});
    api = URI.create(fact("control"));
    proxyPort = URI.create(fact("proxy")).getPort();
    token = Files.readString(Path.of(fact("token"))).strip();
    control = ControlClient.at(api.toString(), token);
  }

  private String fact(String name) {
    return lab.banner()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .findFirst()
        .orElseThrow()
        .substring(name.length())
        .strip();
  }

  Answer call(String request) throws IOException, InterruptedException {
    return call(request, "");
  }

  /** The request is a method and a path. */
  Answer call(String request, String body) throws IOException, InterruptedException {
    return call(request, body, "Bearer " + token);
  }

  Answer call(String request, String body, String authorization)
      throws IOException, InterruptedException {
    String[] words = request.split(" ", 2);
    HttpResponse<String> response =
        HTTP.send(
            HttpRequest.newBuilder(api.resolve(words[1]))
                .method(words[0], HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", authorization)
                .build(),
            HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), response.body());
  }

  /** A GET through the proxy. Its status is 0 when the connection was cut. */
  Answer fetch(String url) throws IOException {
    return ask("GET " + url + " HTTP/1.0\r\n\r\n");
  }

  Answer ask(String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxyPort)) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      socket.shutdownOutput();
      String[] reply =
          new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
      return reply.length < 2
          ? new Answer(0, "")
          : new Answer(Integer.parseInt(reply[0].substring(9, 12)), reply[1]);
    }
  }

  /** The codes of a verdict's findings. */
  List<String> codes(String query) throws IOException, InterruptedException {
    return call("GET /v1/verdict" + query).each("findings", "code");
  }

  List<Entry> journal() {
    List<Entry> entries = new ArrayList<>();
    control.journal(entries::add);
    return entries;
  }

  @Override
  public void close() {
    lab.close();
  }
}
