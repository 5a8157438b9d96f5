package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.SocketException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Absolute-form requests to a real origin. */
class ForwardingTest {
  private static final String OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

  @AutoClose final Server server = new Server();
  @AutoClose final Bench bench = new Bench("proxy: {upstream: [127.0.0.1, '*.invalid']}");
  @AutoClose final Wire client = bench.proxy();

  ForwardingTest() throws IOException {}

  private Wire originAfter(String request) throws IOException {
    client.send(request);
    return server.accept();
  }

  private Wire originAnswering(String response) throws IOException {
    Wire origin = originAfter(Wire.get(server.url("/")));
    origin.head();
    return origin.send(response);
  }

  private String post(String headers) {
    return "POST " + server.url("/") + " HTTP/1.1\r\nHost: h\r\n" + headers + "\r\n\r\n";
  }

  private void assertRecorded(Outcome outcome, int status, Entry.Ending ending) throws Exception {
    assertThat(bench.await(Entry.Close.class, 0).ended()).isEqualTo(ending);
    assertThat(bench.attempts().get(0).outcome()).isEqualTo(outcome);
    assertThat(bench.attempts().get(0).status()).isEqualTo(status);
    assertThat(bench.attempts().get(0).route()).isEqualTo(Route.PROXY);
    assertThat(bench.attempts().get(0).host()).isIn("127.0.0.1", "nowhere.invalid");
  }

  @Test
  void rewritesOnlyWhatBelongsToTheHop() throws Exception {
    Wire origin =
        originAfter(
            "GET "
                + server.url("/a|b%zz/../c?q=%20&")
                + " HTTP/1.1\r\nHost: wrong.test\r\nX-B: 2\r\nX-B: 1\r\n"
                + "Connection: X-Hop\r\nX-Hop: 1\r\nProxy-Connection: keep-alive\r\nProxy-Authorization: Basic eA==\r\n"
                + "Via: 1.0 first\r\nX-Forwarded-For: 10.0.0.1\r\n\r\n");

    assertThat(origin.head().lines())
        .containsExactly(
            "GET /a|b%zz/../c?q=%20& HTTP/1.1",
            "X-B: 2",
            "X-B: 1",
            "Host: " + server.authority(),
            "Via: 1.0 first, 1.1 proxyproof",
            "X-Forwarded-For: 10.0.0.1, 127.0.0.1",
            "");
    origin.send("HTTP/1.0 200 OK\r\nKeep-Alive: timeout=5\r\nContent-Length: 2\r\n\r\nok");
    assertThat(client.message())
        .isEqualTo("HTTP/1.1 200 OK\r\nContent-Length: 2\r\nVia: 1.0 proxyproof\r\n\r\nok");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
    assertThat(bench.attempts().get(0).path()).isEqualTo("/a|b%zz/../c");
    assertThat(bench.attempts().get(0).detail(Detail.HOST_HEADER)).isEqualTo("wrong.test");
  }

