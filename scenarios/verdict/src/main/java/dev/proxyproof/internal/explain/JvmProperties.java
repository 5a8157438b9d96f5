package dev.proxyproof.internal.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The proxy properties of a workload's JVM, from every place in which it was given some. */
public final class JvmProperties {
  private static final String SOCKS_HOST = "socksProxyHost";
  public static final String NON_PROXY_HOSTS = "http.nonProxyHosts";
  static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

  /** Many start scripts pass it on, but java itself does not read it. */
  static final String SCRIPT_OPTIONS = "JAVA_OPTS";

  private final Map<String, String> settings;

  /** The one that wins first. */
  private final List<String> sources = new ArrayList<>(List.of("_JAVA_OPTIONS", "command"));

  private final boolean fromLab;

  /** For a JVM of which nothing else is known. */
  public JvmProperties(Map<String, String> settings) {
    this(settings, null, List.of());
  }

  /**
   * @param dropped the variables that the process lacks
   */
  JvmProperties(Map<String, String> settings, @Nullable Client client, List<String> dropped) {
    this.settings = settings;
    if (client != null && client.jvmOptions() != null) {
      sources.add(client.jvmOptions());
    }
    if (!"java".equals(settings.get("command"))) {
      sources.add(SCRIPT_OPTIONS);
    }
    sources.addAll(List.of("JDK_JAVA_OPTIONS", TOOL_OPTIONS));
    sources.removeAll(dropped);
    fromLab =
        "true".equals(settings.get("proxyEnv"))
            && !settings.containsKey("own." + TOOL_OPTIONS)
            && sources.contains(TOOL_OPTIONS);
  }

  /** A JVM under capture records the properties that it has, whoever set them. */
  private boolean areRecorded() {
    return settings.containsKey(NON_PROXY_HOSTS);
  }

  /** Where the workload itself sets a property; null where it does not. */
  @Nullable String source(String name) {
    return sources.stream().filter(source -> in(source, name) != null).findFirst().orElse(null);
  }

  @Nullable String in(String source, String name) {
    return settings.get("jvm." + source + "." + name);
  }

  /** The value that the workload itself gives a property. */
  public @Nullable String own(String name) {
    String source = source(name);
    return source == null ? null : in(source, name);
  }

  /** A source as it is named in a sentence. */
  static String describe(String source) {
    return source.equals("command") ? "the command line" : source;
  }

  static String hostProperty(boolean secure) {
    return secure ? "https.proxyHost" : "http.proxyHost";
  }

  boolean hasProxy(boolean secure) {
    String own = own(hostProperty(secure));
    if (own != null) {
      return !own.isEmpty();
    }
    return areRecorded() ? settings.containsKey(hostProperty(secure)) : fromLab;
  }

  /** Where the network's only proxy is SOCKS. */
  boolean hasSocksProxy() {
    String own = own(SOCKS_HOST);
    if (own != null) {
      return !own.isEmpty();
    }
    return areRecorded() ? settings.containsKey(SOCKS_HOST) : fromLab;
  }

  boolean hasAnyProxy() {
    return hasProxy(true) || hasProxy(false);
  }

  /** With pipes between its entries, unless its author wrote something else. */
  String nonProxyHosts() {
    String own = own(NON_PROXY_HOSTS);
    if (own != null) {
      return own;
    }
    String labs = fromLab ? settings.getOrDefault("noProxy", "").replace(',', '|') : "";
    return settings.getOrDefault(NON_PROXY_HOSTS, labs);
  }
}
