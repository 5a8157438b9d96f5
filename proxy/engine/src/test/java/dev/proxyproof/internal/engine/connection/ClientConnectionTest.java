package dev.proxyproof.internal.engine.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.Authenticator;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.journal.Outcome;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ClientConnectionTest {
  @AutoClose private final EmbeddedClient client = new EmbeddedClient();

  @Test
  void keepsAnAuthenticatorOfItsOwnUntilTheCredentialsChange() {
    Authenticator first = client.connection.authenticator(new ProxySettings.Auth("ci", "pw"));
    assertThat(client.connection.authenticator(new ProxySettings.Auth("ci", "pw"))).isSameAs(first);
    try (EmbeddedClient other = new EmbeddedClient()) {
      assertThat(other.connection.authenticator(new ProxySettings.Auth("ci", "pw")))
          .isNotSameAs(first);
    }
    assertThat(
            client
                .connection
                .authenticator(new ProxySettings.Auth("ci", "new"))
                .authenticate("Basic Y2k6cHc=", "GET", "/")
                .login())
        .isEqualTo(Login.WRONG);
  }

  @Test
  void onceSilencedItRecordsRequestsAndSendsNothing() {
    client.connection.silence();
    assertThat(client.send("GET http://a.test/ HTTP/1.1\r\nHost: a.test\r\n\r\n")).isEmpty();
    assertThat(client.all(Attempt.class))
        .extracting(Attempt::outcome)
        .containsExactly(Outcome.FAULT);
  }
}
