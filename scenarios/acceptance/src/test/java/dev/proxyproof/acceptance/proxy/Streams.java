package dev.proxyproof.acceptance.proxy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import reactor.netty.DisposableServer;
import reactor.netty.http.Http2SslContextSpec;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.server.HttpServer;
import reactor.netty.tcp.SslProvider;

/** An origin that echoes over HTTP/2 and WebSockets, and a WebSocket client for it. */
final class Streams implements WebSocket.Listener {
  private final StringBuilder received = new StringBuilder();
  private final CompletableFuture<String> echo = new CompletableFuture<>();

  static DisposableServer serve(Path certificate, Path key) {
    SslProvider.GenericSslContextSpec<?> tls =
        Http2SslContextSpec.forServer(certificate.toFile(), key.toFile());
    return HttpServer.create()
        .host("127.0.0.1")
        .protocol(HttpProtocol.H2, HttpProtocol.HTTP11)
        .secure(spec -> spec.sslContext(tls))
        .route(
            routes ->
                routes
                    .ws("/events", (in, out) -> out.sendString(in.receive().asString()))
                    .post("/{any}", (in, out) -> out.send(in.receive().aggregate().retain())))
        .bindNow();
  }

  public static void main(String[] arguments) throws Exception {
    Streams listener = new Streams();
    String message = "hello ".repeat(1000);
    HttpClient.newHttpClient()
        .newWebSocketBuilder()
        .buildAsync(URI.create(arguments[0]), listener)
        .thenCompose(socket -> socket.sendText(message, true))
        .get();
    System.exit(listener.echo.get().equals(message) ? 0 : 1);
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
    received.append(text);
    if (last) {
      echo.complete(received.toString());
    }
    socket.request(1);
    return null;
  }
}
