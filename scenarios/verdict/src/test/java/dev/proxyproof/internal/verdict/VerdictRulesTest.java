package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.connect;
import static dev.proxyproof.internal.verdict.Script.connection;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.names;
import static dev.proxyproof.internal.verdict.Script.scenario;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.DIRECT;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The eight numbered rules of docs/reference/verdict.md. */
class VerdictRulesTest {
  private static final String HOST = "expect: [{host: a.test, route: proxy}]";
  private static final String PATH = "expect: [{host: a.test, path: /x, route: proxy}]";
  private static final String METADATA = "http://169.254.169.254/latest";

  @Test
  void rule1TheFirstMatchJudges() {
    String rules =
        "expect: [{host: a.corp.test, route: direct}, {host: '*.corp.test', route: proxy}]";
    Script right = started().proxied("http://b.corp.test/").direct("http://a.corp.test/");
    assertThat(right.errors(rules)).isEmpty();
    assertThat(right.proxied("http://a.corp.test/").errors(rules))
        .containsExactly("unexpected-proxy a.corp.test");
    assertThat(started().direct("http://a.corp.test/").errors(rules))
        .containsExactly("not-seen *.corp.test");
  }

  @Test
  void rule1AnyPermitsBothRoutesAndNoneNeither() {
    Script both = started().proxied("http://a.test/").direct("http://a.test/");
    assertThat(both.errors("expect: [{host: a.test, route: any}]")).isEmpty();
    Verdict none = both.verdict("expect: [{host: A.Test., route: none}]");
    assertThat(names(none.errors())).containsExactly("unexpected-contact a.test");
    assertThat(none.errors().get(0).entries()).containsExactly(2L, 4L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"//secret", "/./secret", "/open/../secret", "/open/%2E%2e/secret", "/../secret"})
  void rule1AnotherSpellingOfAPathViolatesItsRule(String path) {
    String url = "http://a.test" + path;
    assertThat(
            started().proxied(url).errors("expect: [{host: a.test, path: /secret, route: none}]"))
        .containsExactly("unexpected-contact a.test");
    assertThat(
            started()
                .direct("http://a.test/open/a")
                .direct(url)
                .errors("expect: [{host: a.test, path: '/open/*', route: direct}]"))
        .containsExactly("bypass a.test");
  }

  @Test
  void rule1APathThatClimbsOutOfItsRuleDoesNotSatisfyIt() {
    assertThat(
            started()
                .direct("http://a.test/open/../secret")
                .errors("expect: [{host: a.test, path: '/open/*', route: direct}]"))
        .containsExactlyInAnyOrder("bypass a.test", "not-completed a.test");
  }

  @Test
  void rule1OnlyThePathAsSentSatisfiesARule() {
    assertThat(started().proxied("http://a.test//x").errors(PATH))
        .containsExactly("not-seen a.test");
    assertThat(
            started()
                .direct("http://a.test/a//b/./c")
                .errors("expect: [{host: a.test, path: /a//b/./c, route: direct}]"))
        .isEmpty();
  }

  @Test
  void rule1AHiddenRuleIsAScenarioError() {
    for (String earlier : List.of("host: '*.test'", "host: a.test, path: '/*'", "host: '*'")) {
      String rules = "expect:\n- {%s, route: proxy}\n- {host: a.test, path: /x, route: direct}";
      assertThatThrownBy(() -> scenario(rules.formatted(earlier)))
          .isInstanceOf(BadInput.class)
          .hasMessageContaining(":3: rule 2 (a.test/x: directly) can never match, because rule 1");
    }
    assertThat(
            scenario("expect: [{host: '*', route: none}, {host: 169.254.169.254, route: direct}]")
                .expect())
        .hasSize(2);
  }

  @Test
  void rule1WildcardsAndRangesNeverMatchMetadata() {
    for (String host : List.of("'*'", "169.254.0.0/16")) {
      String rules = "expect: [{host: " + host + ", route: proxy, optional: true}]";
      assertThat(started().direct(METADATA).errors(rules)).isEmpty();
      assertThat(started().proxied(METADATA).errors(rules))
          .containsExactly("proxied-metadata 169.254.169.254");
    }
  }

  @Test
  void rule2ByDefaultMetadataGoesDirectAndAllElseThroughTheProxy() {
    assertThat(started().direct(METADATA).proxied("https://a.test/").errors("")).isEmpty();
    assertThat(started().proxied(METADATA).direct("https://a.test/").errors(""))
        .containsExactly("bypass a.test", "proxied-metadata 169.254.169.254");
  }

  @Test
  void rule2OnlyExpectExcusesADirectAttempt() {
    Script direct = started("noProxy", "a.test").direct("https://a.test/");
    assertThat(direct.errors("{run: {noProxy: [a.test]}, network: {reachable: [a.test]}}"))
        .containsExactly("bypass a.test");
    assertThat(direct.errors("proxy: none")).containsExactly("bypass a.test");
    assertThat(direct.errors("expect: [{host: a.test, route: direct}]")).isEmpty();
  }

