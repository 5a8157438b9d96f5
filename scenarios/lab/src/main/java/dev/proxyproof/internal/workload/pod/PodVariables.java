package dev.proxyproof.internal.workload.pod;

import static dev.proxyproof.internal.document.Json.object;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.ClusterSettings;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.workload.image.LabContainer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one of a pod's containers. The proxy settings in the manifest are under test
 * too, so they take the place of the lab's defaults.
 *
 * @param definition the scenario with those settings
 */
record PodVariables(Definition definition, Map<String, String> all) {
  private static final String JVM_OPTIONS = "JAVA_TOOL_OPTIONS";

  private static final LabView IN_POD =
      new LabView(
          LabView.IN_NAMESPACE.proxy(),
          LabView.IN_NAMESPACE.proxyAddresses(),
          LabContainer.SHARED,
          LabView.IN_NAMESPACE.socksPort());

  static PodVariables of(Definition scenario, Node container) {
    String proxy = scenario.scenario().proxy().host();
    ClusterSettings cluster = scenario.scenario().cluster();
    if (cluster != null && (cluster.hasName(proxy) || cluster.hasAddress(proxy))) {
      throw new BadInput(
          scenario.source().closest(List.of("proxy", "address")).place(),
          "the proxy's address is in the cluster, so the pod would reach that proxy and not the lab's; remove proxy.address");
    }
    Definition definition = withOwnSettings(scenario, List.of(container));
    Map<String, String> all = inSomeLab(definition);
    // Each pod's lab makes its own keys, so what differs between two labs cannot be written down.
    inSomeLab(definition)
        .forEach(
            (name, value) -> {
              if (!value.equals(all.get(name))) {
                throw new BadInput(
                    definition.source().closest(List.of("run", "env", name)).place(),
                    name
                        + " is known only once the pod's lab runs; put it in a file under run.files");
              }
            });
    return new PodVariables(definition, all);
  }

  private static Map<String, String> inSomeLab(Definition definition) {
    try (LabCore lab = new LabCore(definition, new Journal())) {
      return new Environment(lab, IN_POD).variables();
    }
  }

  /** The scenario with these containers' proxy settings, so that remedies know of them. */
  static Definition withOwnSettings(Definition definition, List<Node> containers) {
    RunSettings run = definition.scenario().run();
    Map<String, String> own = new LinkedHashMap<>();
    for (Node container : containers) {
      requireKnownList(definition.scenario(), container);
      for (Node variable : container.at("env").items()) {
        String name = variable.text("name");
        if (LabContainer.PROXY_VARIABLES.contains(name) && !isSetBy(run, name)) {
          String value = variable.text("value").replace("$$", "$").replace("${", "$${");
          if (variable.get("valueFrom") != null || variable.text("value").contains("$(")) {
            throw unknowable(variable, "its value is not in the manifest");
          }
          if (!name.equalsIgnoreCase("no_proxy")) {
            requireLabsProxy(definition.scenario(), variable);
          }
          if (!own.computeIfAbsent(name, first -> value).equals(value)) {
            throw unknowable(variable, "another container has another value");
          }
        }
      }
    }
    if (own.isEmpty()) {
      return definition;
    }
    // The lab's no_proxy would hide what the manifest's NO_PROXY lacks.
    List<Object> unset = new ArrayList<>(definition.scenario().run().unset());
    own.keySet().stream()
        .map(PodVariables::otherCase)
        .filter(name -> !own.containsKey(name) && !run.env().containsKey(name))
        .forEach(unset::add);
    Node keys = Node.object("run", object("env", own, "unset", unset));
    String list = own.getOrDefault("NO_PROXY", own.get("no_proxy"));
    // With both variables settled, run.noProxy is left to feed a JVM's http.nonProxyHosts.
    return definition.with(list == null ? keys : keys.with("run.noProxy", forJvm(list)));
  }

  private static List<String> forJvm(String noProxy) {
    return Stream.of(noProxy.split("[,\\s]+"))
        .filter(entry -> !entry.isEmpty())
        .flatMap(Environment::asWildcards)
        .toList();
  }

