package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.journal.Route;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proxy settings that a client had: the workload's, as its {@code start} entry has them, less
 * whatever its own process is known to differ in.
 */
final class WorkloadProxySettings {
  /** The value of a variable that a parent set, since the journal has only its name. */
  static final String UNKNOWN = "\0";

  private static final String PREFIX = "env.";

  private final Map<String, String> settings;
  private final @Nullable Client client;
  private final @Nullable ClientProcess process;
  private final NoProxyDialect dialect;
  private final Map<String, String> variables;
  private final JvmProperties jvm;

  /**
   * @param client how they are read; null for a client that is not known
   */
  WorkloadProxySettings(
      Map<String, String> settings,
      @Nullable Client client,
      NoProxyDialect dialect,
      @Nullable ClientProcess process) {
    this.settings = settings;
    this.client = client;
    this.dialect = dialect;
    this.process = process == null || process.probable() ? null : process;
    variables = variables(settings, process);
    jvm = new JvmProperties(settings, client, dropped());
  }

  static WorkloadProxySettings of(Evidence evidence, Attempt attempt) {
    return of(
        evidence,
        Clients.behind(attempt, evidence),
        attempt.process(),
        attempt.userAgent(),
        attempt.route());
  }

  /** Only a client that is certain, and known to read settings, says how they are read. */
  static WorkloadProxySettings of(
      Evidence evidence,
      Clients.@Nullable Guess guess,
      @Nullable ClientProcess process,
      @Nullable String userAgent,
      Route taken) {
    Client client =
        guess != null && guess.certain() && guess.client().readsSettings() ? guess.client() : null;
    NoProxyDialect dialect =
        client == null
            ? NoProxyDialect.STRICTEST
            : client.dialect(userAgent, taken == Route.DIRECT);
    return new WorkloadProxySettings(evidence.settings(), client, dialect, process);
  }

