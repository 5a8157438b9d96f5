package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Public bug reports, and faults in each tool's own settings, get remedies that work. */
@Tag("slow")
@Timeout(600)
class ToolRemediesTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          aiohttp           | bypass       | aiohttp needs trust_env=True
          aiohttp-https-url | bypass       | does not start with http://; set it to http://proxy.lab.test:3128
          urllib3           | bypass       | urllib3 a ProxyManager
          git-protocol      | bypass       | git config url.https://.insteadOf git://
          maven             | bypass       | <proxy> with the host proxy.lab.test and the port 3128 to settings.xml
          gradle            | bypass       | systemProp.https.proxyHost=proxy.lab.test
          grpc              | bypass       | does not start with http://; set it to http://proxy.lab.test:3128
          npm               | untrusted-ca | with npm, name it in NODE_EXTRA_CA_CERTS
          fabric8           | bypass       | write it as ".corp.test"
          clock             | untrusted-ca | clock is not behind
          """)
  void aReportGetsTheRemedyThatSolvedIt(String name, String code, String advice) throws Exception {
    assertRemedyWorks("reports.yaml", name, code, advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          busybox-list  | unexpected-proxy | give it -Y off
          busybox-https | proxy-denied     | use GNU wget or curl
          raw-password  | bypass           | percent-encode the user and the password
          gpg           | bypass           | honor-http-proxy
          svn           | bypass           | http-proxy-host = proxy.lab.test and http-proxy-port = 3128
          lwp           | bypass           | PERL_LWP_ENV_PROXY=1
          php           | bypass           | proxy, as tcp://proxy.lab.test:3128
          httplib2      | unexpected-proxy | add "10.4.5.6" to no_proxy
          ws            | bypass           | as ws does, give the request a proxy agent
          cargo         | untrusted-ca     | CARGO_HTTP_CAINFO
          cargo-direct  | bypass           | an empty http.proxy
          ruby          | bypass           | had no http_proxy
          ws-switched   | bypass           | needs a proxy agent, as ws does
          svn-list      | unexpected-proxy | add "files.corp.test" to http-proxy-exceptions
          """)
  void aLessCommonClientGetsARemedyThatWorks(String name, String code, String advice)
      throws Exception {
    List.of("busybox", "dirmngr", "svn", "php", "ruby", "cargo").forEach(Needs::program);
    assertRemedyWorks("more-reports.yaml", name, code, advice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          apt-direct     | bypass        | Acquire::https::Proxy that is DIRECT
          apt-trust      | untrusted-ca  | Acquire::https::CAInfo
          dnf-trust      | not-completed | sslcacert
          pip-trust      | untrusted-ca  | both PIP_CERT and REQUESTS_CA_BUNDLE
          npm-direct     | bypass        | look for noproxy
          npm-cafile     | untrusted-ca  | the file that cafile names
          grpc-trust     | untrusted-ca  | GRPC_DEFAULT_SSL_ROOTS_FILE_PATH
          grpc-at        | bypass        | use a login without one
          maven-login    | proxy-auth    | a username and a password
          gradle-login   | proxy-auth    | systemProp.https.proxyUser
          fabric8-lower  | bypass        | set HTTPS_PROXY too
          aws-https-only | bypass        | the properties http.proxyHost
          """)
  void aToolsOwnSettingIsNamed(String name, String code, String advice) throws Exception {
    assertRemedyWorks("tools.yaml", name, code, advice);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dnf-option", "pip-option", "grpc-java-login"})
  void aSettingOfLastResortWorks(String name) throws Exception {
    Staged.assertFixed(Run.of(dir, scenario("tools.yaml"), "--case", name), "bypass");
  }

  private void assertRemedyWorks(String file, String name, String code, String advice)
      throws Exception {
    Run run = Run.of(dir, scenario(file), "--case", name, "--case", name + "-fixed");
    assertThat(Staged.remedy(run.inCase(name), code)).contains(advice);
    Staged.assertFixed(run.inCase(name + "-fixed"), code);
  }

  private static String scenario(String file) throws IOException {
    return Staged.scenario(file)
        .replace("@GRADLE@", Needs.tool("gradle/bin/gradle").toString())
        .replace("@NODE24@", Needs.tool("node-24/bin/node").toString())
        .replace("@MAVEN39@", Needs.tool("maven-3.9/bin/mvn").toString());
  }
}
