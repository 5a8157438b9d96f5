package dev.proxyproof.internal.policy.auth;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The hashes that every JDK has. */
final class Hashes {
  static final String MD5 = "MD5";
  static final String SHA_256 = "SHA-256";

  private Hashes() {}

  static byte[] of(String algorithm, byte[] bytes) {
    try {
      return MessageDigest.getInstance(algorithm).digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
