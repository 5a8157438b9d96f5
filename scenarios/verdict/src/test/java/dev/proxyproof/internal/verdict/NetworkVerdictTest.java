package dev.proxyproof.internal.verdict;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.connect;
import static dev.proxyproof.internal.verdict.Script.connection;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.names;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.DIRECT;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.networks.Networks;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run in one network, held against the run in plain. */
class NetworkVerdictTest {
  private static final String A = "https://a.test";
  private static final String METADATA = "http://169.254.169.254/latest";

  private static Network network(String name) {
    return new Networks(List.of()).named(name, SourceLocation.named("test"));
  }

  private static NetworkVerdict.Run run(Script script, int exit, String yaml) {
    script.end(exit, Entry.Stop.FINISHED);
    return new NetworkVerdict.Run(
        script.verdict(yaml), Reach.of(Script.scenario(yaml), script.entries), exit);
  }

  private static NetworkVerdict.Run run(Script script) {
    return run(script, 0, "");
  }

  private static List<Finding> errors(
      String name, NetworkVerdict.Run run, NetworkVerdict.Run plain) {
    Network network = network(name);
    return NetworkVerdict.of(network, network.applyTo(Definition.empty()).scenario(), run, plain)
        .errors();
  }

  private static NetworkVerdict.Run fetching(String... paths) {
    Script script = started();
    Stream.of(paths).forEach(path -> script.proxied(A + path));
    return run(script);
  }

  @Test
  void aFetchThatIsSkippedFailsAndOneWithAnotherNameDoesNot() {
    assertThat(errors("ntlm", fetching("/1", "/1"), fetching("/1", "/2")))
        .map(Finding::message)
        .containsExactly("GET https://a.test/2 reached its origin in plain, and not here");
    assertThat(errors("ntlm", fetching("/1", "/3"), fetching("/1", "/2"))).isEmpty();
  }

  @Test
  void aBrowsersIconIsNotMissedAndStandsInForNoOtherFetch() {
    Function<String, NetworkVerdict.Run> withIcon =
        agent ->
            run(
                started()
                    .proxied(A + "/1")
                    .add(get(PROXY, A + "/favicon.ico", 200).userAgent(agent)));
    NetworkVerdict.Run browser = withIcon.apply("Mozilla/5.0");

    assertThat(errors("pac-only", fetching("/1"), browser)).isEmpty();
    assertThat(names(errors("pac-only", browser, fetching("/1", "/2"))))
        .containsExactly("not-completed a.test");
    assertThat(names(errors("pac-only", fetching("/1"), withIcon.apply("curl/8.9.0"))))
        .containsExactly("not-completed a.test");
  }

  @Test
  void aNoteOfPlainsDoesNotHideAFetchThatFailsOnlyHere() {
    Supplier<Script> missing = () -> started().add(get(PROXY, A + "/missing", 404));
    NetworkVerdict.Run plain = run(missing.get().proxied(A + "/1"));

    assertThat(errors("intercept", run(missing.get().proxied(A + "/1")), plain)).isEmpty();
    assertThat(errors("intercept", run(missing.get().add(get(PROXY, A + "/1", 403))), plain))
        .map(Finding::message)
        .containsExactly("GET https://a.test/1 succeeded in plain, and not here");
  }

  @Test
  void copingWithoutATokenTakesASuccessAtEachHost() {
    NetworkVerdict.Run plain =
        run(started().direct(METADATA + "/api/token").direct(METADATA + "/role").proxied(A + "/1"));
    Supplier<Script> noToken = () -> started().direct(METADATA + "/role");

    assertThat(errors("imds-hop-limit", run(noToken.get().proxied(A + "/1")), plain)).isEmpty();
    assertThat(
            names(
                errors("imds-hop-limit", run(noToken.get().add(get(PROXY, A + "/1", 403))), plain)))
        .containsExactly("not-completed a.test");
    assertThat(
            names(
                errors(
                    "imds-hop-limit",
                    run(started().add(get(DIRECT, METADATA + "/role", 401)).proxied(A + "/1")),
                    plain)))
        .containsExactly("not-completed 169.254.169.254");
  }

  @Test
  void failingTheSameWayInPlainExcusesNoCertificateOrLoginThatTheNetworkTries() {
    NetworkVerdict.Run distrusts =
        run(
            started()
                .add(connection(PROXY, "b.test", Outcome.TLS_FAILED).cause(Cause.UNTRUSTED_CA)));
    NetworkVerdict.Run anonymous =
        run(
            started()
                .add(connect("b.test", Outcome.AUTH_REQUIRED, 407).detail(Detail.AUTH, "absent")));

    for (String name : List.of("intercept", "intercept-sloppy", "tls-proxy")) {
      assertThat(names(errors(name, distrusts, distrusts))).containsExactly("untrusted-ca b.test");
    }
    assertThat(names(errors("ntlm", anonymous, anonymous))).containsExactly("proxy-auth b.test");
    assertThat(errors("socks5", distrusts, distrusts)).isEmpty();
    assertThat(errors("no-dns", anonymous, anonymous)).isEmpty();
  }

  private static String whyUnproved(String name, Script script) {
    Network network = network(name);
    return NetworkUse.whyUnproved(
        network, network.applyTo(Definition.empty()).scenario(), run(script).reach());
  }

