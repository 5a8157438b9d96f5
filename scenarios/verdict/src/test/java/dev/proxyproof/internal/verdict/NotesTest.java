package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.connect;
import static dev.proxyproof.internal.verdict.Script.connection;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.names;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.journal.Outcome;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pass leaves open, and what a healthy client does that must not look like it. */
class NotesTest {
  private static final String APT = "Debian APT-HTTP/1.3";
  private static final String A = "https://a.test";

  /** The run passes with exactly these notes, and strict makes them errors. */
  private static void assertOpen(Script run, String yaml, String... notes) {
    assertThat(run.errors(yaml)).isEmpty();
    assertThat(names(run.verdict(yaml).findings())).containsExactlyInAnyOrder(notes);
    assertThat(run.errors("strict: true\n" + yaml)).containsExactlyInAnyOrder(notes);
  }

  private static AttemptDraft challenge(String agent, String connection) {
    return connect("a.test", Outcome.AUTH_REQUIRED, 407)
        .userAgent(agent)
        .connectionId(connection)
        .detail(Detail.AUTH, "absent");
  }

  private static Script logIn(Script run, String agent, String connection) {
    return run.open(
            connect("a.test", Outcome.SERVED, 200)
                .userAgent(agent)
                .connectionId(connection)
                .detail(Detail.AUTH, "ok"))
        .add(get(PROXY, A + "/ok", 200).userAgent(agent).connectionId(connection));
  }

  @Test
  void aFailedFetchIsOpenThoughAnotherSatisfiedItsRule() {
    Script run = started().proxied(A + "/ok").add(get(PROXY, A + "/gone", 404).userAgent("curl/8"));

    assertOpen(run, "expect: [{host: a.test, route: proxy}]", "fetch-failed a.test");
    assertThat(run.verdict("").findings().get(0).from()).isEqualTo("curl/8");
    assertThat(run.verdict("").summary())
        .isEqualTo("2 through the proxy, 0 direct; 1 worked, 1 did not; 1 note");
  }

  @Test
  void onlyTheSameClientsLaterRetryMakesAFailureGood() {
    Supplier<Script> failed = () -> started().add(get(PROXY, A + "/x", 503).userAgent("one"));

    assertOpen(failed.get().add(get(PROXY, A + "/x", 200).userAgent("one")), "");
    assertOpen(
        failed.get().add(get(PROXY, A + "/x", 200).userAgent("two")), "", "fetch-failed a.test");
    assertOpen(
        failed.get().add(get(PROXY, A + "/x", 200).userAgent("one").clientAddress("10.0.0.2")),
        "",
        "fetch-failed a.test");
    assertOpen(
        started().proxied(A + "/x").add(get(PROXY, A + "/x", 503)), "", "fetch-failed a.test");
    assertOpen(
        started()
            .add(connect("a.test", Outcome.FAULT, 0))
            .add(get(PROXY, A + "/x", 200).userAgent("one")),
        "");
  }

  @Test
  void aCutResponseIsOpen() {
    Script run = started().open(get(PROXY, A + "/x", 200)).close(2, Entry.Ending.TRUNCATED);
    assertOpen(run, "", "fetch-failed a.test");
  }

  @Test
  void aLookForAnOptionalFileIsOpenOnlyWhereNothingWasServed() {
    Supplier<Script> probed =
        () ->
            started()
                .add(get(PROXY, A + "/InRelease", 404).userAgent(APT))
                .add(get(PROXY, A + "/x", 404).method("HEAD").userAgent(APT))
                .add(connection(PROXY, "a.test", Outcome.ABORTED).cause(Cause.SILENT));

    assertOpen(probed.get().add(get(PROXY, A + "/Packages", 200).userAgent(APT)), "");
    assertOpen(probed.get(), "", "fetch-failed a.test", "fetch-failed a.test");
    assertOpen(
        probed
            .get()
            .add(get(PROXY, A + "/Packages", 200).userAgent(APT))
            .add(get(PROXY, A + "/x.deb", 404).userAgent(APT)),
        "",
        "fetch-failed a.test");
  }

