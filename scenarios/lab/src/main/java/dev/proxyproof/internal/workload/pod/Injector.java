package dev.proxyproof.internal.workload.pod;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the lab to each pod that a manifest describes.
 *
 * @param image the lab's
 * @param tokenSecret the Secret with the control API's token; null to keep the API within the pod
 * @param gate whether a pod that runs to an end fails with its verdict
 */
public record Injector(
    Definition definition, String image, @Nullable String tokenSecret, boolean gate) {

  private static final String TEMPLATE = "spec.template.spec";

  /** Where each kind of object has its pod's spec. */
  private static final Map<String, String> POD_SPECS =
      new TreeMap<>(
          Map.of(
              "Pod", "spec",
              "Job", TEMPLATE,
              "CronJob", "spec.jobTemplate.spec.template.spec",
              "Deployment", TEMPLATE,
              "ReplicaSet", TEMPLATE,
              "StatefulSet", TEMPLATE,
              "DaemonSet", TEMPLATE));

  /** The manifest's objects, each one with pods after the Secret that holds its scenario. */
  public List<Node> inject(List<Node> documents, SourceLocation manifest) {
    List<Node> objects = documents.stream().flatMap(Injector::unlisted).toList();
    if (objects.stream().allMatch(object -> specPath(object) == null)) {
      throw new BadInput(
          manifest.source()
              + ": nothing here makes a pod; give a manifest with a "
              + String.join(", ", POD_SPECS.keySet()));
    }
    List<Node> injected = new ArrayList<>();
    for (Node object : objects) {
      String path = specPath(object);
      injected.addAll(path == null ? List.of(object) : withLab(object, path));
    }
    return injected;
  }

  private static Stream<Node> unlisted(Node document) {
    if (document.text("kind").isEmpty()) {
      throw new BadInput(
          document.place(), "this has no kind; give the manifest second, after the scenario");
    }
    return document.text("kind").equals("List")
        ? document.at("items").items().stream().flatMap(Injector::unlisted)
        : Stream.of(document);
  }

  /** Null for an object that makes no pod. One that was passed over would run unwatched. */
  private static @Nullable String specPath(Node object) {
    // Other projects have kinds of the same names, in API groups of their own.
    String kind = object.text("kind");
    if (POD_SPECS.containsKey(kind) && !object.text("apiVersion").contains(".")) {
      return POD_SPECS.get(kind);
    }
    Node usual = object.at(TEMPLATE + ".containers");
    Optional<Node> other = containerLists(object).filter(list -> !list.equals(usual)).findFirst();
    if (other.isPresent()) {
      throw new BadInput(
          other.get().place(),
          "this "
              + kind
              + " has containers outside "
              + TEMPLATE
              + ", where the lab cannot be added; test its pod as a Pod or a Job, or apply this object separately, unwatched");
    }
    return usual.items().isEmpty() ? null : TEMPLATE;
  }

  private static Stream<Node> containerLists(Node node) {
    Node list = node.field("containers");
    return list.items().stream().anyMatch(Node.Mapping.class::isInstance)
        ? Stream.of(list)
        : Stream.concat(node.values().values().stream(), node.items().stream())
            .flatMap(Injector::containerLists);
  }

  private List<Node> withLab(Node object, String path) {
    PodSpec pod = PodSpec.of(object, path);
    boolean ends =
        object.text("kind").endsWith("Job")
            || pod.node().text("restartPolicy").matches("Never|OnFailure");
    boolean gated = gate && ends;
    if (gated) {
      pod.requireMovable();
    }
    Map<Node, PodVariables> variables = new HashMap<>();
    Map<String, String> secrets = new LinkedHashMap<>();
    for (Node container : pod.allContainers()) {
      PodVariables own = PodVariables.of(definition, container);
      variables.put(container, own);
      secrets.putAll(own.secret());
    }
    ScenarioSecret secret =
        new ScenarioSecret(
            object, PodVariables.withOwnSettings(definition, pod.allContainers()), secrets);
    LabContainers lab = new LabContainers(image, definition.caseName(), tokenSecret);

    List<Object> first = new ArrayList<>(List.of(lab.sidecar()));
    List<Object> main = new ArrayList<>();
    for (Node container : pod.initContainers()) {
      first.add(joined(container, variables, secret));
    }
    for (Node container : pod.containers()) {
      // Kubernetes ignores how a sidecar ends. Only a container that follows the workload can fail
      // the pod, and only an init container is followed by another.
      (gated ? first : main).add(joined(container, variables, secret));
    }
    Node spec = pod.node();
    if (gated) {
      main.add(lab.verdict());
      spec = spec.with("restartPolicy", "Never");
    }
    spec = spec.with("initContainers", first).with("containers", main);
    spec = PodSpec.appended(spec, "volumes", LabContainers.volumes(secret));
    return List.of(secret.object(), object.with(path, spec));
  }

  private Node joined(Node container, Map<Node, PodVariables> variables, ScenarioSecret secret) {
    List<Map<String, @Nullable Object>> mounts =
        LabContainers.workloadMounts(definition.scenario());
    for (Node own : container.at("volumeMounts").items()) {
      String path = own.text("mountPath");
      if (mounts.stream().anyMatch(mount -> path.equals(mount.get("mountPath")))) {
        throw new BadInput(own.place(), "the lab mounts " + path + " itself; remove this mount");
      }
    }
    Node joined =
        PodSpec.appended(container, "volumeMounts", mounts)
            .with(
                "env",
                Objects.requireNonNull(variables.get(container)).of(container, secret.name()));
    // A packet socket would write to the interface behind the capture rules' back.
    String dropped = "securityContext.capabilities.drop";
    return container.texts(dropped).stream().anyMatch(name -> name.matches("ALL|NET_RAW"))
        ? joined
        : PodSpec.appended(joined, dropped, List.of("NET_RAW"));
  }
}
