package dev.proxyproof.internal.policy.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.proxyproof.internal.net.Urls;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Locale;
import org.bouncycastle.crypto.digests.MD4Digest;
import org.bouncycastle.crypto.digests.MD5Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** One of the three messages of NTLM, as MS-NLMP defines them. */
final class NtlmMessage {
  static final int NEGOTIATE = 1;
  static final int CHALLENGE = 2;
  static final int AUTHENTICATE = 3;

  private static final byte[] SIGNATURE = "NTLMSSP\0".getBytes(US_ASCII);

  private static final int UNICODE = 0x1;
  private static final int OEM = 0x2;

  /** A target name that is a domain, target info, NTLM, and extended session security. */
  private static final int ALWAYS = 0x4 | 0x1_0000 | 0x80_0000 | 0x200 | 0x8_0000;

  /** Signing, sealing, key exchange and key sizes. HTTP uses none, but clients insist on them. */
  private static final int ECHOED = 0x10 | 0x20 | 0x8000 | 0x2000_0000 | 0x4000_0000 | 0x8000_0000;

  private static final int CHALLENGE_HEADER = 56;
  private static final int PROOF_LENGTH = 16;
  private static final int V1_LENGTH = 24;
  private static final long MILLIS_FROM_1601_TO_1970 = 11_644_473_600_000L;

  private final byte[] bytes;

  NtlmMessage(byte[] bytes) throws LoginRefused {
    if (!isNtlm(bytes)) {
      throw LoginRefused.malformed("its token is no NTLM message");
    }
    this.bytes = bytes;
  }

  static boolean isNtlm(byte[] token) {
    return Arrays.equals(Arrays.copyOf(token, SIGNATURE.length), SIGNATURE);
  }

  int type() throws LoginRefused {
    return at(8, 4).getInt();
  }

  /** The challenge message that answers this negotiate message. */
  byte[] reply(Account account, byte[] challenge) throws LoginRefused {
    int asked = at(12, 4).getInt();
    boolean unicode = (asked & UNICODE) != 0;
    byte[] target = account.shortDomain().getBytes(unicode ? UTF_16LE : US_ASCII);
    byte[] info = targetInfo(account);
    return ByteBuffer.allocate(CHALLENGE_HEADER + target.length + info.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(SIGNATURE)
        .putInt(CHALLENGE)
        .putShort((short) target.length)
        .putShort((short) target.length)
        .putInt(CHALLENGE_HEADER)
        .putInt(ALWAYS | (asked & ECHOED) | (unicode ? UNICODE : OEM))
        .put(challenge)
        .putLong(0)
        .putShort((short) info.length)
        .putShort((short) info.length)
        .putInt(CHALLENGE_HEADER + target.length)
        .putLong(0)
        .put(target)
        .put(info)
        .array();
  }

  /** The computer's and the domain's short and DNS names, the time, and an empty last pair. */
  private static byte[] targetInfo(Account account) {
    String dns = account.realm().toLowerCase(Locale.ROOT);
    String[] names = {"PROXY", account.shortDomain(), "proxy." + dns, dns};
    byte[] pairs = new byte[2 * String.join("", names).length() + 4 * names.length + 12 + 4];
    ByteBuffer info = ByteBuffer.wrap(pairs).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < names.length; i++) {
      byte[] name = names[i].getBytes(UTF_16LE);
      info.putShort((short) (i + 1)).putShort((short) name.length).put(name);
    }
    long time = (System.currentTimeMillis() + MILLIS_FROM_1601_TO_1970) * 10_000;
    info.putShort((short) 7).putShort((short) 8).putLong(time);
    return pairs;
  }

  /** The random part of a challenge message. */
  byte[] challenge() throws LoginRefused {
    return slice(24, 8);
  }

  /**
   * Whether an authenticate message names the account, in any case of letters, as Windows has it.
   */
  boolean names(Account account) throws LoginRefused {
    return names(account, text(36), text(28));
  }

  private static boolean names(Account account, String user, String domain) {
    String own = account.auth().user();
    return user.equalsIgnoreCase(own)
        || (user + "@" + domain).equalsIgnoreCase(own)
        || account.isNamed(user);
  }

  /** Whether an authenticate message answers this challenge with the account's password. */
  Login check(Account account, byte[] challenge) throws LoginRefused {
    byte[] response = field(20);
    String domain = text(28);
    String user = text(36);
    if (response.length == V1_LENGTH) {
      return Login.NTLM_V1;
    }
    if (response.length < V1_LENGTH) {
      return Login.WRONG;
    }
    byte[] identity = (user.toUpperCase(Locale.ROOT) + domain).getBytes(UTF_16LE);
    byte[] proof = Arrays.copyOf(response, PROOF_LENGTH);
    byte[] blob = Arrays.copyOfRange(response, PROOF_LENGTH, response.length);
    Login login =
        account.check(
            names(account),
            names(account, Urls.decode(user), domain),
            password ->
                MessageDigest.isEqual(proof, hmac(hmac(md4(password), identity), challenge, blob)));
    // A domain controller takes a login without a domain as one of its own.
    boolean ownDomain =
        account.auth().domain() == null || domain.isEmpty() || account.isDomain(domain);
    return login == Login.OK && !ownDomain ? Login.WRONG_DOMAIN : login;
  }

  private String text(int offset) throws LoginRefused {
    Charset charset = (at(60, 4).getInt() & UNICODE) != 0 ? UTF_16LE : ISO_8859_1;
    return new String(field(offset), charset);
  }

  /** The bytes that a length and an offset at this place point to. */
  private byte[] field(int offset) throws LoginRefused {
    int length = Short.toUnsignedInt(at(offset, 2).getShort());
    return length == 0 ? new byte[0] : slice(at(offset + 4, 4).getInt(), length);
  }

  private ByteBuffer at(int offset, int length) throws LoginRefused {
    return ByteBuffer.wrap(slice(offset, length)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private byte[] slice(int offset, int length) throws LoginRefused {
    if (offset < 0 || offset > bytes.length - length) {
      throw LoginRefused.malformed("a field of the NTLM message lies beyond its end");
    }
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  private static byte[] md4(String password) {
    byte[] text = password.getBytes(UTF_16LE);
    MD4Digest digest = new MD4Digest();
    digest.update(text, 0, text.length);
    byte[] hash = new byte[digest.getDigestSize()];
    digest.doFinal(hash, 0);
    return hash;
  }

  private static byte[] hmac(byte[] key, byte[]... parts) {
    HMac mac = new HMac(new MD5Digest());
    mac.init(new KeyParameter(key));
    for (byte[] part : parts) {
      mac.update(part, 0, part.length);
    }
    byte[] result = new byte[mac.getMacSize()];
    mac.doFinal(result, 0);
    return result;
  }
}
