package dev.proxyproof.internal.policy.auth;

import static dev.proxyproof.internal.base.Digests.MD5;
import static dev.proxyproof.internal.base.Digests.SHA_256;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.base.Digests;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A client's Digest credentials (RFC 7616). Each character stands for one byte of the header. */
final class DigestResponse {
  private final Map<String, String> parameters;

  DigestResponse(AuthHeader header) throws LoginRefused {
    parameters = header.parameters();
    for (String name : List.of("username", "realm", "nonce", "uri", "response")) {
      if (!parameters.containsKey(name)) {
        throw LoginRefused.malformed("Digest's " + name + " is missing");
      }
    }
    if (!List.of(MD5, SHA_256).contains(algorithm().replaceFirst("-SESS$", ""))) {
      throw LoginRefused.malformed("Digest's algorithm is neither MD5 nor SHA-256");
    }
  }

  static String challenge(String algorithm, String nonce, boolean stale) {
    return "Digest realm=\""
        + Authenticator.REALM
        + "\", nonce=\""
        + nonce
        + "\", qop=\"auth\", algorithm="
        + algorithm
        + ", charset=UTF-8"
        + (stale ? ", stale=true" : "");
  }

  String algorithm() {
    return parameters.getOrDefault("algorithm", MD5).toUpperCase(Locale.ROOT);
  }

  /** Whether it answers one of the proxy's challenges, for this request and for the first time. */
  Login logIn(Account account, LoginHistory history, String method, String target)
      throws LoginRefused {
    if (!get("qop").equalsIgnoreCase("auth")
        || !get("nc").matches("\\p{XDigit}{8}")
        || get("cnonce").isEmpty()) {
      throw LoginRefused.malformed("Digest needs qop=auth, an nc of 8 hex digits, and a cnonce");
    }
    if (!get("realm").equals(Authenticator.REALM)) {
      throw LoginRefused.malformed("Digest's realm is not the one in the challenge");
    }
    // Most clients leave out the URL's scheme and host.
    String path = target.replaceFirst("^\\w+://[^/?]*/?", "/");
    if (!get("uri").equals(target) && !get("uri").equals(path)) {
      throw LoginRefused.malformed("Digest's uri is not the request's target");
    }
    Login login = check(account, method);
    boolean fresh =
        login != Login.OK
            || (history.knowsNonce(get("nonce")) && history.isFirstUse(get("nonce") + get("nc")));
    return fresh ? login : Login.STALE;
  }

  /** Whether it was made with the account's password, whoever's challenge it answers. */
  Login check(Account account, String method) {
    byte[] sent = get("response").toLowerCase(Locale.ROOT).getBytes(ISO_8859_1);
    return account.check(
        get("username").getBytes(ISO_8859_1),
        password -> MessageDigest.isEqual(sent, expected(password, method).getBytes(ISO_8859_1)));
  }

  private String expected(byte[] password, String method) {
    String secret = hash(get("username"), get("realm"), new String(password, ISO_8859_1));
    if (algorithm().endsWith("-SESS")) {
      secret = hash(secret, get("nonce"), get("cnonce"));
    }
    String request = hash(method, get("uri"));
    return get("qop").isEmpty()
        ? hash(secret, get("nonce"), request)
        : hash(secret, get("nonce"), get("nc"), get("cnonce"), get("qop"), request);
  }

  private String hash(String... parts) {
    byte[] text = String.join(":", parts).getBytes(ISO_8859_1);
    return HexFormat.of()
        .formatHex(Digests.hash(algorithm().startsWith(MD5) ? MD5 : SHA_256, text));
  }

  private String get(String name) {
    return parameters.getOrDefault(name, "");
  }
}
