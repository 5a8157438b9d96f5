package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static dev.proxyproof.acceptance.embed.Suites.failures;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.PasswordAuthentication;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the nested classes as a user's tests, and looks at which of them fail. */
class ProxyLabTest {
  private static final String URL = "https://example.com/a";
  private static final String SITE = "web: {example.com: {/a: {text: hello}}}";

  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  @ProxyLab(yaml = SITE)
  static class Verdicts {
    @Test
    void good() throws IOException {
      Web.get(URL);
    }

    @Test
    void swallowed() throws IOException {
      Web.get(URL);
      Web.sneak(URL);
    }

    @Test
    void thrown() throws IOException {
      Web.get(URL, java.net.Proxy.NO_PROXY);
    }

    @Test
    void asserted(Lab lab) {
      Web.sneak(URL);
      assertThat(lab).hasNoBypass();
    }

    @Test
    void skipped() {
      Web.sneak(URL);
      Assumptions.abort();
    }

    @Test
    void resetAway(Lab lab) throws IOException {
      Web.sneak(URL);
      lab.reset();
      Web.get(URL);
    }

    @Test
    void closedAway(Lab lab) throws IOException {
      Web.get(URL);
      lab.close();
      Web.sneak(URL);
    }

    @Test
    void silent() {}

    @Test
    void silentOnPurpose(Lab lab) {
      assertThat(lab).neverContacted("*");
    }

    @Test
    void loudAfterAll(Lab lab) throws IOException {
      assertThat(lab).neverContacted("*");
      Web.sneak(URL);
    }

    @Test
    @ProxyLab(reproduces = "bypass")
    void reproduced() {
      Web.sneak(URL);
    }

    @Test
    @ProxyLab(reproduces = "bypass")
    void notReproduced() throws IOException {
      Web.get(URL);
    }

    @Test
    @ProxyLab(yaml = "run: {noProxy: []}")
    void proxiedMetadata() throws IOException {
      Web.get("http://169.254.169.254/latest/meta-data/");
    }
  }

  @Test
  void eachTestIsJudgedWhateverItDidWithTheError() {
    Map<String, String> failures = failures(13, Verdicts.class);

    assertThat(failures.values()).noneMatch(text -> text.contains("and also"));
    assertThat(failures.get("silent")).endsWith("assertThat(lab).neverContacted(\"*\").");
    failures.replaceAll((test, text) -> text.split("  ")[0]);
    assertThat(failures)
        .containsOnly(
            entry("swallowed", "BYPASS"),
            entry("thrown", "BYPASS"),
            entry("asserted", "BYPASS"),
            entry("skipped", "BYPASS"),
            entry("resetAway", "BYPASS"),
            entry("closedAway", "BYPASS"),
            entry("loudAfterAll", "BYPASS"),
            entry("silent", "NOT-SEEN"),
            entry("notReproduced", "NOT REPRODUCED"),
            entry("proxiedMetadata", "PROXIED-METADATA"));
  }

  @ProxyLab(yaml = SITE)
  static class Lifecycle {
    static String sneaksIn = "";

    Lifecycle() {
      reach("constructor");
    }

    static void reach(String step) {
      if (step.equals(sneaksIn)) {
        Web.sneak("https://sneaky.test/");
      }
    }

    @BeforeAll
    static void beforeAll() {
      reach("beforeAll");
    }

    @BeforeEach
    void beforeEach() {
      reach("beforeEach");
    }

    @Test
    void test() throws IOException {
      Web.get(URL);
    }

    @AfterEach
    void afterEach() {
      reach("afterEach");
    }

