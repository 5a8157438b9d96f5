package dev.proxyproof.internal.explain;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.connect;
import static dev.proxyproof.internal.verdict.Script.connection;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.journal.Route.DIRECT;
import static dev.proxyproof.journal.Route.PROXY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.verdict.Script;
import dev.proxyproof.journal.Outcome;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A remedy says no more than the journal shows. */
class GuessesTest {
  private static final String URL = "http://proxy.corp.test:8080";
  private static final String EXEMPT = "expect: [{host: a.test, route: direct}]";

  /** The lab's usual settings, and then these keys and values. */
  private static Script given(String... changes) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of("command", "sh", "proxyEnv", "variables", "trust", "all", "proxy", URL));
    List.of("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY")
        .forEach(name -> settings.put("env." + name, URL));
    for (int i = 0; i < changes.length; i += 2) {
      settings.put(changes[i], changes[i + 1]);
    }
    return new Script().start("sandbox", true, settings);
  }

  private static ClientProcess process(String name, List<String> changed, List<String> dropped) {
    return new ClientProcess(
        9,
        name,
        null,
        List.of("sudo"),
        false,
        new ClientProcess.Variables(List.of(), changed, dropped, "sudo"));
  }

  private static ClientProcess process(String name) {
    return process(name, List.of(), List.of());
  }

  private static String remedy(Script run, String scenario) {
    return run.verdict(scenario).findings().get(0).remedy();
  }

  private static String remedy(Script run) {
    return remedy(run, "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "curl/8.8.0|x.test a.test|true",
        "curl/8.10.1|x.test a.test|false",
        "python-requests/2.32.3|st|true",
        "python-requests/2.34.0|st|false"
      })
  void anEntryIsBlamedOnlyInAVersionThatObeysIt(String agent, String list, boolean blamed) {
    Script run =
        given("env.no_proxy", list).add(get(DIRECT, "http://a.test/", 200).userAgent(agent));
    assertThat(remedy(run).startsWith("the entry")).isEqualTo(blamed);
  }

  @Test
  void aNewCurlIsToldOfTheBlanksThatAnOldOneForgave() {
    Script run =
        given("env.no_proxy", "x.test a.test")
            .add(get(PROXY, "http://a.test/", 200).userAgent("curl/8.9.0"));
    assertThat(remedy(run, EXEMPT)).contains("because of the blanks");
  }

  @Test
  void theCommandIsAGuessAndTheProcessIsNot() {
    assertThat(remedy(given("command", "node").open(blocked("a.test"))))
        .contains("The client may be Node");
    assertThat(
            remedy(
                given("command", "node")
                    .open(blocked("a.test").process(process("node").asProbable()))))
        .contains("The client may be Node");
    assertThat(remedy(given().open(blocked("a.test").process(process("node")))))
        .startsWith("Node ignores");
    assertThat(remedy(given("command", "node").open(blocked("a.test").process(process("agent")))))
        .doesNotContain("Node");
  }

  @ParameterizedTest
  @CsvSource({"agent,curl/8.0,curl", "node,axios/1.7,Node", "wget,curl/8.0,curl"})
  void aUserAgentThatContradictsTheProcessNamesNoWrongClient(
      String program, String agent, String wrong) {
    AttemptDraft request =
        get(DIRECT, "http://a.test/", 200).userAgent(agent).process(process(program));
    assertThat(remedy(given().add(request))).doesNotContain(wrong);
  }

  @Test
  void theAwsSdkForJavaReadsVariablesButNotHttpsProxyAlone() {
    AttemptDraft direct = get(DIRECT, "https://a.test/", 200).userAgent("aws-sdk-java/2.59.7");
    assertThat(remedy(given("env.http_proxy", "", "env.HTTP_PROXY", "").add(direct)))
        .endsWith("copy the value into http_proxy");
    AttemptDraft proxied = get(PROXY, "https://a.test/", 200).userAgent("aws-sdk-java/2.59.7");
    assertThat(remedy(given("env.NO_PROXY", "x.test").add(proxied), EXEMPT))
        .isEqualTo("add \"a.test\" to NO_PROXY");
  }

  @Test
  void aProcessesOwnEnvironmentBeatsTheWorkloads() {
    ClientProcess bare = process("curl", List.of(), List.of("https_proxy", "HTTPS_PROXY"));
    assertThat(remedy(given().open(blocked("a.test").process(bare))))
        .endsWith("make sudo pass them on, with --preserve-env or env_keep");
    assertThat(remedy(given().open(blocked("a.test:80").process(bare))))
        .doesNotContain("started without");
    assertThat(remedy(given().open(blocked("a.test").process(bare.asProbable()))))
        .doesNotContain("started without");
    ClientProcess ownList = process("curl", List.of("no_proxy"), List.of());
    assertThat(remedy(given("env.no_proxy", "a.test").open(blocked("a.test").process(ownList))))
        .startsWith("curl had another no_proxy than the workload");
  }

  @Test
  void aFailureOfAnotherProgramIsNoFallBack() {
    Script run = given().add(connect("a.test", Outcome.FAULT, 503).process(process("curl")));
    assertThat(remedy(run.open(blocked("a.test").process(process("wget"))))).contains("--no-proxy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "jvm.JAVA_OPTS.https.proxyHost;proxy.corp.test;https.proxyHost is only in JAVA_OPTS",
        "jvm.command.https.proxyHost;http://proxy.corp.test;which is no valid proxy",
        "jvm._JAVA_OPTIONS.https.proxyHost;a.test;set it to proxy.corp.test, with the port 8080",
        "jvm.MAVEN_OPTS.https.proxyHost;proxy.corp.test;which the JDK's HTTP clients ignore"
      })
  void aJvmsOwnOptionsAreRead(String key, String value, String advice) {
    assertThat(remedy(given("command", "java", key, value).open(blocked("a.test"))))
        .contains(advice);
  }

  @Test
  void whatFitsTheHostOrTheValueComesBeforeWhatIsMissing() {
    assertThat(remedy(given("command", "java", "env.no_proxy", "st").open(blocked("a.test"))))
        .startsWith("the entry \"st\" makes some clients exempt")
        .contains("Otherwise, ", "the JDK's HTTP clients ignore");
    Script run =
        given(
            "env.https_proxy", "", "env.HTTPS_PROXY", "", "env.http_proxy", "proxy.corp.test:8080");
    assertThat(remedy(run.open(blocked("a.test:50051"))))
        .startsWith("http_proxy is \"proxy.corp.test:8080\"");
  }

  @Test
  void aJvmsListWithCommasIsToldOfPipes() {
    Script run = given("proxyEnv", "true", "jvm.command.http.nonProxyHosts", "x.test,a.test");
    assertThat(remedy(run.add(get(PROXY, "http://a.test/", 200).userAgent("Java/17")), EXEMPT))
        .startsWith("http.nonProxyHosts in the command line has commas");
  }

  @Test
  void onlyTheAlertUnknownCaBlamesTheRootsOutright() {
    AttemptDraft refused =
        connection(PROXY, "a.test", Outcome.TLS_FAILED).cause(Cause.UNTRUSTED_CA);
    assertThat(remedy(given().open(refused))).contains("probably has roots", "a wrong clock");
    assertThat(remedy(given().open(refused.detail(Detail.ALERT, "bad_certificate"))))
        .contains("probably has roots", "a wrong clock");
    assertThat(remedy(given().open(refused.detail(Detail.ALERT, "unknown_ca"))))
        .contains("so the client has roots")
        .doesNotContain("clock", "${");
  }

  @ParameterizedTest
  @CsvSource({"9418,git://", "5432,PostgreSQL", "9092,Kafka", "1883,MQTT", "1080,SOCKS"})
  void aPortOfAnotherProtocolSilencesWhatIsKnownOfTheCommand(int port, String name) {
    assertThat(remedy(given("command", "curl").open(blocked("a.test:" + port))))
        .startsWith("port " + port + " is usually")
        .contains(name)
        .doesNotContain("curl");
  }

  @Test
  void httpOnSuchAPortIsStillHttp() {
    assertThat(remedy(given().add(get(DIRECT, "http://a.test:9092/", 200))))
        .doesNotContain("Kafka");
  }

  @Test
  void aNetworkWithoutAProxyIsNotToldOfOne() {
    String scenario = "{proxy: none, network: {reachable: [b.test], dns: internal}}";
    Script run = Script.started("proxyEnv", "false").lookup("c.test", true).open(blocked("a.test"));
    assertThat(run.verdict(scenario).findings())
        .hasSize(2)
        .allSatisfy(finding -> assertThat(finding.text()).doesNotContainIgnoringCase("proxy"));
  }

  @Test
  void aRedirectExplainsARefusedLookupAndTheWrongRegionAnotherHost() {
    AttemptDraft redirect =
        get(PROXY, "https://a.test/", 307).detail(Detail.LOCATION, "//CDN.test/x");
    assertThat(given().add(redirect).lookup("cdn.test", true).verdict("").findings())
        .hasSize(2)
        .allSatisfy(
            finding ->
                assertThat(finding.remedy())
                    .startsWith("a redirect from a.test led to cdn.test; "));
    AttemptDraft region = get(PROXY, "https://b.s3.amazonaws.com/", 301).service("s3");
    assertThat(remedy(given().add(region).open(blocked("b.s3.eu-west-1.amazonaws.com"))))
        .startsWith("a redirect from b.s3.amazonaws.com led to");
  }

  @Test
  void aLoginThatIsSetIsNotAskedFor() {
    AttemptDraft challenge =
        connect("a.test", Outcome.AUTH_REQUIRED, 407).detail(Detail.AUTH, "absent");
    assertThat(remedy(given().add(challenge))).contains("https_proxy had them in its URL");
    assertThat(remedy(given().add(challenge), "run: {env: {https_proxy: '" + URL + "'}}"))
        .contains("put them in");
    Script jvm = given("jvm.command.jdk.http.auth.tunneling.disabledSchemes", "");
    assertThat(remedy(jvm.add(challenge.userAgent("Java/17")))).endsWith("an Authenticator");
  }

  @Test
  void aPrivateHostThatIsListedAlreadyGetsTheSpellingThatWorks() {
    AttemptDraft request =
        get(PROXY, "http://10.1.2.3/", 200).service("web").userAgent("Wget/1.21");
    assertThat(remedy(given("env.no_proxy", "10.0.0.0/8").add(request)))
        .startsWith("wget does not take \"10.0.0.0/8\" to cover 10.1.2.3; add \"10.1.2.3\"");
  }

  @ParameterizedTest
  @CsvSource({
    "sts.cn-north-1.amazonaws.com.cn, true",
    "sts.eusc-de-east-1.amazonaws.eu, true",
    "sts-fips.us-east-1.api.aws, true",
    "sts.us-iso-east-1.c2s.ic.gov, true",
    "sts.s3.us-east-1.amazonaws.com, false",
    "sts.corp.test, false"
  })
  void stsIsKnownInEveryPartition(String host, boolean sts) {
    assertThat(remedy(given().open(blocked(host))).startsWith("this is STS")).isEqualTo(sts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          curl  | variables | look for --noproxy
          agent | variables | it may not speak SOCKS, or may have been told to go direct
          java  | variables | a JVM takes it from the properties socksProxyHost
          java  | true      | the JVM had socksProxyHost, so the client may
          """)
  void aBypassOfSocksIsBlamedOnlyOnWhatIsKnown(String program, String proxyEnv, String advice) {
    Script run = given("proxyEnv", proxyEnv).open(blocked("a.test").process(process(program)));
    assertThat(remedy(run, "proxy: {socks: only}")).contains(advice);
  }

  @Test
  void aRefusalByTheKdcExplainsOnlyItsOwnClientsMissingLogin() {
    AttemptDraft refusal =
        new AttemptDraft(Attempt.Kind.CONNECTION, PROXY)
            .outcome(Outcome.AUTH_REQUIRED)
            .reason("the KDC refused a request")
            .detail(Detail.AUTH, "clock-skew")
            .detail(Detail.AUTH_MECHANISM, "kerberos")
            .process(process("curl"));
    AttemptDraft bare = connect("a.test", Outcome.AUTH_REQUIRED, 407).detail(Detail.AUTH, "absent");
    String rule = "expect: [{host: a.test, route: proxy}]";
    assertThat(remedy(given().add(refusal).add(bare.process(process("curl"))), rule))
        .endsWith("correct the client's clock");
    assertThat(remedy(given().add(refusal).add(bare.process(process("wget"))), rule))
        .doesNotContain("clock");
  }

  /** As rclone and other programs with Google's Go library do. */
  @ParameterizedTest
  @CsvSource({"/, true, false", "/, false, true", "/latest/user-data, true, true"})
  void aDroppedLookAtTheMetadataRootIsNoFailure(String path, boolean goesOn, boolean noted) {
    Script run = given().open(get(DIRECT, "http://169.254.169.254" + path, 200));
    run.close(run.journal.lastSeq(), Entry.Ending.ABORTED);
    if (goesOn) {
      run.direct("http://169.254.169.254/computeMetadata/v1/project/project-id");
    }
    assertThat(Script.names(run.verdict("").findings()).contains("fetch-failed 169.254.169.254"))
        .isEqualTo(noted);
  }

  @Test
  void googlesLibraryMayDropItsLookEvenWhereNothingFollows() {
    Script run =
        given().open(get(DIRECT, "http://169.254.169.254/", 200).userAgent("gcloud-golang/0.1"));
    run.close(run.journal.lastSeq(), Entry.Ending.ABORTED);
    assertThat(Script.names(run.verdict("").findings()))
        .doesNotContain("fetch-failed 169.254.169.254");
  }

  @Test
  void theProxyIsNotToldToAllowItself() {
    AttemptDraft denied =
        connect("proxy.lab.test:3128", Outcome.DENIED, 403).detail(Detail.RULE, "proxy.allow");
    assertThat(remedy(given().add(denied))).contains("given the proxy twice");
  }
}
