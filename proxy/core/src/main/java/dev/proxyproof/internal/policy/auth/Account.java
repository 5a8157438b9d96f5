package dev.proxyproof.internal.policy.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.policy.ProxySettings;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** The proxy's one user, and the ways in which clients spell the name and the password. */
record Account(ProxySettings.Auth auth) {
  /** The first label of the domain, in capitals, as NTLM has it. */
  String shortDomain() {
    return realm().replaceFirst("\\..*", "");
  }

  String realm() {
    return auth.domain() == null ? "LAB.TEST" : auth.domain().toUpperCase(Locale.ROOT);
  }

  boolean isDomain(String name) {
    return name.equalsIgnoreCase(realm()) || name.equalsIgnoreCase(shortDomain());
  }

  /** The user's name. With a domain, also {@code DOMAIN\name} and {@code name@domain}. */
  boolean isNamed(String name) {
    String user = auth.user();
    return name.equals(user)
        || (auth.domain() != null
            && ((name.endsWith("\\" + user)
                    && isDomain(name.substring(0, name.length() - user.length() - 1)))
                || (name.startsWith(user + "@") && isDomain(name.substring(user.length() + 1)))));
  }

  /** RFC 7617: the name, a colon and the password. */
  Login basic(byte[] pair) {
    int colon = new String(pair, ISO_8859_1).indexOf(':');
    return colon < 0
        ? encodedOrWrong(new String(pair, UTF_8))
        : plain(Arrays.copyOf(pair, colon), Arrays.copyOfRange(pair, colon + 1, pair.length));
  }

  Login plain(byte[] name, byte[] sent) {
    Login login = check(name, password -> MessageDigest.isEqual(sent, password));
    return login != Login.WRONG
        ? login
        : encodedOrWrong(new String(name, UTF_8) + ":" + new String(sent, UTF_8));
  }

  private Login encodedOrWrong(String pair) {
    // Clients encode different sets of characters.
    return Urls.decode(pair).equals(auth.user() + ":" + auth.password())
        ? Login.PERCENT_ENCODED
        : Login.WRONG;
  }

  /** For Basic and Digest, whose clients write text in UTF-8 or in Latin-1. */
  Login check(byte[] name, Predicate<byte[]> provesPassword) {
    String utf8 = new String(name, UTF_8);
    boolean named = isNamed(utf8) || isNamed(new String(name, ISO_8859_1));
    return check(
        named,
        isNamed(Urls.decode(utf8)),
        password -> encodings(password).stream().anyMatch(provesPassword));
  }

  /** Also tries the password as the proxy's URL has it, to tell a client that did not decode. */
  Login check(boolean named, boolean namedOnceDecoded, Predicate<String> provesPassword) {
    if (!named && !namedOnceDecoded) {
      return Login.WRONG;
    }
    if (provesPassword.test(auth.password())) {
      return named ? Login.OK : Login.PERCENT_ENCODED;
    }
    return provesPassword.test(Urls.encode(auth.password())) ? Login.PERCENT_ENCODED : Login.WRONG;
  }

  private static List<byte[]> encodings(String text) {
    List<byte[]> encodings = new ArrayList<>(List.of(text.getBytes(UTF_8)));
    if (ISO_8859_1.newEncoder().canEncode(text)) {
      encodings.add(text.getBytes(ISO_8859_1));
    }
    return encodings;
  }
}
