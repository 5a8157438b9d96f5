package dev.proxyproof.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.util.List;
import javax.crypto.KeyAgreement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FastCurvesTest {
  @BeforeAll
  static void install() {
    FastCurves.install();
  }

  @AfterAll
  static void remove() {
    Security.removeProvider("proxyproof");
  }

  @ParameterizedTest
  @CsvSource({"secp256r1, proxyproof", "secp384r1, SunEC"})
  void theJdkVerifiesWhatIsSigned(String curve, String provider) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec(curve));
    KeyPair keys = generator.generateKeyPair();
    Signature signer = Signature.getInstance("SHA256withECDSA");
    signer.initSign(keys.getPrivate());
    signer.update(new byte[] {1, 2, 3});
    Signature verifier = Signature.getInstance("SHA256withECDSA");
    verifier.initVerify(keys.getPublic());
    verifier.update(new byte[] {1, 2, 3});

    assertThat(verifier.verify(signer.sign())).isTrue();
    assertThat(signer.getProvider().getName()).isEqualTo(provider);
    assertThat(verifier.getProvider().getName()).isEqualTo("SunEC");
  }

  @ParameterizedTest
  @CsvSource({
    "XDH, XDH, X25519, proxyproof",
    "XDH, XDH, X448, SunEC",
    "EC, ECDH, secp384r1, proxyproof",
    "EC, ECDH, secp256r1, SunEC"
  })
  void theJdkAgreesOnTheSecret(String keys, String agreement, String curve, String provider)
      throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(keys);
    generator.initialize(new ECGenParameterSpec(curve));
    KeyPair ours = generator.generateKeyPair();
    KeyPairGenerator ofJdk = KeyPairGenerator.getInstance(keys, "SunEC");
    ofJdk.initialize(new ECGenParameterSpec(curve));
    KeyPair theirs = ofJdk.generateKeyPair();
    KeyAgreement lab = KeyAgreement.getInstance(agreement);
    lab.init(ours.getPrivate());
    lab.doPhase(theirs.getPublic(), true);
    KeyAgreement jdk = KeyAgreement.getInstance(agreement, "SunEC");
    jdk.init(theirs.getPrivate());
    jdk.doPhase(ours.getPublic(), true);

    assertThat(lab.generateSecret()).isEqualTo(jdk.generateSecret());
    assertThat(List.of(generator.getProvider().getName(), lab.getProvider().getName()))
        .containsOnly(provider);
  }
}
