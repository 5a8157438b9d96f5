package dev.proxyproof.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileCheckTest {
  private static final String INSTALL =
      """
      baseDomain: corp.test
      metadata:
        name: prod
      platform:
        none: {}
      pullSecret: '{"auths":{}}'
      proxy:
        httpsProxy: http://proxy.corp.test:3128
        noProxy: .corp.test
      sshKey: |
        ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDQNPGPyDVhRDGa7GINBUDSES4XKAArkc9KvC9ARLEzV good
        ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDQNPGPyDVhRDGa7GINBUDSES4XKAArkc9KvC9AR short
      """;

  private static final String IGNITION =
      """
      {"storage": {"files": [{"path": "/a", "contents": {"source": "s3://infra/a"}}]},
       "ignition": {"version": "3.2.0", "proxy": {"httpsProxy": "http://ci:hunter2@p:3128"}}}
      """;

  @TempDir Path dir;

  @Test
  void anInstallConfigReadsTheSameHoweverItWasSaved() throws Exception {
    String clean = text(INSTALL);
    assertThat(clean)
        .contains("file:12: error: sshKey: key 2", "api-int.prod.corp.test", "1 error,");

    for (String saved :
        List.of(
            INSTALL.replace("\n", "\r\n"),
            INSTALL.replace("\n", "\r"),
            INSTALL.replace("\n", "  \n"),
            "\ufeff" + INSTALL,
            INSTALL.strip())) {
      assertThat(text(saved)).isEqualTo(clean);
    }
    assertThat(check(INSTALL.getBytes(UTF_16)).text(false)).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                          | an empty file
          just words                                  | without keys
          variant: fcos                               | Butane
          {variant: fcos, ignition: {proxy: {}}}      | a Butane config
          kind: MachineConfig                         | under its spec.config
          kind: Pod                                   | Kubernetes manifest
          {kind: AgentConfig, metadata: {name: a}}    | install-config.yaml beside it
          runcmd: [ls]                                | cloud-init
          {packages: {a: b}, metadata: {made: today}} | no known kind
          {apiVersion: v2, name: chart}               | no known kind
          {"ignition": {"version": "2.2.0"}}          | this is spec 2
          {"ignitionVersion": 1}                      | spec 1
          {installConfig: {text: "metadata: {a: b}"}} | not an install config
          netwrok: {direct: open}                     | did you mean 'network'
          {run: {command: [a]}, platform: aws}        | unknown key 'platform'
          {cases: {a: {}, b: {run: {timeuot: 1}}}}    | did you mean 'timeout'
          {installConfig: {text: "sshKey: nonsense"}} | sshKey: key 1
          ignition: {version: 3.2.0}                  | only strict JSON
          """)
  void tellsTheKindsApartAndFailsTheRest(String content, String expected) throws Exception {
    assertThat(text(content)).contains(expected, "FAILED");
  }

  @Test
  void anIgnitionConfigThatIsNotJsonFailsAsJson() throws Exception {
    assertThat(text("// the stub\n" + IGNITION))
        .contains("file:1: error: not valid JSON: it has a comment");
    assertThat(text("\ufeff" + IGNITION)).contains("byte order mark", "FAILED");
  }

  @Test
  void namesWhatPastingAndEditingLeaveBehind() throws Exception {
    assertThat(text("```yaml\n" + INSTALL + "```\n"))
        .contains("file:1: error: this is a Markdown fence");
    assertThat(text("```json\n" + IGNITION + "```\n"))
        .contains("file:1: error: this is a Markdown fence");
    assertThat(text(INSTALL.replace("baseDomain: ", "baseDomain:\u00a0")))
        .contains("file:1: error: this line has a no-break space");
    assertThat(text(INSTALL.replace("  noProxy", "\u00a0\u00a0noProxy")))
        .contains("no-break space");
    assertThat(text("{\"ignition\": {\"version\": \"3.2.0\",}}")).contains("remove the comma");
    assertThat(text("{\"ignition\": {\"a\": [1,]}}")).contains("remove the comma");
    assertThat(text("{\"ignition\": NaN}")).contains("not valid JSON").doesNotContain("Feature");
  }

  @Test
  void aTemplateIsCalledOneAndGetsNoPlan() throws Exception {
    assertThat(text(IGNITION.replace("http://ci:hunter2@p:3128", "${proxy.url}")))
        .contains("placeholder", "FAILED")
        .doesNotContain("would fetch");
  }

  @Test
  void namesAKindThatTheParserWouldHide() throws Exception {
    assertThat(text("#cloud-config\npackages: [curl]\n"))
        .contains("cloud-init's user data", "run.vm", "FAILED");
    assertThat(text("kind: MachineConfig\n---\nkind: MachineConfig\n")).contains("a MachineConfig");
    assertThat(text("cloud:\n  userData: '{\"ignition\": {}}'\nrun: [\n")).doesNotContain("JSON");
  }

  @Test
  void namesAnUnfilledPlaceholderWithItsLine() throws Exception {
    String url = "http://proxy.corp.test:3128";
    for (String placeholder : List.of("{{ proxy_url }}", "{{ .Proxy }}")) {
      assertThat(text(INSTALL.replace(url, placeholder)))
          .contains("file:8: error: this line has a template's placeholder");
    }
    for (String placeholder : List.of("'{{ proxy_url }}'", "${PROXY}", "<%= proxy %>")) {
      assertThat(text(INSTALL.replace(url, placeholder)))
          .contains("file:8: warning: this line has a template's placeholder", "file:8: error");
    }
    assertThat(text(INSTALL.replace("proxy:\n", "{% if proxy %}\nproxy:\n")))
        .contains("file:7: error: this line has a template's placeholder");
    assertThat(text("{\"ignition\": {\"version\": ${VERSION}}}")).contains("placeholder");
    assertThat(text("# {{ a note }}\n" + INSTALL)).doesNotContain("placeholder");
    assertThat(text("run: {env: {A: ${proxy.url}}}")).doesNotContain("render");
  }

  @Test
  void aFileOfAnotherKindIsNotRunAsAScenario() throws Exception {
    Path install = Files.writeString(dir.resolve("a.yaml"), INSTALL);
    Path userData = Files.writeString(dir.resolve("b.yaml"), "#cloud-config\npackages: [curl]");

    assertThatThrownBy(() -> Catalog.open(install.toString()))
        .hasMessageContainingAll("an install config, not a scenario", "installConfig: FILE");
    assertThatThrownBy(() -> Catalog.open(userData.toString()))
        .hasMessageContaining("cloud-init's user data, not a scenario");
  }

  @Test
  void aWarningFailsOnlyWhenStrict() throws Exception {
    FileCheck check = check(IGNITION.getBytes(UTF_8));

    assertThat(check.passed(false)).isTrue();
    assertThat(check.passed(true)).isFalse();
    assertThat(check.text(true))
        .contains("around the proxy", "through p:3128", "FAILED")
        .doesNotContain("hunter2");
  }

  @Test
  void showsTwoHundredProblemsWithErrorsFirstAndCountsAll() throws Exception {
    String text = text("sshKey: |\n" + "  nonsense\n".repeat(250));

    assertThat(text.lines().filter(line -> line.contains(": error: "))).hasSize(200);
    assertThat(text).contains("and 54 more", "250 errors, 4 warnings");
  }

  @Test
  void refusesAFileAboveSixteenMebibytes() {
    assertThatThrownBy(() -> check(new byte[(16 << 20) + 1]))
        .hasMessageContaining("limit of 16 MiB");
  }

  private String text(String content) throws Exception {
    return check(content.getBytes(UTF_8)).text(false);
  }

  private FileCheck check(byte[] content) throws Exception {
    return FileCheck.of(Files.write(dir.resolve("file"), content), null);
  }

  @Test
  void aFileThatIsNoConfigGetsNoAdviceOnSyntax() throws Exception {
    String pem = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
    for (String content : List.of(pem, pem + "# next\n" + pem, "{\"seq\":1}\n{\"seq\":2}\n")) {
      assertThat(text(content)).contains("give an install config", "FAILED");
    }
    assertThat(check(new byte[] {31, -117, 8, 0}).text(false)).contains("a binary file");
    assertThat(check(new byte[] {'a', -4, 'b'}).text(false)).contains("save it as UTF-8");
  }

  @Test
  void hostsWithCommasAreToldToBeAList() throws Exception {
    assertThat(text("expect: [{host: 'a.test,b.test', route: proxy}]")).contains("write a list");
  }
}
