package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Back-pressure: a proxy that buffered for a stalled reader would run out of memory. */
class SlowReaderTest {
  private static final int SIZE = 1 << 30;
  private static final int BLOCK = 1 << 16;
  private static final int STALLS = 4;
  private static final int QUIET_ROUNDS = 30;

  private final AtomicLong written = new AtomicLong();

  @Test
  @Timeout(300)
  void aGibibyteArrivesWholeThrough64Mebibytes(@TempDir Path dir) throws Exception {
    try (ServerSocket origin = Fixtures.listener();
        Daemon lab =
            Daemon.lab(
                dir,
                "{proxy: {upstream: [127.0.0.1]}, web: {other.test: {/: ok}}}",
                "-Xmx64m",
                "-XX:MaxDirectMemorySize=64m",
                "-XX:+ExitOnOutOfMemoryError")) {
      Fixtures.serve(origin, this::pour);
      String target = "127.0.0.1:" + origin.getLocalPort();
      try (Socket forwarded = ask(lab, "GET http://" + target + "/")) {
        readSlowly(forwarded, lab);
      }
      try (Socket tunnel = ask(lab, "CONNECT " + target)) {
        tunnel.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(ISO_8859_1));
        assertThat(Fixtures.head(tunnel)).startsWith("HTTP/1.1 200");
        readSlowly(tunnel, lab);
      }

      assertThat(lab.stop()).doesNotContain("OutOfMemory", "OutOfDirectMemory");
      assertThat(lab.journal())
          .filteredOn(entry -> entry.path("bytesOut").asLong() >= SIZE)
          .hasSize(2);
    }
  }

  private void readSlowly(Socket socket, Daemon lab) throws IOException {
    byte[] expected = block();
    byte[] got = new byte[BLOCK];
    for (int read = 0; read < SIZE; read += BLOCK) {
      if (read % (SIZE / STALLS) == 0) {
        stall(lab);
        // Only the kernel's socket buffers may hold what is in between.
        assertThat(written.get() - read).isLessThan(128 << 20);
      }
      ByteBuffer.wrap(expected).putInt(read);
      if (socket.getInputStream().readNBytes(got, 0, BLOCK) < BLOCK
          || !Arrays.equals(got, expected)) {
        throw new AssertionError("the body is cut or damaged after " + read + " bytes");
      }
    }
    written.set(0);
  }

  /** Reads nothing until the origin is stuck, while the proxy goes on serving other clients. */
  private void stall(Daemon lab) throws IOException {
    int quiet = 0;
    while (quiet < QUIET_ROUNDS) {
      long before = written.get();
      ask(lab, "GET http://other.test/").close();
      quiet = written.get() == before ? quiet + 1 : 0;
    }
  }

  private static Socket ask(Daemon lab, String line) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), lab.port());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write((line + " HTTP/1.1\r\nHost: h\r\n\r\n").getBytes(ISO_8859_1));
    assertThat(Fixtures.head(socket)).startsWith("HTTP/1.1 200");
    return socket;
  }

  private void pour(Socket socket) throws IOException {
    Fixtures.head(socket);
    String head = "HTTP/1.1 200 OK\r\nContent-Length: " + SIZE + "\r\n\r\n";
    socket.getOutputStream().write(head.getBytes(ISO_8859_1));
    byte[] block = block();
    for (int sent = 0; sent < SIZE; sent += BLOCK) {
      ByteBuffer.wrap(block).putInt(sent);
      written.addAndGet(BLOCK);
      socket.getOutputStream().write(block);
    }
  }

  private static byte[] block() {
    byte[] block = new byte[BLOCK];
    new Random(1).nextBytes(block);
    return block;
  }
}
