package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bug reports in {@code reports.yaml} get the remedy that solved them. */
@Tag("slow")
class PublicReportsTest {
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
  void theRemedyWorks(String name, String code, String advice, @TempDir Path dir) throws Exception {
    String scenario =
        Staged.scenario("reports.yaml")
            .replace("@GRADLE@", Needs.tool("gradle/bin/gradle").toString())
            .replace("@MAVEN39@", Needs.tool("maven-3.9/bin/mvn").toString());
    assertThat(Staged.remedy(Run.of(dir, scenario, "--case", name), code)).contains(advice);
    Staged.assertFixed(Run.of(dir, scenario, "--case", name + "-fixed"), code);
  }
}
