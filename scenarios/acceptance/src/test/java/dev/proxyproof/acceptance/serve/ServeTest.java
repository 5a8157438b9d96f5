package dev.proxyproof.acceptance.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code serve} on one machine, and what it does when it cannot run. */
@SuppressWarnings("NullAway.Init")
class ServeTest {
  private static final String SITE = "web: {downloads.example.com: {'/*': {text: hello}}}\n";

  @TempDir Path folder;
  private Host host;

  @BeforeEach
  void boot() throws IOException {
    Needs.program("curl");
    Files.writeString(folder.resolve("scenario.yaml"), SITE + "allowBlindSpots: true\n");
    host = new Host(folder);
  }

  @AfterEach
  void halt() {
    if (host != null) {
      host.close();
    }
  }

  private static void assertCannotRun(Command.Result result, String... words) {
    assertThat(result.out() + result.err()).contains(words).doesNotContain("PASSED", "\tat ");
    assertThat(result.exit()).isEqualTo(3);
  }

  @Test
  void aPlainProxyEndsCleanlyAndIsNoProofOfRoutes() throws Exception {
    Files.writeString(
        folder.resolve("scenario.yaml"),
        SITE + "proxy: {auth: {user: ci, password: 's3cret p@ss'}}\n");
    host.sh("ip addr add 10.7.0.9/32 dev lo");
    Command serve =
        host.proxyproof(
            "serve",
            "scenario.yaml",
            "--proxy-port",
            8080,
            "--control-port",
            3129,
            "--out",
            "out",
            "--bind",
            "0.0.0.0",
            "--advertise",
            "10.7.0.9",
            "--client-files",
            "client files");
    try (Served lab = new Served(host, serve)) {
      assertThat(lab.banner())
          .contains("https_proxy=http://USER:PASSWORD@10.7.0.9:8080")
          .doesNotContain("s3cret", Served.TOKEN);
      assertThat(host.sh("dig +short @10.7.0.9 proxy.lab.test")).isEqualTo("10.7.0.9\n");
      assertThat(
              host.sh(". 'client files/proxyproof.env'; curl -fsS https://downloads.example.com/a"))
          .isEqualTo("hello");
      assertThat(folder.resolve("out/journal.jsonl"))
          .as("recorded before it is answered")
          .content()
          .contains("\"path\":\"/a\"");
      assertThat(host.command("curl", "http://10.7.0.9:3129/v1/health").run().exit())
          .as("curl cannot connect")
          .isEqualTo(7);
      assertThat(lab.errors("")).containsExactly("blind-spot");

      String stored = host.sh("md5sum out/*");
      assertCannotRun(
          host.proxyproof("serve", "--proxy-port", 8080, "--out", "out").run(),
          "127.0.0.1:8080: the port is taken",
          "--proxy-port");
      assertThat(host.sh("md5sum out/*")).isEqualTo(stored);
      assertThat(lab.stop().exit()).isZero();
    }

    Run run = new Run(0, "", "", folder.resolve("out"));
    assertThat(run.errors()).containsExactly("blind-spot");
    assertThat(run.journal()).last().matches(entry -> entry.path("kind").asText().equals("end"));
    assertThat(run.folder().toFile().list())
        .contains("junit.xml", "report.html", "access.log", "ca.pem", "summary.md");
    assertThat(run.folder().resolve("access.log")).content().contains("downloads.example.com");
    host.sh("! grep -rq s3cret out");
  }

  @Test
  void theExitStatusCanBeTheVerdicts() throws Exception {
    Command serve = host.proxyproof("serve", "scenario.yaml", "--fail-on-verdict");
    try (Served lab = new Served(host, serve)) {
      host.sh("curl -fsS --proxy 127.0.0.1:3128 http://downloads.example.com/a");
      assertThat(lab.stop().exit()).isZero();
    }
    try (Served lab = new Served(host, serve)) {
      Command.Result idle = lab.stop();
      assertThat(idle.out()).contains("FAILED");
      assertThat(idle.exit()).isEqualTo(1);
    }
  }

  @Test
  void asAContainerItCapturesBothFamiliesAndStaysSealedAfterItsEnd() throws Exception {
    Files.writeString(
        folder.resolve("scenario.yaml"),
        SITE + "run: {files: {go.sh: \"#!/bin/sh\\ncurl -fsS https://downloads.example.com/\"}}");
    Command serve =
        host.command(Needs.program("setpriv"), "--regid", 31280, "--clear-groups")
            .and(
                Command.proxyproof(
                        "serve",
                        "scenario.yaml",
                        "--container",
                        "--client-files",
                        "lab",
                        "--out",
                        "out")
                    .builder()
                    .command()
                    .toArray());
    try (Served lab = new Served(host, serve)) {
      assertThat(host.sh(". lab/proxyproof.env; lab/work/go.sh")).isEqualTo("hello");
      host.sh("curl -4 http://four.example.com/ || curl -6 http://six.example.com/ || true");
      assertThat(host.command("curl", Served.API + "/v1/health").run().exit())
          .as("the workload cannot connect")
          .isEqualTo(7);
      lab.stop();
    }

    assertThat(new Run(0, "", "", folder.resolve("out")).errors())
        .containsExactly("bypass four.example.com", "bypass six.example.com");
    assertThat(host.sh("nft list tables")).contains("proxyproof_capture");
  }

