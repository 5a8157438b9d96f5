package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The PAC file, read by real JavaScript engines. */
class PacClientsTest {
  @TempDir Path dir;

  @Test
  void chromiumFindsTheProxyByWpad() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            proxy: {pac: true, address: "proxy.corp.example:8080"}
            network: {reachable: [intranet.test], dns: internal}
            web:
              shop.test: {/: {text: '<img src="http://intranet.test/logo">', headers: {Content-Type: text/html}}}
              intranet.test: {/logo: {text: logo}}
            run:
              proxyEnv: pac
              noProxy: [intranet.test]
              timeout: 100s
              # An empty auto_proxy is how a desktop says: detect it.
              env: {auto_proxy: "", HOME: "${workdir}"}
              command: [%s, --headless, --no-sandbox, --disable-gpu, --disable-background-networking, --dump-dom, "http://shop.test/"]
            expect:
              - {host: shop.test, route: proxy}
              - {host: intranet.test, route: direct}
            """
                .formatted(Needs.program("chromium")));

    assertThat(run.exit()).as(run.out() + run.err()).isZero();
    assertThat(run.attempts())
        .anyMatch(
            each ->
                each.path("path").asText().equals("/wpad.dat")
                    && each.path("route").asText().equals("direct"));
  }

  @Test
  void theFileSaysWhatTheNoProxyListSays() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            """
            proxy: {pac: true, auth: {user: ci, password: pw}}
            run:
              proxyEnv: pac
              noProxy: [a.test, .b.test, 10.0.0.0/8, "c.test:8443", "d.test:443", 'x");alert("']
              command:
                - sh
                - -ec
                - |
                  cd ${workdir}
                  test -z "$http_proxy$https_proxy$no_proxy"
                  curl -fsSo wpad $auto_proxy
                  curl -fsS http://wpad.lab.test/wpad.dat | cmp - wpad
                  curl -fsS http://${proxy.address}/proxy.pac | cmp - wpad
                  curl -fsS -x ${proxy.address} http://${proxy.address}/proxy.pac | cmp - wpad
                  for url in http://www.a.test/ http://x.b.test/ http://10.9.8.7/ https://c.test:8443/ https://d.test/; do
                    test "$(%1$s -p wpad -u $url)" = DIRECT
                  done
                  for url in http://aa.test/ http://b.test/ http://11.0.0.1/ https://c.test/ http://d.test/; do
                    test "$(%1$s -p wpad -u $url)" = "PROXY proxy.lab.test:3128"
                  done
            expect: [{host: "*", route: proxy}]
            """
                .formatted(Needs.program("pactester")));

    assertThat(run.findings("note")).isEmpty();
    // The workload did not fail, and its fetches of the file were neither a bypass nor evidence.
    assertThat(run.errors())
        .as(run.out() + run.err())
        .singleElement()
        .asString()
        .startsWith("not-seen");
  }

  @Test
  void aClientThatIgnoresTheUsersFileIsToldSo() throws Exception {
    Needs.program("curl");
    Run run =
        Run.of(
            dir,
            """
            proxy: {pac: {templateText: "// mine, ${proxy.address}"}}
            run:
              proxyEnv: pac
              command: [sh, -c, "curl -s ${proxy.pacUrl}; curl -s http://wpad:81/; curl -s http://shop.test/; true"]
            """);

    assertThat(run.errors()).containsExactlyInAnyOrder("bypass shop.test", "bypass wpad");
    assertThat(run.out()).contains("// mine, proxy.lab.test:3128");
    assertThat(run.verdict().toString()).contains("only in a PAC file");
  }
}
