package dev.proxyproof.internal.journal;

/** Failures that explanations need to tell apart. An attempt's {@code reason} is the prose. */
public enum Cause {
  /** The client refused the certificate, or walked away once it had seen it. */
  UNTRUSTED_CA,
  /** The client offered only protocols that the lab was not speaking. */
  ALPN_MISMATCH,
  PLAIN_TO_TLS_PROXY,
  TLS_TO_PLAIN_PROXY,
  /** An https URL was handed to the proxy in the clear, with no CONNECT. */
  HTTPS_WITHOUT_CONNECT,
  /** The metadata service's token reply ran out of hops before it reached the client. */
  HOP_LIMIT,
  /** A replay had no recorded answer for it, and gave a 404 or the answer to a similar request. */
  NOT_RECORDED,
  /** It had no answer yet when the journal was read. A later entry may replace this one. */
  UNANSWERED,
  /** The connection carried nothing before it closed or was judged. */
  SILENT
}
