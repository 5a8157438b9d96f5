package dev.proxyproof.internal.simulator.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The names of objects. */
public final class ObjectKeys {
  public static final String BAD_KEY = "an object's key is 1 to 1024 bytes of UTF-8";

  private ObjectKeys() {}

  public static boolean isKey(String key) {
    return !key.isEmpty()
        && key.getBytes(UTF_8).length <= 1024
        && UTF_8.newEncoder().canEncode(key);
  }

  /** The order of listings, which is that of UTF-8 bytes and not Java's. */
  public static int compare(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }
}
