package dev.proxyproof.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Security;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.NamedParameterSpec;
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
  @CsvSource({"X25519, proxyproof", "X448, SunEC"})
  void theJdkAgreesOnTheSecret(String curve, String provider) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("XDH");
    generator.initialize(new NamedParameterSpec(curve));
    KeyPair ours = generator.generateKeyPair();
    KeyPair theirs = KeyPairGenerator.getInstance(curve, "SunEC").generateKeyPair();
    KeyAgreement lab = KeyAgreement.getInstance("XDH");
    lab.init(ours.getPrivate());
    lab.doPhase(theirs.getPublic(), true);
    KeyAgreement jdk = KeyAgreement.getInstance("XDH", "SunEC");
    jdk.init(theirs.getPrivate());
    jdk.doPhase(ours.getPublic(), true);

    assertThat(lab.generateSecret()).isEqualTo(jdk.generateSecret());
    assertThat(lab.getProvider().getName()).isEqualTo(provider);
  }

  @ParameterizedTest
  @CsvSource({"secp384r1, proxyproof", "secp256r1, SunEC"})
  void theJdkAgreesOnAnEcdhSecret(String curve, String provider) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec(curve));
    KeyPair ours = generator.generateKeyPair();
    KeyPairGenerator ofJdk = KeyPairGenerator.getInstance("EC", "SunEC");
    ofJdk.initialize(new ECGenParameterSpec(curve));
    KeyPair theirs = ofJdk.generateKeyPair();
    KeyAgreement lab = KeyAgreement.getInstance("ECDH");
    lab.init(ours.getPrivate());
    lab.doPhase(theirs.getPublic(), true);
    KeyAgreement jdk = KeyAgreement.getInstance("ECDH", "SunEC");
    jdk.init(theirs.getPrivate());
    jdk.doPhase(ours.getPublic(), true);

    assertThat(lab.generateSecret()).isEqualTo(jdk.generateSecret());
    assertThat(List.of(generator.getProvider().getName(), lab.getProvider().getName()))
        .containsOnly(provider);
  }
}