  @Test
  void rule3AnyAttemptCanViolate() {
    List<AttemptDraft> attempts = new ArrayList<>();
    for (Outcome outcome : Outcome.values()) {
      attempts.add(connection(DIRECT, "a.test", outcome));
    }
    attempts.add(
        connection(DIRECT, "a.test", Outcome.ABORTED).cause(Cause.SILENT).connectionId("1"));
    attempts.add(blocked("a.test:123").detail(Detail.PROTOCOL, "udp"));
    for (AttemptDraft attempt : attempts) {
      assertThat(started().proxied("https://a.test/").open(attempt).end().errors(HOST))
          .containsExactly("bypass a.test");
    }
    AttemptDraft unnamed = new AttemptDraft(Attempt.Kind.CONNECTION, DIRECT);
    assertThat(started().proxied("https://a.test/").open(unnamed).errors(HOST))
        .containsExactly("bypass");
  }

  @Test
  void rule3AnAttemptWithNoReadableTargetBreaksARuleOfSilence() {
    AttemptDraft garbled =
        new AttemptDraft(Attempt.Kind.CONNECTION, PROXY)
            .outcome(Outcome.MALFORMED)
            .cause(Cause.TLS_TO_PLAIN_PROXY);
    assertThat(started().open(garbled).errors("expect: [{host: '*', route: none}]"))
        .containsExactly("unexpected-contact");
    assertThat(started().open(garbled).errors("")).containsExactly("not-seen");
  }

  @Test
  void rule3AMissingPortIsTheSchemesOwn() {
    AttemptDraft portless = get(PROXY, "https://a.test/", 200).target(new Endpoint("a.test", 0));
    assertThat(started().add(portless).errors("expect: [{host: 'a.test:443', route: none}]"))
        .containsExactly("unexpected-contact a.test");
  }

  @Test
  void rule3OwnLoopbackTrafficIsNoAttempt() {
    assertThat(started().direct("http://127.0.0.1:8080/").proxied("https://a.test/").errors(""))
        .isEmpty();
    assertThat(started().direct("http://[::1]:8080/").errors("")).containsExactly("not-seen");
  }

  @Test
  void rule4OnlyAnAnswerBelow400Satisfies() {
    assertThat(started().add(get(PROXY, "http://a.test/", 399)).errors(HOST)).isEmpty();
    for (AttemptDraft failed :
        List.of(
            get(PROXY, "http://a.test/", 400),
            get(PROXY, "http://a.test/", 200).outcome(Outcome.FAULT),
            get(PROXY, "http://a.test/", 0).outcome(Outcome.ABORTED),
            connect("a.test", Outcome.DENIED, 403),
            connect("a.test", Outcome.SERVED, 200))) {
      assertThat(started().add(failed).errors(HOST)).containsExactly("not-completed a.test");
    }
  }

  @Test
  void rule4ACutResponseDoesNotSatisfy() {
    for (Entry.Ending ending : EnumSet.complementOf(EnumSet.of(Entry.Ending.COMPLETE))) {
      assertThat(started().open(get(PROXY, "http://a.test/", 200)).close(2, ending).errors(HOST))
          .containsExactly("not-completed a.test");
      assertThat(started().open(get(PROXY, "http://a.test/", 101)).close(2, ending).errors(HOST))
          .isEmpty();
    }
    assertThat(started().open(get(PROXY, "http://a.test/", 200)).end().errors(HOST)).isEmpty();
  }

  @Test
  void rule4AForwardedTunnelNeedsAReply() {
    Script tunnel = started().open(connect("a.test", Outcome.FORWARDED, 200));
    assertThat(tunnel.errors(HOST)).containsExactly("not-completed a.test");
    assertThat(tunnel.reply(2).errors(HOST)).isEmpty();
    assertThat(tunnel.close(2, Entry.Ending.STOPPED).errors(HOST)).isEmpty();
    assertThat(tunnel.errors("expect: [{host: a.test, route: proxy, status: 200}]"))
        .containsExactly("not-completed a.test");
    Script cut = started().open(connect("a.test", Outcome.FORWARDED, 200)).reply(2);
    assertThat(cut.close(2, Entry.Ending.TRUNCATED).errors(HOST))
        .containsExactly("not-completed a.test");
  }

