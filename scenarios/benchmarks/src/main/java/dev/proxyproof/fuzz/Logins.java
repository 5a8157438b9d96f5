package dev.proxyproof.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.policy.AuthScheme;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.Authenticator;
import dev.proxyproof.internal.policy.auth.CredentialLeaks;
import dev.proxyproof.internal.policy.auth.Kdc;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.internal.policy.auth.LoginHistory;
import java.util.Base64;
import java.util.List;

/** The proxy's logins. No seed has the password, so no input may log in. */
final class Logins {
  private static final String NTLM_START = " TlRMTVNTUAABAAAAAQAAAA==";
  private static final ProxySettings.Auth AUTH =
      new ProxySettings.Auth(
          "alice",
          // The fuzzer learns the constants that it is compared with, and this is none.
          Long.toHexString(System.nanoTime()),
          "CORP",
          List.of(AuthScheme.NEGOTIATE, AuthScheme.NTLM, AuthScheme.DIGEST, AuthScheme.BASIC),
          true);

  private Logins() {}

  /** A whole header, as Basic and Digest are text. */
  static void header(byte[] input) {
    check("NTLM", new String(input, ISO_8859_1));
  }

  static void ntlm(byte[] input) {
    check("NTLM", "NTLM " + Base64.getEncoder().encodeToString(input));
  }

  static void negotiate(byte[] input) {
    check("Negotiate", "Negotiate " + Base64.getEncoder().encodeToString(input));
  }

  static void kdc(byte[] input) {
    Kdc.Reply reply = new Kdc(AUTH, List.of("proxy.lab.test")).answer(input);
    Fuzz.require(reply.message()[0] == 0x7e, "without the password, each answer is a KRB-ERROR");
  }

  /** The header comes second on its connection, so that an NTLM answer has a challenge. */
  private static void check(String begunBy, String header) {
    LoginHistory history = new LoginHistory();
    Authenticator connection = new Authenticator(AUTH, history);
    connection.authenticate(begunBy + NTLM_START, "GET", "/ok");
    Authenticator.Result result = connection.authenticate(header, "GET", "/ok");
    Fuzz.require(result.login() != Login.OK, "only the password logs in");
    Fuzz.require(!result.offers().isEmpty(), "a refusal has a challenge");
    Fuzz.require(
        result.offers().stream().allMatch(offer -> offer.matches("[ -~]+")), "offers can be sent");
    CredentialLeaks.noteChallenge(header, history);
    CredentialLeaks.isIn(header, "GET", AUTH, history);
  }
}
