package dev.proxyproof.acceptance.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/** The files and sockets that these tests share. */
final class Fixtures {
  private Fixtures() {}

  /** A server's side of one connection. */
  interface Talker {
    void talk(Socket socket) throws IOException;
  }

  static ServerSocket listener() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  /** Gives each connection a thread, until the listener is closed. */
  static void serve(ServerSocket listener, Talker talker) {
    Thread thread =
        new Thread(
            () -> {
              try (Socket socket = listener.accept()) {
                serve(listener, talker);
                talker.talk(socket);
              } catch (IOException e) {
                // The client left, or the test is over.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  /** Reads an HTTP message's head, and no byte more. */
  static String head(Socket socket) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = socket.getInputStream().read();
      if (next < 0) {
        throw new EOFException("closed after: " + head);
      }
      head.append((char) next);
    }
    return head.toString();
  }

  static Path scripts() {
    return Needs.root().resolve("scenarios/acceptance/src/test/resources/proxy");
  }

  /** Writes NAME.pem, NAME.key and NAME.p12: a self-signed certificate for NAME.test. */
  static void certificate(Path dir, String name) throws Exception {
    String script =
        """
        "$0" req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=$1.test \\
          -addext subjectAltName=DNS:$1.test -keyout $1.key -out $1.pem &&
        "$0" pkcs12 -export -in $1.pem -inkey $1.key -passout pass:$1 -out $1.p12
        """;
    Command.of("sh", "-c", script, Needs.program("openssl"), name).in(dir).output();
  }

  /** A field's values, from the entries that have it. */
  static List<String> values(List<JsonNode> entries, String field) {
    return entries.stream().filter(e -> e.has(field)).map(e -> e.get(field).asText()).toList();
  }
}
