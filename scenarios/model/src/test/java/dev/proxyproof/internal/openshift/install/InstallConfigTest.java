package dev.proxyproof.internal.openshift.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.tls.Authority;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallConfigTest {
  private static final String KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A".repeat(43);
  private static final String HEAD =
      """
      baseDomain: corp.test
      metadata: {name: prod}
      pullSecret: '{"auths":{"quay.io":{"auth":"hunter2"}}}'
      """;
  private static final String AWS = HEAD + "platform: {aws: {region: eu-west-1}}\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          proxy: {noProxy: a.test}                                   | must include httpProxy or httpsProxy
          proxy: {httpProxy: "https://p:1", httpsProxy: "https://p"} | unsupported scheme 'https'
          proxy: {httpsProxy: "ci:hunter2@p:3128"}                   | does not start with a scheme
          proxy: {httpsProxy: "http://ci:hunter2#1@p:3128"}          | percent-encode
          proxy: {httpsProxy: "http://ci:p@ss#hunter2@p:3128"}       | percent-encode
          proxy: {httpsProxy: "http://ci:1/hunter2@p:3128"}          | percent-encode
          proxy: {httpsProxy: "http://ci:hunter2%@p:3128"}           | percent-encode
          proxy: {httpsProxy: "http://p:99999"}                      | port up to 65535
          proxy: {httpsProxy: "http://172.30.0.9:3128"}              | part of the service network
          proxy: {httpsProxy: "http://10.130.0.9"}                   | part of the cluster network
          proxy: {httpsProxy: "http://p", noProxy: "a.test, b.test"} | must not have spaces
          proxy: {httpsProxy: "http://p", noProxy: "*.a.test"}       | write '.a.test'
          proxy: {httpsProxy: "http://p", noProxy: "A.test:443"}     | write 'a.test'
          proxy: {httpsProxy: "http://p", noProxy: "a.test,"}        | remove the extra comma
          proxy: {httpsProxy: "http://p", noProxy: "a.test,*"}       | only as the whole value
          proxy: {httpsProxy: "http://p", noProxy: "10.0.0.0/33"}    | entry 1, '10.0.0.0/33',
          proxy: {httpsProxy: "http://p", noProxy: "a,a"}            | Ignition then refuses
          proxy: {httpsProxy: "http://p", noProxy: [a.test]}         | expected a single value
          proxy: {httpsProxy: "http://p", noProxy: "http://u:hunter2@p"} | entry 1
          proxy: "http://ci:hunter2@p"                               | expected keys with values
          proxy: {httpsProxy: "http://p", noProxi: a.test}           | did you mean 'noProxy'?
          proxi: {httpsProxy: "http://p"}                            | did you mean 'proxy'?
          httpProxy: http://p                                        | indent it under 'proxy:'
          sshKey: ~/.ssh/id_rsa.pub                                  | a file's name
          sshKey: "# ops team"                                       | only comments
          sshKeys: x                                                 | did you mean 'sshKey'?
          sshKey: '{"auths":"hunter2"}'                              | does not start with a key type
          sshKey: "-----BEGIN OPENSSH PRIVATE KEY-----\\nhunter2"    | this is a private key
          additionalTrustBundle: hunter2                             | no whole PEM certificate
          additionalTrustBundlePolicy: ProxyOnly                     | did you mean 'Proxyonly'?
          networking: {serviceNetwork: [172.30.0.0]}                 | not a CIDR
          """)
  void namesTheMistakeWithItsLineAndNoSecret(String line, String expected) {
    List<String> errors = errors(AWS + line);

    assertThat(errors).isNotEmpty().allMatch(error -> error.startsWith("f:5: "));
    assertThat(String.join("\n", errors)).contains(expected).doesNotContain("hunter2");
  }

  @Test
  void reportsEveryErrorAtOnceOnItsOwnLine() {
    String text =
        HEAD
            + """
            fips: true
            sshKey: |
              %s first

              %s cut@short
              # a note
            platform:
              baremetal:
                hosts:
                  - {bootMode: UEFISecureBoot, bmc: {address: "redfish+https://b/"}}
                  - {bootMode: UEFISecureBoot, bmc: {address: "10.0.0.9:623"}}
                  - {bootMode: uefi}
                  - {bootMode: UEFISecureBoot}
            """
                .formatted(KEY, KEY.substring(0, KEY.length() - 4));

    assertThat(errors(text))
        .satisfiesExactly(
            error ->
                assertThat(error)
                    .startsWith("f:6: sshKey: key 1 (ssh-ed25519, first)")
                    .contains("FIPS"),
            error ->
                assertThat(error)
                    .startsWith("f:8: sshKey: key 2 (ssh-ed25519, cut@short): no key found"),
            error ->
                assertThat(error).startsWith("f:14: ").contains("driver ipmi does not support"),
            error -> assertThat(error).startsWith("f:15: ").contains("did you mean 'UEFI'?"));
    assertThat(errors(text.replace("\n", " \r\n"))).isEqualTo(errors(text));
  }

  @Test
  void checksEachBlockOfTheTrustBundle() {
    String pem = new Authority("corp").pem();
    String cut = pem.replaceFirst("\n.{64}\n", "\n");
    int second = 6 + (int) pem.lines().count();

    assertThat(errors(AWS + "additionalTrustBundle: |\n" + ("# Corp\n" + pem).indent(2))).isEmpty();
    assertThat(errors(AWS + "additionalTrustBundle: |\n" + (pem + cut + pem).indent(2)))
        .singleElement()
        .asString()
        .startsWith("f:" + second + ": ")
        .contains("not a whole X.509");
    assertThat(errors(AWS + "additionalTrustBundle: |+\n" + pem.indent(2) + "\n"))
        .singleElement()
        .asString()
        .contains("a blank line follows");
    assertThat(errors(AWS + "additionalTrustBundle: |\n" + pem.repeat(25).indent(2)))
        .singleElement()
        .asString()
        .contains("AWS user data holds 16000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "aws: {region: us-east-1} | .ec2.internal 169.254.169.254",
        "aws: {region: eu-west-1} | .eu-west-1.compute.internal 169.254.169.254",
        "gcp: {}                  | 169.254.169.254 metadata metadata.google.internal metadata.google.internal.",
        "azure: {}                | 169.254.169.254",
        "azure: {cloudName: AzurePublicCloud} | 169.254.169.254",
        "azure: {cloudName: AzureUSGovernmentCloud} | 169.254.169.254 168.63.129.16",
        "azure: {cloudName: AzureStackCloud, armEndpoint: \"https://arm.test\"} | 169.254.169.254 168.63.129.16 https://arm.test",
        "vsphere: {}              | localhost"
      })
  void worksOutTheEffectiveNoProxyList(String platform, String added) {
    String text =
        HEAD
            + "platform: {"
            + platform
            + "}\nproxy: {httpsProxy: 'http://p', noProxy: '.corp.test,localhost'}";
    Set<String> expected = new TreeSet<>(List.of(added.split(" ")));
    expected.addAll(
        List.of(
            ".cluster.local",
            ".corp.test",
            ".svc",
            "10.0.0.0/16",
            "10.128.0.0/14",
            "127.0.0.1",
            "172.30.0.0/16",
            "api-int.prod.corp.test",
            "localhost"));

    assertThat(
            InstallConfig.read(text, SourceLocation.named("f"), new Problems()).effectiveNoProxy())
        .containsExactlyElementsOf(expected);
  }

  @Test
  void impliesAScenarioThatTheScenariosOwnKeysOverride() {
    String text = AWS + "proxy: {httpsProxy: 'http://ci:p%40ss@p:8080', noProxy: .corp.test}";
    Scenario scenario =
        Definition.of(
                null,
                Node.of(
                    Map.of("installConfig", Map.of("text", text), "run", Map.of("trust", "none")),
                    SourceLocation.named("s")))
            .scenario();

    assertThat(scenario.cloud().region()).isEqualTo("eu-west-1");
    assertThat(scenario.proxy().auth().password()).isEqualTo("p@ss");
    assertThat(scenario.run().noProxy()).contains(".corp.test", "169.254.169.254");
    assertThat(scenario.run().unset()).containsExactly("http_proxy", "HTTP_PROXY");
    assertThat(scenario.run().trust()).isEqualTo(RunSettings.Trust.NONE);
    assertThat(scenario.cloud().userData().templateText())
        .contains("\"proxy\":{\"httpsProxy\":\"${proxy.url}\",\"noProxy\":[\".corp.test\"]}");
  }

  private static List<String> errors(String text) {
    Problems problems = new Problems();
    InstallConfig.read(text, SourceLocation.named("f"), problems);
    return problems.errors().stream()
        .map(error -> error.summary() + "; " + error.remedy())
        .toList();
  }
}