    @AfterAll
    static void afterAll() {
      reach("afterAll");
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class OneInstance extends Lifecycle {}

  @ParameterizedTest
  @ValueSource(strings = {"beforeAll", "constructor", "beforeEach", "afterEach", "afterAll"})
  void aBypassAroundATestFailsItOrItsClass(String step) {
    Lifecycle.sneaksIn = step;
    for (Class<?> type : List.of(Lifecycle.class, OneInstance.class)) {
      Map<String, String> failures = failures(1, type);

      assertThat(failures).containsOnlyKeys(step.endsWith("Each") ? "test" : type.getSimpleName());
      assertThat(failures.values()).allMatch(text -> text.contains("BYPASS  sneaky.test:443"));
    }
  }

  static class OneMethod {
    @Test
    @ProxyLab(yaml = SITE)
    void annotated() throws IOException {
      Web.get(URL);
    }

    @RepeatedTest(10)
    void plain() {
      assertThat(System.getProperty("https.proxyHost")).isNull();
    }
  }

  @ProxyLab(yaml = SITE)
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Resets {
    static Socket pooled;
    static List<Object> lasting;

    static List<Object> lasting(Lab lab) throws IOException {
      return List.of(
          lab.proxyUri(), lab.expand("${ca.dataUrl}"), InetAddress.getByName("example.com"));
    }

    @BeforeAll
    static void seed(Lab lab) {
      lab.s3().put("infra", "seeded", "x");
      lab.update(s -> s.page("https://example.com/seeded", "x"));
    }

    @Test
    void first(Lab lab) throws IOException {
      lasting = lasting(Lab.shared());
      lab.s3().put("infra", "own", "x").delete("infra", "seeded");
      lab.update(s -> s.page(URL, "changed"));
      pooled = new Socket(lab.proxyUri().getHost(), lab.proxyUri().getPort());
      pooled
          .getOutputStream()
          .write("GET http://example.com/a HTTP/1.1\r\nHost: example.com\r\n\r\n".getBytes(UTF_8));
      assertThat(pooled.getInputStream().read()).isEqualTo('H');
      assertThat(Web.get(URL)).isEqualTo("changed");
    }

    @Test
    void second(Lab lab) throws IOException {
      assertThat(lab.attempts()).isEmpty();
      assertThat(lab.s3().keys("infra")).containsExactly("seeded");
      assertThat(lasting(lab)).isEqualTo(lasting);
      try (Socket cut = pooled) {
        assertThatThrownBy(cut.getInputStream()::readAllBytes).hasMessage("Connection reset");
      }
      assertThat(Web.get(URL) + Web.get("https://example.com/seeded")).isEqualTo("hellox");
      assertThat(lab.attempts().get(0).method()).isEqualTo("CONNECT");
    }

    @Nested
    @ProxyLab(yaml = "web: {example.com: {/b: {text: nested}}}")
    class Inner {
      @Test
      void laysItsKeysOverTheOuterOnes() throws IOException {
        assertThat(Web.get(URL) + Web.get("https://example.com/b")).isEqualTo("hellonested");
      }
    }
  }

  @Test
  void eachTestStartsFromWhatItsClassSetUp() {
    assertThat(failures(3, Resets.class)).isEmpty();
  }

  @ProxyLab(yaml = SITE)
  static class Settings {
    @Test
    void given(Lab lab) throws IOException {
      assertThat(System.getProperty("https.proxyPort")).isEqualTo("" + lab.proxyUri().getPort());
      assertThat(Web.get(URL)).isEqualTo("hello");
    }

    @Test
    @ProxyLab(proxyProperties = false, reproduces = "bypass")
    void withoutProperties() {
      assertThat(System.getProperty("https.proxyHost")).isNull();
      assertThatThrownBy(() -> Web.get(URL)).isInstanceOf(IOException.class);
    }

    @Test
    @ProxyLab(trust = false)
    void withoutTrust(Lab lab) throws IOException {
      assertThatThrownBy(() -> Web.get(URL)).isInstanceOf(SSLHandshakeException.class);

      var byHand = (HttpsURLConnection) URI.create(URL).toURL().openConnection();
      byHand.setSSLSocketFactory(lab.sslContext().getSocketFactory());
      assertThat(byHand.getResponseCode()).isEqualTo(200);
    }

    @Test
    @ProxyLab(yaml = "proxy: {intercept: true, auth: {user: ci, password: 'p@ss'}}")
    void withCredentials(Lab lab) throws IOException {
      var connection = (HttpsURLConnection) URI.create(URL).toURL().openConnection();
      connection.setAuthenticator(
          new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
              return new PasswordAuthentication("ci", "p@ss".toCharArray());
            }
          });

      assertThat(connection.getResponseCode()).isEqualTo(200);
      assertThat(lab.proxyUri().getRawUserInfo()).isEqualTo("ci:p%40ss");
    }
  }

  @Test
  void theJvmGetsItsSettingsBack() throws Exception {
    System.setProperty("http.nonProxyHosts", "mine.test");
    try {
      List<Object> before = jvmSettings();

      assertThat(failures(4, Settings.class)).isEmpty();

      assertThat(jvmSettings()).isEqualTo(before);
    } finally {
      System.clearProperty("http.nonProxyHosts");
    }
  }

  private static List<Object> jvmSettings() throws Exception {
    Map<Object, Object> properties = new TreeMap<>(System.getProperties());
    properties
        .keySet()
        .removeIf(key -> !key.toString().matches("(https?|javax|aws|jdk\\.http)\\..*"));
    return List.of(
        properties, SSLContext.getDefault(), HttpsURLConnection.getDefaultSSLSocketFactory());
  }

  @ProxyLab(yaml = SITE)
  static class Counting {
    @RepeatedTest(5)
    void seesOnlyItsOwnTraffic(Lab lab) throws IOException {
      Web.get(URL);
      assertThat(lab).fetched("*").viaProxy().times(1);
    }
  }

  static class CountingToo extends Counting {}

  @Test
  void underParallelExecutionEachTestHasTheJvmToItself() {
    Lifecycle.sneaksIn = "afterEach";

    assertThat(failures(22, Counting.class, OneMethod.class, Lifecycle.class, CountingToo.class))
        .containsOnlyKeys("test");
  }

  static class Scenarios {
    @Test
    @ProxyLab(value = "mirror.yaml", scenarioCase = "newer")
    void fromAFile() throws IOException {
      assertThat(Web.get("https://mirror.corp.test/release.txt")).isEqualTo("2");
    }

    @Test
    @ProxyLab("mirror.yaml")
    void unmetRule() throws IOException {
      Web.get(URL);
    }

    @Test
    @ProxyLab("absent.yaml")
    void absent() {}

    @Test
    @ProxyLab(value = "mirror.yaml", scenarioCase = "never")
    void wrongCase() {}

    @Test
    @ProxyLab(yaml = "proxi: {}")
    void misspelt() {}
  }

  @Test
  void aBadScenarioFailsItsOwnTestAlone() {
    Map<String, String> failures = failures(5, Scenarios.class);

    assertThat(failures).containsOnlyKeys("unmetRule", "absent", "wrongCase", "misspelt");
    assertThat(failures.get("unmetRule")).startsWith("NOT-SEEN  ").contains("mirror.corp.test");
    assertThat(failures.get("absent")).contains("no scenario 'absent.yaml'", "src/test/resources");
    assertThat(failures.get("wrongCase")).contains("did you mean 'newer'?");
    assertThat(failures.get("misspelt"))
        .startsWith("@ProxyLab(yaml):1: ")
        .contains("did you mean 'proxy'?");
  }
}
