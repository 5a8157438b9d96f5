package dev.proxyproof.acceptance.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** A {@code proxyproof serve} that has said it is ready, with its API on the usual port. */
final class Served implements AutoCloseable {
  static final String API = "http://127.0.0.1:3129";
  static final String TOKEN = "a-token-for-tests";

  private final Host host;
  private final Process process;
  private final BufferedReader output;
  private final StringBuilder banner = new StringBuilder();

  Served(Host host, Command serve) throws IOException {
    this.host = host;
    process = serve.env("PROXYPROOF_TOKEN", TOKEN).builder().redirectErrorStream(true).start();
    output = process.inputReader(UTF_8);
    for (String line = output.readLine(); !"ready".equals(line); line = output.readLine()) {
      assertThat(line).as("the lab ended, saying:%n%s", banner).isNotNull();
      banner.append(line).append('\n');
    }
  }

  String banner() {
    return banner.toString();
  }

  /** Calls the control API with curl, which gets any further arguments. */
  String call(String path, Object... arguments) throws IOException, InterruptedException {
    Command.Result result =
        host.command(
                "curl", "-sS", "--fail-with-body", "--oauth2-bearer", TOKEN, API + "/v1/" + path)
            .and(arguments)
            .run();
    assertThat(result.exit()).as(result.out() + result.err()).isZero();
    return result.out();
  }

  JsonNode json(String path, Object... arguments) throws IOException, InterruptedException {
    return new ObjectMapper().readTree(call(path, arguments));
  }

  /** A query for all that follows a new checkpoint. */
  String sinceNow() throws IOException, InterruptedException {
    return "?since=" + json("checkpoint", "-X", "POST").path("time").asText();
  }

  /** Each error in the verdict so far, as its code and then its host, if it has one. */
  List<String> errors(String query) throws IOException, InterruptedException {
    return Run.findings(json("verdict" + query), "error");
  }

  /** Runs {@code verify --lab} on {@code scenario.yaml}. */
  Command.Result verify(Object... arguments) throws IOException, InterruptedException {
    return host.proxyproof("verify", "scenario.yaml", "--lab", API)
        .and(arguments)
        .env("PROXYPROOF_TOKEN", TOKEN)
        .run();
  }

  /** Sends SIGTERM, and waits for the end. */
  Command.Result stop() throws InterruptedException {
    process.toHandle().destroy();
    return end();
  }

  /** Waits for the lab to end, and gives what it printed after its banner. */
  Command.Result end() throws InterruptedException {
    String rest = output.lines().collect(Collectors.joining("\n"));
    return new Command.Result(process.waitFor(), rest, "");
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
    kill();
  }
}
