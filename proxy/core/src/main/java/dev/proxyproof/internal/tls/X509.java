package dev.proxyproof.internal.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxyproof.internal.base.Digests;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Object;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;

/** The parts that certificates, CRLs and OCSP responses share. */
final class X509 {
  private X509() {}

  static AlgorithmIdentifier algorithm(PrivateKey key) {
    return key.getAlgorithm().equals("RSA")
        ? new AlgorithmIdentifier(PKCSObjectIdentifiers.sha256WithRSAEncryption, DERNull.INSTANCE)
        : new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
  }

  /** The DER of the content, the algorithm and the signature, which is how all three are signed. */
  static byte[] signed(ASN1Object content, PrivateKey key)
      throws IOException, GeneralSecurityException {
    Signature signature = Signature.getInstance(algorithm(key).getAlgorithm().getId());
    signature.initSign(key);
    signature.update(content.getEncoded(ASN1Encoding.DER));
    ASN1Encodable[] parts = {content, algorithm(key), new DERBitString(signature.sign())};
    return new DERSequence(parts).getEncoded(ASN1Encoding.DER);
  }

  static X500Name subject(X509Certificate certificate) {
    return X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
  }

  static SubjectPublicKeyInfo publicKey(X509Certificate certificate) {
    return SubjectPublicKeyInfo.getInstance(certificate.getPublicKey().getEncoded());
  }

  /** The identifier that a CA has for its key. One of the user's may have made it in any way. */
  static byte[] keyId(X509Certificate issuer) throws GeneralSecurityException {
    byte[] own = issuer.getExtensionValue(Extension.subjectKeyIdentifier.getId());
    return own == null
        ? keyId(publicKey(issuer))
        : SubjectKeyIdentifier.getInstance(ASN1OctetString.getInstance(own).getOctets())
            .getKeyIdentifier();
  }

  static Time time(Instant instant) throws IOException {
    // Bouncy Castle's own constructors load the JDK's locale data, which takes as long as the keys.
    LocalDateTime utc = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 1, ZoneOffset.UTC);
    String digits = utc.toString().replaceAll("\\..*|\\D", "") + "Z";
    // RFC 5280 has two-digit years up to 2049.
    boolean old = utc.getYear() < 2050;
    byte[] der = new DEROctetString(digits.substring(old ? 2 : 0).getBytes(US_ASCII)).getEncoded();
    der[0] = (byte) (old ? BERTags.UTC_TIME : BERTags.GENERALIZED_TIME);
    return Time.getInstance(ASN1Primitive.fromByteArray(der));
  }

  static X500Name name(String distinguished) {
    return X500Name.getInstance(new X500Principal(distinguished).getEncoded());
  }

  static SubjectPublicKeyInfo publicKey(KeyPair keys) {
    return SubjectPublicKeyInfo.getInstance(keys.getPublic().getEncoded());
  }

  /** RFC 7093's first method: the leftmost 160 bits of SHA-256. */
  static byte[] keyId(SubjectPublicKeyInfo key) {
    byte[] hash = Digests.hash(Digests.SHA_256, key.getPublicKeyData().getBytes());
    return Arrays.copyOf(hash, 20);
  }
}
