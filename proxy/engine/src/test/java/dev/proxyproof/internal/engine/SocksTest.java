package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The SOCKS5 port, byte for byte. */
class SocksTest {
  private static final String NO_LOGIN = "\5\1\0";
  private static final String WITH_LOGIN = "\5\2\0\2";
  private static final String AUTH = "proxy: {socks: true, auth: {user: ci, password: 'p@ß'}}";

  private static String connect(String host, int port) {
    return "\5\1\0\3" + (char) host.length() + host + (char) (port >> 8) + (char) (port & 0xff);
  }

  private static String login(String password) {
    return "\1\2ci" + (char) password.length() + password;
  }

  private static String reply(int code) {
    return "\5" + (char) code + "\0\1\0\0\0\0\0\0";
  }

  private static Wire socks(Bench bench) throws IOException {
    return new Wire(bench.listen(Ingress.SOCKS));
  }

  @Test
  void servesAllThatCameInOnePacket() throws Exception {
    try (Bench bench = new Bench(AUTH);
        Wire wire = socks(bench)) {
      wire.send(WITH_LOGIN + login("p@\303\237") + connect("sim.test", 80) + Wire.get("/a"));

      assertThat(wire.take(14)).isEqualTo("\5\2\1\0" + reply(0));
      assertThat(wire.message()).startsWith("HTTP/1.1 200").endsWith("GET /a");
      assertThat(bench.attempts())
          .hasSize(2)
          .allSatisfy(
              each -> {
                assertThat(each.route()).isEqualTo(Route.PROXY);
                assertThat(each.details())
                    .containsEntry(Detail.PROXY_PROTOCOL, "socks5")
                    .containsEntry(Detail.ASKED_BY, "name")
                    .containsEntry(Detail.USER, "ci");
              });
    }
  }

  @Test
  void namesAnAddressThatTheClientResolvedItself() throws Exception {
    try (Bench bench =
            new Bench("{proxy: {socks: true}, network: {records: {sim.test: [192.0.2.7]}}}");
        Wire wire = socks(bench)) {
      for (char each : (NO_LOGIN + "\5\1\0\1\300\0\2\7\1\273").toCharArray()) {
        wire.send(String.valueOf(each));
      }

      assertThat(wire.take(12)).isEqualTo("\5\0" + reply(0));
      Wire tls = wire.tls(Bench.trusting(Bench.AUTHORITIES.lab()), "sim.test");
      assertThat(tls.send(Wire.get("/a")).message()).endsWith("GET /a");
      assertThat(bench.attempts().get(1).host()).isEqualTo("sim.test");
      assertThat(bench.attempts().get(1).details())
          .containsEntry(Detail.ASKED_BY, "address")
          .containsEntry(Detail.ADDRESS, "192.0.2.7");
    }
  }

