package dev.proxyproof.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that OpenSSL writes, in the place of a CA. */
class CaFilesTest {
  @TempDir static Path dir;

  @BeforeAll
  static void makeFiles() throws Exception {
    Needs.program("openssl");
    String script =
        """
        openssl ecparam -name prime256v1 -genkey -out root.key
        openssl req -x509 -key root.key -subj /CN=Root -out root.pem
        openssl pkey -in root.key -out pkcs8.key
        openssl pkey -in root.key -aes128 -passout pass:secret -out locked.key
        openssl ecparam -name prime256v1 -genkey -out other.key
        openssl req -x509 -key other.key -subj /CN=Below -CA root.pem -CAkey root.key -out below.pem
        openssl req -x509 -key other.key -subj /CN=Leaf -addext basicConstraints=CA:FALSE -out leaf.pem
        { printf '\\357\\273\\277'; cat root.pem root.key | sed 's/$/\\r/'; } > saved.pem
        """;
    assertThat(Command.of("sh", "-ec", script).in(dir).run().exit()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"root.pem, root.key", "root.pem, pkcs8.key", "saved.pem, saved.pem"})
  void signsWithTheKey(String certificate, String key) throws Exception {
    Authority authority = CaFiles.read(dir.resolve(certificate), dir.resolve(key));
    X509Certificate leaf = authority.server(List.of("a.test")).certificate();

    assertThat(leaf.getIssuerX500Principal().getName()).isEqualTo("CN=Root");
    leaf.verify(authority.certificate().getPublicKey());
  }

  @ParameterizedTest
  @CsvSource({
    "root.pem, other.key, another certificate's key",
    "root.pem, locked.key, is encrypted",
    "root.pem, root.pem, no valid EC private key",
    "root.pem, absent.key, no such file",
    "root.key, root.key, no valid PEM certificate",
    "below.pem, other.key, append the certificates above it",
    "leaf.pem, other.key, may not sign others"
  })
  void saysWhatIsWrong(String certificate, String key, String error) {
    assertThatThrownBy(() -> CaFiles.read(dir.resolve(certificate), dir.resolve(key)))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(error);
  }
}
