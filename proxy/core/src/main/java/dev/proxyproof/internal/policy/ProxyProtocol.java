package dev.proxyproof.internal.policy;

/** What one of the proxy's ports speaks. */
public enum ProxyProtocol {
  HTTP,
  SOCKS5
}
