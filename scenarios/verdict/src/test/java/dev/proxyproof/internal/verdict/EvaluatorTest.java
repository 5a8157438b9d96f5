package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.connect;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.names;
import static dev.proxyproof.internal.verdict.Script.scenario;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
  private static final String HOST = "expect: [{host: a.test, route: proxy}]";
  private static final Instant NOON = Instant.parse("2026-01-31T12:00:00Z");

  private static Script fetched() {
    return started().proxied("http://a.test/");
  }

  @Test
  void aFindingReadsAsPromised() {
    List<String> stack =
        List.of(
            "com.acme.Bootstrapper.download(Bootstrapper.java:41)",
            "org.apache.hc.client5.http.impl.classic.MainClientExec.execute(MainClientExec.java:1)");
    AttemptDraft dial = blocked("infra.s3.amazonaws.com").stack(stack);
    Script run =
        started("proxyEnv", "true", "noProxy", "localhost").open(dial).open(dial).open(dial);
    assertThat(Finding.text(run.verdict("").findings()))
        .isEqualTo(
            """
            BYPASS  infra.s3.amazonaws.com:443 was dialled directly and blocked (3 attempts)
                    expected  through the proxy
                    from      com.acme.Bootstrapper.download(Bootstrapper.java:41)
                    remedy    this Apache HttpClient was built without useSystemProperties() or a proxy of its own\
            """);
  }

  @Test
  void theWorkloadMustEndAsTheScenarioSays() {
    Script three = fetched().end(3, Entry.Stop.FINISHED);
    assertThat(three.errors("")).containsExactly("workload-failed");
    assertThat(three.errors("run: {exit: nonzero}")).isEmpty();
    assertThat(fetched().end().errors("run: {exit: 3}")).containsExactly("workload-failed");
    for (Entry.Stop stop : List.of(Entry.Stop.TIMEOUT, Entry.Stop.INTERRUPTED)) {
      assertThat(fetched().end(null, stop).errors("run: {exit: any}"))
          .containsExactly("workload-failed");
    }
    assertThat(fetched().end(null, Entry.Stop.EXPECTATIONS).errors("")).isEmpty();
  }

  @Test
  void eventsAndLeaksFailARunWhoseRoutesAreRight() {
    Map<String, String> why = Map.of("reason", "because", "remedy", "do so");
    assertThat(fetched().event("blind-spot", why).errors("")).containsExactly("blind-spot");
    assertThat(fetched().event("blind-spot", why).errors("allowBlindSpots: true")).isEmpty();
    assertThat(started().event("invalid-config", why).errors(HOST))
        .containsExactly("invalid-config");
    assertThat(fetched().event("of-the-future", why).errors("")).isEmpty();
    AttemptDraft leak =
        get(PROXY, "https://a.test/", 200).detail(Detail.CREDENTIAL_LEAK, "Authorization");
    assertThat(started().add(leak).errors("")).containsExactly("credential-leak a.test");
  }

  @Test
  void aMissingNodeIsNamedWithTheRouteThatFailed() {
    String cluster = "kubernetes: {nodes: [one, {name: two, address: 10.0.0.2}]}";
    Script run =
        started()
            .event("node", Map.of("name", "one", "step", "client-csr"))
            .event("node", Map.of("name", "two", "step", "approved"))
            .add(connect("api.cluster.test:6443", Outcome.DENIED, 403).clientAddress("10.0.0.2"));
    assertThat(run.verdict(cluster).errors())
        .extracting(Finding::message)
        .containsExactly(
            "node two never asked to join: it tried api.cluster.test:6443 through the proxy,"
                + " which ended as 403 denied");
    assertThat(run.evaluator(cluster).expectationsMet()).isFalse();
    run.event("node", Map.of("name", "two", "step", "registered"));
    assertThat(run.errors(cluster)).isEmpty();
    assertThat(run.evaluator(cluster).expectationsMet()).isTrue();
  }

  @Test
  void aSinkThatMissedAnEntryFailsTheVerdict() {
    Script run = new Script();
    Evaluator evaluator = Evaluator.watching(scenario(""), run.journal);
    run.start("sandbox", true, Map.of()).proxied("http://a.test/");
    assertThat(evaluator.verdictSoFar().passed()).isTrue();
    run.journal.subscribe(
        entry -> {
          throw new IllegalStateException("no space left");
        });
    run.end();
    assertThat(evaluator.verdict().errors())
        .extracting(Finding::message)
        .containsExactly("an entry was not recorded: no space left");
  }

  @Test
  void expectationsWaitForTheResponseToEnd() {
    assertThat(fetched().evaluator("").expectationsMet()).isFalse();
    Script run = started().open(get(PROXY, "http://a.test/", 200));
    assertThat(run.evaluator(HOST).expectationsMet()).isFalse();
    assertThat(run.close(2, Entry.Ending.COMPLETE).evaluator(HOST).expectationsMet()).isTrue();
    Script tunnel = started().open(connect("a.test", Outcome.FORWARDED, 200));
    assertThat(tunnel.evaluator(HOST).expectationsMet()).isFalse();
    assertThat(tunnel.reply(2).evaluator(HOST).expectationsMet()).isTrue();
  }

  @Test
  void reproducesNeedsEveryCodeAndLeavesTheVerdictFailed() {
    Script broken = started().open(blocked("a.test"));
    Verdict reproduced = broken.verdict("reproduces: [bypass]");
    assertThat(List.of(reproduced.passed(), reproduced.succeeded())).containsExactly(false, true);
    assertThat(broken.verdict("reproduces: [bypass, not-seen]").succeeded()).isFalse();
    assertThat(fetched().verdict("reproduces: [bypass]").succeeded()).isFalse();
    assertThatThrownBy(() -> scenario("reproduces: [local-dns]")).hasMessageContaining("is a note");
  }

  @Test
  void aNoneRuleCannotAskForAnything() {
    assertThatThrownBy(() -> scenario("expect: [{host: a.test, route: none, method: PUT}]"))
        .hasMessageContaining("route: none forbids every attempt");
  }

  @Test
  void oneRuleIsCheckedApartFromTheOthers() {
    Scenario scenario = scenario(HOST);
    Rule rule = scenario.rules().get(0);
    Script run =
        started()
            .open(get(PROXY, "http://a.test/1", 200))
            .proxied("http://a.test/2")
            .open(blocked("b.test"));
    assertThat(Evaluator.check(scenario, rule, run.entries).satisfying()).hasSize(1);
    run.close(2, Entry.Ending.COMPLETE);
    Evaluator.Check check = Evaluator.check(scenario, rule, run.entries);
    assertThat(check.passed()).isTrue();
    assertThat(check.satisfying())
        .extracting(fetch -> fetch.attempt().path())
        .containsExactly("/1", "/2");
    assertThat(
            names(Evaluator.check(scenario, rule, run.open(blocked("a.test")).entries).findings()))
        .containsExactly("bypass a.test");
    Rule never = Rule.of(HostPattern.parse("a.test"), Rule.Via.NONE);
    assertThat(
            Evaluator.check(
                    scenario, never, new Script().start("embedded", false, Map.of()).entries)
                .passed())
        .isFalse();
  }

  @Test
  void aClientIsJudgedByItsOwnAttemptsAndByAnonymousViolations() {
    Script run =
        started()
            .add(get(PROXY, "http://a.test/", 200).clientAddress("10.0.0.1"))
            .open(blocked("a.test").clientAddress("10.0.0.2"))
            .proxied("http://a.test/");
    assertThat(errorsOf(run.entries, client("10.0.0.1"))).isEmpty();
    assertThat(errorsOf(run.entries, client("10.0.0.2"))).containsExactly("bypass a.test");
    assertThat(errorsOf(run.entries, client("10.0.0.3"))).containsExactly("not-seen a.test");
    run.open(blocked("b.test"));
    assertThat(errorsOf(run.entries, client("10.0.0.1"))).containsExactly("bypass b.test");
  }

  @Test
  void aClientCannotBypassUnseenInItsOtherAddressFamily() {
    Script run =
        started()
            .add(get(PROXY, "http://a.test/", 200).clientAddress("10.0.0.1"))
            .open(blocked("b.test").clientAddress("fd00::1"));
    Evaluator evaluator = new Evaluator(scenario(HOST), client("10.0.0.1"));
    run.entries.forEach(evaluator);
    assertThat(evaluator.verdictSoFar().errors())
        .singleElement()
        .extracting(Finding::remedy)
        .asString()
        .startsWith("it came from fd00::1; if that is another host, add the client's IPv6 address");
    assertThat(errorsOf(run.entries, client("10.0.0.1, fd00::1"))).containsExactly("bypass b.test");
    assertThat(errorsOf(run.entries, client("10.0.0.1,::"))).isEmpty();
    assertThat(errorsOf(run.entries, client("fd00::2"))).containsExactly("not-seen a.test");
    run.add(get(PROXY, "https://a.test/", 200).detail(Detail.CREDENTIAL_LEAK, "Authorization"));
    assertThat(errorsOf(run.entries, client("10.0.0.1,::")))
        .containsExactly("credential-leak a.test");
  }

  private static Scope client(String addresses) {
    return Scope.parse(null, addresses, NOON);
  }

  @Test
  void sinceLeavesOutWhatCameBeforeACleanStart() {
    List<Entry> entries =
        List.of(
            new Entry.Start(
                1,
                NOON,
                new Coverage(PlacementKind.named("standalone"), false, List.of()),
                Map.of()),
            blocked("a.test").stamp(2, NOON.plusSeconds(1)),
            new Entry.Start(
                3,
                NOON.plusSeconds(10),
                new Coverage(PlacementKind.named("standalone"), true, List.of()),
                Map.of()),
            get(PROXY, "http://a.test/", 200).stamp(4, NOON.plusSeconds(11)),
            new Entry.End(5, NOON.plusSeconds(12), null, Entry.Stop.FINISHED));
    assertThat(errorsOf(entries, Scope.ALL))
        .containsExactly("bypass a.test", "journal-incomplete", "blind-spot");
    assertThat(errorsOf(entries, new Scope(NOON.plusSeconds(5), null)))
        .containsExactly("journal-incomplete", "blind-spot");
    assertThat(errorsOf(entries, new Scope(NOON.plusSeconds(10), null))).isEmpty();
    assertThat(errorsOf(entries, new Scope(NOON.plusSeconds(13), null)))
        .contains("journal-incomplete");
  }

  @Test
  void sinceIsATimeOrADuration() {
    assertThat(Scope.parse(" 1h30m ", "::FFFF:10.0.0.1", NOON))
        .isEqualTo(new Scope(NOON.minusSeconds(5400), List.of("10.0.0.1")));
    assertThat(Scope.parse("2026-01-31 13:00:00+01:00", null, Instant.EPOCH).since())
        .isEqualTo(NOON);
    for (String bad : List.of("600", "2026-01-31T12:00:00", "yesterday", "5 parsecs")) {
      assertThatThrownBy(() -> ScopeFinder.find(bad, null, started().entries::forEach, null))
          .hasMessageStartingWith("--since: '" + bad);
    }
    assertThatThrownBy(() -> Scope.parse(null, "10.0.0.256", NOON))
        .hasMessageContaining("no IP address");
  }

  @Test
  void whatIsKeptIsBoundedAndNothingGoesUncounted() {
    Evaluator evaluator = started().evaluator("");
    int attempts = FetchJoiner.MAX_OPEN + 5000;
    for (int i = 0; i < attempts; i++) {
      evaluator.accept(get(Route.DIRECT, "http://h" + i + ".test/", 200).stamp(i + 2, NOON));
    }
    Verdict verdict = evaluator.verdictSoFar();
    assertThat(verdict.findings()).hasSize(FetchTotals.MAX_TOPICS + 1);
    assertThat(verdict.findings().stream().mapToLong(Finding::count).sum()).isEqualTo(attempts);
    assertThat(verdict.findings().get(FetchTotals.MAX_TOPICS).entries())
        .hasSize(Finding.MAX_ENTRIES);
    assertThat(verdict.traffic().size() + verdict.unlisted()).isEqualTo(attempts);
    assertThat(verdict.traffic()).hasSize(2 * FetchTotals.MAX_ROWS);
  }

  private static List<String> errorsOf(List<Entry> entries, Scope scope) {
    Evaluator evaluator = new Evaluator(scenario(HOST), scope);
    entries.forEach(evaluator);
    return names(evaluator.verdictSoFar().errors());
  }
}
