package dev.proxyproof.internal.explain;

/** A way of writing a no-proxy list that some clients obey. All obey an exact name or IPv4. */
public enum NoProxyForm {
  /** {@code example.com} covers {@code a.example.com}. */
  BARE_SUBDOMAINS,
  /** {@code example.com} covers {@code notexample.com}. */
  FALSE_SUFFIX,
  /** {@code .example.com} covers {@code a.example.com}. */
  DOT_SUBDOMAINS,
  /** {@code .example.com} covers {@code example.com}. */
  DOT_APEX,
  /** {@code *.example.com} covers {@code a.example.com}. */
  STAR_SUBDOMAINS,
  /** {@code *.example.com} covers {@code example.com}. */
  STAR_APEX,
  /** {@code *} as the whole list. */
  ALL,
  /** {@code *} among other entries. */
  ALL_IN_LIST,
  CIDR,
  /** {@code 10.*} covers whatever starts with {@code 10.}. */
  TRAILING_STAR,
  /** {@code example.com:8080}, for a URL that spells that port. */
  PORT,
  /** {@code example.com:80}, for a URL that leaves it out. */
  DEFAULT_PORT,
  BARE_IPV6,
  BRACKETED_IPV6,
  /** Blanks after a comma. */
  PADDED,
  /** Blanks in place of commas. */
  BLANK_SEPARATED
}