  @Test
  void aRetryThatFindsAnOptionalFileMissingMakesItsFailureGood() {
    Supplier<Script> reset =
        () ->
            started()
                .add(get(PROXY, A + "/InRelease", 0).outcome(Outcome.FAULT).userAgent(APT))
                .add(get(PROXY, A + "/Packages", 200).userAgent(APT));

    assertOpen(reset.get().add(get(PROXY, A + "/InRelease", 404).userAgent(APT)), "");
    assertOpen(
        reset.get().add(get(PROXY, A + "/Release", 404).userAgent(APT)), "", "fetch-failed a.test");
  }

  @Test
  void aProxyWhoseOwnCertificateIsRefusedIsNamed() {
    AttemptDraft refused =
        new AttemptDraft(Attempt.Kind.CONNECTION, PROXY)
            .outcome(Outcome.TLS_FAILED)
            .cause(Cause.UNTRUSTED_CA);

    assertThat(started().add(refused).verdict("").findings())
        .map(Finding::message)
        .contains("the proxy showed a certificate that the client did not accept");
  }

  @Test
  void aRuleMayAskForTheVeryOutcome() {
    assertOpen(
        started().add(get(PROXY, A + "/x", 404)),
        "expect: [{host: a.test, route: proxy, status: 404}]");
    assertOpen(
        started().add(get(PROXY, A + "/x", 500)),
        "expect: [{host: a.test, route: proxy, status: 404, optional: true}]",
        "fetch-failed a.test");

    Script denied = started().add(connect("a.test", Outcome.DENIED, 403));
    assertOpen(denied, "", "proxy-denied a.test");
    Verdict asked =
        denied.verdict("{strict: true, expect: [{host: a.test, route: proxy, outcome: denied}]}");
    assertThat(asked.passed()).isTrue();
    assertThat(names(asked.findings())).containsExactly("proxy-denied a.test");
  }

  @Test
  void oneClientsLoginDoesNotAnswerAnothersChallenge() {
    assertOpen(logIn(started().add(challenge("git/2", "1")), "git/2", "1"), "");
    assertOpen(logIn(started().add(challenge("python/3", "1")), "python/3", "2"), "");

    assertOpen(
        logIn(started().add(challenge("Wget/1", "1")), "curl/8", "2"), "", "proxy-auth a.test");
    assertOpen(
        logIn(started().add(challenge("curl/8", "1")), "curl/8", "2"), "", "proxy-auth a.test");
    assertOpen(
        logIn(
            started().add(challenge("python/3", "1")).add(challenge("python/3", "2")),
            "python/3",
            "3"),
        "",
        "proxy-auth a.test");
    assertOpen(
        logIn(
            started().add(challenge("python/3", "1").detail(Detail.AUTH, "wrong")),
            "python/3",
            "2"),
        "",
        "proxy-auth a.test");
  }

  @Test
  void noSuccessHidesAFailedHandshake() {
    assertOpen(
        started()
            .add(connection(PROXY, "a.test", Outcome.TLS_FAILED).cause(Cause.UNTRUSTED_CA))
            .proxied(A + "/ok"),
        "",
        "untrusted-ca a.test");
    assertOpen(
        started().add(connection(PROXY, "a.test", Outcome.TLS_FAILED)).proxied(A + "/ok"),
        "",
        "tls-failed a.test");

    Script forwarded =
        started()
            .open(connect("a.test", Outcome.FORWARDED, 200))
            .reply(2)
            .event(Entry.Event.HANDSHAKE_FAILED, Map.of("of", "2", "reason", "an alert"))
            .close(2, Entry.Ending.COMPLETE);
    assertOpen(forwarded, "expect: [{host: a.test, route: proxy}]", "tls-failed a.test");
    assertThat(forwarded.verdict("").summary()).contains("0 worked, 1 did not");
  }

  @ParameterizedTest
  @CsvSource({
    "https://cdn.test/new, https://cdn.test/new",
    "/new, https://a.test/new",
    "../new, https://a.test/new",
    "//cdn.test, https://cdn.test/",
    ", https://eu.a.test/dir/old"
  })
  void aRedirectIsOpenUntilItsTargetIsFetched(String location, String target) {
    Script run =
        started()
            .add(get(PROXY, A + "/dir/old", 301).detail(Detail.LOCATION, location))
            .proxied("https://cdn.test/other");

    assertOpen(run, "expect: [{host: a.test, route: proxy}]", "redirect-not-followed a.test");
    assertOpen(run, "expect: [{host: a.test, route: proxy, status: 301}]");
    assertOpen(run.proxied(target), "expect: [{host: a.test, route: proxy}]");
  }

