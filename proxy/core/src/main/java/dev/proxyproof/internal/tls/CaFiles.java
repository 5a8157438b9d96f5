package dev.proxyproof.internal.tls;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;

/**
 * Reads a CA of the user's. Errors name the keys {@code certificate} and {@code key}, and never
 * quote the files.
 */
public final class CaFiles {
  private static final int KEY_CERT_SIGN = 5;

  private CaFiles() {}

  public static Authority read(Path certificateFile, Path keyFile) {
    List<X509Certificate> chain = chain(certificateFile);
    X509Certificate own = chain.get(0);
    return new Authority(
        new Authority.Identity(key(keyFile, own), own), chain.subList(1, chain.size()));
  }

  private static List<X509Certificate> chain(Path file) {
    List<X509Certificate> chain = new ArrayList<>();
    try {
      for (byte[] der : Pem.readAll("CERTIFICATE", text("certificate", file))) {
        chain.add(Pem.certificate(der));
      }
    } catch (IOException | GeneralSecurityException e) {
      chain.clear();
    }
    if (chain.isEmpty()) {
      throw BadInput.under(
          "certificate",
          file
              + " has no valid PEM certificate; if it is DER, convert it with 'openssl x509 -inform der'");
    }
    for (int i = 0; i < chain.size(); i++) {
      check(chain.get(i), chain.get(Math.min(i + 1, chain.size() - 1)));
    }
    return chain;
  }

  /** Each of these would make clients refuse the lab's certificates, and look like their fault. */
  private static void check(X509Certificate certificate, X509Certificate issuer) {
    String name = "the certificate of " + certificate.getSubjectX500Principal().getName();
    boolean[] usage = certificate.getKeyUsage();
    if (certificate.getBasicConstraints() < 0 || (usage != null && !usage[KEY_CERT_SIGN])) {
      throw BadInput.under(
          "certificate", name + " may not sign others; give one with CA:TRUE and keyCertSign");
    }
    try {
      certificate.checkValidity();
      certificate.verify(issuer.getPublicKey());
    } catch (CertificateExpiredException | CertificateNotYetValidException e) {
      throw BadInput.under(
          "certificate",
          name
              + " is valid from "
              + certificate.getNotBefore().toInstant()
              + " to "
              + certificate.getNotAfter().toInstant()
              + "; give one that is valid now");
    } catch (GeneralSecurityException e) {
      throw BadInput.under(
          "certificate",
          name
              + " is no root, and its issuer does not follow it; append the certificates above it, up to the root");
    }
  }

  private static PrivateKey key(Path file, X509Certificate certificate) {
    String type = certificate.getPublicKey().getAlgorithm();
    if (!type.equals("RSA") && !type.equals("EC")) {
      throw BadInput.under(
          "certificate", "this CA has a key of type " + type + "; give one with an RSA or EC key");
    }
    String text = text("key", file);
    if (text.contains("ENCRYPTED")) {
      throw BadInput.under(
          "key", file + " is encrypted; write it without a passphrase, with 'openssl pkey'");
    }
    try {
      // OpenSSL's older forms are PKCS #8 without the algorithm around them.
      String older = type + " PRIVATE KEY";
      byte[] der =
          text.contains(older)
              ? new PrivateKeyInfo(
                      X509.publicKey(certificate).getAlgorithm(),
                      ASN1Primitive.fromByteArray(Pem.read(older, text)))
                  .getEncoded()
              : Pem.read("PRIVATE KEY", text);
      PrivateKey key = KeyFactory.getInstance(type).generatePrivate(new PKCS8EncodedKeySpec(der));
      if (belongs(key, certificate)) {
        return key;
      }
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw BadInput.under(
          "key",
          file
              + " has no valid "
              + type
              + " private key as PEM; give the key of the first certificate");
    }
    throw BadInput.under(
        "key", file + " is another certificate's key; give that of the first certificate");
  }

  private static boolean belongs(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    Signature signature = Signature.getInstance(X509.algorithm(key).getAlgorithm().getId());
    signature.initSign(key);
    byte[] proof = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(proof);
  }

  private static String text(String key, Path file) {
    try {
      return TextFiles.read(file, file.toString());
    } catch (BadInput e) {
      throw BadInput.under(key, e.getMessage());
    }
  }
}