  @Test
  void aMissingCapabilityIsNamed() throws Exception {
    Command serve =
        host.command(
                Needs.program("setpriv"),
                "--bounding-set",
                "-net_admin",
                "--inh-caps",
                "-net_admin")
            .and(
                Command.proxyproof("serve", "--gateway", "--out", "out")
                    .builder()
                    .command()
                    .toArray());

    assertCannotRun(serve.run(), "CAP_NET_ADMIN", "as root");
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void aFullDiskStopsTheLabAndKeepsWhatWasStored() throws Exception {
    host.sh("mkdir small; mount -t tmpfs -o size=256k tmpfs small; head -c 1M /dev/zero > big");
    try (Served lab =
        new Served(
            host,
            host.proxyproof("serve", "scenario.yaml", "--state", "small/state", "--out", "out"))) {
      lab.call("objects/infra/key", "-X", "PUT", "-d", "first");
      assertThat(
              host.sh(
                  "curl -sS -w '%{http_code}' -T big --oauth2-bearer "
                      + Served.TOKEN
                      + " "
                      + Served.API
                      + "/v1/objects/infra/key"))
          .contains("free some space")
          .endsWith("507");
      assertThat(lab.call("objects/infra/key")).isEqualTo("first");

      host.sh("! curl -s --fail-early -x 127.0.0.1:3128 'http://downloads.example.com/[1-100000]'");
      assertCannotRun(lab.end(), "small/state", "No space left", "free some space");
    }
    assertThat(folder.resolve("out/verdict.json")).doesNotExist();

    host.sh("mount -o remount,size=4m small");
    try (Served lab =
        new Served(host, host.proxyproof("serve", "scenario.yaml", "--state", "small/state"))) {
      assertThat(lab.call("objects/infra/key")).isEqualTo("first");
      assertThat(lab.errors("")).containsExactly("journal-incomplete");
    }
  }

  @Test
  void aDamagedStateFolderIsNamedAndLeftAlone() throws Exception {
    String stored =
        host.sh("mkdir -p state/keys; echo precious > state/keys/lab-ca.pem; grep -r . state");

    assertCannotRun(
        host.proxyproof("serve", "--state", "state").run(), "is damaged", "restore it from a copy");
    assertThat(host.sh("grep -r . state")).isEqualTo(stored);
  }

  @Test
  void clientFilesKeepThePasswordPrivateAndCanLeaveTrustToTheSystem() throws Exception {
    Files.writeString(
        folder.resolve("scenario.yaml"),
        SITE
            + """
        proxy: {auth: {user: ci, password: s3cret}, intercept: true}
        run: {files: {go.sh: "#!/bin/sh\\necho ${proxy.url}"}}
        cases:
          usual:
          site: {run: {proxyEnv: upper, trust: system}}
        """);
    try (Served lab =
        new Served(
            host,
            host.proxyproof("serve", "scenario.yaml", "--case", "usual", "--client-files", "a"))) {
      assertThat(lab.banner()).contains("SSL_CERT_FILE");
      assertThat(host.sh("grep -rl s3cret a | sort | xargs stat -c '%a %n'").lines())
          .containsExactly("600 a/jvm.options", "600 a/proxyproof.env", "700 a/work/go.sh");
    }
    try (Served lab =
        new Served(
            host,
            host.proxyproof("serve", "scenario.yaml", "--case", "site", "--client-files", "b"))) {
      assertThat(lab.banner())
          .contains("HTTPS_PROXY=http://USER:PASSWORD@", "b/trust-system.pem >> /etc/ssl/certs/")
          .doesNotContain("s3cret", "https_proxy", "SSL_CERT_FILE");
      assertThat(host.sh("cut -d= -f1 b/proxyproof.env").lines())
          .containsExactly("export HTTP_PROXY", "export HTTPS_PROXY", "export NO_PROXY");
      assertThat(
              host.sh(
                  ". b/proxyproof.env; curl -fsS --cacert b/trust-system.pem https://downloads.example.com/a"))
          .isEqualTo("hello");
    }
  }
}
