package dev.proxyproof.internal.tls;

import dev.proxyproof.internal.net.Hosts;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A certificate authority with a P-256 key, made on first use, or one of the user's. Bouncy Castle
 * builds the structures and the JDK signs them, so no provider is loaded.
 */
public final class Authority {
  /** Allows for a client whose clock is behind. */
  private static final Duration BACKDATED = Duration.ofDays(1);

  private static final Duration CA_LIFE = Duration.ofDays(3650);
  private static final Duration LEAF_LIFE = Duration.ofDays(365);

  /** A private key with its certificate. */
  public record Identity(PrivateKey key, X509Certificate certificate) {}

  /** How a server's certificate differs from a plain and proper one. */
  public enum Trait {
    NO_KEY_IDENTIFIERS,
    REVOCATION_ADDRESSES
  }

  private final String name;
  private List<X509Certificate> above = List.of();
  private @Nullable Identity root;
  private @Nullable KeyPair serverKeys;

  public Authority(String name) {
    this.name = name;
  }

  /** The certificates above it lead to the root, which comes last. */
  Authority(Identity signer, List<X509Certificate> above) {
    this(signer.certificate().getSubjectX500Principal().getName());
    root = signer;
    this.above = above;
  }

  /** Reads what {@link #export} wrote. */
  public static Authority restore(String pem) throws IOException, GeneralSecurityException {
    PKCS8EncodedKeySpec key = new PKCS8EncodedKeySpec(Pem.read("PRIVATE KEY", pem));
    X509Certificate certificate = Pem.certificate(Pem.read("CERTIFICATE", pem));
    return new Authority(
        new Identity(KeyFactory.getInstance("EC").generatePrivate(key), certificate), List.of());
  }

  /** The certificate and the private key, as PEM. */
  public String export() {
    return pem() + Pem.write("PRIVATE KEY", root().key().getEncoded());
  }

  /** The one that clients must trust. */
  public X509Certificate certificate() {
    return above.isEmpty() ? root().certificate() : above.get(above.size() - 1);
  }

  /** What a server sends behind its own certificate. */
  public List<X509Certificate> chain() {
    return Stream.concat(Stream.of(root().certificate()), above.stream()).toList();
  }

  public String pem() {
    return Pem.write(certificate());
  }

  /** Makes the keys now, and not at their first use. */
  public void prepare() {
    root();
    serverKeys();
  }

  /** A server's identity for these names or addresses. All servers share one key. */
  public Identity server(List<String> hosts) {
    return server(hosts, Set.of());
  }

  public Identity server(List<String> hosts, Set<Trait> traits) {
    KeyPair keys = serverKeys();
    List<GeneralName> names = new ArrayList<>();
    for (String host : hosts) {
      int tag = Hosts.literal(host) == null ? GeneralName.dNSName : GeneralName.iPAddress;
      names.add(new GeneralName(tag, host));
    }
    // A common name holds at most 64 characters, and verifiers read the alternative names.
    String common = hosts.get(0).substring(0, Math.min(hosts.get(0).length(), 64));
    X509Certificate leaf =
        issue(
            X509.name("CN=" + common),
            X509.publicKey(keys),
            names,
            List.of(KeyPurposeId.id_kp_serverAuth),
            LEAF_LIFE,
            traits);
    return new Identity(keys.getPrivate(), leaf);
  }

  /** Signs a leaf certificate for someone else's key. */
  public X509Certificate issue(
      X500Name subject,
      SubjectPublicKeyInfo key,
      List<GeneralName> names,
      List<KeyPurposeId> purposes,
      Duration life) {
    return issue(subject, key, names, purposes, life, Set.of());
  }

  private X509Certificate issue(
      X500Name subject,
      SubjectPublicKeyInfo key,
      List<GeneralName> names,
      List<KeyPurposeId> purposes,
      Duration life,
      Set<Trait> traits) {
    Identity issuer = root();
    try {

      ExtensionsGenerator extensions = new ExtensionsGenerator();
      extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
      extensions.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
      if (!traits.contains(Trait.NO_KEY_IDENTIFIERS)) {
        extensions.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            new AuthorityKeyIdentifier(X509.keyId(issuer.certificate())));
        extensions.addExtension(
            Extension.subjectKeyIdentifier, false, new SubjectKeyIdentifier(X509.keyId(key)));
      }
      if (traits.contains(Trait.REVOCATION_ADDRESSES)) {
        RevocationService.addAddresses(extensions, issuer.certificate());
      }
      if (!purposes.isEmpty()) {
        ExtendedKeyUsage usage = new ExtendedKeyUsage(purposes.toArray(new KeyPurposeId[0]));
        extensions.addExtension(Extension.extendedKeyUsage, false, usage);
      }
      if (!names.isEmpty()) {
        GeneralNames alternatives = new GeneralNames(names.toArray(new GeneralName[0]));
        extensions.addExtension(Extension.subjectAlternativeName, false, alternatives);
      }
      return sign(X509.subject(issuer.certificate()), issuer.key(), subject, key, extensions, life);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("could not sign a certificate for " + subject, e);
    }
  }

  synchronized Identity root() {
    if (root == null) {
      try {
        KeyPair keys = newKeys();
        // A name of its own keeps verifiers from confusing it with an earlier run's CA.
        X500Name self =
            X509.name(
                "CN="
                    + name
                    + " "
                    + HexFormat.of().formatHex(X509.keyId(X509.publicKey(keys)), 0, 4));
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(0));
        extensions.addExtension(
            Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
        extensions.addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new SubjectKeyIdentifier(X509.keyId(X509.publicKey(keys))));
        PrivateKey key = keys.getPrivate();
        root = new Identity(key, sign(self, key, self, X509.publicKey(keys), extensions, CA_LIFE));
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException("could not make the CA", e);
      }
    }
    return root;
  }

  private synchronized KeyPair serverKeys() {
    if (serverKeys == null) {
      serverKeys = newKeys();
    }
    return serverKeys;
  }

  private static X509Certificate sign(
      X500Name issuer,
      PrivateKey issuerKey,
      X500Name subject,
      SubjectPublicKeyInfo key,
      ExtensionsGenerator extensions,
      Duration life)
      throws IOException, GeneralSecurityException {
    V3TBSCertificateGenerator generator = new V3TBSCertificateGenerator();
    generator.setSerialNumber(new ASN1Integer(new BigInteger(120, new SecureRandom()).setBit(120)));
    generator.setSignature(X509.algorithm(issuerKey));
    generator.setIssuer(issuer);
    generator.setStartDate(X509.time(Instant.now().minus(BACKDATED)));
    generator.setEndDate(X509.time(Instant.now().plus(life)));
    generator.setSubject(subject);
    generator.setSubjectPublicKeyInfo(key);
    generator.setExtensions(extensions.generate());
    return Pem.certificate(X509.signed(generator.generateTBSCertificate(), issuerKey));
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot make EC keys", e);
    }
  }
}
