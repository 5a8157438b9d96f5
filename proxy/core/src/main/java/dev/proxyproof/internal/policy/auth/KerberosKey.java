package dev.proxyproof.internal.policy.auth;

import java.util.List;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.crypto.EncTypeHandler;
import org.apache.kerby.kerberos.kerb.crypto.enc.Aes128CtsHmacSha1Enc;
import org.apache.kerby.kerberos.kerb.crypto.enc.Aes256CtsHmacSha1Enc;
import org.jspecify.annotations.Nullable;

/**
 * An AES key (RFC 3962), on Kerby's ciphers. The JDK's Kerberos is not used, because it keeps one
 * configuration for the whole JVM, which is the test's own.
 */
@SuppressWarnings("ArrayRecordComponent") // Keys are never compared.
record KerberosKey(int type, byte[] bytes) {
  static final int AES_128 = 17;
  static final int AES_256 = 18;
  static final List<Integer> TYPES = List.of(AES_256, AES_128);

  /** The random block before the text, and the checksum after it. */
  private static final int OVERHEAD = 16 + 12;

  static KerberosKey random(int type) {
    return new KerberosKey(type, LoginHistory.randomBytes(length(type)));
  }

  static KerberosKey ofPassword(int type, String password, String salt) {
    try {
      return new KerberosKey(type, cipher(type).str2key(password, salt, null));
    } catch (KrbException e) {
      throw new IllegalStateException(e);
    }
  }

  /** From an EncryptionKey. */
  static KerberosKey read(Der key) throws LoginRefused {
    int type = key.get(0).number();
    byte[] bytes = key.get(1).bytes();
    if (!TYPES.contains(type) || bytes.length != length(type)) {
      throw LoginRefused.malformed("a key in it is not AES");
    }
    return new KerberosKey(type, bytes);
  }

  Der der() {
    return Der.fields(type, bytes);
  }

  /** An EncryptedData. The usage says which part of the protocol it is for. */
  Der encrypt(Der plain, int usage) {
    try {
      return Der.fields(type, null, cipher(type).encrypt(plain.encoded(), bytes, usage));
    } catch (KrbException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Null if it was made with another key. */
  @Nullable Der decrypt(Der encrypted, int usage) throws LoginRefused {
    byte[] text = encrypted.get(2).bytes();
    if (encrypted.get(0).number() != type || text.length <= OVERHEAD) {
      return null;
    }
    try {
      return Der.read(cipher(type).decrypt(text, bytes, usage));
    } catch (KrbException e) {
      return null;
    }
  }

  private static int length(int type) {
    return type == AES_256 ? 32 : 16;
  }

  private static EncTypeHandler cipher(int type) {
    return type == AES_256 ? new Aes256CtsHmacSha1Enc() : new Aes128CtsHmacSha1Enc();
  }
}
