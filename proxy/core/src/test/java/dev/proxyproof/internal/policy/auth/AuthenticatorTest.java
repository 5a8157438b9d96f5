package dev.proxyproof.internal.policy.auth;

import static dev.proxyproof.internal.policy.auth.Handshakes.NTLM_START;
import static dev.proxyproof.internal.policy.auth.Handshakes.auth;
import static dev.proxyproof.internal.policy.auth.Handshakes.base64;
import static dev.proxyproof.internal.policy.auth.Handshakes.digest;
import static dev.proxyproof.internal.policy.auth.Handshakes.kerberos;
import static dev.proxyproof.internal.policy.auth.Handshakes.ntlm;
import static dev.proxyproof.internal.policy.auth.Handshakes.token;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.policy.ProxySettings;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuthenticatorTest {
  private static final ProxySettings.Auth ALL = auth("negotiate, ntlm, digest, basic");
  private static final Instant FUTURE = Instant.parse("2100-01-01T00:00:00Z");

  private final LoginHistory history = new LoginHistory();
  private Authenticator connection = new Authenticator(ALL, history);

  private Authenticator.Result send(@Nullable String header) {
    return connection.authenticate(header, "GET", "http://a.test/a");
  }

  private Login login(@Nullable String header) {
    return send(header).login();
  }

  private void reconnect() {
    connection = new Authenticator(ALL, history);
  }

  private byte[] ntlmChallenge(String scheme) {
    Authenticator.Result begun = send(scheme + " " + NTLM_START);
    assertThat(begun.login()).isEqualTo(Login.BEGUN);
    assertThat(begun.offers()).singleElement().asString().startsWith(scheme + " TlRM");
    return token(begun.offers().get(0));
  }

  private boolean leaks(String authorization) {
    return CredentialLeaks.isIn(authorization, "GET", ALL, history);
  }

  @Test
  void offersTheSchemesInTheirOrder() {
    assertThat(send(null).offers())
        .map(offer -> offer.replaceFirst(" realm.*(algorithm=[^,]*).*", " $1"))
        .containsExactly(
            "Negotiate",
            "NTLM",
            "Digest algorithm=SHA-256",
            "Digest algorithm=MD5",
            "Basic realm=\"proxyproof\"");
  }

  @ParameterizedTest
  @CsvSource({
    "alice:p@ß, UTF-8, OK",
    "alice:p@ß, ISO-8859-1, OK",
    "CORP\\alice:p@ß, UTF-8, OK",
    "alice@corp.test:p@ß, UTF-8, OK",
    "OTHER\\alice:p@ß, UTF-8, WRONG",
    "alice:p@, UTF-8, WRONG",
    "alice, UTF-8, WRONG",
    "alice:p%40%C3%9F, UTF-8, PERCENT_ENCODED",
    "CORP%5Calice:p@ß, UTF-8, PERCENT_ENCODED"
  })
  void basicLogsInOneRequest(String pair, Charset charset, Login expected) {
    assertThat(login("basic  " + base64(pair.getBytes(charset)))).isEqualTo(expected);
    assertThat(login(null)).isEqualTo(Login.ABSENT);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void digestChecksThePasswordAndTakesEachCountOnce(int offer) {
    String challenge = send(null).offers().get(offer);
    assertThat(login(digest(challenge, "other", 1))).isEqualTo(Login.WRONG);
    assertThat(login(digest(challenge, "p%40%C3%9F", 1))).isEqualTo(Login.PERCENT_ENCODED);
    assertThat(login(digest(challenge, "p@ß", 2))).isEqualTo(Login.OK);
    assertThat(login(null)).isEqualTo(Login.ABSENT);
    reconnect();
    assertThat(login(digest(challenge, "p@ß", 1))).isEqualTo(Login.OK);

    Authenticator.Result replayed = send(digest(challenge, "p@ß", 1));
    assertThat(replayed.login()).isEqualTo(Login.STALE);
    assertThat(replayed.offers().get(offer)).endsWith("stale=true");
    assertThat(login(digest(challenge.replace("nonce=\"", "nonce=\"0"), "p@ß", 1)))
        .isEqualTo(Login.STALE);
  }

  @Test
  void digestHoldsForOneMethodTargetAndAlgorithm() {
    String header = digest(send(null).offers().get(3), "p@ß", 1);
    assertThat(connection.authenticate(header, "PUT", "/a").login()).isEqualTo(Login.WRONG);
    assertThat(connection.authenticate(header, "GET", "/b").login()).isEqualTo(Login.MALFORMED);
    connection = new Authenticator(auth("digest-sha256"), history);
    assertThat(login(header)).isEqualTo(Login.OTHER_SCHEME);
  }

  @ParameterizedTest
  @CsvSource({
    "NTLM, CORP, alice, p@ß, OK",
    "NTLM, corp.test, ALICE, p@ß, OK",
    "NTLM, '', alice, p@ß, OK",
    "NTLM, '', alice@corp.test, p@ß, OK",
    "Negotiate, CORP, alice, p@ß, OK",
    "Negotiate, CORP, alice, other, WRONG",
    "NTLM, CORP, alice, other, WRONG",
    "NTLM, CORP, bob, p@ß, WRONG",
    "NTLM, OTHER, alice, p@ß, WRONG_DOMAIN",
    "NTLM, CORP, alice, p%40%C3%9F, PERCENT_ENCODED"
  })
  void ntlmLogsInItsConnectionAlone(
      String scheme, String domain, String user, String password, Login expected) throws Exception {
    String answer = scheme + " " + base64(ntlm(ntlmChallenge(scheme), domain, user, password));
    assertThat(login(answer)).isEqualTo(expected);
    assertThat(login(null)).isEqualTo(expected == Login.OK ? Login.OK : Login.ABSENT);
    reconnect();
    assertThat(login(null)).isEqualTo(Login.ABSENT);
    assertThat(login(answer)).isEqualTo(Login.OTHER_CONNECTION);
    ntlmChallenge(scheme);
    assertThat(login(answer)).isEqualTo(Login.WRONG);
  }

  @Test
  void aNewHandshakeLogsTheConnectionOut() throws Exception {
    assertThat(login("NTLM " + base64(ntlm(ntlmChallenge("NTLM"), "", "alice", "p@ß"))))
        .isEqualTo(Login.OK);
    ntlmChallenge("NTLM");
    assertThat(login(null)).isEqualTo(Login.ABSENT);
  }

  @ParameterizedTest
  @CsvSource({"24, NTLM_V1", "0, WRONG"})
  void refusesNtlmV1AndAnonymousLogins(int length, Login expected) {
    ntlmChallenge("NTLM");
    assertThat(login("NTLM " + base64(ntlm(new byte[length], "", "alice")))).isEqualTo(expected);
  }

  @Test
  void aKerberosTokenLogsInOneConnection() {
    String header = kerberos(ALL, "HTTP", FUTURE, Instant.now());
    assertThat(send(header).mechanism()).isEqualTo("kerberos");
    assertThat(List.of(login(null), login(header))).containsOnly(Login.OK);
    reconnect();
    assertThat(send(header).reason()).endsWith("the same token was sent before");
  }

  @Test
  void refusesTicketsThatAreNotValid() {
    Instant now = Instant.now();
    Instant earlier = now.minusSeconds(3600);
    ProxySettings.Auth old =
        new ProxySettings.Auth("alice", "old", ALL.domain(), ALL.schemes(), true);
    assertThat(send(kerberos(old, "HTTP", FUTURE, now)).reason()).contains("new password");
    assertThat(send(kerberos(ALL, "krbtgt", FUTURE, now)).reason()).contains("another service");
    assertThat(send(kerberos(ALL, "HTTP", earlier, now)).reason()).contains("expired");
    assertThat(send(kerberos(ALL, "HTTP", FUTURE, earlier)).reason()).contains("5 minutes");
    assertThat(login(null)).isEqualTo(Login.ABSENT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Basic",
        "Basic !!!",
        "Digest",
        "Digest username=\"alice",
        "Digest a=1, a=2",
        "NTLM AAAA",
        "NTLM TlRMTVNTUAA=",
        "NTLM TlRMTVNTUAACAAAA",
        "Negotiate",
        "Negotiate YA==",
        "Negotiate YP8=",
        "Negotiate oQIwAA==",
        "Negotiate YAgGBisGAQUFAg=="
      })
  void aMalformedLoginIsOfferedTheSchemesAgain(String header) {
    assertThat(login(header)).isEqualTo(Login.MALFORMED);
    assertThat(send(header).offers()).hasSize(5);
  }

  @Test
  void deepNestingIsMalformed() {
    byte[] nested = new byte[40_000];
    for (int i = 0; i < nested.length; i++) {
      nested[i] = (byte) (i % 2 == 0 ? 0xa1 : 0x80);
    }
    assertThat(login("Negotiate " + base64(nested))).isEqualTo(Login.MALFORMED);
    assertThat(new Kdc(ALL, List.of("proxy")).answer(nested).login()).isEqualTo(Login.MALFORMED);
  }

  @ParameterizedTest
  @CsvSource({
    "NTLM " + NTLM_START + ", ntlm",
    "Bearer x, bearer",
    "hunter2, unknown",
    "'', unknown"
  })
  void namesASchemeThatIsNotOfferedButNoSecret(String header, String scheme) {
    connection = new Authenticator(auth("basic"), history);
    assertThat(login(header)).isEqualTo(Login.OTHER_SCHEME);
    assertThat(send(header).scheme()).isEqualTo(scheme);
  }

  @Test
  void seesTheProxysCredentialsInAnOriginsHeaderByEachScheme() throws Exception {
    String digest = "Digest realm=\"origin\", nonce=\"n\", algorithm=MD5";
    byte[] ntlm = new NtlmMessage(token("NTLM " + NTLM_START)).reply(new Account(ALL), new byte[8]);
    CredentialLeaks.noteChallenge("NTLM " + base64(ntlm), history);
    for (String password : List.of("p@ß", "the origin's own")) {
      ProxySettings.Auth owner =
          new ProxySettings.Auth("alice", password, ALL.domain(), ALL.schemes(), true);
      assertThat(
              List.of(
                  "Basic " + base64(("alice:" + password).getBytes(UTF_8)),
                  digest(digest, password, 1),
                  "NTLM " + base64(ntlm(ntlm, "CORP", "alice", password)),
                  "Negotiate " + base64(ntlm(ntlm, "CORP", "alice", password)),
                  kerberos(owner, "HTTP", FUTURE, Instant.now())))
          .allMatch(header -> leaks(header) == password.equals(ALL.password()));
    }
    assertThat(List.of("NTLM " + NTLM_START, "Bearer x", "Negotiate !")).noneMatch(this::leaks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "user: a, schemes: [ntml] | 'ntlm'",
        "user: a, schemes: [] | at least one",
        "user: a, domain: a b | such as CORP",
        "user: CORP\\a, schemes: [ntlm] | the key domain",
        "user: ä, schemes: [negotiate] | ASCII"
      })
  void badSettingsSayWhatToDo(String keys, String message) {
    assertThatThrownBy(() -> Binder.bind("{password: pw, " + keys + "}", ProxySettings.Auth.class))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }
}
