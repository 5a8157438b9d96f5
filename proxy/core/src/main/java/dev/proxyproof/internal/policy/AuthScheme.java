package dev.proxyproof.internal.policy;

import org.jspecify.annotations.Nullable;

/** A way to log in to the proxy. */
public enum AuthScheme {
  NEGOTIATE("Negotiate"),
  NTLM("NTLM"),
  DIGEST("Digest"),
  BASIC("Basic");

  private final String token;

  AuthScheme(String token) {
    this.token = token;
  }

  /** Its name in a header. */
  public String token() {
    return token;
  }

  public static @Nullable AuthScheme named(@Nullable String token) {
    for (AuthScheme scheme : values()) {
      if (scheme.token.equalsIgnoreCase(token)) {
        return scheme;
      }
    }
    return null;
  }
}
