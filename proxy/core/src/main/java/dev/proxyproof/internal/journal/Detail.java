package dev.proxyproof.internal.journal;

/** What is known of some attempts only. Each is a string field of the journal. */
public enum Detail {
  /** {@code tcp} or {@code udp}, on a connection. */
  PROTOCOL("protocol"),
  /** The address that was dialled, by the client or by the proxy. */
  ADDRESS("address"),
  /**
   * Other names that the dialled address has, joined by commas, where the lab cannot tell which was
   * meant. For a named host that the proxy was asked for by its address, that address.
   */
  ALIASES("aliases"),
  /** How many packets this entry stands for, where that is more than one. */
  PACKETS("packets"),
  /** The TLS server name, when it differs from the host. */
  SNI("sni"),
  /** The Host header, when it differs from the host. */
  HOST_HEADER("hostHeader"),
  /** The protocols that the client offered, joined by commas. */
  ALPN_OFFERED("alpnOffered"),
  ALPN("alpn"),
  /** The TLS alert with which the client ended the handshake, such as {@code unknown_ca}. */
  ALERT("alert"),
  /** The CA behind the certificate that the client was shown: {@code lab} or {@code corporate}. */
  CA("ca"),
  /** {@code true} inside a tunnel that the proxy did not intercept, and so could not have read. */
  TUNNELLED("tunnelled"),
  HTTP_VERSION("httpVersion"),
  /** {@code socks5} on all that came by the proxy's SOCKS port. */
  PROXY_PROTOCOL("proxyProtocol"),
  /** How a SOCKS client gave its target: {@code name} or {@code address}. */
  ASKED_BY("askedBy"),
  /** The protocol that the client asked to upgrade to. */
  UPGRADE("upgrade"),
  /** What became of the proxy's credentials: a {@code Login}, in its file spelling. */
  AUTH("auth"),
  /** The scheme that the client logged in by, or tried to, such as {@code ntlm}. */
  AUTH_SCHEME("authScheme"),
  /** Digest's algorithm, or what Negotiate carried: {@code kerberos} or {@code ntlm}. */
  AUTH_MECHANISM("authMechanism"),
  /** On a 407, the proxy's schemes, joined by commas. */
  AUTH_OFFERED("authOffered"),
  /** The user that the proxy accepted. */
  USER("user"),
  /** The header in which proxy credentials reached the origin. */
  CREDENTIAL_LEAK("credentialLeak"),
  /** The setting that refused it, such as {@code proxy.deny: *.example.com}. */
  RULE("rule"),
  /** The fault that was applied. */
  FAULT("fault"),
  /** That fault's place among the scenario's, from 1. */
  FAULT_RULE("faultRule"),
  /** A {@link Cause}, in its file spelling. */
  CAUSE("cause"),
  /** The {@code seq} of the entry that stood in for this attempt while it had no answer. */
  REPLACES("replaces"),
  /** A redirect's target, without its query. */
  LOCATION("location"),
  /** The URL at which a challenge tells the client to get a token, without its query. */
  REALM("realm"),
  /** What a call to AWS asks for, such as {@code AssumeRole}. */
  OPERATION("operation"),
  /** Under Testcontainers, the containers that it can have come from, joined by "or". */
  CONTAINER("container"),
  /** The name of the machine that sent it, from its lease or the scenario. */
  CLIENT_NAME("clientName"),
  CONTENT_TYPE("contentType");

  private final String field;

  Detail(String field) {
    this.field = field;
  }

  public String field() {
    return field;
  }
}
