package dev.proxyproof.internal.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.policy.AuthScheme;
import dev.proxyproof.internal.policy.FaultRule;
import dev.proxyproof.internal.policy.Interception;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.KnownFinding;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworksTest {
  private final Networks builtIn = new Networks(List.of());

  private static Node yaml(String text) {
    return Documents.parse(text, SourceLocation.named("own.yaml"));
  }

  private Scenario in(String network, String scenario) {
    return builtIn
        .named(network, SourceLocation.named("test"))
        .applyTo(Definition.of(null, yaml(scenario)))
        .scenario();
  }

  @Test
  void eachIsDescribedInTheManualAndGivesNoJvmProperties() throws IOException {
    String manual = Files.readString(Needs.root().resolve("docs/reference/matrix.md"));
    assertThat(builtIn.all())
        .hasSize(19)
        .allSatisfy(
            network -> {
              assertThat(network.applyTo(Definition.empty()).scenario().run().proxyEnv())
                  .isNotEqualTo(RunSettings.ProxyEnv.TRUE);
              assertThat(network.about().who()).isNotBlank();
              assertThat(network.about().must()).isNotBlank();
              assertThat(manual).contains("`" + network.name() + "`");
            });
  }

  @Test
  void theCorporateCaIsOnlyInTheSystemsBundle() {
    assertThat(in("plain", "{}").run().trust()).isEqualTo(RunSettings.Trust.PUBLIC);
    assertThat(in("intercept", "{}").run().trust()).isEqualTo(RunSettings.Trust.SYSTEM);
    assertThat(in("no-dns", "proxy: {intercept: true}").run().trust())
        .isEqualTo(RunSettings.Trust.SYSTEM);
    assertThat(in("intercept", "run: {trust: none}").run().trust())
        .isEqualTo(RunSettings.Trust.NONE);
  }

  @Test
  void theScenarioKeepsItsLoginAndItsFaults() {
    ProxySettings.Auth auth = in("ntlm", "proxy: {auth: {user: ci, password: pw}}").proxy().auth();
    assertThat(auth)
        .isEqualTo(new ProxySettings.Auth("ci", "pw", "CORP", List.of(AuthScheme.NTLM), true));
    assertThat(in("flaky-proxy", "faults: [{delay: 1s}]").faults())
        .extracting(FaultRule::reset)
        .containsExactly(true, false);
  }

  @Test
  void theScenarioKeepsItsPacFileAndItsExemptHosts() {
    assertThat(in("pac-only", "proxy: {pac: {text: mine}}").proxy().pac().content()).isNotNull();
    for (String name : List.of("intercept", "intercept-sloppy", "intercept-no-http2")) {
      Interception intercept =
          in(name, "proxy: {intercept: {enabled: false, except: [a.test]}}").proxy().intercept();
      assertThat(intercept.enabled()).isTrue();
      assertThat(intercept.except()).hasSize(1);
    }
  }

  @Test
  void aKnownFindingHoldsOnlyInItsNetworks() {
    String scenario =
        "known: [{network: ntlm, code: bypass, host: a.test}, {network: digest}, {code: assisted}]";
    assertThat(in("ntlm", scenario).baseline())
        .extracting(KnownFinding::code)
        .containsExactly(FindingCode.BYPASS, FindingCode.ASSISTED);
    assertThat(in("digest", scenario).baseline())
        .extracting(KnownFinding::code)
        .containsExactly(FindingCode.ASSISTED);
    assertThat(Definition.of(null, yaml(scenario)).scenario().baseline()).hasSize(1);
    assertThatThrownBy(() -> in("plain", "known: [{reason: all}]")).hasMessageContaining("code");
    assertThatThrownBy(() -> in("plain", "known: [{network: ntlm, host: a.test}]"))
        .hasMessageContaining("code");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [a]                                   | a map, from each network
      ../up: {scenario: {}}                 | name a network with
      acme: {proxy: {tls: true}}            | a network needs 'scenario'
      acme: {scenario: {}, ending: fail}    | did you mean 'fails'
      acme: {scenario: {proxy: {tsl: true}}} | did you mean 'tls'
      """)
  void aMistakeInAFileHasItsPlace(String file, String message) {
    assertThatThrownBy(
            () ->
                new Networks(List.of(yaml(file)))
                    .all()
                    .forEach(each -> each.applyTo(Definition.empty())))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("own.yaml")
        .hasMessageContaining(message);
  }
}
