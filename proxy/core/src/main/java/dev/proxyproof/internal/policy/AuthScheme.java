package dev.proxyproof.internal.policy;

/** A way to log in to the proxy. */
public enum AuthScheme {
  NEGOTIATE("Negotiate"),
  NTLM("NTLM"),
  /** Offers SHA-256, then MD5. */
  DIGEST("Digest"),
  DIGEST_SHA256("Digest"),
  DIGEST_MD5("Digest"),
  BASIC("Basic");

  private final String token;

  AuthScheme(String token) {
    this.token = token;
  }

  /** Its name in a header. */
  public String token() {
    return token;
  }
}
