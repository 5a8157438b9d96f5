package dev.proxyproof.internal.workload.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.document.VerbatimYaml;
import dev.proxyproof.internal.scenario.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InjectorTest {
  private static final SourceLocation PLACE = SourceLocation.named("pod.yaml").atLine(1);
  private static final String JOB =
      "{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: ci}, spec: {template: {spec: %s}}}";

  @TempDir Path dir;

  private String printed(String scenario, String manifest, boolean gate) throws IOException {
    Path file = Files.writeString(dir.resolve("scenario.yaml"), scenario);
    Injector injector = new Injector(ScenarioFile.read(file).select(null), "lab:1", null, gate);
    return VerbatimYaml.write(injector.inject(VerbatimYaml.read(manifest, PLACE), PLACE));
  }

  /** The spec of an injected Job's pod. */
  private Node pod(String scenario, String spec, boolean gate) throws IOException {
    return VerbatimYaml.read(printed(scenario, JOB.formatted(spec), gate), PLACE)
        .get(1)
        .at("spec.template.spec");
  }

  private static List<String> names(Node pod, String list) {
    return pod.at(list).items().stream().map(item -> item.text("name")).toList();
  }

  private Map<String, String> variables(String scenario, String env) throws IOException {
    Node work =
        pod(scenario, "{containers: [{name: work, env: [" + env + "]}]}", false)
            .at("containers")
            .items()
            .get(0);
    return work.at("env").items().stream()
        .collect(Collectors.toMap(each -> each.text("name"), each -> each.text("value")));
  }

  @Test
  void theLabComesFirstAndAloneHasNetAdminAndTheVerdictComesLast() throws IOException {
    String spec =
        "{restartPolicy: OnFailure, initContainers: [{name: prepare}], containers: [{name: work}]}";
    Node gated = pod("{}", spec, true);
    Node plain = pod("{}", spec, false);

    assertThat(names(gated, "initContainers")).containsExactly("proxyproof", "prepare", "work");
    assertThat(names(gated, "containers")).containsExactly("proxyproof-verdict");
    assertThat(gated.text("restartPolicy")).isEqualTo("Never");
    assertThat(new PodSpec(gated).allContainers())
        .map(each -> each.texts("securityContext.capabilities.add"))
        .containsExactly(List.of("NET_ADMIN"), List.of(), List.of(), List.of());
    assertThat(names(plain, "containers")).containsExactly("work");
    assertThat(plain.text("restartPolicy")).isEqualTo("OnFailure");
  }

  @Test
  void theUsersTextStaysText() throws IOException {
    String manifest =
        "\uFEFFkind: ConfigMap\r\ndata: {a: 'yes', b: yes, c: '0644', d: 0644, e: \"x\\n---\\nkind: Pod\"}\r\n---\r\n"
            + JOB.formatted("{containers: [{name: work}]}");

    String printed = printed("{}", TextFiles.decode(manifest.getBytes(UTF_8), "pod.yaml"), true);

    assertThat(printed).contains("a: \"yes\"\n", "b: yes\n", "c: \"0644\"\n", "d: 0644\n");
    assertThat(VerbatimYaml.read(printed, PLACE))
        .map(object -> object.text("kind"))
        .containsExactly("ConfigMap", "Secret", "Job");
    assertThat(variables("run: {env: {NOTE: 'a: $(HOME) #b'}}", ""))
        .containsEntry("NOTE", "a: $$(HOME) #b");
  }

  @Test
  void thePasswordAndTheFilesAreInTheSecretAlone() throws IOException {
    Files.writeString(dir.resolve("release.txt"), "1.4.2");
    String scenario =
        "{proxy: {auth: {user: ci, password: hunter2}}, web: {a.test: {/r: {file: release.txt}}}}";

    String printed = printed(scenario, JOB.formatted("{containers: [{name: work}]}"), true);
    Node secret = VerbatimYaml.read(printed, PLACE).get(0);

    assertThat(printed).doesNotContain("hunter2").contains("key: env-https_proxy");
    assertThat(secret.text("metadata.namespace")).isEqualTo("ci");
    assertThat(secret.at("data").values().values())
        .map(value -> new String(Base64.getDecoder().decode(value.text()), UTF_8))
        .contains("1.4.2", "http://ci:hunter2@proxy.lab.test:3128");
  }

  @Test
  void theClusterIsInTheDefaultNoProxyListWhichTheManifestsReplaces() throws IOException {
    String scenario = "cluster: {ranges: [10.96.0.0/15, 10.244.1.0/24, 10.0.0.6/31]}";
    Map<String, String> byDefault = variables(scenario, "");

    assertThat(byDefault.get("no_proxy")).contains(",.svc,.cluster.local,10.96.0.0/15,");
    assertThat(byDefault.get("JAVA_TOOL_OPTIONS"))
        .contains("|*.svc|*.cluster.local|10.96.*|10.97.*|10.244.1.*|10.0.0.6|10.0.0.7 ");
    assertThat(variables(scenario, "{name: NO_PROXY, value: localhost}"))
        .containsEntry("NO_PROXY", "localhost")
        .doesNotContainKey("no_proxy");
    assertThat(
            variables(scenario, "{name: NO_PROXY, value: 'localhost, .corp.test,10.1/8'}")
                .get("JAVA_TOOL_OPTIONS"))
        .contains("nonProxyHosts=localhost|*.corp.test|10.1/8 ");
  }

  @Test
  void aContainersProxyVariablesAreItsAlone() throws IOException {
    String spec = "{containers: [{name: a, env: [{name: NO_PROXY, value: a.test}]}, {name: b}]}";

    assertThat(new PodSpec(pod("{}", spec, false)).containers())
        .map(each -> VerbatimYaml.write(List.of(each)).contains("a.test"))
        .containsExactly(true, false);
  }

  @Test
  void theScenarioCanSettleWhatTheManifestLeavesInDoubt() throws IOException {
    String scenario = "run: {noProxy: [.svc], env: {HTTP_PROXY: '${proxy.url}'}}";

    assertThat(
            variables(
                scenario,
                "{name: HTTP_PROXY, value: 'http://squid.infra.svc:3128'}], envFrom: [{}"))
        .containsEntry("HTTP_PROXY", "http://proxy.lab.test:3128")
        .containsEntry("NO_PROXY", ".svc");
    assertThat(
            variables(
                "proxy: {address: 'p.test:8080'}",
                "{name: HTTP_PROXY, value: 'http://u:p@p.test:8080/'}"))
        .containsEntry("HTTP_PROXY", "http://u:p@p.test:8080/");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {}                                                              | has no containers
          {hostNetwork: true, containers: [{name: a}]}                    | remove hostNetwork
          {containers: [{name: proxyproof}]}                              | as it was before inject
          {containers: [{name: a}, {name: b}]}                            | --no-gate
          {containers: [{name: a, livenessProbe: {}}]}                    | --no-gate
          {containers: [{name: a, ports: [{containerPort: 3128}]}]}       | port 3128 is the lab's
          {containers: [{name: a, env: {A: b}}]}                          | env is a list
          {securityContext: {runAsGroup: 31280}, containers: [{name: a}]} | not captured
          {containers: [{name: a, env: [{name: NO_PROXY, valueFrom: {}}]}]} | run.env
          {containers: [{name: a, envFrom: [{configMapRef: {name: c}}]}]} | cannot read envFrom
          {containers: [{name: a, env: [{name: HTTP_PROXY, value: "http://squid.infra.svc:3128"}]}]} | not the lab's proxy
          {containers: [{name: a, securityContext: {privileged: true}}]}  | remove privileged
          {containers: [{name: a, securityContext: {capabilities: {add: [NET_RAW]}}}]} | remove NET_RAW
          """)
  void aPodThatCannotBeJudgedIsRefused(String spec, String message) {
    assertThatThrownBy(() -> pod("{}", spec, true))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("pod.yaml:1")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster: {ranges: [0.0.0.0/0]}         | never passes through
          cluster: {ranges: [169.254.169.254]}   | never passes through
          cluster: {ranges: [shop.default.svc]}  | write an address or a range
          web: {a.test: {/large: {file: large}}} | limit of 1 MiB
          {cluster: {ranges: [10.96.0.0/12]}, proxy: {address: "squid.infra.svc:3128"}} | remove proxy.address
          """)
  void aScenarioThatCannotGoIntoAPodIsRefused(String scenario, String message) throws IOException {
    Files.write(dir.resolve("large"), new byte[1 << 20]);

    assertThatThrownBy(() -> pod(scenario, "{containers: [{name: a}]}", true))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void aManifestWithoutPodsIsRefused() {
    assertThatThrownBy(() -> printed("{}", "kind: Service", true))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("nothing here makes a pod");
  }

  @Test
  void anUnknownKindWithContainersIsInjectedOrRefused() throws IOException {
    String rollout =
        "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: r}, spec: %s}";
    String template = "{template: {spec: {containers: [{name: app}]}}}";

    Node injected =
        VerbatimYaml.read(printed("{}", rollout.formatted(template), true), PLACE).get(1);
    assertThat(names(injected.at("spec.template.spec"), "initContainers"))
        .containsExactly("proxyproof");
    assertThatThrownBy(() -> printed("{}", rollout.formatted("{tasks: [" + template + "]}"), true))
        .hasMessageContaining("this Rollout has containers outside");
  }
}
