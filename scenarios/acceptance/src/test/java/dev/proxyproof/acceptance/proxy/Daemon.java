package dev.proxyproof.acceptance.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A proxy in a process of its own, ours or Squid, with its logs in {@code out}. */
record Daemon(Process process, BufferedReader output, int port, Path out) implements AutoCloseable {
  /** The login that Squid demands, as a URL has it. */
  static final String LOGIN = "ci:p%40ss";

  /** {@code proxyproof serve}, from the jar. */
  static Daemon lab(Path dir, String scenario, String... jvmOptions) throws IOException {
    Needs.sealed();
    Path out = Files.createTempDirectory(dir, "lab");
    Path file = Files.writeString(Files.createTempFile(dir, "lab", ".yaml"), scenario);
    Command command =
        Command.of(Command.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
            .and((Object[]) jvmOptions)
            .and("-jar", Command.jar(), "serve", file, "--out", out)
            .and("--proxy-port", 0, "--dns-port", 0);
    return start(command.in(dir), out, "^proxy .*:(\\d+)$");
  }

  /** Squid with its built-in defaults, a login and a denied host. */
  static Daemon squid(Path dir) throws Exception {
    Needs.sealed();
    Path out = Files.createTempDirectory(dir, "squid");
    int port;
    try (ServerSocket free = Fixtures.listener()) {
      port = free.getLocalPort();
    }
    Files.writeString(out.resolve("hosts"), "127.0.0.1 origin.test denied.test\n");
    Files.writeString(
        out.resolve("users"),
        "ci:" + Command.of(Needs.program("openssl"), "passwd", "-apr1", "p@ss").output());
    Files.writeString(
        out.resolve("squid.conf"),
        Files.readString(Fixtures.scripts().resolve("compare/squid.conf"))
            .replace("@OUT@", out.toString())
            .replace("@PORT@", Integer.toString(port)));
    // Squid will not stay root, and its own user could not read the test's folder.
    Command command =
        Command.of("unshare", "--user", "--map-user=1000", "--map-group=1000")
            .and(Needs.program("squid"), "-N", "-d1", "-f", out.resolve("squid.conf"))
            .and("-n", "test" + ProcessHandle.current().pid() + "x" + port);
    return start(command.in(out), out, "Accepting HTTP.* local=127.0.0.1:(\\d+)");
  }

  private static Daemon start(Command command, Path out, String ready) throws IOException {
    Process process = command.builder().redirectErrorStream(true).start();
    BufferedReader output = process.inputReader(UTF_8);
    StringBuilder said = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      Matcher port = Pattern.compile(ready).matcher(line);
      if (port.find()) {
        return new Daemon(process, output, Integer.parseInt(port.group(1)), out);
      }
      said.append(line).append('\n');
    }
    throw new AssertionError("the proxy did not start:\n" + said);
  }

  /** Sends SIGTERM, and gives what it printed before its clean exit. */
  String stop() throws InterruptedException {
    process.toHandle().destroy();
    String said = output.lines().collect(Collectors.joining("\n"));
    assertThat(process.waitFor()).as(said).isZero();
    return said;
  }

  List<JsonNode> journal() throws IOException {
    return new Run(0, "", "", out).journal();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
