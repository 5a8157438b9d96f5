package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A proxy that a variable or a property of the workload names.
 *
 * @param value as it was written, without a login
 */
record NamedProxy(String setting, String value, boolean isProperty) {

  /** Those that differ from the lab's own proxy. */
  static List<NamedProxy> others(WorkloadProxySettings given, Evidence evidence) {
    List<NamedProxy> named = new ArrayList<>();
    for (String name : given.proxyVariables()) {
      String value = given.variables().getOrDefault(name, "");
      if (!value.equals(WorkloadProxySettings.UNKNOWN)
          && !value.replaceFirst("/$", "").equals(evidence.proxyUrl())) {
        named.add(new NamedProxy(name, value, false));
      }
    }
    for (String name : List.of("http.proxyHost", "https.proxyHost")) {
      String source = given.jvm().source(name);
      String value = given.jvm().own(name);
      if (source != null && value != null && !value.isEmpty()) {
        named.add(new NamedProxy(name + " in " + JvmProperties.describe(source), value, true));
      }
    }
    return named;
  }

  /** The remedy where any of them passes the test; otherwise null. */
  static @Nullable String remedy(List<NamedProxy> named, Predicate<NamedProxy> test, String fault) {
    List<NamedProxy> wrong = named.stream().filter(test).toList();
    if (wrong.isEmpty()) {
      return null;
    }
    NamedProxy first = wrong.get(0);
    List<String> alike =
        wrong.stream()
            .filter(each -> each.value.equals(first.value))
            .map(NamedProxy::setting)
            .toList();
    return "%s %s \"%s\", %s; set %s to %s"
        .formatted(
            String.join(", ", alike),
            alike.size() == 1 ? "is" : "are",
            Printable.of(first.value, 200),
            fault,
            alike.size() == 1 ? "it" : "them",
            first.isProperty ? "${proxy.host}, with the port ${proxy.port}" : "${proxy.url}");
  }

  private String authority() {
    return value.replaceFirst("^\\w+://", "").replaceFirst("/.*", "");
  }

  private @Nullable Endpoint endpoint() {
    return Endpoint.parse(authority(), 80);
  }

  /** Whether a client would dial this to reach it. A port of 0 stands for any. */
  boolean isAt(String host, int port) {
    Endpoint named = endpoint();
    // Clients differ in the port that they assume.
    return named != null
        && named.host().equals(host)
        && (port == 0 || named.port() == port || !authority().matches(".*:\\d+"));
  }

  boolean isLoopback() {
    Endpoint named = endpoint();
    return named != null && Hosts.isLoopback(named.host());
  }

  /** Whether it is no value that a client could make sense of. */
  boolean isMalformed() {
    return isProperty
        ? !Hosts.isValid(Hosts.normalize(value))
        : endpoint() == null || !value.equals(value.strip());
  }

  boolean isHttpUrl() {
    return value.startsWith("http://");
  }
}
