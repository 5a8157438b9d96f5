package dev.proxyproof.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Script;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuestRemedyTest {
  private static Script guest(String... more) {
    Map<String, String> settings =
        new HashMap<>(Map.of("trust", "public", "proxy", "http://proxy.lab.test:3128"));
    for (int i = 0; i < more.length; i += 2) {
      settings.put(more[i], more[i + 1]);
    }
    return new Script().start("vm", true, settings);
  }

  private static String remedy(Script script) {
    return script.end().verdict("{}").findings().get(0).remedy();
  }

  @ParameterizedTest
  @CsvSource({
    "Cloud-Init/22.4.2, before it applies any user data",
    "Debian APT-HTTP/1.3 (2.6.1), apt: {http_proxy: \"http://proxy.lab.test:3128\"",
    "curl/7.88.1, at the top of runcmd",
    "Ignition/2.14.0, ignition.proxy.httpProxy"
  })
  void aBypassIsMendedInTheGuest(String agent, String expected) {
    assertThat(
            remedy(
                guest()
                    .add(Script.get(Route.DIRECT, "http://a.example.com/", 200).userAgent(agent))))
        .contains(expected)
        .doesNotContain("the workload");
  }

  @Test
  void aBlockedAttemptGetsTheAdviceForTheAgentsThatRan() {
    Script script =
        guest()
            .add(
                Script.get(Route.DIRECT, "http://169.254.169.254/", 200)
                    .userAgent("Ignition/2.14.0"))
            .add(Script.blocked("a.example.com"));

    assertThat(remedy(script))
        .contains("cannot see which", "If it was Ignition")
        .doesNotContain("#include");
  }

  @Test
  void ignitionsOwnStorageClientIsNamedWhateverTheGuestWasGiven() {
    for (Script guest : List.of(guest(), guest("env.https_proxy", "http://proxy.lab.test:3128"))) {
      guest
          .add(
              Script.get(Route.DIRECT, "http://169.254.169.254/", 200).userAgent("Ignition/2.14.0"))
          .add(Script.blocked("infra.s3.dualstack.eu-west-1.amazonaws.com"));

      assertThat(remedy(guest)).contains("s3:// URL", "presigned");
    }
  }

  @Test
  void aReachableHostMayOnlyLackItsRule() {
    Script script = guest().add(Script.get(Route.DIRECT, "http://vpce.corp.test/", 200));

    assertThat(
            script.end().verdict("network: {reachable: vpce.corp.test}").findings().get(0).remedy())
        .contains("If it is meant to go direct");
  }

  @Test
  void ignitionsStorageClientIsAssistedByTheVariables() {
    Script script =
        guest("env.https_proxy", "http://proxy.lab.test:3128")
            .add(
                Script.get(Route.DIRECT, "http://169.254.169.254/", 200)
                    .userAgent("Ignition/2.14.0"))
            .add(
                Script.get(Route.PROXY, "https://storage.googleapis.com/b/plain", 200)
                    .userAgent("Ignition/2.14.0"))
            .add(
                Script.get(Route.PROXY, "https://storage.googleapis.com/b/o", 200)
                    .userAgent("gcloud-golang-storage/1"));

    assertThat(script.end().verdict("{}").findings())
        .singleElement()
        .satisfies(
            note -> {
              assertThat(note.code()).isEqualTo(FindingCode.ASSISTED);
              assertThat(note.count()).isOne();
            });
  }

  @Test
  void aGuestWithVariablesIsNotToldToSetThem() {
    assertThat(
            remedy(
                guest("env.https_proxy", "http://proxy.lab.test:3128")
                    .add(Script.blocked("a.example.com"))))
        .contains("were offered proxy variables");
  }

  @Test
  void aRefusedCorporateCertificateIsMendedInTheGuest() {
    Script script =
        guest()
            .add(
                Script.connection(Route.PROXY, "a.example.com", Outcome.TLS_FAILED)
                    .detail(Detail.CAUSE, "untrusted-ca")
                    .detail(Detail.CA, "corporate"));

    assertThat(remedy(script)).contains("the guest was not given the corporate CA", "ca_certs");
  }
}
