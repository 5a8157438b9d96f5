package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients behind a SOCKS proxy, and at a proxy with the site's own address. */
class SocksClientsTest {
  private static final String SITES =
      """
      web:
        "*.test": {/: {text: hello}}
      """;

  @TempDir Path dir;

  @Test
  void curlPythonAndTheJdkWorkWhereSocksIsTheOnlyProxy() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            SITES
                + """
                proxy: {socks: only, auth: {user: ci, password: "p@ss word"}}
                network: {dns: internal}
                run:
                  files:
                    Get.java: |
                      import java.net.*;
                      class Get extends Authenticator {
                        protected PasswordAuthentication getPasswordAuthentication() {
                          return new PasswordAuthentication("ci", "p@ss word".toCharArray());
                        }
                        public static void main(String[] none) throws Exception {
                          setDefault(new Get());
                          new URL("https://jdk.test/").openStream().readAllBytes();
                        }
                      }
                    get.py: |
                      import http.client, os, socks, urllib.parse as u
                      p = u.urlsplit(os.environ["all_proxy"])
                      c = http.client.HTTPConnection("python.test")
                      c.sock = socks.create_connection(("python.test", 80), None, None, socks.SOCKS5,
                          p.hostname, p.port, True, p.username, u.unquote(p.password))
                      c.request("GET", "/")
                      assert c.getresponse().read() == b"hello"
                  command: [sh, -ec, "cd ${workdir}; curl -fsS http://curl.test/ https://curl.test/; %s get.py; %s Get.java"]
                expect: [{host: [curl.test, python.test, jdk.test], route: proxy}]
                """
                    .formatted(Needs.program("python3"), Command.java()));

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
    assertThat(run.attempts())
        .allSatisfy(
            each -> {
              assertThat(each.path("proxyProtocol").asText()).isEqualTo("socks5");
              assertThat(each.path("askedBy").asText()).isEqualTo("name");
              assertThat(each.path("user").asText()).isEqualTo("ci");
            });
    assertThat(run.out() + run.err() + run.journal()).doesNotContain("p@ss", "p%40ss");
  }

  @Test
  void eachMistakeGetsARemedyForSocks() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            SITES
                + """
                strict: true
                proxy: {socks: only, auth: {user: ci, password: pw}}
                run:
                  exit: any
                  command:
                    - sh
                    - -c
                    - |
                      curl -s -x socks5://ci:pw@proxy.lab.test http://resolved.test/
                      curl -s -x socks5h://ci:no@proxy.lab.test http://wrong.test/
                      curl -s -x http://proxy.lab.test:1080 http://http.test/
                      curl -s --noproxy '*' http://direct.test/
                """);

    assertThat(run.errors())
        .containsExactlyInAnyOrder(
            "local-dns resolved.test", "proxy-auth", "unreadable-request", "bypass direct.test");
    assertThat(run.verdict().toString())
        .contains(
            "as socks5h:// asks",
            "the SOCKS5 credentials were wrong",
            "looks like HTTP, and this is a SOCKS5 proxy; make the client speak SOCKS5",
            "look for --noproxy")
        .doesNotContain("make it read all_proxy", "got 407", "as an http:// URL");
  }

  @Test
  void aShippedConfigFindsTheProxyAtTheSitesAddress() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            SITES
                + """
                proxy: {socks: true}
                network: {dns: internal}
                expect: [{host: [told.test, shipped.test, socks.test], route: proxy}]
                run:
                  command:
                    - sh
                    - -ec
                    - |
                      test $http_proxy = http://$SITE:$PORT
                      curl -fsS http://told.test/
                      curl -fsS -x $SITE:$PORT https://shipped.test/
                      curl -fsS -x socks5h://$SITE http://socks.test/
                cases:
                  name:
                    proxy: {address: "proxy.corp.example:8080"}
                    run: {env: {SITE: proxy.corp.example, PORT: "8080"}}
                  usual-port:
                    proxy: {address: "proxy.corp.example:3128"}
                    run: {env: {SITE: proxy.corp.example, PORT: "3128"}}
                  literal:
                    proxy: {address: "10.1.2.3:80"}
                    run: {env: {SITE: 10.1.2.3, PORT: "80"}}
                """);

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
  }
}
