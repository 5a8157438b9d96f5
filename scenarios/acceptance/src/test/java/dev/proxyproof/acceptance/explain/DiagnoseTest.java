package dev.proxyproof.acceptance.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code --diagnose} finds a fix that works, and none where there is none. */
class DiagnoseTest {
  private static final String FIXES =
      """
      wget-upper-case           {"http_proxy":"http://proxy.lab.test:3128"}
      java-variables            {"JAVA_TOOL_OPTIONS":"-Dhttp.proxyHost=proxy.lab.test -Dhttp.proxyPort=3128"}
      java-list-too-wide        {"_JAVA_OPTIONS":"-Dhttp.nonProxyHosts=localhost"}
      java-socks                {"JAVA_TOOL_OPTIONS":"-DsocksProxyHost=proxy.lab.test -DsocksProxyPort=1080"}
      no-proxy-spelling         {"no_proxy":"169.254.0.0/16,169.254.169.254"}
      no-proxy-too-wide         {"no_proxy":"localhost"}
      own-roots                 {"REQUESTS_CA_BUNDLE":"/etc/ssl/certs/ca-certificates.crt"}
      only-all-proxy            {"ALL_PROXY":"${proxy.url}"}
      one-fault-behind-another  {"https_proxy":"http://proxy.lab.test:3128","CURL_CA_BUNDLE":"${caBundle.file}"}
      """;

  @TempDir static Path dir;
  private static String scenario;
  private static Run run;

  /** The JDK's own client, as it comes. */
  public static final class JdkFetch {
    private JdkFetch() {}

    public static void main(String[] arguments) throws IOException {
      URI.create(arguments[0]).toURL().openStream().readAllBytes();
    }
  }

  @BeforeAll
  static void diagnoseEveryCase() throws Exception {
    List.of("curl", "wget").forEach(Needs::program);
    scenario =
        Files.readString(Path.of(DiagnoseTest.class.getResource("/explain/diagnose.yaml").toURI()))
            .replace(
                "CLASSES",
                Path.of(JdkFetch.class.getProtectionDomain().getCodeSource().getLocation().toURI())
                    .toString())
            .replace("FETCH", JdkFetch.class.getName())
            .replace("MARKER", dir.resolve("marker").toString());
    run = Run.of(dir, scenario, "--diagnose");
  }

  private static JsonNode diagnosis(String name) throws IOException {
    return run.inCase(name).verdict().path("diagnosis");
  }

  static Stream<String[]> fixes() {
    return FIXES.lines().map(line -> line.split(" +", 2));
  }

  @ParameterizedTest
  @MethodSource("fixes")
  void theSmallestFixIsFound(String name, String env) throws IOException {
    assertThat(diagnosis(name).at("/fix/env")).as(run.err()).hasToString(env);
    assertThat(diagnosis(name).at("/fix/unset")).isEmpty();
    assertThat(diagnosis(name).path("trials").asInt()).isBetween(1, 15);
    assertThat(run.inCase(name).verdict().path("passed").asBoolean()).isFalse();
  }

  @Test
  void eachFixPassesWhenItIsPasted(@TempDir Path again) throws Exception {
    String fixed = scenario;
    List<String> arguments = new ArrayList<>(List.of("--strict"));
    for (String name : fixes().map(row -> row[0]).toList()) {
      String env = "env: " + diagnosis(name).at("/fix/env");
      fixed =
          Pattern.compile("(?s)(\n  " + name + ":.*?run:)( \\{)?")
              .matcher(fixed)
              .replaceFirst(
                  run ->
                      Matcher.quoteReplacement(
                          run.group() + (run.group(2) == null ? "\n      " + env : env + ", ")));
      arguments.addAll(List.of("--case", name));
    }
    Run applied = Run.of(again, fixed, arguments.toArray());
    assertThat(applied.exit()).as(applied.err()).isZero();
    assertThat(applied.err()).doesNotContain("--diagnose");
  }

  @Test
  void theFixIsPrintedReadyToPasteAndTheRunStillFails() throws IOException {
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err())
        .containsPattern("DIAGNOSIS  passes with http_proxy set in lower case; tried \\d+ changes")
        .contains("shell     export http_proxy=http://proxy.lab.test:3128")
        .contains("scenario  run: {env: {http_proxy: \"http://proxy.lab.test:3128\"}}")
        .contains("proxyproof: diagnosing: trial 1")
        .doesNotContain("hunter2");
    assertThat(run.inCase("wget-upper-case").folder().resolve("summary.md"))
        .content()
        .contains("DIAGNOSIS");
    // Only the healthy case's own run, and the two that begin with a good fetch, may print.
    assertThat(run.out()).isEqualTo("hello".repeat(3));
  }

  @Test
  void aHardCodedRouteHasNoFixAndIsLookedAtInAnOpenNetwork() throws IOException {
    JsonNode diagnosis = diagnosis("hard-coded");
    assertThat(diagnosis.has("fix")).isFalse();
    assertThat(diagnosis.path("summary").asText()).contains("the cause is in the program");
    assertThat(diagnosis.path("tried").toString()).contains("ALL_PROXY", "NODE_USE_ENV_PROXY");
    assertThat(diagnosis.path("withOpenNetwork"))
        .extracting(JsonNode::asText)
        .containsExactly("GET https://a.test/ok");
  }

  @Test
  void aPassThatLeavesTheFetchOutIsNoFix() throws IOException {
    assertThat(diagnosis("gives-up-beside-another-client").path("trials").asInt()).isPositive();
    assertThat(diagnosis("gives-up-beside-another-client").has("fix")).isFalse();
  }

  @Test
  void aFailureThatDoesNotRepeatHasNoFix() throws IOException {
    assertThat(diagnosis("fails-once").has("fix")).isFalse();
    assertThat(diagnosis("fails-once").path("summary").asText()).contains("does not repeat");
    assertThat(diagnosis("healthy").isMissingNode()).isTrue();
  }

  @Test
  void failedCasesWithoutItMentionItOnce(@TempDir Path again) throws Exception {
    Run plain = Run.of(again, scenario, "--case", "hard-coded", "--case", "wget-upper-case");
    assertThat(plain.err()).containsOnlyOnce("--diagnose");
    assertThat(plain.inCase("hard-coded").verdict().has("diagnosis")).isFalse();
  }

  @Test
  void aVariableOfTheProgramsOwnThatNamesAnotherProxyIsTried(@TempDir Path own) throws Exception {
    Run old =
        Run.of(
            own,
            """
        web: {a.test: {/x: ok}}
        run:
          env: {MYAPP_PROXY: "http://old.corp.test:8080"}
          command: [sh, -c, 'curl -fsS -x $MYAPP_PROXY https://a.test/x']
        """,
            "--diagnose");

    assertThat(old.verdict().at("/diagnosis/fix/env"))
        .as(old.err())
        .hasToString("{\"MYAPP_PROXY\":\"http://proxy.lab.test:3128\"}");
  }
}
