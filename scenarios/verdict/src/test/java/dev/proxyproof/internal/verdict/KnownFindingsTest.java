package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.names;
import static dev.proxyproof.internal.verdict.Script.scenario;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.DIRECT;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.KnownFinding;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KnownFindingsTest {
  private static final String KNOWN =
      "strict: true\nknown: [{code: bypass, host: [a.test, 'b.test:443'], reason: vendor SDK}]";

  @Test
  void aKnownFindingIsShownAndDoesNotFail() {
    Verdict verdict = started().add(blocked("a.test")).add(blocked("b.test")).verdict(KNOWN);

    assertThat(verdict.passed()).isTrue();
    assertThat(verdict.findings())
        .hasSize(2)
        .allSatisfy(
            finding -> {
              assertThat(finding.json()).containsEntry("severity", "known");
              assertThat(finding.text()).startsWith("known bypass").contains("vendor SDK");
            });
    assertThat(verdict.summary()).endsWith("; 2 known");
  }

  @Test
  void anotherHostPortOrCodeIsNew() {
    Script run =
        started()
            .add(blocked("c.test"))
            .add(blocked("b.test:22"))
            .add(
                get(PROXY, "https://a.test/", 200).detail(Detail.CREDENTIAL_LEAK, "Authorization"));

    assertThat(run.errors(KNOWN))
        .containsExactlyInAnyOrder("bypass c.test", "bypass b.test", "credential-leak a.test");
  }

  @Test
  void oneThatNoLongerOccursIsANoteEvenUnderStrict() {
    Verdict verdict = started().add(blocked("a.test")).proxied("https://b.test/").verdict(KNOWN);

    assertThat(verdict.passed()).isTrue();
    assertThat(names(verdict.findings())).containsExactly("known-fixed b.test", "bypass a.test");
  }

  @Test
  void hostsBeyondTheLimitOfFindingsAreNeverKnown() {
    Script run = started();
    IntStream.rangeClosed(0, FetchTotals.MAX_TOPICS)
        .forEach(i -> run.add(blocked("h" + i + ".old.test")));

    assertThat(run.add(blocked("new.test")).errors("known: [{code: bypass, host: '*.old.test'}]"))
        .containsExactly("bypass");
  }

  @Test
  void itCannotExcuseEverythingOrABrokenRun() {
    assertThatThrownBy(() -> scenario("known: [{code: bypass}]"))
        .hasMessageContaining("name its host");
    assertThatThrownBy(() -> scenario("known: [{code: journal-incomplete, host: a.test}]"))
        .hasMessageContaining("cannot be known");
  }

  @Test
  void aKnownNetworkExcusesAFailedWorkloadButNoBlindSpot() {
    assertThat(Stream.of(FindingCode.values()).filter(KnownFinding::discreditsRun))
        .containsExactlyInAnyOrder(
            FindingCode.JOURNAL_INCOMPLETE, FindingCode.INVALID_CONFIG, FindingCode.BLIND_SPOT)
        .noneMatch(KnownFinding::canBeKnown);
  }

  @Test
  void itTakesNoPatternForAllHosts() {
    assertThatThrownBy(() -> scenario("known: [{code: bypass, host: '*'}]"))
        .hasMessageContaining("name its host");
  }

  @Test
  void itDoesNotStandInForAnotherHostsFetch() {
    Script run = started().add(blocked("old.a.test"));
    String known = "known: [{code: bypass, host: old.a.test}]\n";

    assertThat(run.errors(known + "expect: [{host: '*.a.test', route: proxy}]"))
        .containsExactly("not-seen *.a.test");
    assertThat(run.errors(known + "expect: [{host: old.a.test, route: proxy}]")).isEmpty();
  }

  @Test
  void itHidesNoOtherViolationByTheSameAttempt() {
    String rules =
        """
        known: [{code: bypass, host: old.test}]
        expect: [{host: old.test, route: proxy, optional: true}, {host: b.test, route: none}]
        """;

    assertThat(
            started()
                .add(get(DIRECT, "https://old.test/", 200).detail(Detail.HOST_HEADER, "b.test"))
                .errors(rules))
        .containsExactly("unexpected-contact b.test");
    assertThat(
            started()
                .add(get(DIRECT, "https://new.test/", 200).detail(Detail.HOST_HEADER, "old.test"))
                .errors(rules))
        .containsExactly("bypass new.test");
  }

  @Test
  void anotherProtocolIsNew() {
    Script run =
        started().add(blocked("a.test")).add(blocked("a.test").detail(Detail.PROTOCOL, "udp"));

    assertThat(run.verdict("known: [{code: bypass, protocol: tcp, host: a.test}]").errors())
        .singleElement()
        .satisfies(error -> assertThat(error.message()).contains("UDP"));
  }

  @Test
  void itHidesNoFailureOfTheSameFetch() {
    Script run =
        started()
            .add(
                get(PROXY, "https://a.test/", 500).detail(Detail.CREDENTIAL_LEAK, "Authorization"));

    assertThat(run.errors("strict: true\nknown: [{code: credential-leak, host: a.test}]"))
        .containsExactly("fetch-failed a.test");
  }

  @Test
  void failuresBeyondTheirLimitAreNeverKnown() {
    Script run = started();
    IntStream.range(0, 2000).forEach(i -> run.add(get(PROXY, "https://old.test/" + i, 500)));
    run.add(get(PROXY, "https://new.test/", 500)).add(get(PROXY, "https://old.test/last", 500));

    assertThat(run.errors("strict: true\nknown: [{code: fetch-failed, host: old.test}]"))
        .containsExactly("fetch-failed");
  }
}