  @Test
  void aRuleThatOnlyAHeadSatisfiedIsOpen() {
    Script run = started().add(get(PROXY, A + "/x", 200).method("HEAD"));

    assertOpen(run, "expect: [{host: a.test, route: proxy}]", "other-method a.test");
    assertOpen(run, "expect: [{host: a.test, route: proxy, method: HEAD}]");
    assertOpen(run.proxied(A + "/x"), "expect: [{host: a.test, route: proxy}]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"10.96.0.1", "kubernetes.default.svc", "api.ns.svc.cluster.local"})
  void aPrivateHostThroughTheProxyIsOpenUnlessARuleWantsThat(String host) {
    Script run = started().add(get(PROXY, "https://" + host + "/", 200).service("web"));

    assertOpen(run, "expect: [{host: '*', route: proxy}]", "proxied-private " + host);
    assertOpen(run, "expect: [{host: " + host + ", route: proxy}]");
  }

  @Test
  void whatTheProxyCouldNotReadIsOpenButAPortCheckIsNot() {
    Supplier<AttemptDraft> hostless = () -> new AttemptDraft(Attempt.Kind.CONNECTION, PROXY);

    assertOpen(
        started().proxied(A + "/").add(hostless.get().outcome(Outcome.MALFORMED)),
        "",
        "unreadable-request");
    assertOpen(started().proxied(A + "/").add(hostless.get().cause(Cause.SILENT)), "");
  }

  @Test
  void aWorkloadThatWasEndedEarlyIsOpen() {
    assertOpen(started().proxied(A + "/").end(null, Entry.Stop.EXPECTATIONS), "", "ended-early");
    assertOpen(
        started()
            .proxied(A + "/")
            .event(Entry.Event.CHILDREN_ENDED, Map.of("children", "sleep"))
            .end(),
        "",
        "ended-early");
  }

  @Test
  void failuresBeyondTheLimitAreStillOpen() {
    Script run = started();
    IntStream.range(0, 2001).forEach(i -> run.add(get(PROXY, A + "/" + i, 500)));
    IntStream.range(0, 2000).forEach(i -> run.proxied(A + "/" + i));
    assertOpen(run, "", "fetch-failed");
  }

  @ParameterizedTest
  @CsvSource({
    "true, all, sh, Java/17.0.1, lab, true",
    "true, all, java, Acme/1, lab, true",
    "variables, all, sh, Java/17.0.1, lab, false",
    "true, all, java, curl/8, lab, false",
    "true, all, sh, python-requests/2, corporate, true",
    "true, all, sh, , corporate, true",
    "true, all, sh, python-requests/2, lab, false",
    "true, system, sh, python-requests/2, corporate, false",
    "true, all, sh, git/2, corporate, false"
  })
  void aPassIsAssistedOnlyWhereItMayRestOnTheLab(
      String proxyEnv, String trust, String command, String agent, String ca, boolean assisted) {
    Script run =
        started("proxyEnv", proxyEnv, "trust", trust, "command", command)
            .add(get(PROXY, A + "/", 200).userAgent(agent).detail(Detail.CA, ca));

    assertOpen(run, "", assisted ? new String[] {"assisted a.test"} : new String[0]);
  }

  @Test
  void aRedirectToAMissingPageWasFollowed() {
    Script run =
        started()
            .add(get(PROXY, "https://a.test/", 302).detail(Detail.LOCATION, "https://b.test/x"))
            .add(get(PROXY, "https://b.test/x", 404));

    assertThat(run.errors("strict: true")).containsExactly("fetch-failed b.test");
  }

  @Test
  void aLookForAnOptionalFileIsExcusedOnlyByItsOwnClientsSuccess() {
    Script run =
        started()
            .add(get(PROXY, "https://a.test/", 200).userAgent("curl/8"))
            .add(get(PROXY, "https://a.test/x", 404).method("HEAD").userAgent("Wget/1"));

    assertThat(run.errors("strict: true")).containsExactly("fetch-failed a.test");
  }

  @Test
  void eachKindOfFailureIsNamed() {
    Script run = started().add(get(PROXY, A + "/x", 500)).add(get(PROXY, A + "/y", 404));

    assertOpen(run, "", "fetch-failed a.test", "fetch-failed a.test");
  }
}
