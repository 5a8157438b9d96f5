package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.ForwardUrl;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.io.IOException;
import java.net.SocketException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TcpForwardTest {
  private static final String OPEN = "network: {direct: open}\n";

  @AutoClose final Server server = new Server();

  TcpForwardTest() throws IOException {}

  private Bench bench(String scenario) throws IOException {
    Bench bench = new Bench(scenario);
    bench.forward = ForwardUrl.parse("tcp://" + server.authority()).server();
    return bench;
  }

  private static Wire connect(Bench bench, Route route) throws IOException {
    return route == Route.DIRECT ? bench.direct("sim.test", 5432) : bench.tunnel("sim.test:5432");
  }

  private static void assertReset(Bench bench) {
    assertThatThrownBy(
            () -> {
              try (Wire client = connect(bench, Route.DIRECT)) {
                client.take(1);
              }
            })
        .isInstanceOf(SocketException.class);
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void carriesAProtocolWhoseServerSpeaksFirst(Route route) throws Exception {
    try (Bench bench = bench(OPEN);
        Wire client = connect(bench, route)) {
      Wire origin = server.accept().send("220 hello\r\n");
      assertThat(client.until("\n")).isEqualTo("220 hello\r\n");
      assertThat(bench.all(Entry.Reply.class)).hasSize(1);
      client.send("\0QUIT").socket.shutdownOutput();
      assertThat(origin.rest()).isEqualTo("\0QUIT");
      origin.send("bye").close();
      assertThat(client.rest()).isEqualTo("bye");

      Entry.Close close = bench.await(Entry.Close.class, 0);
      assertThat(close.bytesIn()).isEqualTo(5);
      assertThat(close.bytesOut()).isEqualTo(14);
      assertThat(close.ended()).isEqualTo(Entry.Ending.COMPLETE);
      assertThat(bench.attempts())
          .singleElement()
          .returns(route, Attempt::route)
          .returns("sim.test", Attempt::host)
          .returns(5432, Attempt::port)
          .returns(Outcome.FORWARDED, Attempt::outcome)
          .returns(route == Route.DIRECT ? 0 : 200, Attempt::status)
          .returns(
              route == Route.DIRECT ? Attempt.Kind.CONNECTION : Attempt.Kind.TUNNEL, Attempt::kind);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\r\n\0\0\0\b", "\u0016\u0003\u0001", "GET / HTTP/1.1\r\n\r\n"})
  void passesOnWhatADirectClientSendsAtOnce(String first) throws Exception {
    try (Bench bench = bench(OPEN + "proxy: {intercept: true}");
        Wire client = connect(bench, Route.DIRECT)) {
      client.send(first).socket.shutdownOutput();

      assertThat(server.accept().rest()).isEqualTo(first);
      assertThat(bench.all(Entry.Reply.class)).isEmpty();
    }
  }

  @Test
  void leavesTheNetworkToBlockIt() throws Exception {
    try (Bench bench = bench("")) {
      assertReset(bench);
      assertThat(bench.attempts()).singleElement().returns(Outcome.BLOCKED, Attempt::outcome);
    }
  }

  @Test
  void resetsADirectClientWhenTheServerIsDown() throws Exception {
    try (Bench bench = bench(OPEN)) {
      server.close();
      assertReset(bench);
      assertThat(bench.attempts())
          .singleElement()
          .returns(Outcome.UNREACHABLE, Attempt::outcome)
          .returns(server.authority() + " refused the connection", Attempt::reason);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"reset: true", "respond: {status: 200, text: no}"})
  void aFaultStrikesADirectConnection(String effect) throws Exception {
    String faults = "faults: [{method: CONNECT, hang: true}, {times: 1, " + effect + "}]";
    try (Bench bench = bench(OPEN + faults)) {
      assertReset(bench);
      try (Wire client = connect(bench, Route.DIRECT)) {
        server.accept().send("hello");
        assertThat(client.take(5)).isEqualTo("hello");
      }
      assertThat(bench.attempts())
          .extracting(Attempt::outcome)
          .containsExactly(Outcome.FAULT, Outcome.FORWARDED);
    }
  }

  @Test
  void anInterceptingProxyOpensItsTlsAndChecksTheRealName() throws Exception {
    String ca = Json.write(Bench.AUTHORITIES.lab().pem());
    try (Bench far = new Bench(OPEN);
        Bench bench = new Bench("proxy: {intercept: true, upstreamCa: " + ca + "}")) {
      bench.forward =
          ForwardUrl.parse("tcp://127.0.0.1:" + far.directPort("sim.test", 443)).server();
      try (Wire client =
          bench
              .tunnel("sim.test:443")
              .tls(Bench.trusting(Bench.AUTHORITIES.corporate()), "sim.test")) {
        assertThat(client.send(Wire.get("/a")).message()).endsWith("GET /a");
      }
      assertThat(bench.attempts().get(1).detail(Detail.CA)).isEqualTo("corporate");
    }
  }
}
