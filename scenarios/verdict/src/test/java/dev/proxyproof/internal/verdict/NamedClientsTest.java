package dev.proxyproof.internal.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Clients' names in rules and scopes, rules that each must satisfy, and the time servers. */
class NamedClientsTest {
  private static final String EACH = "expect: [{host: a.test, route: proxy, eachClient: true}]\n";

  private final Script run = Script.started();

  private static AttemptDraft fetch(String address) {
    return Script.get(Route.PROXY, "https://a.test/", 200).clientAddress(address);
  }

  private static AttemptDraft named(AttemptDraft draft, String name) {
    return draft.detail(Detail.CLIENT_NAME, name);
  }

  private void lease(String address, String mac, String name) {
    run.event(
        Entry.Event.LEASE,
        name.isEmpty()
            ? Map.of("address", address, "mac", mac)
            : Map.of("address", address, "mac", mac, "name", name));
  }

  private List<String> errors(String scenario, String client) {
    Evaluator evaluator =
        new Evaluator(Script.scenario(scenario), Scope.parse(null, client, Instant.EPOCH));
    run.entries.forEach(evaluator);
    return evaluator.verdictSoFar().errors().stream().map(Finding::message).toList();
  }

  @Test
  void oneClientsFetchDoesNotStandForOthers() {
    String listed = EACH + "network: {clients: {one: [10.0.0.1, 'fd00::1'], absent: 10.0.0.9}}";
    lease("10.0.0.2", "m2", "silent");
    run.add(fetch("fd00::1"));
    run.add(Script.get(Route.PROXY, "https://b.test/", 200).clientAddress("10.0.0.1"));
    run.add(Script.get(Route.PROXY, "https://a.test/", 500).clientAddress("10.0.0.3"));

    assertThat(errors(listed, null))
        .containsExactly("a.test was not fetched as expected by 10.0.0.3, absent, silent");
    assertThat(run.verdict(listed).rules()).noneMatch(Verdict.RuleResult::passed);
    assertThat(run.evaluator(listed).expectationsMet()).isFalse();
    assertThat(errors(listed, "one")).isEmpty();
    assertThat(errors(listed, "one,typo"))
        .containsExactly("a.test was not fetched as expected by typo");
    assertThat(errors(listed.replace("true", "false"), null)).isEmpty();

    run.add(named(fetch("10.0.0.2"), "silent")).add(fetch("10.0.0.3")).add(fetch("10.0.0.9"));
    assertThat(errors(listed, null)).isEmpty();
    assertThat(run.evaluator(listed).expectationsMet()).isTrue();
  }

  @Test
  void aRuleThatListsItsClientsIsDemandedOfThoseAlone() {
    String rule =
        "expect: [{host: a.test, route: proxy, eachClient: true, client: [one, two, 10.0.1.0/24]}]";
    run.add(named(fetch("10.0.0.1"), "one"));
    lease("10.0.0.3", "m3", "bystander");
    lease("10.0.1.4", "m4", "");

    assertThat(errors(rule, null)).singleElement().asString().endsWith("by 10.0.1.4, two");
  }

  @Test
  void aMachineThatGivesItsNameLaterIsOneClient() {
    lease("10.0.0.1", "m1", "");
    run.add(fetch("10.0.0.1"));
    lease("10.0.0.1", "m1", "one");
    assertThat(errors(EACH, null)).isEmpty();

    lease("10.0.0.1", "m2", "successor");
    assertThat(errors(EACH, null)).singleElement().asString().endsWith("by successor");
  }

  @Test
  void aSenderWithoutANameCountsAgainstANamedClientAndNeverForIt() {
    String permit = "expect: [{host: b.test, client: one, route: direct, optional: true}]";
    run.add(named(fetch("10.0.0.1"), "one"));
    run.add(named(Script.blocked("c.test").clientAddress("10.0.0.2"), "two"));
    assertThat(errors(permit, "one")).isEmpty();
    assertThat(run.verdict(permit).errors().get(0).text()).contains("two (10.0.0.2)");

    run.add(named(Script.blocked("b.test").clientAddress("10.0.0.1"), "one"));
    assertThat(errors(permit, "one")).isEmpty();
    run.add(Script.blocked("b.test").clientAddress("fd00::1"));
    assertThat(errors(permit, "one"))
        .singleElement()
        .asString()
        .startsWith("b.test:443 was dialled directly");
  }

  @Test
  void theSitesTimeServerIsNoBypassAndNoEvidence() {
    run.open(
        Script.connection(Route.DIRECT, "ntp.test:123", Outcome.SERVED)
            .detail(Detail.PROTOCOL, "udp")
            .service(Attempt.TIME_SERVICE));

    assertThat(run.errors("{}")).containsExactly("not-seen");
    assertThat(run.errors("expect: [{host: '*', route: proxy}]")).containsExactly("not-seen *");
    assertThat(run.errors("expect: [{host: ntp.test, protocol: udp, route: direct}]")).isEmpty();
    assertThat(run.errors("expect: [{host: '*', route: none}]"))
        .containsExactly("unexpected-contact ntp.test");
  }

  @Test
  void aLeaseFromBeforeTheCheckpointStillMakesAClient() {
    lease("10.0.0.2", "m2", "hung");
    run.event(Entry.Event.CHECKPOINT, Map.of("name", "here")).add(fetch("10.0.0.1"));
    Evaluator evaluator =
        new Evaluator(Script.scenario(EACH), Scope.parse("here", null, Instant.EPOCH));
    run.entries.forEach(evaluator);

    assertThat(evaluator.verdictSoFar().errors())
        .map(Finding::message)
        .containsExactly("a.test was not fetched as expected by hung");
  }

  @Test
  void theRemedyThatExcusesAClientLeavesItsRouteAllowed() {
    String rule = "expect: [{host: a.test, route: direct, eachClient: true%s}%s]";
    run.add(Script.get(Route.DIRECT, "https://a.test/", 200).clientAddress("10.0.0.1"));
    run.add(Script.get(Route.DIRECT, "https://a.test/", 500).clientAddress("10.0.0.2"));

    assertThat(run.verdict(rule.formatted("", "")).errors().get(0).remedy())
        .contains("same host and route, and optional: true");
    assertThat(run.errors(rule.formatted(", client: 10.0.0.1", "")))
        .containsExactly("bypass a.test");
    assertThat(
            run.errors(
                rule.formatted(
                    ", client: 10.0.0.1", ", {host: a.test, route: direct, optional: true}")))
        .isEmpty();
  }

  @Test
  void aNameThatIsNeitherListedNorSeenFails() {
    String none =
        "network: {clients: {node-1: 10.0.0.1, quiet: {}}}\nexpect: [{host: a.test, client: %s, route: none}]";
    run.add(fetch("10.0.0.1"));
    lease("10.0.0.2", "m2", "leased");

    assertThat(run.verdict(none.formatted("node1")).errors())
        .singleElement()
        .extracting(Finding::remedy)
        .asString()
        .startsWith("did you mean 'node-1'?");
    assertThat(errors(none.formatted("quiet"), "node1"))
        .anyMatch(error -> error.startsWith("--client names the client 'node1'"));
    assertThat(errors(none.formatted("[quiet, leased]"), "node-1")).isEmpty();
  }
}
