package dev.proxyproof.internal.policy.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.policy.ProxySettings;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.crypto.digests.MD4Digest;
import org.bouncycastle.util.Arrays;

/** The client's side of each scheme, so that tests can send what real clients do not. */
final class Handshakes {
  static final String NTLM_START = "TlRMTVNTUAABAAAAAQAAAA==";

  private Handshakes() {}

  static ProxySettings.Auth auth(String schemes) {
    return Binder.bind(
        "{user: alice, password: 'p@ß', domain: corp.test, schemes: [" + schemes + "]}",
        ProxySettings.Auth.class);
  }

  static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  static byte[] token(String header) {
    return Base64.getDecoder().decode(header.substring(header.indexOf(' ') + 1));
  }

  /** For a GET of /a. */
  static String digest(String challenge, String password, int count) {
    String algorithm = challenge.replaceFirst(".*algorithm=([\\w-]+).*", "$1");
    String nonce = challenge.replaceFirst(".*nonce=\"(\\w+)\".*", "$1");
    String realm = challenge.replaceFirst(".*realm=\"(\\w+)\".*", "$1");
    String nc = "%08x".formatted(count);
    String secret = hex(algorithm, "alice", realm, password);
    String response = hex(algorithm, secret, nonce, nc, "c", "auth", hex(algorithm, "GET", "/a"));
    return ("Digest username=\"alice\", realm=\"%s\",nonce=\"%s\", uri=\"/a\", cnonce=\"c\", nc=%s,"
            + " qop=auth, response=\"%s\", algorithm=%s")
        .formatted(realm, nonce, nc, response, algorithm);
  }

  private static String hex(String algorithm, String... parts) {
    return HexFormat.of()
        .formatHex(Digests.hash(algorithm, String.join(":", parts).getBytes(UTF_8)));
  }

  static byte[] ntlm(byte[] challengeMessage, String domain, String user, String password)
      throws Exception {
    byte[] text = password.getBytes(UTF_16LE);
    MD4Digest md4 = new MD4Digest();
    md4.update(text, 0, text.length);
    byte[] hash = new byte[16];
    md4.doFinal(hash, 0);
    byte[] key = hmac(hash, (user.toUpperCase(Locale.ROOT) + domain).getBytes(UTF_16LE));
    byte[] blob = new byte[32];
    byte[] proof =
        hmac(key, Arrays.concatenate(Arrays.copyOfRange(challengeMessage, 24, 32), blob));
    return ntlm(Arrays.concatenate(proof, blob), domain, user);
  }

  static byte[] ntlm(byte[] response, String domain, String user) {
    ByteBuffer head = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);
    head.put("NTLMSSP\0".getBytes(ISO_8859_1)).putInt(3).putLong(0);
    ByteArrayOutputStream fields = new ByteArrayOutputStream();
    for (byte[] field : List.of(response, domain.getBytes(UTF_16LE), user.getBytes(UTF_16LE))) {
      head.putShort((short) field.length).putShort((short) field.length).putInt(64 + fields.size());
      fields.writeBytes(field);
    }
    return Arrays.concatenate(head.putInt(60, 1).array(), fields.toByteArray());
  }

  private static byte[] hmac(byte[] key, byte[] text) throws Exception {
    Mac mac = Mac.getInstance("HmacMD5");
    mac.init(new SecretKeySpec(key, "HmacMD5"));
    return mac.doFinal(text);
  }

  /** A Negotiate header with a bare Kerberos token, made at this time. */
  static String kerberos(ProxySettings.Auth auth, String service, Instant expiry, Instant made) {
    KerberosRealm realm = new KerberosRealm(auth);
    KerberosKey key = KerberosKey.random(KerberosKey.AES_128);
    Der ticket =
        realm.ticket(new KerberosRealm.Grant(List.of(service, "proxy"), key, 0, made, expiry));
    Der authenticator =
        Der.fields(
            5, realm.name(), KerberosRealm.principal(realm.user()), null, 0, made, key.der());
    Der request =
        Der.fields(5, 14, Der.ofFlags(0), ticket, key.encrypt(authenticator.application(2), 11));
    byte[] body =
        Arrays.concatenate(
            new Der(new ASN1ObjectIdentifier("1.2.840.113554.1.2.2")).encoded(),
            new byte[] {1, 0},
            request.application(14).encoded());
    byte[] head = {0x60, (byte) 0x82, (byte) (body.length >> 8), (byte) body.length};
    return "Negotiate " + base64(Arrays.concatenate(head, body));
  }
}
