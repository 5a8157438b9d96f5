package dev.proxyproof.acceptance.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Injected pods on a real kubelet, beside a real service and the cluster's DNS. */
@Tag("docker")
@Tag("slow")
@Timeout(900)
@SuppressWarnings("NullAway.Init")
class KubeletTest {
  private static final Path EXAMPLE = Needs.root().resolve("examples/cluster");
  private static final String FETCH = "curl -fsS https://downloads.example.com/release.txt";
  private static final String SERVICE_ADDRESS = "10.96.0.80";

  @TempDir static Path nodeFolder;
  private static KubernetesNode node;

  @TempDir Path dir;

  @BeforeAll
  @Timeout(900)
  static void startNodeAndService() throws Exception {
    node = new KubernetesNode(nodeFolder);
    node.shell(
            nodeFolder,
            """
            kubectl run shop --image %s --labels app=shop --command -- \\
              sh -c 'echo in-stock > /tmp/index.html; exec busybox httpd -f -p 8080 -h /tmp'
            kubectl create service clusterip shop --clusterip %s --tcp 80:8080
            kubectl wait pod/shop --for condition=Ready --timeout 5m
            curl -fsS --retry 60 --retry-delay 1 --retry-all-errors -m 5 http://%2$s/
            """
                .formatted(KubernetesNode.CLIENTS_IMAGE, SERVICE_ADDRESS))
        .output();
  }

  @AfterAll
  static void stopNode() throws Exception {
    if (node != null) {
      node.close();
    }
  }

  @BeforeEach
  void copyScenario() throws Exception {
    Files.copy(EXAMPLE.resolve("scenario.yaml"), dir.resolve("scenario.yaml"));
  }

  private String sh(String script) throws Exception {
    return node.shell(dir, script).output();
  }

  /** Runs a script in each pod of an injected Job, and tells whether that is Complete or Failed. */
  private String runJob(String name, int pods, String env, String script) throws Exception {
    Files.writeString(
        dir.resolve("job.yaml"),
        """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: %s}
        spec:
          completions: %d
          parallelism: %2$d
          completionMode: Indexed
          backoffLimitPerIndex: 0
          template:
            spec:
              restartPolicy: Never
              containers:
              - {name: work, image: "%s", env: [%s], command: [bash, -ec, %s]}
        """
            .formatted(
                name,
                pods,
                KubernetesNode.CLIENTS_IMAGE,
                env,
                new ObjectMapper().writeValueAsString(script)));
    return sh(
        """
        proxyproof inject scenario.yaml job.yaml | kubectl create -f - >&2
        kubectl wait job/%s --for 'jsonpath={.status.conditions[0].type}' --timeout 10m >&2
        end=$(kubectl get job/%1$s -o 'jsonpath={.status.conditions[0].type}' |
          sed 's/SuccessCriteriaMet/Complete/; s/FailureTarget/Failed/')
        kubectl wait job/%1$s --for condition=$end --timeout 5m >&2
        for pod in $(kubectl get pods -l job-name=%1$s -o name); do
          kubectl logs $pod -c proxyproof > ${pod#pod/}.log
        done
        printf $end
        """
            .formatted(name));
  }

  private String log(String job, String container) throws Exception {
    return node.shell(dir, "kubectl logs --tail=-1 -l job-name=" + job + " -c " + container)
        .run()
        .out();
  }

  @Test
  void theManualsWalkThroughPasses() throws Exception {
    String manual = Files.readString(Needs.root().resolve("docs/guide/cluster.md"));
    List<String> blocks =
        Pattern.compile("(?ms)^```sh\n(.*?)^```$")
            .matcher(manual)
            .results()
            .map(block -> block.group(1))
            .toList();
    Files.writeString(
        dir.resolve("job.yaml"),
        Files.readString(EXAMPLE.resolve("job.yaml"))
            .replaceFirst("curlimages/\\S+", KubernetesNode.CLIENTS_IMAGE));

    assertThat(sh(String.join("", blocks)))
        .containsPattern("PASSED +3 through the proxy, 0 direct");
  }

  @Test
  void aProxyAwareJobPassesAndReachesTheClusterButNotTheNodesMetadata() throws Exception {
    String metadata = "curl -sS http://169.254.169.254/latest/meta-data/instance-id";
    assertThat(sh("kubectl exec shop -- " + metadata)).isEqualTo("of-the-node\n");

    String end =
        runJob(
            "aware",
            1,
            "",
            String.join(
                "; ",
                FETCH,
                "curl -fsS http://shop.default.svc/",
                "curl -fsS http://" + SERVICE_ADDRESS,
                metadata));

    assertThat(end).as(log("aware", "work") + log("aware", "proxyproof")).isEqualTo("Complete");
    assertThat(log("aware", "work")).startsWith("1.4.2\nin-stock\nin-stock\ni-");
    assertThat(log("aware", "proxyproof-verdict"))
        .contains("PASSED")
        .containsPattern("direct +tcp shop.default.svc.cluster.local:80");
  }

