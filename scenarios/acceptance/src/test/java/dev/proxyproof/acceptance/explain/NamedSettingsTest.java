package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A remedy names a setting, and the run passes with that setting and no other change. */
@Tag("slow")
class NamedSettingsTest {
  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  @Timeout(600)
  static void runEveryCase() throws Exception {
    List.of("wget", "git", "go", "kinit", "faketime").forEach(Needs::program);
    run =
        Run.of(
            dir,
            Staged.scenario("settings.yaml")
                .replace("@NODE24@", Needs.tool("node-24/bin/node").toString())
                .replace("@JAVA25@", Needs.tool("jdk25/lib/jvm/bin/java").toString())
                .replace("@CACHE@", dir.resolve("go-cache").toString()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          no-variables   | bypass             | set run.proxyEnv: true
          emptied        | bypass             | set https_proxy=http://proxy.lab.test:3128
          no-port        | bypass             | give the client the port too
          listed         | bypass             | remove it from no_proxy (run.noProxy)
          tls-to-plain   | unreadable-request | write the proxy's URL with http://
          plain-to-tls   | not-completed      | set proxy.tls: false
          port           | proxy-denied       | add 8443 to proxy.connectPorts
          denied         | proxy-denied       | proxy.deny: shop.test
          socks          | unreadable-request | starts with socks5h://
          unserved       | not-completed      | web: {"news.test": {"/today": {text: hello}}}
          missing        | not-completed      | status: 404
          unreachable    | not-completed      | add "shop.test" to network.reachable
          unresolved     | local-dns          | add "shop.test" to network.reachable
          unread-list    | unexpected-proxy   | wget reads no_proxy; add "shop.test" to that
          private        | proxied-private    | add "10.9.8.7" to no_proxy
          scheme         | proxy-auth         | --proxy-anyauth
          no-login       | proxy-auth         | put them in the proxy's URL
          raw-login      | not-seen           | # as %23
          curl-ca        | untrusted-ca       | CURL_CA_BUNDLE
          withheld       | untrusted-ca       | set run.trust: all
          curl-roots     | untrusted-ca       | the file that --cacert names
          wget-ca        | not-completed      | --ca-certificate
          git-roots      | not-completed      | the file that http.sslCAInfo names
          requests-roots | untrusted-ca       | the file that verify= names
          go-transport   | bypass             | Proxy: http.ProxyFromEnvironment
          urllib-ca      | untrusted-ca       | with Python urllib, name it in SSL_CERT_FILE
          boto-ca        | untrusted-ca       | with botocore, name it in AWS_CA_BUNDLE
          node-switch    | bypass             | NODE_USE_ENV_PROXY=1
          cannot-tls     | not-completed      | already say https://
          go-socks       | bypass             | write the URL with socks5://
          no-cloud       | fetch-failed       | AWS_EC2_METADATA_DISABLED=true
          git-ticket     | proxy-auth         | put the user in the proxy's URL
          java-md5       | proxy-auth         | -Dhttp.auth.digest.reEnabledAlgorithms=MD5
          java-opts      | bypass             | move the options to JAVA_TOOL_OPTIONS
          java-commas    | unexpected-proxy   | has commas
          java-login     | proxy-auth         | -Djdk.http.auth.tunneling.disabledSchemes=
          java-socks     | bypass             | socksProxyHost and socksProxyPort
          clock          | not-completed      | 5 minutes from the lab's; correct the client's clock
          kinit-clock    | not-seen           | 5 minutes from the lab's; correct the client's clock
          """)
  void theSettingWorks(String name, String code, String advice) throws IOException {
    assertThat(Staged.remedy(run.inCase(name), code)).contains(advice);
    Staged.assertFixed(run.inCase(name + "-fixed"), code);
  }

  @Test
  void aWorkloadThatMustStaySilentPassesWithTheRuleThatIsOffered() throws IOException {
    assertThat(Staged.remedy(run.inCase("silent"), "not-seen"))
        .contains("{host: \"*\", route: none}");
    assertThat(run.inCase("silent-fixed").errors()).isEmpty();
  }
}
