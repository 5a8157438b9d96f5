package dev.proxyproof.internal.workload.pod;

import static dev.proxyproof.internal.document.Json.object;

import dev.proxyproof.internal.lab.WorkloadTrust;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.workload.image.LabContainer;
import dev.proxyproof.internal.workload.image.PackedScenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The containers and volumes that the lab adds to a pod. */
record LabContainers(String image, @Nullable String caseName, @Nullable String tokenSecret) {
  /** The image's user, and its group. */
  static final int USER = 31_280;

  private static final String LAB = "proxyproof";
  private static final String VERDICT = "proxyproof-verdict";
  private static final String SHARED = "proxyproof-shared";
  private static final String SCENARIO = "proxyproof-scenario";

  /** Has the journal, the CAs' keys and the token, and outlives a restart of the sidecar. */
  private static final String PRIVATE = "proxyproof-private";

  static final Set<String> NAMES = Set.of(LAB, VERDICT, SHARED, SCENARIO, PRIVATE);

  private static final String DOCUMENT = PackedScenario.DESTINATION + "/" + PackedScenario.DOCUMENT;
  private static final int START_SECONDS = 300;

  /** The kubelet starts no later container until the probe passes, and so capture is proved. */
  Map<String, @Nullable Object> sidecar() {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "serve",
                DOCUMENT,
                "--container",
                "--pod=$(POD_NAME)",
                "--dns-port=0",
                "--state=/tmp/state"));
    if (caseName != null) {
      arguments.add("--case=" + PodVariables.escaped(caseName));
    }
    if (tokenSecret != null) {
      arguments.add("--control-bind=0.0.0.0");
    }
    Map<String, @Nullable Object> sidecar = container(LAB, arguments, true);
    sidecar.put("restartPolicy", "Always");
    sidecar.put(
        "startupProbe",
        object(
            "exec",
            object("command", List.of("proxyproof", "health")),
            "periodSeconds",
            1,
            "timeoutSeconds",
            10,
            "failureThreshold",
            START_SECONDS));
    return sidecar;
  }

  Map<String, @Nullable Object> verdict() {
    String lab = "--lab=http://127.0.0.1:" + LabContainer.CONTROL_PORT;
    return container(VERDICT, List.of("verify", DOCUMENT, lab), false);
  }

  private Map<String, @Nullable Object> container(
      String name, List<String> arguments, boolean captures) {
    List<Object> env = new ArrayList<>();
    List<Object> mounts =
        new ArrayList<>(
            List.of(mount(SCENARIO, PackedScenario.DESTINATION), mount(PRIVATE, "/tmp")));
    Map<String, @Nullable Object> capabilities = object("drop", List.of("ALL"));
    if (captures) {
      env.add(
          object(
              "name",
              "POD_NAME",
              "valueFrom",
              object("fieldRef", object("fieldPath", "metadata.name"))));
      mounts.add(mount(SHARED, LabContainer.SHARED));
      capabilities.put("add", List.of("NET_ADMIN"));
    }
    if (tokenSecret != null) {
      env.add(PodVariables.fromSecret("PROXYPROOF_TOKEN", tokenSecret, "token"));
    }
    return object(
        "name", name,
        "image", image,
        "args", arguments,
        "env", env,
        "volumeMounts", mounts,
        // A user other than root gets NET_ADMIN from a file's capabilities, which is an escalation.
        "securityContext",
            object(
                "runAsUser", USER,
                "runAsGroup", USER,
                "runAsNonRoot", true,
                "readOnlyRootFilesystem", true,
                "allowPrivilegeEscalation", captures,
                "capabilities", capabilities),
        "resources", object("requests", object("cpu", "100m", "memory", "128Mi")),
        "terminationMessagePolicy", "FallbackToLogsOnError");
  }

  static List<Map<String, @Nullable Object>> volumes(ScenarioSecret secret) {
    return List.of(
        object("name", SCENARIO, "secret", secret.volume()),
        object("name", SHARED, "emptyDir", Map.of()),
        object("name", PRIVATE, "emptyDir", Map.of()));
  }

  static List<Map<String, @Nullable Object>> workloadMounts(Scenario scenario) {
    List<Map<String, @Nullable Object>> mounts =
        new ArrayList<>(List.of(mount(SHARED, LabContainer.SHARED)));
    if (scenario.run().trust() == RunSettings.Trust.SYSTEM) {
      String bundle = WorkloadTrust.fileName(RunSettings.Trust.SYSTEM, ".pem");
      for (String path : WorkloadTrust.SYSTEM_BUNDLES) {
        mounts.add(object("name", SHARED, "mountPath", path, "subPath", bundle, "readOnly", true));
      }
    }
    return mounts;
  }

  private static Map<String, @Nullable Object> mount(String volume, String path) {
    return object("name", volume, "mountPath", path);
  }
}