  @Test
  void aPassProvesNothingUnlessAFetchGotThroughTheProxy() {
    assertThat(whyUnproved("no-dns", started().direct(A + "/1")))
        .isEqualTo("no fetch got through the proxy");
    assertThat(whyUnproved("no-dns", started().proxied(A + "/1"))).isNull();
    assertThat(whyUnproved("intercept", started().proxied("http://a.test/").add(blocked("b.test"))))
        .isEqualTo("no TLS got through the proxy");
    assertThat(whyUnproved("block-page", started().add(blocked("a.test"))))
        .contains("no fetch was refused");
    assertThat(whyUnproved("block-page", started().add(connect("a.test", Outcome.DENIED, 403))))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "ntlm, AUTH, ok, absent",
    "socks5, PROXY_PROTOCOL, socks5,",
    "intercept, CA, corporate, lab",
    "flaky-proxy, FAULT_RULE, 1, 2",
    "imds-hop-limit, CAUSE, hop-limit, silent"
  })
  void aPassProvesNothingUnlessTheNetworksFeatureWasUsed(
      String name, Detail detail, String used, String unused) {
    assertThat(whyUnproved(name, started().add(get(PROXY, A + "/1", 200).detail(detail, used))))
        .isNull();
    assertThat(whyUnproved(name, started().add(get(PROXY, A + "/1", 200).detail(detail, unused))))
        .isNotNull();
  }

  @Test
  void aProxyThatIsBuiltInProvesNothingAboutPac() {
    assertThat(whyUnproved("pac-only", started().proxied(A + "/1")))
        .contains("without the PAC file");
    assertThat(
            whyUnproved(
                "pac-only",
                started()
                    .add(get(DIRECT, "http://wpad/wpad.dat", 200).service(Attempt.PAC_SERVICE))
                    .proxied(A + "/1")))
        .isNull();
  }

  @Test
  void aStandIn404ExcusesOnlyAnExitThatCanFollowFromIt() {
    Supplier<Script> unserved =
        () -> started().add(get(PROXY, "https://b.test/", 404).service("stand-in"));
    BiPredicate<Script, Integer> passes =
        (script, exit) -> NetworkVerdict.ofPlain(run(script, exit, ""), false).passed();

    assertThat(passes.test(unserved.get(), 22)).isTrue();
    assertThat(passes.test(unserved.get(), 128)).isTrue();
    assertThat(
            passes.test(
                started()
                    .direct(METADATA)
                    .add(get(PROXY, "https://b.test/", 404).service("stand-in")),
                1))
        .isTrue();
    assertThat(passes.test(unserved.get(), 127)).isFalse();
    assertThat(passes.test(unserved.get(), 139)).isFalse();
    assertThat(passes.test(unserved.get().proxied(A + "/1"), 1)).isFalse();
    assertThat(passes.test(unserved.get().direct(METADATA), 1)).isFalse();
    assertThat(
            passes.test(
                started()
                    .proxied(A + "/1")
                    .add(get(PROXY, "https://b.test/", 404).service("stand-in")),
                1))
        .isFalse();
  }

  @Test
  void theNextFetchOfTheSamePathIsNoRetry() {
    Supplier<Script> reset =
        () -> started().add(get(PROXY, A + "/page", 0).outcome(Outcome.FAULT)).proxied(A + "/page");
    NetworkVerdict.Run plain = fetching("/page", "/page");

    assertThat(errors("flaky-proxy", run(reset.get()), plain))
        .map(Finding::message)
        .containsExactly(
            "a fetch from a.test failed and was not repeated: 1 got through, against 2 in plain");
    assertThat(errors("flaky-proxy", run(reset.get().proxied(A + "/page")), plain)).isEmpty();
    // A program that polls may need fewer rounds.
    assertThat(errors("no-dns", fetching("/page"), plain)).isEmpty();
  }

  @Test
  void aBypassInPlainFailsTheOtherNetworksToo() {
    NetworkVerdict.Run bypass = run(started().add(blocked("a.test")));

    assertThat(names(errors("ntlm", bypass, bypass))).containsExactly("bypass a.test");
  }

  @Test
  void aBlockPageTakesARefusalAndAnErrorStatus() {
    Supplier<Script> refused = () -> started().add(connect("a.test", Outcome.DENIED, 403));
    String anyExit = "run: {exit: any}";

    assertThat(errors("block-page", run(refused.get(), 1, anyExit), fetching("/1"))).isEmpty();
    assertThat(names(errors("block-page", run(refused.get(), 0, anyExit), fetching("/1"))))
        .containsExactly("refusal-ignored a.test");
    assertThat(names(errors("block-page", run(started(), 1, anyExit), fetching("/1"))))
        .containsExactly("not-seen");
  }

  @Test
  void aClientThatRefusesTheSettingsIsNotToldToChangeTheScenario() {
    assertThat(errors("socks5", run(started(), 8, ""), fetching("/1")))
        .map(Finding::remedy)
        .allMatch(remedy -> remedy.startsWith("see the workload's output"))
        .first()
        .asString()
        .endsWith("To pass: Accept a socks5h:// URL in the proxy variables.");
  }
}
