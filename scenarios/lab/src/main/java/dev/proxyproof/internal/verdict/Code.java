package dev.proxyproof.internal.verdict;

import java.util.List;

/** The kinds of finding. */
public enum Code {
  BYPASS,
  PROXIED_METADATA,
  UNEXPECTED_PROXY,
  UNEXPECTED_CONTACT,
  NOT_SEEN,
  NOT_COMPLETED,
  CREDENTIAL_LEAK,
  WORKLOAD_FAILED,
  JOURNAL_INCOMPLETE,
  BLIND_SPOT,
  INVALID_CONFIG,
  NODE_MISSING,
  UNTRUSTED_CA,
  PROXY_AUTH,
  PROXY_DENIED,
  LOCAL_DNS;

  public static void checkReproducible(List<Code> codes) {}
}
