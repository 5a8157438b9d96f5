package dev.proxyproof.internal.diagnose;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.explain.JvmProperties;
import dev.proxyproof.internal.lab.WorkloadTrust;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Reach;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The changes that a failed run's evidence suggests, the most usual first. */
final class Suggestions {
  static final String PROXY_URL = "${proxy.url}";
  private static final List<String> USUAL =
      List.of("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY");
  private static final List<String> UNUSUAL =
      List.of(
          "all_proxy",
          "ALL_PROXY",
          "grpc_proxy",
          "npm_config_proxy",
          "npm_config_https_proxy",
          "GLOBAL_AGENT_HTTP_PROXY");
  private static final List<String> SWITCHES =
      List.of("NODE_USE_ENV_PROXY", "ELECTRON_GET_USE_PROXY");
  private static final List<String> LISTS = List.of("no_proxy", "NO_PROXY");
  private static final List<String> UNUSUAL_CA = List.of("npm_config_cafile", "CONDA_SSL_VERIFY");

  /** Each overrides those before it, and the last overrides the command line too. */
  private static final List<String> JVM_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final Set<FindingCode> WRONGLY_PROXIED =
      Set.of(
          FindingCode.PROXIED_METADATA, FindingCode.UNEXPECTED_PROXY, FindingCode.PROXIED_PRIVATE);

  private final RunSettings run;
  private final Map<String, String> settings;
  private final JvmProperties jvm;
  private final String jvmVariable;
  private final String overridingVariable;
  private final List<Change> changes = new ArrayList<>();

  /**
   * @param original the run before any change, whose own JVM options are left as they are
   */
  private Suggestions(RunSettings original, Rerun failed) {
    run = failed.scenario().run();
    settings = failed.settings();
    jvm = new JvmProperties(settings);
    List<String> free =
        JVM_VARIABLES.stream()
            .filter(name -> !original.env().containsKey(name) && !original.unset().contains(name))
            .toList();
    jvmVariable = free.isEmpty() ? JVM_VARIABLES.get(0) : free.get(0);
    overridingVariable = free.isEmpty() ? jvmVariable : free.get(free.size() - 1);
  }

  static List<Change> after(RunSettings original, Rerun failed) {
    Suggestions suggestions = new Suggestions(original, failed);
    List<String> direct = hosts(failed, Set.of(FindingCode.BYPASS));
    List<String> proxied = hosts(failed, WRONGLY_PROXIED);
    List<Reach.Target> unreached =
        failed.reach().targets().values().stream()
            .filter(
                target ->
                    target.violation() == null
                        && (target.stopped() != null || target.reached() == 0))
            .toList();
    if (failed.scenario().proxy().enabled()) {
      suggestions.giveProxy(!direct.isEmpty());
      suggestions.replaceOtherProxies(failed.verdict().errors());
      LISTS.forEach(name -> suggestions.editList(name, direct, proxied));
      suggestions.giveJvmProperties(direct, proxied);
    }
    if (unreached.stream().anyMatch(Reach.Target::isSecure)) {
      suggestions.giveTrust();
    }
    return suggestions.changes;
  }

  private static List<String> hosts(Rerun failed, Set<FindingCode> codes) {
    return failed.verdict().errors().stream()
        .filter(error -> codes.contains(error.code()))
        .map(Finding::host)
        .filter(host -> host != null && Hosts.isValid(host))
        .distinct()
        .toList();
  }

  private String given(String name) {
    return settings.getOrDefault("env." + name, "");
  }

  private void giveProxy(boolean bypassed) {
    for (String name :
        bypassed ? Stream.concat(USUAL.stream(), UNUSUAL.stream()).toList() : USUAL) {
      String own = run.env().get(name);
      if (given(name).isEmpty() ? bypassed : own != null && !own.equals(PROXY_URL)) {
        changes.add(
            Change.set(
                name,
                PROXY_URL,
                name + (given(name).isEmpty() ? asSet(name) : " set to the proxy's URL")));
      }
    }
    if (bypassed) {
      SWITCHES.stream()
          .filter(name -> !"1".equals(run.env().get(name)))
          .forEach(name -> changes.add(Change.set(name, "1", name + "=1")));
    }
  }

