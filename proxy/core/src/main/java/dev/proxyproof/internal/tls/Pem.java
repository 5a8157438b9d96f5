package dev.proxyproof.internal.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** The PEM text form of certificates, keys and requests. */
public final class Pem {
  private Pem() {}

  public static String write(String type, byte[] der) {
    String base64 = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return "-----BEGIN " + type + "-----\n" + base64 + "\n-----END " + type + "-----\n";
  }

  public static String write(X509Certificate certificate) {
    try {
      return write("CERTIFICATE", certificate.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The bytes of the first block of this type. */
  public static byte[] read(String type, String text) throws IOException {
    List<byte[]> blocks = readAll(type, text);
    if (blocks.isEmpty()) {
      throw new IOException("no " + type + " block was found");
    }
    return blocks.get(0);
  }

  static List<byte[]> readAll(String type, String text) throws IOException {
    List<byte[]> blocks = new ArrayList<>();
    try (PemReader reader = new PemReader(new StringReader(text))) {
      for (PemObject block; (block = reader.readPemObject()) != null; ) {
        if (block.getType().equals(type)) {
          blocks.add(block.getContent());
        }
      }
    } catch (IllegalStateException e) {
      throw new IOException("the " + type + " block is not valid Base64", e);
    }
    return blocks;
  }

  public static X509Certificate certificate(byte[] der) throws GeneralSecurityException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
  }
}
