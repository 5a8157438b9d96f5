package dev.proxyproof;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import dev.proxyproof.testing.Needs;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which attempts an assertion counts, and when a fetch is complete. */
class CountingTest {
  private Lab lab;

  @BeforeEach
  void start() {
    Needs.sealed();
    lab = Lab.builder().page("https://a.test/file", "x".repeat(100_000)).allowBlindSpots().start();
  }

  @AfterEach
  void close() {
    if (lab != null) {
      lab.close();
    }
  }

  @Test
  void aTunnelAndItsFailedHandshakeAreOneAttempt() throws Exception {
    try (ProxyClient client = new ProxyClient(lab.proxyAddress())) {
      client.send("CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443\r\n\r\n").head();
      SSLSocket tls =
          (SSLSocket)
              ((SSLSocketFactory) SSLSocketFactory.getDefault())
                  .createSocket(client.socket(), "a.test", 443, true);
      assertThatThrownBy(tls::startHandshake).isInstanceOf(SSLException.class);
    }

    assertThat(lab).attempted("a.test").times(1).withOutcome(Outcome.TLS_FAILED);
    assertThatThrownBy(() -> assertThat(lab).attempted("a.test").atLeast(2))
        .hasMessageStartingWith("COUNT  a.test was attempted once");
  }

  @Test
  void aResponseThatIsStillBeingSentIsNotCompleted() throws Exception {
    lab.update(s -> s.yaml("faults: [{throttle: 1000}]").expect("a.test", Route.PROXY));
    try (ProxyClient client = new ProxyClient(lab.proxyAddress())) {
      assertThat(client.get("http://a.test/file").head()).contains(" 200 ");

      assertThat(lab).attempted("a.test").withStatus(200);
      assertThatThrownBy(() -> assertThat(lab).fetched("a.test"))
          .hasMessageContainingAll(
              "NOT-COMPLETED", "200, still being sent", "wait for the response");
      assertThatThrownBy(() -> assertThat(lab).passes()).hasMessageContaining("NOT-COMPLETED");
    }
  }

  @Test
  void aRequestThatWasUnansweredAtAnEarlierLookCountsOnce() throws Exception {
    try (ProxyClient client = new ProxyClient(lab.proxyAddress())) {
      // The page is answered once the whole body has come.
      client.send("PUT http://a.test/file HTTP/1.0\r\nContent-Length: 2\r\n\r\n1");
      assertThat(lab.attempts())
          .extracting(RecordedAttempt::outcome)
          .containsExactly(Outcome.ABORTED);
      assertThat(client.send("2").rest()).contains(" 200 ");
    }

    assertThat(lab.attempts()).extracting(RecordedAttempt::outcome).containsExactly(Outcome.SERVED);
    assertThat(lab).attempted("a.test").times(1);
    assertThat(lab.recording().toString()).doesNotContain("aborted");
  }

  @Test
  void aConnectionThatWasSilentAtAnEarlierLookCountsOnce() throws Exception {
    try (ProxyClient client = new ProxyClient(lab.proxyAddress())) {
      assertThat(lab.attempts())
          .extracting(RecordedAttempt::kind)
          .containsExactly(RecordedAttempt.Kind.CONNECTION);
      client.get("http://a.test/file").rest();
    }

    assertThat(lab.attempts())
        .extracting(RecordedAttempt::kind)
        .containsExactly(RecordedAttempt.Kind.REQUEST);
  }
}
