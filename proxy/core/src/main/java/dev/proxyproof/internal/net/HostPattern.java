package dev.proxyproof.internal.net;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Secrets;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A name, {@code *.name}, an IP, a CIDR or {@code *}, with an optional port. */
public final class HostPattern {
  private final String text;
  private final String host;
  private final byte @Nullable [] network;
  private final int prefix;
  private final int port;

  private HostPattern(String text, String host, byte @Nullable [] network, int prefix, int port) {
    this.text = text;
    this.host = host;
    this.network = network;
    this.prefix = prefix;
    this.port = port;
  }

  /** Reads a pattern, or throws {@link BadInput}. */
  public static HostPattern parse(String pattern) {
    String text = pattern.strip();
    if (text.contains("://")) {
      throw invalid(text, "give the host alone, without a scheme or path");
    }
    if (text.contains(",")) {
      throw invalid(text, "give one host, or write a list, such as [a.test, b.test]");
    }
    String host = text;
    int port = 0;
    int colon = text.lastIndexOf(':');
    if (colon > text.lastIndexOf(']') && (text.startsWith("[") || colon == text.indexOf(':'))) {
      host = text.substring(0, colon);
      port = Endpoint.port(text.substring(colon + 1));
      if (port == 0) {
        throw invalid(text, "a port is a number from 1 to 65535");
      }
    }
    if (host.contains("/")) {
      return cidr(text, host.replaceAll("[\\[\\]]", ""), port);
    }
    host = Hosts.normalize(host);
    if (host.startsWith(".")) {
      throw invalid(text, "write \"*" + host + "\" for the names below a domain");
    }
    if (!host.equals("*") && !Hosts.isValid(host.startsWith("*.") ? host.substring(2) : host)) {
      throw invalid(text, "write one name, *.name, IP, CIDR or *, with an optional :port");
    }
    return new HostPattern(text, host, null, 0, port);
  }

  private static HostPattern cidr(String text, String range, int port) {
    String[] parts = range.split("/", 2);
    InetAddress address = Hosts.literal(parts[0]);
    if (address == null) {
      throw invalid(text, "give the host alone; a path has a key of its own");
    }
    byte[] network = address.getAddress();
    if (!parts[1].matches("\\d{1,3}") || Integer.parseInt(parts[1]) > network.length * 8) {
      throw invalid(text, "the prefix length is a number up to " + network.length * 8);
    }
    return new HostPattern(text, Hosts.text(address), network, Integer.parseInt(parts[1]), port);
  }

  private static BadInput invalid(String text, String advice) {
    return new BadInput("'" + Secrets.masked(text) + "' is not a host pattern; " + advice);
  }

  /** The first of the patterns that matches, or null. */
  public static @Nullable HostPattern first(List<HostPattern> patterns, Endpoint target) {
    for (HostPattern pattern : patterns) {
      if (pattern.matches(target.host(), target.port())) {
        return pattern;
      }
    }
    return null;
  }

  /** Whether it matches a normalized host and a port. A CIDR matches literals only. */
  public boolean matches(String candidate, int candidatePort) {
    return (port == 0 || port == candidatePort) && matchesHost(candidate);
  }

  public boolean matchesHost(String candidate) {
    if (network != null) {
      InetAddress address = Hosts.literal(candidate);
      return address != null && inRange(network, address.getAddress());
    }
    if (host.startsWith("*.")) {
      return candidate.endsWith(host.substring(1)) && Hosts.literal(candidate) == null;
    }
    return host.equals("*") || host.equals(candidate);
  }

  /** Whether it matches everything that the other does. */
  public boolean covers(HostPattern other) {
    return (port == 0 || port == other.port) && coversHosts(other);
  }

  /** Whether some host and port match both. */
  public boolean overlaps(HostPattern other) {
    return (port == 0 || other.port == 0 || port == other.port)
        && (coversHosts(other) || other.coversHosts(this));
  }

  /** Whether it matches every name, or every address of a family. */
  public boolean isCatchAll() {
    return network == null ? host.equals("*") : prefix == 0;
  }

  private boolean coversHosts(HostPattern other) {
    if (other.network != null) {
      return host.equals("*")
          || (network != null && prefix <= other.prefix && inRange(network, other.network));
    }
    return matchesHost(other.host);
  }

  /** Whether it names one host, as opposed to a wildcard or a range. */
  public boolean isExact() {
    return network == null && !host.startsWith("*");
  }

  /** The normalized name, wildcard or network address. */
  public String host() {
    return host;
  }

  /** The port, or 0 for any. */
  public int port() {
    return port;
  }

  private boolean inRange(byte[] base, byte[] address) {
    int hostBits = base.length * 8 - prefix;
    return base.length == address.length
        && new BigInteger(1, base)
            .shiftRight(hostBits)
            .equals(new BigInteger(1, address).shiftRight(hostBits));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HostPattern pattern && covers(pattern) && pattern.covers(this);
  }

  @Override
  public int hashCode() {
    return 31 * prefix + port;
  }

  @Override
  public String toString() {
    return text;
  }
}