  @Test
  void theWorkloadDoesNotStartWhereTheLabCannotCapture() throws Exception {
    String statuses =
        sh(
            """
            kubectl run blind --image %s --restart Never --dry-run=client -o yaml --command -- true |
              proxyproof inject scenario.yaml - | sed s/NET_ADMIN/CHOWN/ | kubectl create -f - >&2
            kubectl wait pod/blind --for 'jsonpath={.status.initContainerStatuses[0].lastState.terminated}' --timeout 5m >&2
            kubectl get pod/blind -o 'jsonpath={.status.initContainerStatuses}'
            kubectl delete pod/blind --wait=false >&2
            """
                .formatted(KubernetesNode.CLIENTS_IMAGE));

    JsonNode containers = new ObjectMapper().readTree(statuses);
    assertThat(containers.at("/0/lastState/terminated/message").asText()).contains("NET_ADMIN");
    assertThat(containers.at("/1/state/waiting/reason").asText()).isEqualTo("PodInitializing");
  }

  @Test
  void aJobFailsOnABypassThatItsWorkloadHides() throws Exception {
    String end = runJob("bypass", 1, "", FETCH + " --noproxy '*' || " + FETCH);

    assertThat(end).isEqualTo("Failed");
    assertThat(log("bypass", "work")).endsWith("1.4.2\n");
    assertThat(log("bypass", "proxyproof-verdict")).contains("BYPASS  downloads.example.com:443");
  }

  @Test
  void aManifestsNoProxyThatLacksTheClusterFailsItsJob() throws Exception {
    String end =
        runJob(
            "lacking",
            1,
            "{name: NO_PROXY, value: localhost}",
            FETCH + "; curl -sS http://shop.default.svc/");

    assertThat(end).isEqualTo("Failed");
    assertThat(log("lacking", "proxyproof-verdict"))
        .contains("FAILED", "shop.default.svc", "NO_PROXY");
  }

  @Test
  void threePodsGiveOneVerdictThatNamesTheBypassingOne() throws Exception {
    String end =
        runJob(
            "three",
            3,
            "",
            "[ $JOB_COMPLETION_INDEX != 1 ] || ! " + FETCH + " --noproxy '*'; " + FETCH);
    String verify = "proxyproof verify scenario.yaml --journal ";
    Command.Result all = node.shell(dir, verify + "*.log").run();
    Command.Result withoutIt =
        node.shell(
                dir,
                verify + "three-[02]-*.log --pods $(kubectl get pods -l job-name=three -o name)")
            .run();

    assertThat(end).isEqualTo("Failed");
    assertThat(all.exit()).as(all.err()).isEqualTo(1);
    assertThat(all.out())
        .contains("BYPASS", "three-1-", "1 error; 3 through the proxy, 1 direct")
        .doesNotContain("three-0-", "three-2-");
    assertThat(withoutIt.exit()).isEqualTo(1);
    assertThat(withoutIt.out())
        .containsPattern("pod three-1-\\w+ has no journal")
        .contains("1 error;");
  }

  @Test
  void aDeploymentsProbesWorkAndItsRunningLabsGiveOneVerdict() throws Exception {
    Files.writeString(
        dir.resolve("deployment.yaml"),
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: site}
        spec:
          replicas: 2
          selector: {matchLabels: {app: site}}
          template:
            metadata: {labels: {app: site}}
            spec:
              terminationGracePeriodSeconds: 1
              containers:
              - name: site
                image: %s
                command: [sh, -ec, "%s -o /tmp/index.html; exec busybox httpd -f -p 8080 -h /tmp"]
                readinessProbe: {httpGet: {port: 8080}, periodSeconds: 1}
        """
            .formatted(KubernetesNode.CLIENTS_IMAGE, FETCH));

    String verdict =
        sh(
            """
            export PROXYPROOF_TOKEN=a-token-for-tests
            kubectl create secret generic lab-token --from-literal token=$PROXYPROOF_TOKEN
            proxyproof inject scenario.yaml deployment.yaml --token-secret lab-token | kubectl create -f -
            kubectl wait deployment/site --for condition=Available --timeout 10m
            proxyproof verify scenario.yaml --pods $(kubectl get pods -l app=site -o name) \\
              $(kubectl get pods -l app=site -o 'jsonpath={range .items[*]}--lab=http://{.status.podIP}:3129 {end}')
            kubectl delete deployment/site
            """);

    assertThat(verdict).containsPattern("PASSED +2 through the proxy, 0 direct");
  }
}
