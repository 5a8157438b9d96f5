package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real clients behind the appliances that sites run. */
class SiteClientsTest {
  private static final String SITES =
      """
      web:
        "*.test": {/: {text: hello}}
      """;

  @TempDir Path dir;

  @Test
  void python313RefusesSloppyCertificatesUntilItFollowsTheRemedy() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            SITES
                + """
                proxy: {intercept: {certificates: sloppy, except: [exempt.test]}}
                run:
                  files:
                    get.py: |
                      import ssl, urllib.request as r
                      r.urlopen("https://exempt.test/").read()
                      try:
                          r.urlopen("https://strict.test/")
                      except OSError as e:
                          print(e)
                      context = ssl.create_default_context()
                      context.verify_flags &= ~ssl.VERIFY_X509_STRICT
                      r.urlopen("https://mended.test/", context=context).read()
                  command: [sh, -ec, "curl -fsS https://curl.test/; %s ${workdir}/get.py"]
                expect: [{host: [curl.test, exempt.test, mended.test, strict.test], route: proxy}]
                """
                    .formatted(Needs.tool("python-3.13/bin/python3")));

    assertThat(run.errors()).as(run.out() + run.err()).containsExactly("not-completed strict.test");
    assertThat(run.out()).contains("certificate verify failed: Missing Authority Key Identifier");
    assertThat(run.verdict().toString()).contains("clear ssl.VERIFY_X509_STRICT");
  }

  @Test
  void aBlockPageWithStatus200SatisfiesNoRule() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            SITES
                + """
                strict: true
                proxy: {allow: [], intercept: true, socks: true, blockPage: {status: 200}}
                run:
                  command:
                    - sh
                    - -ec
                    - |
                      curl -fsS http://plain.test/ https://tls.test/ https://status.test/ https://optional.test/ https://denied.test/
                      curl -fsS -x ${proxy.socksUrl} http://socks.test/
                expect:
                  - {host: [plain.test, tls.test, socks.test], route: proxy}
                  - {host: status.test, route: proxy, status: 200}
                  - {host: optional.test, route: proxy, status: 200, optional: true}
                  - {host: denied.test, route: proxy, outcome: denied}
                """);

    assertThat(run.errors())
        .as(run.out() + run.err())
        .contains(
            "not-completed plain.test",
            "not-completed tls.test",
            "not-completed socks.test",
            "not-completed status.test",
            "proxy-denied optional.test")
        .noneMatch(error -> error.contains("denied.test") || error.startsWith("workload-failed"));
  }

  @Test
  void aPrivateAddressAndSilentMetadataGetRemediesOfTheirOwn() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            """
            strict: true
            proxy: {reachesPrivate: false}
            network: {metadata: silent}
            run:
              command: [sh, -c, "curl -s http://10.1.2.3/; curl -s -m 1 http://169.254.169.254/; test $? = 28"]
            """);

    assertThat(run.errors())
        .as(run.err())
        .containsExactlyInAnyOrder("fetch-failed 10.1.2.3", "fetch-failed 169.254.169.254");
    assertThat(run.verdict().toString())
        .contains("put 10.1.2.3 on the client's no-proxy list", "as it is off a cloud");
  }

  @Test
  void aClientThatShipsTheUsersCaTrustsTheProxy() throws Exception {
    Needs.program("curl");
    String script =
        """
        ca='-addext basicConstraints=critical,CA:TRUE -addext keyUsage=critical,keyCertSign,cRLSign'
        openssl ecparam -name secp384r1 -genkey -out root.key
        openssl req -x509 -key root.key -subj /CN=Root $ca -out root.pem
        openssl genrsa -traditional -out ca.key 2048
        openssl req -x509 -key ca.key -subj /CN=Gateway -CA root.pem -CAkey root.key $ca -out ca.pem
        cat ca.pem root.pem > chain.pem
        """;
    Needs.program("openssl");
    assertThat(Command.of("sh", "-ec", script).in(dir).run().exit()).isZero();
    String scenario =
        SITES
            + """
            proxy: {intercept: {ca: {certificate: chain.pem, key: ca.key}}}
            run:
              files: {root.pem: {file: root.pem}}
              command: [sh, -ec, "curl -fsS --cacert ${workdir}/root.pem https://own.test/; curl -fsS https://given.test/"]
            """;

    Run run = Run.of(dir, scenario);
    assertThat(run.exit()).as(run.out() + run.err()).isZero();
  }

  @Test
  void theJdksRevocationChecksAreAnsweredAndOneThatGoesDirectIsSeen() throws Exception {
    Needs.program("openssl");
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            """
            web:
              a.test: {/: {text: hello}}
              b.test: {/: {text: hello}}
              c.test: {/: {text: hello}}
            proxy: {revocation: true, intercept: {except: [b.test]}}
            run:
              files:
                Get.java: |
                  import java.net.*;
                  class Get {
                    static void get(String host) throws Exception {
                      Proxy own = new Proxy(Proxy.Type.HTTP, new InetSocketAddress("proxy.lab.test", 3128));
                      new URL("https://" + host).openConnection(own).getInputStream().readAllBytes();
                    }
                    public static void main(String[] none) throws Exception {
                      System.setProperty("com.sun.net.ssl.checkRevocation", "true");
                      System.setProperty("com.sun.security.enableCRLDP", "true");
                      get("a.test");
                      java.security.Security.setProperty("ocsp.enable", "true");
                      get("b.test");
                      System.clearProperty("http.proxyHost");
                      get("c.test");
                    }
                  }
              exit: any
              command:
                - sh
                - -c
                - |
                  cd ${workdir}
                  openssl s_client -proxy ${proxy.address} -connect a.test:443 </dev/null 2>&1 | openssl x509 > leaf.pem
                  openssl ocsp -issuer ${corporateCa.file} -cert leaf.pem -CAfile $SSL_CERT_FILE -url $(openssl x509 -noout -ocsp_uri -in leaf.pem) 2>&1
                  %s Get.java 2>/dev/null
            expect:
              - {host: [a.test, b.test, ocsp.pki.lab.test, crl.pki.lab.test], route: proxy}
            """
                .formatted(Command.java()));

    assertThat(run.out())
        .contains("Response verify OK", "leaf.pem: good")
        .doesNotContain("no nonce");
    assertThat(run.attempts())
        .filteredOn(each -> each.path("userAgent").asText().startsWith("Java") && each.has("path"))
        .extracting(each -> each.path("host").asText())
        .containsExactly("crl.pki.lab.test", "a.test", "ocsp.pki.lab.test", "b.test", "c.test");
    assertThat(run.errors()).as(run.out() + run.err()).containsExactly("bypass ocsp.pki.lab.test");
    assertThat(run.verdict().toString()).contains("whether a certificate is revoked");
  }
}
