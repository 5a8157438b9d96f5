package dev.proxyproof.internal.simulator.cloud.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.simulator.shared.TokenKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.jspecify.annotations.Nullable;

/** Signs what the clouds issue. Keys are made on first use and kept in the lab's storage. */
public final class CloudSigner {
  private static final int MAC_BYTES = 32;
  private static final String KEY_FILE = "metadata-rsa.der";

  private static byte @Nullable [] keyOfThisJvm;

  private final SimulatorContext context;
  private final TokenKey secret;
  private @Nullable RSAPrivateCrtKey key;
  private @Nullable X509Certificate certificate;

  CloudSigner(SimulatorContext context) {
    this.context = context;
    secret = new TokenKey(context, "metadata-secret.json");
  }

  /** An opaque token that only {@link #expiry} for the same subject accepts. Nothing is stored. */
  public String token(String subject, Instant expires) {
    long millis = expires.toEpochMilli();
    ByteBuffer token = ByteBuffer.allocate(MAC_BYTES + Long.BYTES);
    return Base64.getUrlEncoder()
        .encodeToString(token.put(secret.derive(subject + "\n" + millis)).putLong(millis).array());
  }

  /** When a token ends, or null when it was not issued for this subject. */
  public @Nullable Instant expiry(String subject, String token) {
    if (!token.matches("[\\w-]{54}==")) {
      return null;
    }
    Instant expires =
        Instant.ofEpochMilli(
            ByteBuffer.wrap(Base64.getUrlDecoder().decode(token)).getLong(MAC_BYTES));
    return Digests.same(token(subject, expires), token) ? expires : null;
  }

  /** A JWT with an RS256 signature. */
  public String jwt(Map<String, Object> claims) {
    return signed(part(Tree.of("alg", "RS256", "kid", keyId(), "typ", "JWT")) + "." + part(claims));
  }

  /** The claims of a JWT that {@link #jwt} made, or none for any other text. */
  public Node claims(String jwt) {
    String[] parts = jwt.split("\\.", -1);
    // PKCS #1 signatures are deterministic, so signing again is a complete check.
    if (parts.length != 3 || !Digests.same(signed(parts[0] + "." + parts[1]), jwt)) {
      return Node.object();
    }
    return Json.parse(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8), "JWT");
  }

  private String signed(String headerAndClaims) {
    return headerAndClaims + "." + base64Url(sign(headerAndClaims.getBytes(UTF_8)));
  }

  /** The JWK set that verifies {@link #jwt}. */
  Map<String, Object> keySet() {
    return Tree.of(
        "keys",
        List.of(
            Tree.of(
                "kty",
                "RSA",
                "alg",
                "RS256",
                "use",
                "sig",
                "kid",
                keyId(),
                "n",
                unsigned(key().getModulus()),
                "e",
                unsigned(key().getPublicExponent()))));
  }

  String keyId() {
    return key().getModulus().toString(16).substring(0, 40);
  }

  /** An RSA signature over the SHA-256 digest. */
  public byte[] sign(byte[] data) {
    try {
      Signature signature = Signature.getInstance("SHA256withRSA");
      signature.initSign(key());
      signature.update(data);
      return signature.sign();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot sign with RSA", e);
    }
  }

  /** The signing key's certificate, from the lab's CA. */
  public synchronized X509Certificate certificate() {
    if (certificate == null) {
      try {
        RSAPublicKeySpec spec = new RSAPublicKeySpec(key().getModulus(), key().getPublicExponent());
        byte[] encoded = KeyFactory.getInstance("RSA").generatePublic(spec).getEncoded();
        certificate =
            context
                .authority()
                .issue(
                    new X500Name("CN=proxyproof metadata"),
                    SubjectPublicKeyInfo.getInstance(encoded),
                    List.of(),
                    List.of(),
                    Duration.ofDays(3650));
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("this JVM cannot read RSA keys", e);
      }
    }
    return certificate;
  }

  private synchronized RSAPrivateCrtKey key() {
    if (key == null) {
      PKCS8EncodedKeySpec spec = new PKCS8EncodedKeySpec(keptKey());
      try {
        key = (RSAPrivateCrtKey) KeyFactory.getInstance("RSA").generatePrivate(spec);
      } catch (GeneralSecurityException e) {
        throw new BadInput(KEY_FILE + " in the state folder is damaged; delete it for a new key");
      }
    }
    return key;
  }

  /** One key serves every lab of this JVM, so that a verifier's cached copy outlives a reset. */
  private static synchronized byte[] newKey() {
    if (keyOfThisJvm == null) {
      try {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        keyOfThisJvm = generator.generateKeyPair().getPrivate().getEncoded();
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("this JVM cannot make RSA keys", e);
      }
    }
    return keyOfThisJvm;
  }

  private byte[] keptKey() {
    Path file = context.folder().get().resolve(KEY_FILE);
    try {
      if (!Files.exists(file)) {
        PrivateFiles.write(file, newKey());
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String part(Map<String, Object> json) {
    return base64Url(Json.write(json).getBytes(UTF_8));
  }

  private static String unsigned(BigInteger number) {
    byte[] bytes = number.toByteArray();
    return base64Url(Arrays.copyOfRange(bytes, bytes[0] == 0 ? 1 : 0, bytes.length));
  }

  private static String base64Url(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