  @Test
  void reachesAnIpv6Literal() throws Exception {
    Wire origin = originAfter(Wire.get("http://[::ffff:127.0.0.1]:" + server.port() + "/a"));
    assertThat(origin.head()).startsWith("GET /a HTTP/1.1");
    origin.send(OK);

    assertThat(client.message()).endsWith("ok");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void passesA16KibUrl() throws Exception {
    String path = "/" + "a".repeat(16 << 10);
    Wire origin = originAfter(Wire.get(server.url(path)));
    assertThat(origin.head()).startsWith("GET " + path + " ");
    origin.send(OK);

    assertThat(client.message()).endsWith("ok");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void anHttp10ClientNeedsNoHostAndGetsNoChunks() throws Exception {
    Wire origin =
        originAfter("GET " + server.url("") + " HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
    assertThat(origin.head()).startsWith("GET / HTTP/1.1").contains("Host: " + server.authority());
    origin.send(
        "HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n");

    assertThat(client.rest()).startsWith("HTTP/1.1 200").endsWith("Connection: close\r\n\r\nok");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void answersPipelinedRequestsInOrderOverOneUpstream() throws Exception {
    Wire origin =
        originAfter(
            Wire.get(server.url("/1"))
                + Wire.get(server.url("/2")).replace("GET", "HEAD")
                + Wire.get(server.url("/3")));
    assertThat(origin.head()).startsWith("GET /1");
    assertThat(origin.send(OK).head()).startsWith("HEAD /2");
    assertThat(origin.send("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n").head())
        .startsWith("GET /3");
    origin.send("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");

    assertThat(client.message()).endsWith("ok");
    assertThat(client.head()).contains("Content-Length: 9");
    assertThat(client.message()).startsWith("HTTP/1.1 404");
    assertThat(bench.attempts()).extracting(Attempt::path).containsExactly("/1", "/2", "/3");
  }

  @Test
  void retriesOnlyASafeRequestOnAConnectionThatWasClosedUnderIt() throws Exception {
    Wire first = originAnswering(OK);
    client.message();
    client.send(Wire.get(server.url("/again")));
    first.head();
    first.close();
    Wire second = server.accept();
    assertThat(second.head()).startsWith("GET /again");
    second.send(OK);
    assertThat(client.message()).endsWith("ok");

    client.send(post("Content-Length: 0"));
    second.head();
    second.close();

    assertThat(client.message()).startsWith("HTTP/1.1 502");
  }

  @Test
  void relaysContinue() throws Exception {
    Wire origin = originAfter(post("Expect: 100-continue\r\nContent-Length: 2"));
    assertThat(origin.head()).contains("Expect: 100-continue");
    origin.send("HTTP/1.1 100 Continue\r\n\r\n");
    assertThat(client.head()).startsWith("HTTP/1.1 100");
    client.send("hi");
    assertThat(origin.take(2)).isEqualTo("hi");
    origin.send(OK);

    assertThat(client.message()).endsWith("ok").doesNotContain("close");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void relaysEarlyHints() throws Exception {
    originAnswering("HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK);

    assertThat(client.head()).startsWith("HTTP/1.1 103").contains("Link: </a>");
    assertThat(client.message()).endsWith("ok");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void aBadChunkNeverReachesTheOriginAsTheEnd() throws Exception {
    Wire origin = originAfter(post("Transfer-Encoding: chunked") + "2\r\nhi\r\n");
    origin.until("hi\r\n");
    client.send("zz\r\n");

    assertThat(origin.rest()).isEmpty();
    assertThat(client.rest()).startsWith("HTTP/1.1 400");
    assertRecorded(Outcome.MALFORMED, 400, Entry.Ending.COMPLETE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 9\r\n\r\nhalf",
        "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"
      })
  void anUploadThatIsAbandonedStaysIncomplete(String rest) throws Exception {
    Wire origin = originAfter("POST " + server.url("/") + " HTTP/1.1\r\nHost: h\r\n" + rest);
    origin.until("half");
    client.reset();

    assertThat(origin.rest()).isBlank();
    assertRecorded(Outcome.ABORTED, 0, Entry.Ending.ABORTED);
  }

  @Test
  void deliversTheReplyAfterAHalfClose() throws Exception {
    client.send(Wire.get(server.url("/"))).socket.shutdownOutput();
    Wire origin = server.accept();
    origin.head();
    origin.send(OK);

    assertThat(client.rest()).endsWith("ok");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void streamsEachChunkAtOnceAndPassesTrailers() throws Exception {
    Wire origin =
        originAnswering("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\none\r\n");
    client.until("one\r\n");
    origin.send("0\r\nSum: 1\r\n\r\n");

    assertThat(client.head()).isEqualTo("0\r\nSum: 1\r\n\r\n");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @Test
  void chunksABodyThatEndsWithItsConnection() throws Exception {
    originAnswering("HTTP/1.1 200 OK\r\n\r\nall").close();

    assertThat(client.message()).endsWith("\r\n\r\n3\r\nall\r\n0\r\n\r\n");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.COMPLETE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 9\r\n\r\nhalf",
        "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"
      })
  void anOriginThatDiesMidBodyLeavesACutResponse(String rest) throws Exception {
    originAnswering("HTTP/1.1 200 OK\r\n" + rest).close();

    assertThat(client.rest().strip()).endsWith("half");
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.TRUNCATED);
  }

  @Test
  void aResetDoesNotEndABodyThatRunsUntilClose() throws Exception {
    Wire origin = originAnswering("HTTP/1.1 200 OK\r\n\r\nhalf");
    client.until("half\r\n");
    origin.reset();

    assertThat(client.rest()).isEmpty();
    assertRecorded(Outcome.FORWARDED, 200, Entry.Ending.TRUNCATED);
  }

  @Test
  void aCutResponseToAnHttp10ClientEndsInAReset() throws Exception {
    Wire origin = originAfter("GET " + server.url("/") + " HTTP/1.0\r\n\r\n");
    origin.head();
    origin.send("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n").close();

    assertThatThrownBy(client::rest).isInstanceOf(SocketException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SSH-2.0-other\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n"
      })
  void noAnswerOrOneThatIsNotHttpIs502(String answer) throws Exception {
    originAnswering(answer).close();

    assertThat(client.message())
        .startsWith("HTTP/1.1 502")
        .contains("Proxy-Status: proxyproof; error=");
    assertRecorded(Outcome.UNREACHABLE, 502, Entry.Ending.COMPLETE);
  }

  @ParameterizedTest
  @CsvSource({
    "GET http://nowhere.invalid/, dns_error",
    "CONNECT nowhere.invalid:443, dns_error",
    "GET http://127.0.0.1:1/, connection_refused",
    "CONNECT 127.0.0.1:1, connection_refused"
  })
  void anUnreachableOriginIs502(String line, String error) throws Exception {
    Needs.sealed();

    assertThat(client.send(line + " HTTP/1.1\r\nHost: h\r\n\r\n").message())
        .startsWith("HTTP/1.1 502")
        .contains("error=" + error);
    assertRecorded(Outcome.UNREACHABLE, 502, Entry.Ending.COMPLETE);
  }

  @Test
  void relaysAWebSocketUpgrade() throws Exception {
    Wire origin =
        originAfter(
            Wire.get(server.url("/"), "Connection: keep-alive, Upgrade", "Upgrade: websocket")
                + "early");
    assertThat(origin.head()).contains("Connection: Upgrade\r\nUpgrade: websocket");
    origin.send(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\nfirst");

    assertThat(client.head()).startsWith("HTTP/1.1 101").contains("Upgrade: websocket");
    assertThat(client.take(5)).isEqualTo("first");
    client.send(" late").close();
    assertThat(origin.rest()).isEqualTo("early late");
    origin.close();
    assertRecorded(Outcome.FORWARDED, 101, Entry.Ending.COMPLETE);
  }

  @Test
  void refusesToForwardToItself() throws Exception {
    assertThat(client.send(Wire.get("http://127.0.0.1:" + bench.port + "/")).message())
        .contains("error=proxy_loop_detected");
    assertRecorded(Outcome.DENIED, 403, Entry.Ending.COMPLETE);
  }

  @Test
  void countsDownMaxForwards() throws Exception {
    String options = "OPTIONS " + server.url("") + " HTTP/1.1\r\nHost: h\r\nMax-Forwards: ";
    assertThat(client.send(options + "0\r\n\r\n").message()).startsWith("HTTP/1.1 200");

    assertThat(originAfter(options + "2\r\n\r\n").head())
        .startsWith("OPTIONS * ")
        .contains("Max-Forwards: 1");
  }

  @Test
  void putsAMockBehindASimulatedName() throws Exception {
    bench.forward = ServerUrl.parse(server.url("/mock/"));
    try (Wire tls =
        bench.tunnel("sim.test:443").tls(Bench.trusting(Bench.AUTHORITIES.lab()), "sim.test")) {
      tls.send(Wire.get("/a?b"));
      Wire origin = server.accept();
      assertThat(origin.head())
          .isEqualTo(
              "GET /mock/a?b HTTP/1.1\r\nHost: sim.test\r\nX-Forwarded-Proto: https\r\n\r\n");
      origin.send(
          "HTTP/1.1 302 Found\r\nLocation: http://sim.test/mock/c\r\nContent-Length: 2\r\n\r\nok");

      assertThat(tls.message()).contains("Location: https://sim.test/c\r\n").endsWith("ok");
    }
  }
}
