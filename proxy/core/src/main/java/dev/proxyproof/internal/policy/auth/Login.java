package dev.proxyproof.internal.policy.auth;

import dev.proxyproof.internal.policy.Rejection;

/** What became of a request's credentials. It is the journal's {@code auth}. */
public enum Login {
  OK("the proxy accepted the credentials"),
  ABSENT("the proxy needs credentials, and none were sent"),
  /** A leg of a handshake, which the client must follow up on the same connection. */
  BEGUN("the login has begun, and the proxy awaits the answer to its challenge"),
  /** Digest's password was right, and the client must repeat it for a new nonce. */
  STALE("the Digest nonce is unknown, or its count was used before"),
  WRONG("the proxy's user name or password is wrong"),
  WRONG_DOMAIN("the login names another domain than the user's"),
  PERCENT_ENCODED("the proxy's credentials were sent still percent-encoded"),
  OTHER_SCHEME("the login is by a scheme that the proxy does not offer"),
  OTHER_CONNECTION("the NTLM answer came on a connection that has no challenge open"),
  NTLM_V1("the answer is NTLMv1, and the proxy takes only NTLMv2"),
  BAD_TICKET("the Kerberos ticket is not valid"),
  CLOCK_SKEW("the client's clock is more than 5 minutes from the lab's"),
  MALFORMED("the login is malformed");

  private final String reason;

  Login(String reason) {
    this.reason = reason;
  }

  public Rejection rejection() {
    return Rejection.loginRequired(reason);
  }

  String reason() {
    return reason;
  }

  /** Whether it was made with the user's password, even if it does not log in. */
  boolean showsPassword() {
    return this == OK || this == PERCENT_ENCODED || this == WRONG_DOMAIN;
  }
}
