package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A mock of Lambda that is silent on each function's first call, and writes NAME.cut once that
 * connection is gone. It answers later calls at once.
 */
final class SlowFunction implements Fixtures.Talker {
  private final Set<String> called = ConcurrentHashMap.newKeySet();
  private final Path dir;

  SlowFunction(Path dir) {
    this.dir = dir;
  }

  @Override
  public void talk(Socket socket) throws IOException {
    String function = Fixtures.head(socket).split("/", -1)[3];
    if (!called.add(function)) {
      String reply = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}";
      socket.getOutputStream().write(reply.getBytes(ISO_8859_1));
    }
    try {
      socket.getInputStream().readAllBytes();
    } finally {
      Files.writeString(dir.resolve(function + ".cut"), "");
    }
  }
}
