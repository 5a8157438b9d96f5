package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.net.Endpoint;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why a client used the proxy for a host that it should have reached directly. */
final class NoProxyRemedy {
  private static final List<String> VARIABLES = List.of("no_proxy", "NO_PROXY");

  private NoProxyRemedy() {}

  static String remedy(Attempt attempt, Endpoint target, Evidence evidence) {
    Clients.Guess guess = Clients.behind(attempt, evidence);
    if (guess != null && guess.certain() && guess.client().withoutList() != null) {
      return guess.client().withoutList();
    }
    if (guess != null && guess.certain() && guess.client().list() != null) {
      return "add \"" + target.host() + "\" to " + guess.client().list();
    }
    WorkloadProxySettings given = WorkloadProxySettings.of(evidence, attempt);
    String lost = lost(given, evidence, target);
    if (lost != null) {
      return lost;
    }
    if (given.isListUnknown()) {
      return "%s had another %s than the workload; make the parent that set it add \"%s\""
          .formatted(
              given.owner(), given.listName(), given.dialect().respell(target.host(), target));
    }
    Client client = given.client();
    String meant = NoProxyDialect.INTENDED.covering(given.list(), target);
    if (meant != null) {
      return missed(given, meant, target);
    }
    String unread = client == null ? null : unreadVariable(given, client, target);
    return unread != null
        ? unread
        : "add \"%s\" to %s"
            .formatted(given.dialect().respell(target.host(), target), given.listSetting());
  }

  /** The remedy where the process lost the list that covers the target; otherwise null. */
  private static @Nullable String lost(
      WorkloadProxySettings given, Evidence evidence, Endpoint target) {
    Client client = given.client();
    return given.isListAProperty() || given.exempting(target) != null
        ? null
        : given.lost(
            (client == null ? VARIABLES : client.noProxy())
                .stream()
                    .filter(
                        name -> covering(evidence.settings().get("env." + name), target) != null)
                    .toList());
  }

  private static @Nullable String covering(@Nullable String list, Endpoint target) {
    return NoProxyDialect.INTENDED.covering(Objects.requireNonNullElse(list, ""), target);
  }

  /** For an entry that was meant to cover the target. */
  private static String missed(WorkloadProxySettings given, String meant, Endpoint target) {
    Client client = given.client();
    String name = client == null ? "this client" : client.name();
    String obeyed = given.exempting(target);
    if (obeyed != null) {
      String other = VARIABLES.get(VARIABLES.get(0).equals(given.listName()) ? 1 : 0);
      return client == null
              && !given.isListAProperty()
              && covering(given.variables().get(other), target) == null
          ? "\"%s\" is only in %s, and some clients read %s; add it there too"
              .formatted(obeyed, given.listName(), other)
          : "\"%s\" in %s covers it, so %s did not use that list; exempt %s where the client is given its proxy"
              .formatted(obeyed, given.listName(), name, target.host());
    }
    String spelling = given.dialect().respell(meant, target);
    if (given.isListAProperty() && given.jvm().nonProxyHosts().contains(",")) {
      return "%s has commas, where a JVM wants | between entries; write it so, with \"%s\" among them"
          .formatted(given.listSetting(), spelling);
    }
    return spelling.equalsIgnoreCase(meant)
        ? "%s misses \"%s\" because of the blanks in %s; separate its entries with %s alone"
            .formatted(
                name,
                meant,
                given.listSetting(),
                given.isListAProperty() && given.jvm().source(JvmProperties.NON_PROXY_HOSTS) != null
                    ? "|"
                    : "commas")
        : "%s %s not take \"%s\" to cover %s; add \"%s\" to %s"
            .formatted(
                name,
                client == null ? "did" : "does",
                meant,
                target.host(),
                spelling,
                given.listSetting());
  }

  /** The remedy when the entry is in a variable that this client does not read; otherwise null. */
  private static @Nullable String unreadVariable(
      WorkloadProxySettings given, Client client, Endpoint target) {
    for (String variable : VARIABLES) {
      String entry = covering(given.variables().get(variable), target);
      if (entry != null) {
        String read =
            given.isListAProperty() || client.noProxy().isEmpty()
                ? JvmProperties.NON_PROXY_HOSTS
                : Objects.requireNonNullElse(given.listName(), client.noProxy().get(0));
        return "\"%s\" is in %s, and %s reads %s; add \"%s\" to that"
            .formatted(
                entry, variable, client.name(), read, given.dialect().respell(entry, target));
      }
    }
    return null;
  }
}