  static Map<String, String> variables(
      Map<String, String> settings, @Nullable ClientProcess process) {
    Map<String, String> variables = new TreeMap<>();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX)) {
            variables.put(key.substring(PREFIX.length()), value);
          }
        });
    if (process != null && !process.probable() && process.variables() != null) {
      process.variables().dropped().forEach(variables::remove);
      process.variables().changed().forEach(name -> variables.put(name, UNKNOWN));
    }
    return variables;
  }

  Map<String, String> variables() {
    return variables;
  }

  @Nullable Client client() {
    return client;
  }

  NoProxyDialect dialect() {
    return dialect;
  }

  JvmProperties jvm() {
    return jvm;
  }

  /** A standalone lab does not start its clients, and so knows nothing of their settings. */
  boolean isKnown() {
    return settings.containsKey("proxyEnv");
  }

  /** Whether the process's own environment was read. */
  boolean isOwnEnvironment() {
    return process != null && process.variables() != null;
  }

  /** The process's program, or else the workload's. */
  String program() {
    return process == null ? settings.getOrDefault("command", "") : process.name();
  }

  /** Whose settings these are. */
  String owner() {
    if (process == null || process.variables() == null) {
      return "the workload";
    }
    if (client != null && client.program()) {
      return client.name();
    }
    return process.script() == null ? process.name() : process.script();
  }

  /** The client, in a sentence that has named the {@link #owner}. */
  String clientAfterOwner() {
    return client == null || client.name().equals(owner()) ? "it" : client.name();
  }

  /** The variables that the workload was given, and that this process lacks. */
  List<String> dropped() {
    return process == null || process.variables() == null
        ? List.of()
        : process.variables().dropped();
  }

  /** The remedy where the process lost any of these variables on the way; otherwise null. */
  @Nullable String lost(List<String> names) {
    List<String> lost = names.stream().filter(dropped()::contains).toList();
    if (process == null || process.variables() == null || lost.isEmpty()) {
      return null;
    }
    String parent = process.variables().droppedBy();
    String them = lost.size() == 1 ? "it" : "them";
    String start = owner() + " was started without " + String.join(", ", lost) + ", which ";
    if (parent == null) {
      return start + "the workload was given; make whatever starts it pass " + them + " on";
    }
    return "the child process "
        + start
        + "its parent %s still had; make %s pass %s on".formatted(parent, parent, them)
        + (parent.equals("sudo") ? ", with --preserve-env or env_keep" : "");
  }

  /** The variables that name a proxy, whether or not the client reads them. */
  List<String> proxyVariables() {
    return variables.entrySet().stream()
        .filter(
            each ->
                each.getKey().matches("(?i)(?!no_|node_).*_proxy") && !each.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** What is not encoded in a variable's login: {@code delimiter}, {@code at}, or nothing. */
  String loginFault(String variable) {
    return UNKNOWN.equals(variables.get(variable))
        ? ""
        : settings.getOrDefault("unencoded." + variable, "");
  }

  /** The variables that the client reads for this scheme, or that clients commonly do. */
  List<String> readVariables(boolean secure) {
    if (client != null) {
      return client.proxyVariables(secure);
    }
    String name = secure ? "https_proxy" : "http_proxy";
    return List.of(name, name.toUpperCase(Locale.ROOT), "all_proxy", "ALL_PROXY");
  }

  /** The variable that gives the client its proxy for this scheme. */
  @Nullable String proxyVariable(boolean secure) {
    return client != null
        ? client.chosen(readVariables(secure), variables)
        : readVariables(secure).stream()
            .filter(proxyVariables()::contains)
            .findFirst()
            .orElse(null);
  }

  /** {@code run.proxyEnv}, or empty where it is not known. */
  String proxyEnv() {
    return settings.getOrDefault("proxyEnv", "");
  }

  /** Whether the scenario stages a site that sets variables, and no JVM properties. */
  boolean isVariablesOnly() {
    return proxyEnv().matches("variables|upper|lower");
  }

  /** Whether the workload is the lab's own JVM, with no child process. */
  boolean isOwnJvm() {
    return settings.containsKey(JvmProperties.NON_PROXY_HOSTS) && !settings.containsKey("command");
  }

  /** Whether it is taken to read the JVM's properties. */
  boolean readsProperties() {
    return client == null ? program().equals("java") || isOwnJvm() : client.properties();
  }

  boolean takesHttpsProperty(boolean secure) {
    String only = client == null ? null : client.proxyProperty();
    return only == null ? secure : only.startsWith("https");
  }

  /** Whether the client finds a proxy for this scheme. */
  boolean hasProxy(boolean secure) {
    boolean byProperty = jvm.hasProxy(takesHttpsProperty(secure));
    if (client == null) {
      // With no process known, any child may be a JVM.
      return readsProperties()
          ? byProperty
          : proxyVariable(secure) != null
              || (byProperty && process == null && proxyEnv().equals("false"));
    }
    return (client.properties() && byProperty) || proxyVariable(secure) != null;
  }

  /** The variable or property that the client takes its no-proxy list from. */
  @Nullable String listName() {
    if (readsProperties() && jvm.hasAnyProxy()) {
      return JvmProperties.NON_PROXY_HOSTS;
    }
    if (client != null) {
      return client.chosen(client.noProxy(), variables);
    }
    return Stream.of("no_proxy", "NO_PROXY")
        .filter(variables::containsKey)
        .findFirst()
        .orElse(process == null && jvm.hasAnyProxy() ? JvmProperties.NON_PROXY_HOSTS : null);
  }

  boolean isListAProperty() {
    return JvmProperties.NON_PROXY_HOSTS.equals(listName());
  }

  /** Whether a parent gave the process a list that the journal does not have. */
  boolean isListUnknown() {
    return list().equals(UNKNOWN);
  }

  /** That list as its author meant it, with commas between its entries. */
  String list() {
    String name = listName();
    if (isListAProperty()) {
      return jvm.nonProxyHosts().replace('|', ',');
    }
    return name == null ? "" : variables.getOrDefault(name, "");
  }

  /** Where a change to that list is made. */
  String listSetting() {
    String name = listName();
    if (client != null && client.list() != null) {
      return client.list();
    }
    if (name == null) {
      if (client != null && !client.noProxy().isEmpty()) {
        return client.noProxy().get(0);
      }
      return isKnown() && jvm.hasAnyProxy() ? "run.noProxy" : "the client's no-proxy list";
    }
    if (isListAProperty()) {
      String source = jvm.source(name);
      return source != null
          ? name + " in " + JvmProperties.describe(source)
          : proxyEnv().equals("true") ? name + " (run.noProxy)" : name;
    }
    return list().equals(settings.get("noProxy")) ? name + " (run.noProxy)" : name;
  }

  /** The entry that keeps the client from using the proxy for this target. */
  @Nullable String exempting(Endpoint target) {
    // A JVM does not split its list at commas.
    String read =
        isListAProperty()
            ? Stream.of(jvm.nonProxyHosts().split("\\|"))
                .filter(entry -> !entry.contains(","))
                .collect(Collectors.joining(","))
            : list();
    return dialect.covering(read, target);
  }
}
