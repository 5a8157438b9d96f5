package dev.proxyproof.acceptance.limits;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** A {@code proxyproof serve} on loopback, with a small heap and a given number of descriptors. */
final class SmallLab implements AutoCloseable {
  private static final String TOKEN = "a-token-for-tests";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SCENARIO =
      """
      allowBlindSpots: true
      ironic: {}
      web:
        a.test: {/: hello, /big: {file: big}}
      """;

  private final Path folder;
  private final int descriptors;
  private final Process process;
  private final Map<String, String> banner = new HashMap<>();
  private final List<Socket> clients = new ArrayList<>();

  SmallLab(Path folder, int descriptors) throws IOException {
    Needs.sealed();
    this.folder = folder;
    this.descriptors = descriptors;
    Files.writeString(folder.resolve("scenario.yaml"), SCENARIO);
    try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve("big").toFile(), "rw")) {
      sparse.setLength(1L << 30);
    }
    process =
        Command.of("sh", "-c", "ulimit -n $0 && exec \"$@\"", descriptors, Command.java())
            .and("-Xmx96m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", Command.jar())
            .and("serve", "scenario.yaml", "--proxy-port", 0, "--dns-port", 0, "--out", "out")
            .env("PROXYPROOF_TOKEN", TOKEN)
            .in(folder)
            .builder()
            .redirectError(folder.resolve("errors").toFile())
            .start();
    BufferedReader output = process.inputReader();
    for (String line = output.readLine(); !"ready".equals(line); line = output.readLine()) {
      assertThat(line).as(errors()).isNotNull();
      String[] words = line.split(" +", 3);
      banner.putIfAbsent(words[0], words.length > 1 ? words[1] : "");
    }
  }

  /** Connects to a listener that the banner names, sends this and stays. */
  Socket send(String listener, String text) throws IOException {
    int port = Integer.parseInt(banner.get(listener).replaceFirst(".*:(\\d+).*", "$1"));
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    clients.add(socket);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return socket;
  }

  /** Reads a response's head, and gives its status. */
  static int status(Socket socket) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("closed after: %s", head).isNotNegative();
      head.append((char) next);
    }
    return Integer.parseInt(head.substring(9, 12));
  }

  /** Opens twice as many connections as the lab can hold, and waits until it holds all it can. */
  void exhaust() throws IOException {
    for (int i = 0; i < 2 * descriptors; i++) {
      send("proxy", "");
    }
    File open = new File("/proc/" + process.pid() + "/fd");
    while (Objects.requireNonNull(open.list()).length < descriptors) {
      assertThat(process.isAlive() && !Thread.currentThread().isInterrupted()).isTrue();
      LockSupport.parkNanos(1_000_000);
    }
  }

  void dropClients() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
    clients.clear();
  }

  String curl(String url) throws IOException, InterruptedException {
    Command.Result result =
        Command.of(Needs.program("curl"), "-fsS", "--proxy", banner.get("proxy"), url)
            .and("--cacert", folder.resolve("out/ca.pem"))
            .run();
    return result.out() + result.err();
  }

  JsonNode verdictSoFar() throws IOException {
    Socket call =
        send("control", "GET /v1/verdict HTTP/1.0\r\nAuthorization: Bearer " + TOKEN + "\r\n\r\n");
    assertThat(status(call)).isEqualTo(200);
    return JSON.readTree(call.getInputStream());
  }

  /** Sends SIGTERM, sees that the lab never complained, and gives its last verdict. */
  JsonNode stop() throws IOException, InterruptedException {
    process.toHandle().destroy();
    assertThat(process.inputReader().lines()).noneMatch(line -> line.contains("Exception"));
    assertThat(process.waitFor()).as(errors()).isZero();
    assertThat(errors()).isEmpty();
    return JSON.readTree(folder.resolve("out/verdict.json").toFile());
  }

  private String errors() throws IOException {
    return Files.readString(folder.resolve("errors"));
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    dropClients();
  }
}
