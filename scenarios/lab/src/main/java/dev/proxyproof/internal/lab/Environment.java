package dev.proxyproof.internal.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.tls.TrustRoots;
import java.net.Inet6Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that a scenario's {@code run} gives a workload, seen from where it stands. */
public final class Environment {
  private static final String JVM_OPTIONS = "JAVA_TOOL_OPTIONS";
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");

  private final LabCore lab;
  private final LabView from;
  private final Scenario scenario;
  private final RunSettings run;

  /** Writes nothing yet: each file is published when something that names it is asked for. */
  public Environment(LabCore lab, LabView from) {
    this.lab = lab;
    this.from = from;
    scenario = lab.scenario();
    run = scenario.run();
  }

  /** {@code run.command}, with its placeholders expanded. */
  public List<String> command() {
    return run.command().stream().map(this::expand).toList();
  }

  List<String> noProxy() {
    return noProxy(scenario).stream().map(this::expand).toList();
  }

  /** {@code run.noProxy} or its default, with any placeholders still in it. */
  public static List<String> noProxy(Scenario scenario) {
    if (scenario.run().noProxy() != null) {
      return scenario.run().noProxy();
    }
    List<String> hosts = new ArrayList<>(LOOPBACK);
    hosts.addAll(scenario.cloud().metadataHosts());
    if (scenario.cluster() != null) {
      hosts.addAll(scenario.cluster().noProxy());
    }
    return hosts;
  }