  /** A variable of the program's own may name the proxy that it dialled in place of the lab's. */
  private void replaceOtherProxies(List<Finding> errors) {
    run.env()
        .forEach(
            (name, value) -> {
              if (changes.stream().noneMatch(change -> change.variable().equals(name))
                  && errors.stream()
                      .anyMatch(
                          error -> error.code() == FindingCode.BYPASS && isUrlOf(value, error))) {
                changes.add(Change.set(name, PROXY_URL, name + " set to the proxy's URL"));
              }
            });
  }

  private static boolean isUrlOf(String value, Finding bypass) {
    return server(value)
        .filter(named -> named.host().equals(bypass.host()) && named.port() == bypass.port())
        .isPresent();
  }

  /** Empty for a value that is no URL. */
  static Optional<Endpoint> server(String value) {
    try {
      return Optional.of(ServerUrl.parse(value.replaceFirst("^socks\\w*:", "http:")).endpoint());
    } catch (BadInput noUrl) {
      return Optional.empty();
    }
  }

  private String asSet(String name) {
    return given(otherCase(name)).isEmpty()
        ? " set"
        : Character.isLowerCase(name.charAt(0)) ? " set in lower case" : " set in upper case";
  }

  private static String otherCase(String name) {
    return Character.isLowerCase(name.charAt(0))
        ? name.toUpperCase(Locale.ROOT)
        : name.toLowerCase(Locale.ROOT);
  }

  /** Every client obeys exact names between commas, so that is the spelling to try. */
  private void editList(String name, List<String> direct, List<String> proxied) {
    String text = given(name).isEmpty() ? given(otherCase(name)) : given(name);
    List<String> entries = entries(text);
    List<String> removed = covering(entries, direct);
    List<String> added =
        proxied.stream()
            .flatMap(Suggestions::spellings)
            .filter(host -> !entries.contains(host))
            .toList();
    String list =
        Stream.concat(entries.stream().filter(entry -> !removed.contains(entry)), added.stream())
            .collect(Collectors.joining(","));
    if (list.equals(given(name))
        || (proxied.isEmpty() && (removed.isEmpty() || given(name).isEmpty()))) {
      return;
    }
    String edits = edits(name, removed, added);
    String description =
        !edits.isEmpty()
            ? edits
            : given(name).isEmpty()
                ? name + asSet(name)
                : "commas alone between the entries of " + name;
    changes.add(
        new Change(name, list.isEmpty() ? null : list.replace("${", "$${"), false, description));
  }

  private static String edits(String name, List<String> removed, List<String> added) {
    List<String> edits = new ArrayList<>();
    if (!removed.isEmpty()) {
      edits.add(String.join(", ", removed) + " taken out of " + name);
    }
    if (!added.isEmpty()) {
      edits.add(String.join(", ", added) + " added to " + name);
    }
    return String.join(" and ", edits);
  }

  private static List<String> covering(List<String> entries, List<String> hosts) {
    return entries.stream()
        .filter(entry -> hosts.stream().anyMatch(host -> mayCover(entry, host)))
        .toList();
  }

  private static List<String> entries(String list) {
    return Stream.of(list.split("[,;|\\s]+")).filter(entry -> !entry.isEmpty()).toList();
  }

  private static Stream<String> spellings(String host) {
    return host.contains(":") ? Stream.of(host, "[" + host + "]") : Stream.of(host);
  }

