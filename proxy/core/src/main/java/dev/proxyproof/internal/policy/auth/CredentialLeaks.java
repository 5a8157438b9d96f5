package dev.proxyproof.internal.policy.auth;

import dev.proxyproof.internal.policy.AuthScheme;
import dev.proxyproof.internal.policy.ProxySettings;
import org.jspecify.annotations.Nullable;

/** Recognises the proxy's credentials, by any scheme, in a header that an origin reads. */
public final class CredentialLeaks {
  private CredentialLeaks() {}

  /**
   * Takes an origin's WWW-Authenticate. An NTLM answer can be checked only against its challenge.
   */
  public static void noteChallenge(String value, LoginHistory history) {
    try {
      byte[] token = mechanismToken(AuthHeader.parse(value));
      if (token != null && new NtlmMessage(token).type() == NtlmMessage.CHALLENGE) {
        history.addNtlmChallenge(new NtlmMessage(token).challenge());
      }
    } catch (LoginRefused e) {
      // An origin may send any challenge, and only NTLM's matter here.
    }
  }

  /** Whether this Authorization was made with the proxy's password, or holds a ticket for it. */
  public static boolean isIn(
      String authorization, String method, ProxySettings.Auth auth, LoginHistory history) {
    AuthHeader header = AuthHeader.parse(authorization);
    Account account = new Account(auth);
    try {
      if (header.is(AuthScheme.BASIC)) {
        return account.basic(header.token()).showsPassword();
      }
      if (header.is(AuthScheme.DIGEST)) {
        return new DigestResponse(header).check(account, method).showsPassword();
      }
      byte[] token = mechanismToken(header);
      if (token != null && NtlmMessage.isNtlm(token)) {
        return isIn(new NtlmMessage(token), account, history);
      }
      return token != null
          && auth.offersKerberos()
          && new KerberosRealm(auth).isForProxy(NegotiateToken.kerberosRequest(token));
    } catch (LoginRefused e) {
      return false;
    }
  }

  private static boolean isIn(NtlmMessage message, Account account, LoginHistory history)
      throws LoginRefused {
    if (message.type() != NtlmMessage.AUTHENTICATE) {
      return false;
    }
    for (byte[] challenge : history.ntlmChallenges()) {
      Login login = message.check(account, challenge);
      // The lab cannot check the password in NTLMv1, so there the user's name decides.
      if (login.showsPassword() || (login == Login.NTLM_V1 && message.names(account))) {
        return true;
      }
    }
    return false;
  }

  private static byte @Nullable [] mechanismToken(AuthHeader header) throws LoginRefused {
    if (header.is(AuthScheme.NEGOTIATE)) {
      return NegotiateToken.read(header.token()).inner();
    }
    return header.is(AuthScheme.NTLM) ? header.token() : null;
  }
}
