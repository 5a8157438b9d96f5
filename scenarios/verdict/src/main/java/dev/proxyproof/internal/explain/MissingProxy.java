package dev.proxyproof.internal.explain;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why a client's settings give it no proxy for a scheme. */
final class MissingProxy {
  private static final String PROPERTIES =
      "the properties http.proxyHost, http.proxyPort, https.proxyHost and https.proxyPort";

  private final WorkloadProxySettings given;
  private final Evidence evidence;
  private final @Nullable Client client;
  private final boolean secure;
  private final String scheme;

  MissingProxy(WorkloadProxySettings given, Evidence evidence, boolean secure) {
    this.given = given;
    this.evidence = evidence;
    this.secure = secure;
    client = given.client();
    scheme = secure ? "https" : "http";
  }

  /** Null where the client has a proxy, or its settings are not known. */
  @Nullable String remedy() {
    if (!given.isKnown() || given.hasProxy(secure)) {
      return null;
    }
    String lost = given.lost(lostNames());
    if (lost != null) {
      return lost;
    }
    boolean byProperties = given.readsProperties() && (client == null || client.http().isEmpty());
    String misplaced =
        given.readsProperties() || (client == null && given.proxyVariables().isEmpty())
            ? misplacedProperty()
            : null;
    if (misplaced != null) {
      return misplaced;
    }
    if (given.proxyVariables().isEmpty()) {
      return noVariables();
    }
    return byProperties ? ignoredByJvm() : unreadVariables();
  }

  private List<String> lostNames() {
    return Stream.concat(
            client == null && given.readsProperties()
                ? Stream.empty()
                : given.readVariables(secure).stream(),
            given.readsProperties()
                    && new JvmProperties(evidence.settings(), client, List.of()).hasAnyProxy()
                ? Stream.of(JvmProperties.TOOL_OPTIONS)
                : Stream.empty())
        .toList();
  }

  /** The workload has proxy properties of its own, but not the one that counts. */
  private @Nullable String misplacedProperty() {
    JvmProperties jvm = given.jvm();
    boolean https = given.takesHttpsProperty(secure);
    String wanted = JvmProperties.hostProperty(https);
    String other = JvmProperties.hostProperty(!https);
    String options =
        "-D%s=${proxy.host} -D%s=${proxy.port}".formatted(wanted, wanted.replace("Host", "Port"));
    String source = jvm.source(wanted);
    if (source != null) {
      return JvmProperties.describe(source) + " empties " + wanted + "; give it " + options;
    }
    source = jvm.source(other);
    if (source != null && jvm.hasProxy(!https)) {
      return "%s sets %s, and for an %s URL %s reads %s; add %s"
          .formatted(
              JvmProperties.describe(source),
              other,
              scheme,
              client == null ? "a JVM" : client.name(),
              wanted,
              options);
    }
    return jvm.in(JvmProperties.SCRIPT_OPTIONS, wanted) == null
        ? null
        : "%s is only in JAVA_OPTS, which java itself does not read; move the options to JAVA_TOOL_OPTIONS"
            .formatted(wanted);
  }

  private String noVariables() {
    if (!given.proxyEnv().equals("false")) {
      return given.isOwnJvm() && given.proxyEnv().equals("true")
          ? "the proxy properties that the lab set were cleared; keep http.proxyHost and https.proxyHost"
          : "every proxy variable was removed or emptied; keep http_proxy and https_proxy";
    }
    if (given.jvm().hasAnyProxy() && !given.readsProperties()) {
      return "the workload had the proxy only in JVM properties; set "
          + scheme
          + "_proxy=${proxy.url} too";
    }
    return evidence.sawProxied()
        ? "other fetches used a proxy that the workload set itself; give it to this client too, or set run.proxyEnv: true"
        : "the workload was given no proxy settings; set run.proxyEnv: true";
  }

  private String ignoredByJvm() {
    String had = had() + ", which ";
    if (client == null) {
      String oneCase = oneCase();
      return had
          + "the JDK's HTTP clients ignore; make the program or its launcher copy it into "
          + PROPERTIES
          + (oneCase == null
              ? ""
              : ". If its library does read variables, set " + oneCase + " too");
    }
    return had
        + given.clientAfterOwner()
        + " ignores; "
        + (client.propertiesIn() != null
            ? client.propertiesIn()
            : "make the program or its launcher copy it into " + PROPERTIES);
  }

  private String unreadVariables() {
    String variable = given.readVariables(secure).get(0);
    String change =
        given.isVariablesOnly()
            ? "make the program or its launcher copy the value into " + variable
            : "set " + variable + "=${proxy.url}";
    if (client == null) {
      return "%s, which most clients do not read for %s; %s".formatted(had(), scheme, change);
    }
    return "".equals(given.variables().get(variable))
        ? "%s is empty, which turns the proxy off for %s; %s"
            .formatted(variable, client.name(), change)
        : "%s, which %s does not read for %s; %s"
            .formatted(had(), given.clientAfterOwner(), scheme, change);
  }

  private String had() {
    return given.owner() + " had the proxy only in " + String.join(", ", given.proxyVariables());
  }

  /** For a client that is not known: the remedy if it had only some of the usual variables. */
  @Nullable String maybeUnread() {
    if (client != null || given.readsProperties()) {
      return null;
    }
    String missing = oneCase();
    if (missing == null) {
      return secure && given.hasProxy(true) && !given.hasProxy(false)
          ? given.owner()
              + " had no http_proxy, which some clients read for https too; set it to ${proxy.url}"
          : null;
    }
    boolean lower = Character.isLowerCase(missing.charAt(0));
    String lost = given.lost(List.of(missing));
    return lost != null
        ? lost
        : "%s had only %s-case %s, and %s clients read only %s; set that too"
            .formatted(
                given.owner(),
                lower ? "upper" : "lower",
                lower ? missing.toUpperCase(Locale.ROOT) : missing.toLowerCase(Locale.ROOT),
                lower ? "many" : "some",
                missing);
  }

  /** The spelling of this scheme's variable that is missing, if the other is set. */
  private @Nullable String oneCase() {
    String lower = scheme + "_proxy";
    String upper = lower.toUpperCase(Locale.ROOT);
    List<String> set = given.proxyVariables();
    return set.contains(lower) == set.contains(upper) ? null : set.contains(lower) ? upper : lower;
  }
}