  /** The lab's default list would override one from envFrom, and hide what that lacks. */
  private static void requireKnownList(Scenario scenario, Node container) {
    Node sources = container.at("envFrom");
    List<String> own = container.at("env").items().stream().map(each -> each.text("name")).toList();
    if (!sources.items().isEmpty()
        && scenario.proxy().enabled()
        && Stream.of("NO_PROXY", "no_proxy")
            .noneMatch(name -> own.contains(name) || isSetBy(scenario.run(), name))) {
      throw new BadInput(
          sources.place(),
          "the lab must know the pod's NO_PROXY, and cannot read envFrom; give the list that the"
              + " pod has behind a proxy, as NO_PROXY in this container's env or as the scenario's run.noProxy");
    }
  }

  /** Another proxy in the cluster would carry all of the pod's fetches past the lab. */
  private static void requireLabsProxy(Scenario scenario, Node variable) {
    String url = variable.text("value").strip();
    Endpoint named =
        Endpoint.parse(url.replaceFirst("^(\\w+://)?(.*@)?", "").replaceFirst("/.*", ""), 80);
    String host = named == null ? "" : named.host();
    if (!url.isEmpty()
        && !Hosts.isLoopback(host)
        && !host.equals(ProxySettings.LAB_HOST)
        && !host.equals(scenario.proxy().host())) {
      throw new BadInput(
          variable.place(),
          "this is not the lab's proxy, so fetches through it would not show; remove it, or replace it"
              + " in the scenario, with run: {env: {"
              + variable.text("name")
              + ": \"${proxy.url}\"}}");
    }
  }

  private static boolean isSetBy(RunSettings run, String name) {
    return run.env().containsKey(name)
        || run.unset().contains(name)
        || (run.noProxy() != null && name.equalsIgnoreCase("no_proxy"));
  }

  private static BadInput unknowable(Node variable, String why) {
    return new BadInput(
        variable.place(),
        "the lab must know the pod's %s, and %s; give it under the scenario's run.env"
            .formatted(variable.text("name"), why));
  }

  private static String otherCase(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return name.equals(lower) ? name.toUpperCase(Locale.ROOT) : lower;
  }

  /** Those that hold the proxy's password, which stays out of the pod's spec. */
  Map<String, String> secret() {
    ProxySettings.Auth auth = definition.scenario().proxy().auth();
    Map<String, String> secret = new LinkedHashMap<>(all);
    secret.values().removeIf(value -> auth == null || !value.contains(auth.userinfo() + "@"));
    return secret;
  }

  /** A container's {@code env}. The lab's come first, so that its own can refer to them. */
  List<Object> of(Node container, String secretName) {
    RunSettings run = definition.scenario().run();
    Map<String, String> given = new LinkedHashMap<>(all);
    List<Node> kept = new ArrayList<>();
    for (Node variable : container.at("env").items()) {
      String name = variable.text("name");
      if (name.equals(JVM_OPTIONS) && given.containsKey(name)) {
        if (variable.get("valueFrom") != null) {
          throw unknowable(variable, "its value is not in the manifest");
        }
        String options = escaped(given.remove(name)) + " " + variable.text("value");
        kept.add(variable.with("value", options));
      } else if (!isSetBy(run, name)) {
        given.remove(name);
        kept.add(variable);
      }
    }
    Map<String, String> secret = secret();
    List<Object> env = new ArrayList<>();
    given.forEach(
        (name, value) ->
            env.add(
                secret.containsKey(name)
                    ? fromSecret(name, secretName, ScenarioSecret.keyOf(name))
                    : object("name", name, "value", escaped(value))));
    env.addAll(kept);
    return env;
  }

  static Map<String, @Nullable Object> fromSecret(String name, String secret, String key) {
    return object(
        "name", name, "valueFrom", object("secretKeyRef", object("name", secret, "key", key)));
  }

  /** The kubelet expands $(NAME) in variables and arguments, and reads $$ as $. */
  static String escaped(String text) {
    return text.replace("$", "$$");
  }
}
