package dev.proxyproof.internal.workload.pod;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.document.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A pod's spec, known to have room for the lab. */
record PodSpec(Node node) {
  private static final String OR_NO_GATE = ", or give --no-gate and judge the pod with verify";

  /** Refuses a pod in which the lab would do harm, or would not see the traffic. */
  static PodSpec of(Node object, String path) {
    PodSpec pod = new PodSpec(object.at(path));
    if (pod.containers().isEmpty()) {
      throw new BadInput(
          object.closest(List.of(path.split("\\."))).place(),
          "this "
              + object.text("kind")
              + " has no containers; list them under "
              + path
              + ".containers");
    }
    Node hostNetwork = pod.node.at("hostNetwork");
    if (isOn(hostNetwork)) {
      throw new BadInput(
          hostNetwork.place(),
          "capture in the node's network would cut the node off; remove hostNetwork");
    }
    refuseLabsGroup(pod.node);
    list(pod.node, "initContainers");
    list(pod.node, "volumes").forEach(PodSpec::refuseLabsName);
    pod.allContainers().forEach(PodSpec::check);
    return pod;
  }

  private static boolean isOn(Node flag) {
    return !flag.text().matches("(?i)|false|no?|off");
  }

  private static void refusePacketSockets(Node container) {
    String why = "this allows packet sockets, whose traffic the lab cannot see; remove ";
    Node privileged = container.at("securityContext.privileged");
    if (isOn(privileged)) {
      throw new BadInput(privileged.place(), why + "privileged");
    }
    for (Node added : list(container, "securityContext.capabilities.add")) {
      if (added.text().matches("(?i)(CAP_)?(ALL|NET_RAW)")) {
        throw new BadInput(added.place(), why + added.text() + " from capabilities.add");
      }
    }
  }

  private static void check(Node container) {
    if (container.text("name").isEmpty()) {
      throw new BadInput(container.place(), "a container is a map with a name; check this one");
    }
    refuseLabsName(container);
    refuseLabsGroup(container);
    refusePacketSockets(container);
    list(container, "env");
    list(container, "volumeMounts");
    list(container, "securityContext.capabilities.drop");
    for (Node port : list(container, "ports")) {
      String number = port.text("containerPort");
      if (number.matches("3128|3129")) {
        throw new BadInput(port.place(), "port " + number + " is the lab's; use another");
      }
    }
  }

  /** What is no list would read as an empty one, and be lost. */
  private static List<Node> list(Node owner, String path) {
    Node value = owner.at(path);
    if (!value.isNull() && !(value instanceof Node.Sequence)) {
      throw new BadInput(value.place(), path + " is a list; begin each item with a dash");
    }
    return value.items();
  }

  private static void refuseLabsName(Node item) {
    if (LabContainers.NAMES.contains(item.text("name"))) {
      throw new BadInput(
          item.place(),
          "the name "
              + item.text("name")
              + " is the lab's; rename it, or give the manifest as it was before inject");
    }
  }

  private static void refuseLabsGroup(Node owner) {
    Node group = owner.at("securityContext.runAsGroup");
    if (group.text().equals(Integer.toString(LabContainers.USER))) {
      throw new BadInput(
          group.place(), "this is the lab's group, whose traffic is not captured; choose another");
    }
  }

  /** Refuses a workload that would not run the same as an init container. */
  void requireMovable() {
    if (containers().size() > 1) {
      throw new BadInput(
          containers().get(1).place(),
          "the verdict can follow only one container; move the others to initContainers, a server"
              + " with restartPolicy: Always"
              + OR_NO_GATE);
    }
    for (String key : List.of("startupProbe", "livenessProbe", "readinessProbe", "lifecycle")) {
      Node value = containers().get(0).at(key);
      if (!value.isNull()) {
        throw new BadInput(
            value.place(),
            "for the verdict to follow it, this becomes an init container, which cannot have a "
                + key
                + "; remove that"
                + OR_NO_GATE);
      }
    }
  }

  List<Node> containers() {
    return node.at("containers").items();
  }

  List<Node> initContainers() {
    return node.at("initContainers").items();
  }

  List<Node> allContainers() {
    return Stream.concat(initContainers().stream(), containers().stream()).toList();
  }

  static Node appended(Node owner, String path, List<?> more) {
    List<Object> all = new ArrayList<>(owner.at(path).items());
    all.addAll(more);
    return owner.with(path, all);
  }
}
