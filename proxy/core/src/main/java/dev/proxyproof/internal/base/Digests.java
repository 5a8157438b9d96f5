package dev.proxyproof.internal.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Hashes that every JDK has. */
public final class Digests {
  public static final String MD5 = "MD5";
  public static final String SHA_256 = "SHA-256";

  private Digests() {}

  public static byte[] hash(String algorithm, byte[] bytes) {
    return named(algorithm).digest(bytes);
  }

  public static MessageDigest named(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static String hex(byte[] bytes) {
    return HexFormat.of().formatHex(bytes);
  }

  public static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  public static String sha256Hex(byte[] bytes) {
    return hex(hash(SHA_256, bytes));
  }

  public static byte[] hmacSha256(byte[] key, String text) {
    return hmac("HmacSHA256", key, text.getBytes(UTF_8));
  }

  public static byte[] hmac(String algorithm, byte[] key, byte[] message) {
    try {
      Mac mac = Mac.getInstance(algorithm);
      mac.init(new SecretKeySpec(key, algorithm));
      return mac.doFinal(message);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static boolean same(String expected, String given) {
    return MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8));
  }
}
