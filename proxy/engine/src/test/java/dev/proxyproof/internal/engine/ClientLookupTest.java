package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.proxyproof.internal.engine.connection.ClientLookup;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.journal.Outcome;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The question "who is this?", which a listener may ask about each connection. */
class ClientLookupTest {
  private static final DirectDial DIAL =
      new DirectDial(new Endpoint("sim.test", 80), "198.18.1.0", List.of());
  private static final ClientProcess FOUND =
      new ClientProcess(7, "found", null, List.of(), false, null);

  private final CompletableFuture<List<Integer>> askedPorts = new CompletableFuture<>();
  private final CompletableFuture<ClientProcess> answer = new CompletableFuture<>();
  private final ClientLookup lookup =
      new ClientLookup() {
        @Override
        public CompletionStage<ClientProcess> onArrival(
            InetSocketAddress local, InetSocketAddress remote) {
          askedPorts.complete(List.of(local.getPort(), remote.getPort()));
          return answer;
        }

        @Override
        public ClientProcess beforeRecording(
            Attempt attempt, InetSocketAddress local, InetSocketAddress remote) {
          return "/late".equals(attempt.path()) && attempt.status() == 200 ? FOUND : null;
        }
      };

  private Wire connect(Bench bench, boolean direct) throws IOException {
    Wire wire =
        new Wire(
            bench.listen(
                direct
                    ? new Ingress.Direct((local, remote) -> DIAL, lookup)
                    : new Ingress.Proxy(lookup)));
    assertThat(askedPorts.join())
        .containsExactly(wire.socket.getPort(), wire.socket.getLocalPort());
    return wire;
  }

  private static void assertAttempts(Bench bench, Outcome outcome, String... names) {
    assertThat(bench.attempts()).extracting(Attempt::outcome).containsOnly(outcome);
    assertThat(bench.attempts())
        .extracting(a -> a.process() == null ? null : a.process().name())
        .containsExactly(names);
  }

  @Test
  void aBlockedConnectionIsResetOnlyAfterTheAnswer() throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = connect(bench, true)) {
      bench.skip(Duration.ZERO);
      wire.send("a write fails once the reset has come");
      assertThat(bench.attempts()).isEmpty();
      answer.complete(FOUND);
      assertThatThrownBy(wire::rest).isInstanceOf(SocketException.class);
      assertAttempts(bench, Outcome.BLOCKED, "found");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyAttemptGetsTheProcessAndNoInputIsLost(boolean direct) throws Exception {
    try (Bench bench = new Bench("network: {direct: open}");
        Wire wire = connect(bench, direct)) {
      wire.send(Wire.get("http://sim.test/a") + Wire.get("http://sim.test/b"))
          .socket
          .shutdownOutput();
      bench.skip(Duration.ZERO);
      answer.complete(FOUND);
      assertThat(wire.rest()).contains("GET /a").endsWith("GET /b");
      assertAttempts(bench, Outcome.SERVED, "found", "found");
    }
  }

  @Test
  void aDrainWaitsForTheAnswer() throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = connect(bench, true)) {
      bench.drainAndOnceItWaits(() -> answer.complete(FOUND));
      assertAttempts(bench, Outcome.BLOCKED, "found");
      assertThatThrownBy(wire::rest).isInstanceOf(SocketException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDrainThatGetsNoAnswerRecordsTheAttemptOnceWithoutIt(boolean direct) throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = connect(bench, direct)) {
      wire.send(Wire.get("http://sim.test/"));
      bench.engine.drain();
      assertThat(bench.attempts()).extracting(Attempt::host).containsExactly("sim.test");
      answer.complete(FOUND);
      bench.engine.cutConnections();
      assertAttempts(bench, direct ? Outcome.BLOCKED : Outcome.SERVED, (String) null);
    }
  }

  @Test
  void aRequestIsRecordedThoughItsClientResetsBeforeTheAnswer() throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = connect(bench, false)) {
      wire.send(Wire.get("http://sim.test/a"));
      bench.skip(Duration.ZERO);
      wire.reset();
      bench.engine.drain();
      assertThat(bench.attempts())
          .extracting(Attempt::host, Attempt::path)
          .containsExactly(tuple("sim.test", "/a"));
    }
  }

  @Test
  void aFailedLookupCostsOnlyTheName() throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = connect(bench, false)) {
      answer.completeExceptionally(new IOException("the process has gone"));
      assertThat(wire.send(Wire.get("http://sim.test/a")).message()).endsWith("GET /a");
      assertAttempts(bench, Outcome.SERVED, (String) null);
    }
  }

  @Test
  void aProcessThatIsFoundLateNamesTheRestOfItsConnection() throws Exception {
    try (Bench bench = new Bench("");
        Wire wire = connect(bench, false)) {
      answer.complete(null);
      for (String path : List.of("/a", "/late", "/b")) {
        wire.send(Wire.get("http://sim.test" + path)).message();
      }
      assertAttempts(bench, Outcome.SERVED, null, "found", "found");
    }
  }
}