  @Test
  void rule4ARuleMayAskForSomethingElse() {
    Script run =
        started()
            .add(get(PROXY, "http://a.test/", 404))
            .add(connect("a.test", Outcome.DENIED, 403));
    String rule = "expect: [{host: a.test, route: proxy, %s}]";
    for (String met :
        List.of("status: 404", "status: 403", "outcome: denied", "method: get, status: 404")) {
      assertThat(run.errors(rule.formatted(met))).as(met).isEmpty();
    }
    for (String unmet :
        List.of("status: 200", "outcome: fault", "method: PUT, status: 404", "method: GET")) {
      assertThat(run.errors(rule.formatted(unmet)))
          .as(unmet)
          .containsExactly("not-completed a.test");
    }
  }

  @Test
  void rule4RulesThatDifferOnlyInTheirDemandShareAttempts() {
    String rules =
        "expect: [{host: a.test, route: proxy, status: 503}, {host: a.test, route: proxy}]";
    Script run = started().add(get(PROXY, "http://a.test/", 503).outcome(Outcome.FAULT));
    assertThat(run.errors(rules)).containsExactly("not-completed a.test");
    assertThat(run.proxied("http://a.test/").errors(rules)).isEmpty();
  }

  @Test
  void rule4EveryRuleMustBeSatisfiedUnlessOptional() {
    Script other = started().proxied("http://b.test/");
    assertThat(other.errors(HOST)).containsExactly("not-seen a.test");
    assertThat(other.errors("expect: [{host: a.test, route: proxy, optional: true}]")).isEmpty();
    assertThat(other.errors("expect: [{host: a.test, route: none}]")).isEmpty();
  }

  @Test
  void rule5AnUnknownPathNeverSatisfiesAPathRule() {
    Script tunnel = started().open(connect("a.test", Outcome.FORWARDED, 200)).reply(2);
    assertThat(tunnel.errors(PATH)).containsExactly("not-completed a.test");
  }

  @Test
  void rule5AnUnknownPathNeedsARuleThatCouldPermitIt() {
    Script run = started().proxied("http://a.test/x").open(blocked("a.test"));
    assertThat(run.errors(PATH)).containsExactly("bypass a.test");
    String second =
        "expect: [{host: a.test, path: /x, route: proxy}, {host: a.test, path: /y, route: direct, optional: true}]";
    assertThat(run.errors(second)).isEmpty();
    Script tunnel =
        started().direct("http://a.test/x").add(connect("a.test", Outcome.FORWARDED, 200));
    assertThat(tunnel.errors("expect: [{host: a.test, path: /x, route: direct}]"))
        .containsExactly("unexpected-proxy a.test");
  }

  @Test
  void rule5AnUnknownPathFailsANoneRuleThatCouldMatch() {
    String rules = "expect: [{host: a.test, path: /x, route: none}, {host: a.test, route: proxy}]";
    Script run = started().proxied("https://a.test/y");
    assertThat(run.errors(rules)).isEmpty();
    assertThat(run.add(connect("a.test", Outcome.FORWARDED, 200)).errors(rules))
        .containsExactly("unexpected-contact a.test");
  }

  @Test
  void rule6ATunnelIsJudgedThroughItsRequests() {
    String rules = "expect: [{host: a.test, path: /x, route: proxy}, {host: a.test, route: none}]";
    Script run = started().open(connect("a.test", Outcome.SERVED, 200).connectionId("7"));
    assertThat(run.errors(rules)).contains("unexpected-contact a.test");
    run.add(get(PROXY, "https://a.test/x", 200).connectionId("7")).close(2, Entry.Ending.COMPLETE);
    assertThat(run.errors(rules)).isEmpty();
    assertThat(run.verdict(rules).proxied()).isEqualTo(1);
  }

  @Test
  void rule6HoldsWhenAnIdleCutEndsTheTunnelFirst() {
    Script run =
        started()
            .open(connect("a.test", Outcome.SERVED, 200).connectionId("7"))
            .close(2, Entry.Ending.IDLE);
    String rules = "expect: [{host: a.test, path: /y, route: none}]";
    assertThat(run.errors(rules)).containsExactly("unexpected-contact a.test");
    run.add(get(PROXY, "https://a.test/x", 0).outcome(Outcome.ABORTED).connectionId("7"));
    assertThat(run.end().errors(rules)).isEmpty();
  }

  @Test
  void rule6ASharedIdHidesNoOtherTargetRouteOrRefusal() {
    AttemptDraft request = get(PROXY, "https://a.test/x", 200).connectionId("7");
    AttemptDraft silent = connection(DIRECT, "a.test", Outcome.ABORTED).cause(Cause.SILENT);
    assertThat(started().open(silent.connectionId("7")).add(request).errors(HOST))
        .containsExactly("bypass a.test");
    assertThat(
            started()
                .open(connect("b.test", Outcome.SERVED, 200).connectionId("7"))
                .add(request)
                .errors("expect: [{host: b.test, route: none}]"))
        .containsExactly("unexpected-contact b.test");
    assertThat(
            started()
                .open(connect("a.test", Outcome.AUTH_REQUIRED, 407).connectionId("7"))
                .add(request)
                .errors("expect: [{host: a.test, path: /y, route: none}]"))
        .containsExactly("unexpected-contact a.test");
  }

