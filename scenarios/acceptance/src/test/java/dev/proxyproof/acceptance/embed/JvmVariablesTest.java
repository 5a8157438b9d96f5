package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.Reply;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The test's own JVM at a site that gives its proxy in variables. */
@ProxyLab(strict = true)
class JvmVariablesTest {
  private static final String NO_PODS =
      "{\"apiVersion\": \"v1\", \"kind\": \"PodList\", \"items\": []}";

  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  private static void listPods(String host) {
    System.setProperty("kubernetes.master", "https://" + host);
    try (KubernetesClient client =
        new KubernetesClientBuilder().withConfig(Config.autoConfigure(null)).build()) {
      assertThat(client.pods().inNamespace("default").list().getItems()).isEmpty();
    } finally {
      System.clearProperty("kubernetes.master");
    }
  }

  /** It looks a name up before it asks the proxy for it. */
  @Test
  @ProxyLab(yaml = "known: [{code: local-dns, host: outside.test}]")
  void fabric8FollowsThem(Lab lab) {
    lab.update(s -> s.proxyVariables().direct("inside.test"));
    lab.update(s -> s.handle("*.test", request -> Reply.ok(NO_PODS)));

    listPods("outside.test");
    listPods("inside.test");

    assertThat(System.getProperty("https.proxyHost")).isNull();
    assertThat(lab.verdict().findings()).noneMatch(it -> it.code().equals("assisted"));
    assertThat(lab).fetched("outside.test").viaProxy();
    assertThat(lab).fetched("inside.test").directly();
  }

  @Test
  void propertiesAreRemarkedOnAndStillPassAStrictTest(Lab lab) throws IOException {
    lab.update(s -> s.page("https://a.test/", "a"));
    Web.get("https://a.test/");

    assertThat(lab.verdict().findings()).map(it -> it.code()).containsExactly("assisted");
  }

  @Test
  @ProxyLab(yaml = "run: {proxyEnv: upper, unset: [PATH], children: {ignore: [env]}}")
  void theJvmAndItsChildrenSeeTheSame(Lab lab) throws IOException {
    String proxy = lab.proxyUri().toString();
    assertThat(System.getenv("HTTPS_PROXY")).isEqualTo(proxy);
    assertThat(System.getenv()).containsKey("NO_PROXY").doesNotContainKeys("https_proxy", "PATH");
    assertThat(new ProcessBuilder().environment())
        .containsExactlyInAnyOrderEntriesOf(System.getenv());
    assertThat(
            new String(new ProcessBuilder("env").start().getInputStream().readAllBytes(), UTF_8)
                .lines())
        .contains("HTTPS_PROXY=" + proxy)
        .noneMatch(line -> line.startsWith("PATH="));

    lab.update(s -> s.set("run.proxyEnv", true));
    assertThat(System.getenv("HTTPS_PROXY")).isNotEqualTo(proxy);
    assertThat(System.getenv("PATH")).isNotNull();
    assertThat(lab).neverContacted("*");
  }
}
