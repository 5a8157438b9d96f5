package dev.proxyproof.internal.serve.control;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Spelling;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** The control API's listener. It is separate from the engine, so no request is journaled. */
public final class ControlServer implements AutoCloseable {

  /** Health checks and browsers send no token. Without one, these paths reveal nothing. */
  private static final Set<String> OPEN_PATHS = Set.of("/", "/v1/health");

  /** All that the live page reads. */
  private static final Set<String> VIEWER_PATHS = Set.of("/v1/health", "/v1/report");

  private final HttpServer server;
  private final Token token;
  private final CallSlots calls = new CallSlots();

  /** Binds the address. Requests wait until {@link #start}. */
  public ControlServer(InetSocketAddress address, Token token) throws IOException {
    this.token = token;
    server = HttpServer.create(address, 0);
    server.setExecutor(calls);
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public void start(ControlledLab lab) {
    List<Operation> operations = operations(lab, calls::isClosing);
    server.createContext("/", exchange -> handle(exchange, operations));
    server.start();
  }

  static List<Operation> operations(ControlledLab lab, BooleanSupplier closing) {
    return Stream.of(
            new LabOperations(lab).all(),
            new JournalOperations(lab, closing).all(),
            new VerdictOperations(lab).all(),
            new ObjectOperations(lab).all())
        .flatMap(List::stream)
        .toList();
  }

  private void handle(HttpExchange exchange, List<Operation> operations) throws IOException {
    exchange.getResponseHeaders().set("Cache-Control", "no-store");
    exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
    try {
      route(exchange, operations);
    } catch (IOException | InterruptedException | RuntimeException e) {
      if (exchange.getResponseCode() > 0) {
        // Rethrowing closes the connection, so a partial response cannot look complete.
        throw new IOException(e);
      }
      int status =
          e instanceof ControlError rejection
              ? rejection.status()
              : e instanceof BadInput ? 400 : 503;
      ControlRequest.json(
          exchange, status, Map.of("error", Objects.toString(e.getMessage(), e.toString())));
    }
    exchange.close();
  }

  private void route(HttpExchange exchange, List<Operation> operations)
      throws IOException, InterruptedException {
    String path = String.valueOf(exchange.getRequestURI().getRawPath());
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    boolean authorized =
        token.accepts(authorization)
            || (VIEWER_PATHS.contains(path) && token.acceptsViewer(authorization));
    if (authorized) {
      calls.admit();
    } else if (!OPEN_PATHS.contains(path)) {
      exchange.getResponseHeaders().set("WWW-Authenticate", token.challenge());
      throw new ControlError(401, "send the lab's token as 'Authorization: Bearer TOKEN'");
    }
    List<String> methods = new ArrayList<>();
    for (Operation operation : operations) {
      Matcher match = operation.match(path);
      if (match.matches()) {
        if (operation.method().equals(exchange.getRequestMethod())) {
          operation.handler().answer(new ControlRequest(exchange, operation, match, authorized));
          return;
        }
        methods.add(operation.method());
      }
    }
    if (methods.isEmpty()) {
      List<String> paths = operations.stream().map(Operation::path).distinct().toList();
      throw new ControlError(404, "there is no such path; " + Spelling.suggest(path, paths));
    }
    exchange.getResponseHeaders().set("Allow", String.join(", ", methods));
    throw new ControlError(405, "this path takes " + String.join(", ", methods));
  }

  /** Lets followers of the journal read its last entries, then stops. */
  @Override
  public void close() {
    calls.close();
    server.stop(0);
  }
}