  @Test
  void rule6LookupsNeitherSatisfyNorViolate() {
    Script run = started().lookup("a.test", false).proxied("http://b.test/");
    assertThat(run.errors(HOST)).containsExactly("not-seen a.test");
    assertThat(run.errors("expect: [{host: a.test, route: none}]")).isEmpty();
  }

  @Test
  void rule7ARunWithNoAttemptFails() {
    Script idle =
        started()
            .lookup("a.test", false)
            .open(new AttemptDraft(Attempt.Kind.CONNECTION, PROXY))
            .end();
    for (String rule :
        List.of(
            "",
            "{host: a.test, route: none}",
            "{host: '*:80', route: none}",
            "{host: '*', path: /x, route: none}",
            "{host: '*', route: any, optional: true}")) {
      assertThat(idle.errors("expect: [" + rule + "]")).as(rule).containsExactly("not-seen");
    }
    assertThat(idle.errors("expect: [{host: '*', route: none}]")).isEmpty();
  }

  @Test
  void rule8AGapFails() {
    Script run = started().proxied("http://a.test/").open(blocked("a.test")).end();
    run.entries.remove(3);
    assertThat(run.errors(HOST)).containsExactly("journal-incomplete");
  }

  @Test
  void rule8AMissingEndFails() {
    Script run = started().proxied("http://a.test/");
    assertThat(names(run.evaluator(HOST).verdict().errors())).containsExactly("journal-incomplete");
    assertThat(run.start("sandbox", true, Map.of()).end().errors(HOST))
        .containsExactly("journal-incomplete");
    assertThat(
            started()
                .proxied("http://a.test/")
                .end()
                .start("sandbox", true, Map.of())
                .end()
                .errors(HOST))
        .isEmpty();
    assertThat(new Script().proxied("http://a.test/").end().errors(HOST))
        .containsExactly("journal-incomplete");
  }

  @Test
  void rule8ALabThatWasNotCapturingFails() {
    Script blind = new Script().start("standalone", false, Map.of()).proxied("http://a.test/");
    assertThat(blind.errors("")).containsExactly("blind-spot");
    assertThat(blind.end().errors("")).containsExactly("blind-spot");
    assertThat(blind.errors("allowBlindSpots: true")).isEmpty();
    assertThat(blind.verdict("allowBlindSpots: true").summary())
        .isEqualTo("1 through the proxy, direct traffic not watched; 1 worked");
    assertThat(blind.verdict("allowBlindSpots: true").blindSpots()).containsExactly("Unix sockets");
  }

  @Test
  void rule4APassSaysWhenARuleGotOnlyARedirect() {
    Script moved = started().add(Script.get(Route.PROXY, "https://a.test/x", 301));
    assertThat(Script.names(moved.verdict(PATH).findings()))
        .containsExactly("redirect-not-followed a.test");
    assertThat(moved.verdict("expect: [{host: a.test, route: proxy, status: 301}]").findings())
        .isEmpty();
    assertThat(moved.errors("expect: [{host: a.test, route: proxy, status: 200}]"))
        .containsExactly("not-completed a.test");
    assertThat(moved.proxied("https://a.test/x").verdict(PATH).findings()).isEmpty();
  }

  @Test
  void rule6APassSaysWhenALookUpFailed() {
    Script run = started().proxied("http://a.test/").lookup("b.test", false);
    assertThat(run.verdict(HOST).findings()).isEmpty();
    assertThat(Script.names(run.lookup("a.test", true).verdict(HOST).findings()))
        .containsExactly("local-dns a.test");
  }

  @Test
  void rule2APassSaysWhenAHostWithoutARuleOnlyFailed() {
    Script run =
        started().proxied("http://a.test/").add(Script.get(Route.PROXY, "http://b.test/", 404));
    assertThat(run.verdict(HOST).summary())
        .isEqualTo("2 through the proxy, 0 direct; 1 worked, 1 did not; 1 note");
    assertThat(Script.names(run.verdict(HOST).findings())).containsExactly("fetch-failed b.test");
    assertThat(run.verdict("expect: [{host: b.test, route: proxy, status: 404}]").findings())
        .isEmpty();
    assertThat(run.proxied("http://b.test/").verdict(HOST).findings()).isEmpty();
  }

  @Test
  void rule8EndingTheWorkloadEarlyIsABlindSpot() {
    Verdict early =
        started().proxied("http://a.test/").end(null, Entry.Stop.EXPECTATIONS).verdict(HOST);
    assertThat(early.passed()).isTrue();
    assertThat(early.blindSpots())
        .containsExactly(
            "Unix sockets", "what the workload would have done after its rules were met");
  }
}