  /** Whether any client could read the entry as covering the host. */
  private static boolean mayCover(String entry, String host) {
    String name =
        entry
            .toLowerCase(Locale.ROOT)
            .replaceFirst("^\\*?\\.?", "")
            .replaceFirst("(?<!:):\\d+$", "");
    if (!name.contains("/")) {
      return name.endsWith("*")
          ? host.startsWith(name.substring(0, name.length() - 1))
          : host.endsWith(name);
    }
    try {
      return HostPattern.parse(name).matchesHost(host);
    } catch (BadInput noRange) {
      return false;
    }
  }

  private void giveJvmProperties(List<String> direct, List<String> proxied) {
    URI proxy = URI.create(Objects.requireNonNull(settings.get("proxy")));
    boolean socks = proxy.getScheme().startsWith("socks");
    boolean fromLab =
        run.proxyEnv() == RunSettings.ProxyEnv.TRUE && !run.unset().contains(JVM_VARIABLES.get(0));
    for (String prefix : socks ? List.of("socksProxy") : List.of("http.proxy", "https.proxy")) {
      boolean own = jvm.own(prefix + "Host") != null || jvm.own(prefix + "Port") != null;
      if (!direct.isEmpty() && (own || !fromLab)) {
        jvmOption(
            "-D%1$sHost=%2$s -D%1$sPort=%3$d".formatted(prefix, proxy.getHost(), proxy.getPort()),
            own,
            prefix + "Host and " + prefix + "Port");
      }
    }
    editJvmList(JvmProperties.NON_PROXY_HOSTS, direct, proxied);
    if (socks) {
      editJvmList("socksNonProxyHosts", direct, proxied);
    }
  }

  private void editJvmList(String property, List<String> direct, List<String> proxied) {
    String own = jvm.own(property);
    List<String> entries = entries(own != null ? own : settings.getOrDefault("noProxy", ""));
    List<String> removed = covering(entries, direct);
    if (removed.isEmpty() && proxied.isEmpty()) {
      return;
    }
    String list =
        Stream.concat(entries.stream().filter(entry -> !removed.contains(entry)), proxied.stream())
            .filter(entry -> entry.matches("[\\w*.:/\\[\\]-]+"))
            .map(
                host ->
                    host.contains(":") && !host.startsWith("[") && Hosts.literal(host) != null
                        ? "[" + host + "]"
                        : host)
            .distinct()
            .collect(Collectors.joining("|"));
    jvmOption("-D" + property + "=" + list, own != null, edits(property, removed, proxied));
  }

  /**
   * @param overrides whether the workload sets the property itself, perhaps on its command line
   */
  private void jvmOption(String option, boolean overrides, String description) {
    changes.add(
        new Change(
            overrides ? overridingVariable : jvmVariable,
            option,
            true,
            description + " for the JVM"));
  }

  /** It never turns verification off: that would pass here, and be no fix. */
  private void giveTrust() {
    boolean system = run.trust() == RunSettings.Trust.SYSTEM;
    String bundle =
        system
            ? WorkloadTrust.SYSTEM_BUNDLES.stream()
                .filter(path -> Files.exists(Path.of(path)))
                .findFirst()
                .orElse(WorkloadTrust.SYSTEM_BUNDLES.get(0))
            : "${caBundle.file}";
    for (String name :
        Stream.concat(WorkloadTrust.VARIABLES.stream(), UNUSUAL_CA.stream()).toList()) {
      boolean hasIt =
          run.trust() == RunSettings.Trust.ALL
              && !UNUSUAL_CA.contains(name)
              && !run.unset().contains(name)
              && !run.env().containsKey(name);
      if (!hasIt && !bundle.equals(run.env().get(name))) {
        changes.add(
            Change.set(
                name,
                bundle,
                name
                    + " naming "
                    + (system ? "the system's bundle" : "a bundle with the network's CAs")));
      }
    }
    if (run.trust() != RunSettings.Trust.ALL) {
      jvmOption(
          "-Djavax.net.ssl.trustStore=${trustStore.file}",
          false,
          "a trust store with the network's CAs");
    }
  }
}
