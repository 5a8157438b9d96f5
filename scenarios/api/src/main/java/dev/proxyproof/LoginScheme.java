package dev.proxyproof;

/** A way to log in to the proxy. Later versions may add constants. */
public enum LoginScheme {
  /** The password, as it is. */
  BASIC,
  /** A digest of the password. */
  DIGEST,
  /** Windows' challenge and response, once for each connection. */
  NTLM,
  /** Kerberos, or NTLM inside SPNEGO. */
  NEGOTIATE
}
