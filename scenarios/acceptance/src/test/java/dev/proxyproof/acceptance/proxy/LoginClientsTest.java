package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.Lab;
import dev.proxyproof.RecordedAttempt;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.Authenticator;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real clients log in by each scheme, and fail with a wrong password. */
class LoginClientsTest {
  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  @Timeout(300)
  static void runEveryCase() throws Exception {
    Stream.of("curl", "git", "kinit").forEach(Needs::program);
    Needs.that(
        Files.exists(Path.of("/etc/gss/mech.d/mech.ntlmssp.conf")),
        "gss-ntlmssp is not installed; .ci/install gets it");
    run =
        Run.of(
            dir,
            Files.readString(Fixtures.scripts().resolve("logins.yaml"))
                .replace("@SCRIPTS@", Fixtures.scripts().toString())
                .replace("@OUT@", dir.toString())
                .replace("@CNTLM@", Needs.tool("cntlm/usr/sbin/cntlm").toString())
                .replace("@JAVA@", Command.java())
                .replace("@CLASSPATH@", System.getProperty("java.class.path")));
  }

  @ParameterizedTest
  @CsvSource({
    "basic, basic, '', curl git jdk apache, curl git jdk apache",
    "digest-md5, digest, md5, curl git jdk apache, curl git jdk apache",
    "digest-sha256, digest, sha-256, curl git jdk apache, curl git jdk apache",
    "ntlm, ntlm, '', curl git jdk apache cntlm, curl git jdk apache cntlm",
    "ticket, negotiate, kerberos, curl git jdk apache, ''",
    "kinit, negotiate, kerberos, curl jdk, curl jdk",
    "ntlm-in-spnego, negotiate, ntlm, curl, curl"
  })
  void onlyTheRightPasswordLogsIn(
      String name, String scheme, String mechanism, String right, String wrong) throws IOException {
    List<String> expected = new ArrayList<>();
    for (String url : List.of("http://", "https://")) {
      hosts(right, "right").forEach(host -> expected.add(url + host + "/ok hello"));
      hosts(wrong, "wrong").forEach(host -> expected.add(url + host + "/ok failed"));
    }
    assertThat(Files.readAllLines(dir.resolve(name + ".txt")))
        .containsExactlyInAnyOrderElementsOf(expected);

    Run its = run.inCase(name);
    assertThat(its.attempts())
        .filteredOn(attempt -> attempt.path("auth").asText().equals("ok"))
        .isNotEmpty()
        .allSatisfy(
            login ->
                assertThat(Stream.of("user", "authScheme", "authMechanism"))
                    .map(field -> login.path(field).asText())
                    .containsExactly("alice", scheme, mechanism));
    assertThat(its.errors()).isEmpty();
    assertThat(its.findings("note"))
        .filteredOn(note -> !(name.equals("kinit") && note.equals("proxy-auth")))
        .as("the legs of a handshake are no failures")
        .hasSameElementsAs(hosts(wrong, "wrong").map(host -> "proxy-auth " + host).toList());
    assertThat(Files.readString(its.folder().resolve("journal.jsonl")))
        .doesNotContain("p@ss", "p%40ss", "TlRMTVNT", "YII", "response=");
  }

  @Test
  void theKdcRecordsAWrongPassword() throws IOException {
    assertThat(run.inCase("kinit").verdict().path("findings"))
        .map(finding -> finding.path("message").asText())
        .anyMatch(
            message -> message.startsWith("the KDC refused a request: the password is wrong"));
  }

  @Test
  void aRemedyNamesTheSchemesOfferedAndSent() throws IOException {
    JsonNode finding = run.inCase("other-scheme").verdict().path("findings").get(0);
    assertThat(finding.path("remedy").asText())
        .contains("the proxy offered Digest, Basic, and the client sent NTLM", "--proxy-anyauth");
  }

  @Test
  void aLoginAtAnOriginWithTheProxysPasswordIsALeak() throws IOException {
    assertThat(run.inCase("leak").errors())
        .containsExactlyInAnyOrder("credential-leak digest.test", "credential-leak ntlm.test");
  }

  @Test
  void anEmbeddedLabGivesItsChildATicketAndLeavesItsOwnJvmAlone() throws IOException {
    String yaml = "proxy: {auth: {user: alice, password: pw, schemes: [negotiate]}}";
    try (Lab lab = Lab.builder().yaml(yaml).page("http://a.test/ok", "hello").capture().start()) {
      assertThat(System.getProperties().stringPropertyNames())
          .noneMatch(name -> name.contains("krb5"));
      assertThat(lab.run("curl", "-s", "--proxy-negotiate", "http://a.test/ok").out())
          .isEqualTo("hello");

      System.setProperty("java.security.krb5.conf", lab.expand("${kerberos.config}"));
      assertThat(JavaLogins.jdk(lab.proxyUri(), URI.create("http://a.test/ok"), "pw"))
          .isEqualTo("hello");
      assertThat(lab.attempts()).extracting(RecordedAttempt::status).containsExactly(200, 200);
    } finally {
      System.clearProperty("java.security.krb5.conf");
      Authenticator.setDefault(null);
    }
  }

  private static Stream<String> hosts(String clients, String label) {
    return Stream.of(clients.split(" "))
        .filter(client -> !client.isEmpty())
        .map(client -> client + "." + label + ".test");
  }
}
