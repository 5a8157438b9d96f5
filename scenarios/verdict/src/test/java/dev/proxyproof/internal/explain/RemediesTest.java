package dev.proxyproof.internal.explain;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.connect;
import static dev.proxyproof.internal.verdict.Script.connection;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static dev.proxyproof.journal.Route.DIRECT;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Script;
import dev.proxyproof.journal.Outcome;
import java.net.URL;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RemediesTest {
  private static final String URL = "http://proxy.lab.test:3128";
  private static final String PROXIED = "expect: [{host: a.corp.test, route: proxy}]";
  private static final String EXEMPT = "expect: [{host: a.corp.test, route: direct}]";

  /** A run with the usual variables. */
  private static Script running(String command, String noProxy) {
    return started(
        "command",
        command,
        "proxyEnv",
        "true",
        "trust",
        "all",
        "noProxy",
        noProxy,
        "env.http_proxy",
        URL,
        "env.https_proxy",
        URL,
        "env.HTTP_PROXY",
        URL,
        "env.HTTPS_PROXY",
        URL,
        "env.no_proxy",
        noProxy,
        "env.NO_PROXY",
        noProxy);
  }

  private static String remedy(Script run, String scenario, FindingCode code) {
    return run.verdict(scenario).findings().stream()
        .filter(each -> each.code() == code)
        .findFirst()
        .orElseThrow()
        .remedy();
  }

  private static String bypass(Script run) {
    return remedy(run, "", FindingCode.BYPASS);
  }

  @Test
  void aClientThatIgnoresTheVariablesIsNamedByItsCommand() {
    assertThat(bypass(running("node", "").open(blocked("a.test"))))
        .contains("NODE_USE_ENV_PROXY=1");
    assertThat(bypass(running("ignition", "").open(blocked("infra.s3.amazonaws.com"))))
        .startsWith("Ignition ignores the proxy variables");
    assertThat(bypass(running("ignition", "").open(blocked("s3.amazonaws.com"))))
        .contains("s3:// URL");
  }

  @Test
  void ignitionsStorageClientsAreNotToldToSetAProxyThatTheyIgnore() {
    Map.of(
            "s3.eu-west-1.amazonaws.com", "s3:// URL",
            "s3.cn-north-1.amazonaws.com.cn", "s3:// URL",
            "s3.dualstack.eu-west-1.amazonaws.com", "s3:// URL",
            "a-1.s3-accesspoint.dualstack.eu-west-1.amazonaws.com", "s3:// URL",
            "storage.googleapis.com", "gs:// URL",
            "a.blob.core.windows.net", "/container/folder/file")
        .forEach(
            (host, cause) ->
                assertThat(bypass(running("ignition", "").open(blocked(host))))
                    .contains(cause)
                    .doesNotContain("set ignition.proxy"));
  }

  @Test
  void nodeIsNotToldToDoWhatItHasDone() {
    Script run =
        started(
            "command",
            "node",
            "proxyEnv",
            "true",
            "env.NODE_USE_ENV_PROXY",
            "1",
            "env.http_proxy",
            URL,
            "env.no_proxy",
            "*.a.test");
    ClientProcess node = new ClientProcess(7, "node", null, List.of(), false, null);
    assertThat(bypass(run.open(blocked("a.test").process(node))))
        .startsWith("the entry \"*.a.test\" makes Node exempt");
  }

  @Test
  void aClientKnownOnlyFromOtherRequestsIsNotBlamedOutright() {
    AttemptDraft metadata =
        get(DIRECT, "http://169.254.169.254/", 200).userAgent("Ignition/2.14.0");
    assertThat(bypass(running("sh", "").add(metadata).open(blocked("a.test"))))
        .contains(". The client may be Ignition: ");
    AttemptDraft curl = get(PROXY, "http://b.test/", 200).userAgent("curl/8.0");
    assertThat(bypass(running("sh", "").add(curl).open(blocked("a.test"))))
        .contains("child process")
        .doesNotContain("curl");
  }

  @Test
  void withNoEvidenceOnlyWhatWasSeenIsSaid() {
    assertThat(bypass(running("agent", "localhost").open(blocked("a.test"))))
        .startsWith("the workload had a proxy, and no no-proxy entry covers a.test;");
    assertThat(bypass(started().open(blocked("a.test"))))
        .startsWith("the lab does not know this client's settings");
  }

  @Test
  void theEntryThatMatchedIsQuotedOnlyForAClientThatObeysIt() {
    assertThat(bypass(running("curl", "x.test,.corp.test").open(blocked("corp.test"))))
        .startsWith(
            "the entry \".corp.test\" makes curl exempt corp.test; remove it from no_proxy (run.noProxy)");
    assertThat(bypass(running("wget", "x.test,.corp.test").open(blocked("corp.test"))))
        .doesNotContain("the entry");
  }

  @Test
  void aVariableThatTheClientDoesNotReadIsNamed() {
    Script run = started("command", "curl", "proxyEnv", "false", "env.HTTP_PROXY", URL);
    assertThat(bypass(run.open(blocked("a.test:80"))))
        .endsWith(
            "only in HTTP_PROXY, which curl does not read for http; set http_proxy=http://HOST:PORT");
    Script upper = started("command", "wget", "proxyEnv", "true", "env.NO_PROXY", "corp.test");
    assertThat(remedy(upper.proxied("http://a.corp.test/"), EXEMPT, FindingCode.UNEXPECTED_PROXY))
        .isEqualTo(
            "\"corp.test\" is in NO_PROXY, and wget reads no_proxy; add \"corp.test\" to that");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "curl/8|*.corp.test|curl does not take \"*.corp.test\" to cover a.corp.test; add \"corp.test\" to no_proxy",
        "aws-sdk-java/2.30|.corp.test|add \"*.corp.test\" to http.nonProxyHosts (run.noProxy)",
        "Wget/1.21|*|add \"a.corp.test\" to",
        "Java/17|x.test, a.corp.test|because of the blanks",
        "curl/8|a.corp.test:80|add \"a.corp.test\" to",
        "mine/1|.corp.test|this client did not take \".corp.test\" to cover a.corp.test; add \"a.corp.test\"",
        "curl/8|corp.test|so curl did not use that list",
        "curl/8|other.test|add \"a.corp.test\" to no_proxy (run.noProxy)"
      })
  void anEntryThatMissedGetsTheSpellingThatTheClientObeys(
      String agent, String list, String advice) {
    Script run = running("sh", list).add(get(PROXY, "http://a.corp.test/", 200).userAgent(agent));
    assertThat(remedy(run, EXEMPT, FindingCode.UNEXPECTED_PROXY)).contains(advice);
  }

  @Test
  void aRedirectAndAFallBackNeedToComeFirst() {
    AttemptDraft redirect =
        get(PROXY, "http://a.test/", 302).detail(Detail.LOCATION, "https://cdn.test:8443/x");
    assertThat(bypass(started().add(redirect).open(blocked("cdn.test:8443"))))
        .startsWith("a redirect from a.test led to cdn.test; ");
    assertThat(bypass(started().open(blocked("cdn.test")).add(redirect)))
        .doesNotContain("redirect");
    AttemptDraft fault = connect("a.test", Outcome.FAULT, 503);
    assertThat(bypass(started().add(fault).direct("https://a.test/")))
        .contains("fell back", "(entry 2: fault)");
    assertThat(bypass(started().direct("https://a.test/").add(fault))).doesNotContain("fell back");
  }

  @Test
  void aSecondClientIsRecognised() {
    Script run = running("agent", "").proxied("https://a.test/");
    assertThat(
            bypass(
                run.add(get(DIRECT, "https://a.test/", 101).detail(Detail.UPGRADE, "websocket"))))
        .contains("its websocket upgrade did not");
    assertThat(bypass(running("agent", "").open(blocked("sts.us-east-1.amazonaws.com"))))
        .contains("credentials provider");
    assertThat(bypass(started().open(blocked("a.test").detail(Detail.PROTOCOL, "udp"))))
        .contains("turn off HTTP/3");
  }

  @Test
  void aWorkloadsOwnAdviceComesFirst() {
    Script run =
        running("curl", "")
            .event("advice", Map.of("host", "a.test", "whenRouted", "direct", "remedy", "do this"));
    assertThat(bypass(run.open(blocked("a.test")))).isEqualTo("do this");
  }

  @Test
  void onlyAChallengeThatWasNeverMetIsANote() {
    AttemptDraft challenge =
        connect("a.test", Outcome.AUTH_REQUIRED, 407)
            .detail(Detail.AUTH, "absent")
            .userAgent("Java/17");
    Script run = started().add(challenge);
    assertThat(remedy(run, "", FindingCode.PROXY_AUTH))
        .contains("never answered the 407", "disabledSchemes=");
    assertThat(
            run.open(
                    connect("a.test", Outcome.FORWARDED, 200)
                        .detail(Detail.AUTH, "ok")
                        .userAgent("Java/17"))
                .reply(run.journal.lastSeq())
                .verdict("")
                .findings())
        .isEmpty();
    assertThat(
            remedy(
                started().add(challenge.detail(Detail.AUTH, "percent-encoded")),
                "",
                FindingCode.PROXY_AUTH))
        .contains("decode");
    assertThat(
            remedy(
                started().add(challenge.detail(Detail.AUTH, "wrong")), "", FindingCode.PROXY_AUTH))
        .contains("were wrong");
  }

  @Test
  void anUntrustedCaWasEitherWithheldOrIgnored() {
    AttemptDraft refused =
        connection(PROXY, "a.test", Outcome.TLS_FAILED)
            .cause(Cause.UNTRUSTED_CA)
            .detail(Detail.CA, "corporate");
    assertThat(remedy(started("trust", "public").open(refused), "", FindingCode.UNTRUSTED_CA))
        .endsWith("set run.trust: all");
    assertThat(remedy(running("aws", "").open(refused), "", FindingCode.UNTRUSTED_CA))
        .contains("roots of its own", "--ca-bundle")
        .doesNotContain("AWS_CA_BUNDLE");
    Script tunnel =
        started()
            .open(connect("a.test", Outcome.SERVED, 200).connectionId("1").userAgent("Boto3/1"));
    assertThat(remedy(tunnel.open(refused.connectionId("1")), "", FindingCode.UNTRUSTED_CA))
        .contains("with botocore, name it in AWS_CA_BUNDLE");
  }

  @Test
  void aFailedWorkloadPointsAtItsLastFailedFetch() {
    AttemptDraft denied =
        connect("a.test:80", Outcome.DENIED, 403).detail(Detail.RULE, "proxy.connectPorts: [443]");
    assertThat(
            remedy(
                started().add(denied).end(1, Entry.Stop.FINISHED), "", FindingCode.WORKLOAD_FAILED))
        .contains("without a tunnel, or add 80 to proxy.connectPorts");
  }

  @Test
  void whatWasNeverSeenIsExplainedByWhatWas() {
    AttemptDraft plain =
        new AttemptDraft(Attempt.Kind.CONNECTION, PROXY)
            .outcome(Outcome.TLS_FAILED)
            .cause(Cause.PLAIN_TO_TLS_PROXY);
    assertThat(remedy(started().open(plain), PROXIED, FindingCode.NOT_SEEN))
        .contains("listens on TLS");
    assertThat(remedy(started().proxied("http://corp.test/"), PROXIED, FindingCode.NOT_SEEN))
        .contains("asked only for corp.test");
    assertThat(
            remedy(running("agent", "").lookup("a.corp.test", true), PROXIED, FindingCode.NOT_SEEN))
        .contains("hand it the name unresolved");
    assertThat(
            remedy(
                running("curl", "corp.test").lookup("a.corp.test", true),
                PROXIED,
                FindingCode.LOCAL_DNS))
        .contains("\"corp.test\" in no_proxy");
  }

  @Test
  void aNeedlessLookupIsANoteAndTheProxysOwnIsNot() {
    Script run =
        started().lookup("proxy.lab.test", false).lookup("a.test", false).proxied("http://a.test/");
    assertThat(Script.names(run.verdict("").findings())).containsExactly("local-dns a.test");
  }

  @Test
  void aProgramWithAProxyOfItsOwnIsNotToldThatItHasNone() {
    Script run = started("proxyEnv", "false").proxied("https://s3.amazonaws.com/");
    assertThat(bypass(run.open(blocked("sts.amazonaws.com"))))
        .startsWith("this is STS")
        .endsWith("or set run.proxyEnv: true");
  }

  @Test
  void anyAnswerFromTheProxysOwnMetadataIsPointedOut() {
    Script run = running("aws", "").add(get(PROXY, "http://169.254.169.254/token", 403));
    assertThat(remedy(run, "", FindingCode.PROXIED_METADATA)).startsWith("add ");
    assertThat(
            remedy(
                run,
                "expect: [{host: 169.254.169.254, path: /role, route: direct}]",
                FindingCode.NOT_SEEN))
        .isEqualTo(
            "the workload asked for GET http://169.254.169.254/token (403), and may have stopped there; fix that first");
    assertThat(remedy(run.proxied("http://169.254.169.254/role"), "", FindingCode.PROXIED_METADATA))
        .startsWith("the answer describes the proxy's machine");
  }

  @Test
  void aStandaloneLabDoesNotClaimToKnowItsClientsSettings() {
    Script run = new Script().start("standalone", true, Map.of("proxyEnv", "true", "trust", "all"));
    run.open(connection(PROXY, "a.test", Outcome.TLS_FAILED).cause(Cause.UNTRUSTED_CA));
    assertThat(remedy(run, "", FindingCode.UNTRUSTED_CA))
        .startsWith("the client probably does not trust");
  }

  @Test
  void aClientThatDropsTheProxysPortIsToldSo() {
    assertThat(bypass(running("curl", "").open(blocked("proxy.lab.test:1080"))))
        .startsWith("this is the proxy's host, but the proxy is not on port 1080");
  }

  private static Script inJvm(String proxyEnv) {
    return started("proxyEnv", proxyEnv, "trust", "system", "http.nonProxyHosts", "");
  }

  @Test
  void aSiteWithVariablesAloneIsNotToldToGiveMore() {
    Script java = started("command", "java", "proxyEnv", "variables", "env.https_proxy", URL);
    assertThat(bypass(java.open(blocked("a.test"))))
        .startsWith(
            "the workload had the proxy only in https_proxy, which the JDK's HTTP clients ignore; make the program");
    Script curl = started("command", "curl", "proxyEnv", "upper", "env.HTTP_PROXY", URL);
    assertThat(bypass(curl.open(blocked("a.test:80"))))
        .endsWith(
            "curl does not read for http; make the program or its launcher copy the value into http_proxy");
    Script unknown = started("command", "sh", "proxyEnv", "lower", "env.https_proxy", URL);
    assertThat(bypass(unknown.open(blocked("a.test"))))
        .contains("only lower-case https_proxy", "no JVM properties");
    assertThat(bypass(started("command", "curl", "proxyEnv", "lower").open(blocked("a.test"))))
        .startsWith("every proxy variable was removed");
    assertThat(bypass(inJvm("variables").open(blocked("a.test"))))
        .startsWith("every proxy variable was removed");
  }

  @Test
  void aCaInTheSystemsBundleIsNamedForAClientThatDoesNotReadIt() {
    AttemptDraft refused =
        connection(PROXY, "a.test", Outcome.TLS_FAILED).cause(Cause.UNTRUSTED_CA);
    assertThat(
            remedy(
                started("command", "aws", "trust", "system").open(refused),
                "",
                FindingCode.UNTRUSTED_CA))
        .contains("in the system's bundle alone")
        .contains("if the client is botocore, name it in AWS_CA_BUNDLE");
    assertThat(
            remedy(
                started("command", "curl", "trust", "system").open(refused),
                "",
                FindingCode.UNTRUSTED_CA))
        .contains("with curl, add it to the file that --cacert names");
    assertThat(remedy(inJvm("true").open(refused), "", FindingCode.UNTRUSTED_CA))
        .startsWith("run.trust: system gives this JVM no CA");
  }

  @Test
  void aCountOfHostsThatMetItsLimitIsCalledALowerBound() {
    Script run = running("curl", "");
    for (int i = 0; i < 2100; i++) {
      run.proxied("http://h" + i + ".test/");
    }
    assertThat(remedy(run, PROXIED, FindingCode.NOT_SEEN)).contains("and at least 1995 more");
  }

  @Test
  void aUsualProxyPortMayBeAnotherProxy() {
    assertThat(bypass(running("curl", "").open(blocked("old.corp.test:8080"))))
        .startsWith("port 8080 is usual for a proxy");
    assertThat(bypass(running("curl", "").open(blocked("old.corp.test:8443"))))
        .doesNotContain("usual for a proxy");
  }
}
