package dev.proxyproof.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.journal.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What handshakes and the KDC need of a connection. */
class LoginsTest {
  private static final String AUTH =
      "proxy: {auth: {user: ci, password: pw, schemes: [negotiate, ntlm]}}";
  private static final String START = "Proxy-Authorization: NTLM TlRMTVNTUAABAAAAAQAAAA==\r\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CONNECT sim.test:443 HTTP/1.1\r\n",
        "CONNECT sim.test:443 HTTP/1.0\r\nProxy-Connection: Keep-Alive\r\n",
        "GET http://sim.test/ HTTP/1.0\r\nConnection: keep-alive\r\n"
      })
  void aHandshakeKeepsItsConnection(String request) throws Exception {
    try (Bench bench = new Bench(AUTH);
        Wire wire = bench.proxy()) {
      assertThat(wire.send(request + START + "\r\n").message())
          .contains("Proxy-Authenticate: NTLM TlRM")
          .doesNotContain("close", "Negotiate");
      assertThat(wire.send(request + "Proxy-Authorization: NTLM TlRM\r\n\r\n").message())
          .startsWith("HTTP/1.1 407");
      assertThat(bench.attempts())
          .extracting(it -> it.detail(Detail.AUTH), it -> it.detail(Detail.AUTH_OFFERED))
          .containsExactly(tuple("begun", "negotiate,ntlm"), tuple("malformed", "negotiate,ntlm"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'0,0,0,2,48,0', another kind",
    "'0,9,0,0,1', over 65536 bytes",
    "'0,0,0,9,1', ends early"
  })
  void theKdcRefusesAndRecordsAMalformedRequest(String bytes, String reason) throws Exception {
    StringBuilder request = new StringBuilder();
    for (String each : bytes.split(",", -1)) {
      request.append((char) Integer.parseInt(each));
    }
    try (Bench bench = new Bench(AUTH);
        Wire wire = bench.proxy()) {
      wire.send(request.toString());
      wire.socket.shutdownOutput();
      assertThat(wire.rest()).as("a KRB-ERROR").matches("(?s)\0\0..~.*krbtgt.*");
      assertThat(bench.attempts())
          .singleElement()
          .extracting(Attempt::reason)
          .asString()
          .contains("the KDC refused", reason);
    }
  }

  @Test
  void withoutNegotiateThereIsNoKdc() throws Exception {
    try (Bench bench = new Bench("proxy: {auth: {user: ci, password: pw}}");
        Wire wire = bench.proxy()) {
      assertThat(wire.send("\0\0\0\0").head()).startsWith("HTTP/1.1 400");
      assertThat(bench.attempts()).extracting(Attempt::outcome).containsExactly(Outcome.MALFORMED);
    }
  }
}
