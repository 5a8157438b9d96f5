package dev.proxyproof.internal.policy.auth;

import dev.proxyproof.internal.policy.AuthScheme;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Credentials or a challenge (RFC 9110, section 11): a scheme, then a token or parameters. */
record AuthHeader(String scheme, String rest) {
  private static final Pattern PARAMETER =
      Pattern.compile(
          "[\\s,]*+([\\w*-]++)\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,\"]*+))\\s*+(?:,[\\s,]*+|$)");

  static AuthHeader parse(String value) {
    String[] parts = value.strip().split("[ \t]+", 2);
    return new AuthHeader(parts[0], parts.length < 2 ? "" : parts[1]);
  }

  boolean is(AuthScheme other) {
    return other.token().equalsIgnoreCase(scheme);
  }

  /** For the journal. An unknown word may be a secret that was sent without a scheme. */
  String schemeName() {
    return scheme.matches("(?i)basic|digest|ntlm|negotiate|bearer|kerberos")
        ? scheme.toLowerCase(Locale.ROOT)
        : "unknown";
  }

  byte[] token() throws LoginRefused {
    if (rest.isEmpty()) {
      throw LoginRefused.malformed("nothing follows the scheme");
    }
    try {
      return Base64.getDecoder().decode(rest);
    } catch (IllegalArgumentException e) {
      throw LoginRefused.malformed("its token is not base64");
    }
  }

  /** By their names in lower case. */
  Map<String, String> parameters() throws LoginRefused {
    Map<String, String> parameters = new HashMap<>();
    Matcher next = PARAMETER.matcher(rest);
    for (int at = 0; at < rest.length(); at = next.end()) {
      if (!next.region(at, rest.length()).lookingAt()) {
        throw LoginRefused.malformed("its parameters are no list of name=value");
      }
      String value =
          next.group(2) == null ? next.group(3) : next.group(2).replaceAll("\\\\(.)", "$1");
      if (parameters.put(next.group(1).toLowerCase(Locale.ROOT), value) != null) {
        throw LoginRefused.malformed("it repeats a parameter");
      }
    }
    return parameters;
  }

  @Override
  public String toString() {
    return schemeName() + " ***";
  }
}
