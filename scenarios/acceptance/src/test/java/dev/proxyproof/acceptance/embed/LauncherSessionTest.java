package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** A client that outlives its class, as those of a cached application context do. */
class LauncherSessionTest {
  private static final String RELEASE = "https://mirror.corp.test/release.txt";
  private static final Map<String, String> ON = Map.of("proxyproof.session.enabled", "true");
  private static HttpClient cached;

  @BeforeEach
  void forget() {
    Needs.sealed();
    cached = null;
  }

  /** The first call is the start-up, which does not mind a failure. */
  private static HttpClient client() {
    if (cached == null) {
      cached = HttpClient.newBuilder().build();
      cached
          .sendAsync(get("https://config.test/boot"), BodyHandlers.discarding())
          .exceptionally(e -> null)
          .join();
    }
    return cached;
  }

  private static HttpRequest get(String url) {
    return HttpRequest.newBuilder(URI.create(url)).build();
  }

  static class Plain {
    @Test
    void contextLoads() {
      client();
    }
  }

  static class Careless {
    @Test
    void isNotJudged() {
      assertThat(Web.sneak("https://sneaky.test/")).isEqualTo("failed");
      try (Lab lab = Lab.builder().capture().start()) {
        assertThat(lab.attempts()).isEmpty();
      }
    }
  }

  @ProxyLab
  static class Judged {
    private final HttpClient client = client();

    @Test
    void fetches(Lab lab) throws Exception {
      lab.update(s -> s.page(RELEASE, "1"));
      client.send(get(RELEASE), BodyHandlers.discarding());

      assertThat(lab).neverContacted("config.test").fetched("mirror.corp.test").viaProxy();
      assertThat(lab.startup()).attempted("config.test").withPath("/boot").viaProxy().times(1);
      assertThat(lab.startup()).hasNoBypass().neverContacted("mirror.corp.test");
    }
  }

  /** Each class is a plan of its own, as under Surefire's forks. */
  private static List<Throwable> failures(Map<String, String> settings, Class<?>... classes) {
    List<Throwable> failures = new ArrayList<>();
    try (LauncherSession session = LauncherFactory.openSession()) {
      for (Class<?> type : classes) {
        SummaryGeneratingListener summary = new SummaryGeneratingListener();
        session
            .getLauncher()
            .execute(
                LauncherDiscoveryRequestBuilder.request()
                    .selectors(DiscoverySelectors.selectClass(type))
                    .configurationParameters(settings)
                    .build(),
                summary);
        assertThat(summary.getSummary().getTestsFoundCount()).isOne();
        summary.getSummary().getFailures().forEach(it -> failures.add(it.getException()));
      }
    }
    assertThat(System.getProperty("https.proxyHost")).isNull();
    return failures;
  }

  @Test
  void withTheSwitchTheOrderDoesNotMatter() {
    assertThat(failures(ON, Plain.class, Judged.class)).isEmpty();
    cached = null;
    assertThat(failures(ON, Judged.class, Plain.class, Judged.class)).isEmpty();
  }

  @Test
  void otherTestsAreCapturedAndFailOnlyAnAssertionOnTheStartUp() {
    assertThat(failures(ON, Careless.class, Judged.class))
        .singleElement()
        .asString()
        .contains("BYPASS  sneaky.test:443");
  }

  @Test
  void withoutItTheOlderClientIsNamed() {
    Throwable failure = failures(Map.of(), Plain.class, Judged.class).get(0);

    assertThat(failure).isInstanceOf(IOException.class);
    assertThat(failure.getSuppressed()[0].toString())
        .contains(
            "untrusted-ca",
            "(java.net.http) was built before the lab started",
            "proxyproof.session.enabled=true");
  }

  @Test
  void theSessionsScenarioHoldsForEachClassAndABadOneFailsThem() {
    Map<String, String> settings = new HashMap<>(ON);
    settings.put("proxyproof.session.scenario", "dev/proxyproof/acceptance/embed/session.yaml");
    assertThat(failures(settings, Inheriting.class)).isEmpty();

    settings.put("proxyproof.session.scenario", "absent.yaml");
    assertThat(failures(settings, Judged.class).get(0))
        .hasMessageContaining("no scenario 'absent.yaml'");
  }

  @ProxyLab
  static class Inheriting {
    @Test
    void fetches() throws IOException {
      assertThat(Web.get("https://config.test/boot")).isEqualTo("ready");
    }
  }
}