  @Test
  void relaysToAnUpstream() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Bench bench = new Bench("proxy: {socks: true, upstream: [127.0.0.1]}");
        Wire wire =
            socks(bench).send(NO_LOGIN + connect("127.0.0.1", server.getLocalPort()) + "ping");
        Wire origin = new Wire(server.accept())) {
      assertThat(origin.take(4)).isEqualTo("ping");
      origin.send("pong").close();
      assertThat(wire.rest()).isEqualTo("\5\0" + reply(0) + "pong");
    }
  }

  static Stream<Arguments> refusals() {
    String open = "proxy: {socks: true}";
    String asks = NO_LOGIN + connect("sim.test", 80);
    return Stream.of(
        Arguments.of(
            AUTH, WITH_LOGIN + login(""), "\5\2\1\377", Outcome.AUTH_REQUIRED, "none were sent"),
        Arguments.of(AUTH, NO_LOGIN, "\5\377", Outcome.AUTH_REQUIRED, "none were sent"),
        Arguments.of(
            AUTH,
            WITH_LOGIN + login("no") + connect("sim.test", 80),
            "\5\2\1\377",
            Outcome.AUTH_REQUIRED,
            "wrong"),
        Arguments.of(
            AUTH,
            WITH_LOGIN + login("p%40%C3%9F"),
            "\5\2\1\377",
            Outcome.AUTH_REQUIRED,
            "percent-encoded"),
        Arguments.of(
            AUTH,
            WITH_LOGIN + connect("sim.test", 80),
            "\5\2\1\377",
            Outcome.MALFORMED,
            "not valid"),
        Arguments.of(open, "\5\1\2", "\5\377", Outcome.MALFORMED, "insists on a login"),
        Arguments.of(open, "\5\0", "\5\377", Outcome.MALFORMED, "SOCKS5"),
        Arguments.of(open, "\5\7\0", "\5\377", Outcome.MALFORMED, "halfway"),
        Arguments.of(open, "\4\1\0P\300\0\2\7\0", "\0[\0\0\0\0\0\0", Outcome.MALFORMED, "SOCKS4"),
        Arguments.of(open, Wire.get("http://sim.test/"), "\5\377", Outcome.MALFORMED, "HTTP"),
        Arguments.of(
            open, NO_LOGIN + "\5\2\0\1\0\0\0\0\0\0", "\5\0" + reply(7), Outcome.MALFORMED, "BIND"),
        Arguments.of(
            open, NO_LOGIN + "\5\3\0\1\0\0\0\0\0\0", "\5\0" + reply(7), Outcome.MALFORMED, "UDP"),
        Arguments.of(
            open, NO_LOGIN + "\5\1\0\7", "\5\0" + reply(1), Outcome.MALFORMED, "not valid"),
        Arguments.of(
            open,
            NO_LOGIN + connect("a\r\nb", 80),
            "\5\0" + reply(1),
            Outcome.MALFORMED,
            "no valid host"),
        Arguments.of("{}", asks, "\5\0" + reply(2), Outcome.DENIED, "no SOCKS proxy"),
        Arguments.of(
            "proxy: {socks: true, deny: [sim.test]}",
            asks + "early",
            "\5\0" + reply(2),
            Outcome.DENIED,
            "deny list"),
        Arguments.of(
            "{proxy: {socks: true}, faults: [{host: sim.test, method: CONNECT, respond: {status: 200}}]}",
            asks,
            "\5\0" + reply(2),
            Outcome.FAULT,
            "fault"));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void refusesInTheProtocolAndLeavesOneEntry(
      String settings, String sent, String answer, Outcome outcome, String reason)
      throws Exception {
    try (Bench bench = new Bench(settings);
        Wire wire = socks(bench).send(sent)) {
      wire.socket.shutdownOutput();

      assertThat(wire.rest()).isEqualTo(answer);
      bench.engine.drain();
      assertThat(bench.attempts()).hasSize(1);
      assertThat(bench.attempts().get(0).outcome()).isEqualTo(outcome);
      assertThat(bench.attempts().get(0).reason()).contains(reason);
    }
  }

  @Test
  void givesUpOnAHandshakeThatStalls() throws Exception {
    try (Bench bench = new Bench("proxy: {socks: true}");
        Wire wire = socks(bench).send(NO_LOGIN + "\5\1")) {
      assertThat(wire.take(2)).isEqualTo("\5\0");
      bench.skip(Limits.HANDSHAKE.plusSeconds(1));

      assertThat(wire.rest()).isEqualTo(reply(1));
      assertThat(bench.attempts().get(0).reason()).contains("halfway");
    }
  }

  @Test
  void takesCapturedConnectionsAtTheProxysOwnAddressAlone() throws Exception {
    try (Bench bench =
            new Bench(
                "{proxy: {socks: true, address: 'proxy.corp.test:8080'}, network: {direct: open}}");
        Wire socks = bench.direct("proxy.corp.test", 1080);
        Wire http = bench.direct("proxy.corp.test", 8080);
        Wire otherPort = bench.direct("proxy.corp.test", 8081);
        Wire otherHost = bench.direct("other.corp.test", 8080)) {
      assertThat(socks.send(NO_LOGIN + connect("sim.test", 80)).take(12)).endsWith(reply(0));
      for (Wire wire : List.of(http, otherPort, otherHost)) {
        wire.send(Wire.get("http://sim.test/")).message();
      }

      assertThat(bench.attempts())
          .extracting(Attempt::route)
          .containsExactly(Route.PROXY, Route.PROXY, Route.DIRECT, Route.DIRECT);
    }
  }

  @Test
  void refusesHttpWhereSocksIsTheOnlyProxy() throws Exception {
    try (Bench bench = new Bench("proxy: {socks: only}");
        Wire wire = bench.proxy()) {
      assertThat(wire.send(Wire.get("http://sim.test/")).message())
          .startsWith("HTTP/1.1 403")
          .contains("no HTTP proxy");
    }
  }

  @Test
  void takesTheUsersNameWithItsDomainAsBasicDoes() throws Exception {
    try (Bench bench =
            new Bench("proxy: {socks: true, auth: {user: ci, password: p, domain: CORP}}");
        Wire right = socks(bench).send(WITH_LOGIN + "\1\7CORP\\ci\1p");
        Wire wrong = socks(bench).send(WITH_LOGIN + "\1\7ACME\\ci\1p")) {
      assertThat(right.take(4)).isEqualTo("\5\2\1\0");
      assertThat(wrong.take(4)).isEqualTo("\5\2\1\377");
    }
  }
}