  /** All variables for a workload that inherits none. */
  public Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>();
    applyTo(variables);
    return variables;
  }

  /** Turns inherited variables, such as a ProcessBuilder's, into the workload's. */
  public void applyTo(Map<String, String> variables) {
    InheritedSettings.dropFrom(variables);
    variables.putAll(
        lab.simulators().clouds().environment((name, bytes) -> lab.publish(name, bytes, from)));
    String bundle = trustBundle();
    if (bundle != null && run.trust() != RunSettings.Trust.SYSTEM) {
      WorkloadTrust.VARIABLES.forEach(name -> variables.put(name, bundle));
    }
    String inheritedOptions = variables.remove(JVM_OPTIONS);
    variables.putAll(proxyVariables());
    variables.putAll(lab.kerberos.variables(from));
    run.env().forEach((name, value) -> variables.put(name, expand(value)));
    String options =
        Stream.of(inheritedOptions, jvmOptions(), variables.get(JVM_OPTIONS))
            .filter(part -> part != null && !part.isEmpty())
            .collect(Collectors.joining(" "));
    if (!options.isEmpty()) {
      variables.put(JVM_OPTIONS, options);
    }
    run.unset().forEach(variables::remove);
  }

  /** Applies {@code run.env} and {@code run.unset} alone, which does not wait for the CAs. */
  public void applyOwnTo(Map<String, String> variables) {
    run.env().forEach((name, value) -> variables.put(name, expand(value)));
    run.unset().forEach(variables::remove);
  }

  /** The variables of {@code run.proxyEnv} and {@code run.env}, and no others. */
  public Map<String, String> askedFor() {
    Map<String, String> variables = proxyVariables();
    applyOwnTo(variables);
    return variables;
  }

  /** The PEM file of all that the workload trusts; null under {@code trust: none}. */
  public @Nullable String trustBundle() {
    List<X509Certificate> roots = WorkloadTrust.certificates(lab);
    return roots.isEmpty()
        ? null
        : lab.publish(
            WorkloadTrust.fileName(run.trust(), ".pem"), new TrustRoots(roots).pem(), from);
  }

  /** The JVM's proxy properties, credentials included; empty unless {@code proxyEnv} is true. */
  public Map<String, String> proxyProperties() {
    Map<String, String> properties = new LinkedHashMap<>();
    if (proxyEnv() != RunSettings.ProxyEnv.TRUE) {
      return properties;
    }
    if (hasOnlySocks()) {
      Endpoint socks = from.told(scenario.proxy(), ProxyProtocol.SOCKS5);
      properties.put("socksProxyHost", socks.host());
      properties.put("socksProxyPort", Integer.toString(socks.port()));

      properties.put("socksNonProxyHosts", nonProxyHosts());
    } else {
      Endpoint proxy = from.told(scenario.proxy(), ProxyProtocol.HTTP);
      ProxySettings.Auth auth = scenario.proxy().auth();
      for (String scheme : List.of("http", "https")) {
        properties.put(scheme + ".proxyHost", proxy.host());
        properties.put(scheme + ".proxyPort", Integer.toString(proxy.port()));
        if (auth != null && auth.inUrl()) {
          properties.put(scheme + ".proxyUser", auth.user());
          properties.put(scheme + ".proxyPassword", auth.password());
        }
      }
    }
    properties.put("http.nonProxyHosts", nonProxyHosts());
    return properties;
  }

  private boolean hasOnlySocks() {
    return scenario.proxy().socks() == ProxySettings.Socks.ONLY;
  }

  /** For a child JVM: the proxy properties, and those of Kerberos and the trust store. */
  public Map<String, String> properties() {
    Map<String, String> properties = proxyProperties();
    properties.putAll(lab.kerberos.properties(from));
    List<X509Certificate> roots = WorkloadTrust.forJvm(lab);
    if (!roots.isEmpty()) {
      properties.put(
          "javax.net.ssl.trustStore",
          lab.publish(
              WorkloadTrust.fileName(run.trust(), ".jks"),
              new TrustRoots(roots).file("changeit"),
              from));
    }
    return properties;
  }

  /** For the journal's {@code start} entry. The command may be empty. */
  public Map<String, String> settings(List<String> command) {
    Map<String, String> settings = new LinkedHashMap<>();
    if (!command.isEmpty()) {
      settings.put("command", command.get(0).substring(command.get(0).lastIndexOf('/') + 1));
    }
    settings.put("proxyEnv", EnumNames.of(proxyEnv()));
    settings.put("noProxy", String.join(",", noProxy()));
    settings.put("trust", EnumNames.of(run.trust()));
    settings.putAll(OwnSettings.of(askedFor(), command));
    if (scenario.proxy().enabled()) {
      settings.put("proxy", OwnSettings.withoutLogin(lab.proxyUrl(from)));
    }
    for (String name : WorkloadTrust.VARIABLES) {
      if (run.unset().contains(name) || run.env().containsKey(name)) {
        settings.put("own." + name, run.unset().contains(name) ? "unset" : "set");
      }
    }
    if (run.unset().contains(JVM_OPTIONS)) {
      settings.put("own." + JVM_OPTIONS, "unset");
    }
    return settings;
  }

  /** Writes {@code run.files} into the lab's working folder. Scripts are made executable. */
  public void writeFiles() {
    LazyFolder folder = LazyFolder.keptAt(lab.workdir());
    run.files()
        .forEach(
            (name, content) -> {
              byte[] bytes =
                  content.text() == null
                      ? content.bytes(this::expand)
                      : expand(content.text()).getBytes(UTF_8);
              Path file = folder.write(name, bytes);
              boolean program =
                  (bytes.length > 1 && bytes[0] == '#' && bytes[1] == '!')
                      || (content.file() != null && Files.isExecutable(content.file()));
              if (program && !file.toFile().setExecutable(true, false)) {
                throw new CannotRun(file + " cannot be made executable; set -Djava.io.tmpdir");
              }
            });
  }

  private RunSettings.ProxyEnv proxyEnv() {
    return scenario.proxy().enabled() ? run.proxyEnv() : RunSettings.ProxyEnv.FALSE;
  }

  private Map<String, String> proxyVariables() {
    Map<String, String> variables = new LinkedHashMap<>();
    if (proxyEnv() == RunSettings.ProxyEnv.PAC) {
      variables.put("auto_proxy", from.pacUrl());
    } else if (proxyEnv() != RunSettings.ProxyEnv.FALSE) {
      for (String name :
          hasOnlySocks()
              ? List.of("all_proxy", "http_proxy", "https_proxy", "no_proxy")
              : List.of("http_proxy", "https_proxy", "no_proxy")) {
        String value = name.equals("no_proxy") ? String.join(",", noProxy()) : lab.proxyUrl(from);
        if (proxyEnv() != RunSettings.ProxyEnv.UPPER) {
          variables.put(name, value);
        }
        if (proxyEnv() != RunSettings.ProxyEnv.LOWER) {
          variables.put(name.toUpperCase(Locale.ROOT), value);
        }
      }
    }
    return variables;
  }

  /** The same entries with the JVM's punctuation: pipes between them, and IPv6 in brackets. */
  private String nonProxyHosts() {
    boolean defaultForCluster = scenario.run().noProxy() == null && scenario.cluster() != null;
    return Stream.of(String.join(",", noProxy()).split(",", -1))
        .flatMap(host -> defaultForCluster ? asWildcards(host) : Stream.of(host))
        .map(host -> Hosts.literal(host) instanceof Inet6Address ? bracketed(host) : host)
        .collect(Collectors.joining("|"));
  }

  /** A JVM knows neither .svc nor 10.96.0.0/15, but *.svc, and 10.96.* with 10.97.*. */
  public static Stream<String> asWildcards(String entry) {
    if (!entry.matches("(\\d{1,3}\\.){3}\\d{1,3}/([12]?\\d|3[0-2])")) {
      return Stream.of(entry.startsWith(".") ? "*" + entry : entry);
    }
    List<String> parts = List.of(entry.split("[./]"));
    int bits = Integer.parseInt(parts.get(4));
    int last = Math.max(0, bits - 1) / Byte.SIZE;
    int count = 1 << ((last + 1) * Byte.SIZE - bits);
    int first = Integer.parseInt(parts.get(last)) & -count;
    String before =
        parts.stream().limit(last).map(octet -> octet + ".").collect(Collectors.joining());
    return IntStream.range(first, first + count)
        .mapToObj(octet -> before + octet + (last < 3 ? ".*" : ""));
  }

  private static String bracketed(String address) {
    return address.startsWith("[") ? address : "[" + address + "]";
  }

  /** A JVM prints this variable as it starts, so credentials go into a file that it names. */
  private String jvmOptions() {
    List<String> shown = new ArrayList<>();
    List<String> hidden = new ArrayList<>();
    properties()
        .forEach(
            (name, value) ->
                (name.matches(".*proxy(User|Password)") ? hidden : shown)
                    .add("-D" + name + "=" + quoted(value)));
    if (!hidden.isEmpty()) {
      String file = lab.publish("jvm.options", String.join("\n", hidden).getBytes(UTF_8), from);
      // Java 8 has no options files, and would otherwise refuse to start.
      shown.add("-XX:+IgnoreUnrecognizedVMOptions");
      shown.add("-XX:VMOptionsFile=" + quoted(file));
    }
    return String.join(" ", shown);
  }

  private static String quoted(String value) {
    return value.matches("[^\\s'\"]*") ? value : "'" + value.replace("'", "'\"'\"'") + "'";
  }

  private String expand(String text) {
    return lab.expand(text, from);
  }
}
