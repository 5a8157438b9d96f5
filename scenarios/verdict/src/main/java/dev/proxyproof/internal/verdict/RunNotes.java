package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.explain.Clients;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notes on how the lab ran the workload: where it helped, and what it ended early. */
final class RunNotes implements Consumer<Entry> {
  private static final int MAX_NOTES = 20;
  private static final Pattern JVM_CLIENT =
      Pattern.compile(
          "(?i)\\bjava\\b|^(Apache-|okhttp|Gradle|Reactor|JGit|Jetty|Vert\\.x|AHC|Ktor|Coursier)");
  private static final Pattern JVM_COMMAND =
      Pattern.compile("java|gradlew?|mvnw?|ant|sbt|kotlin|groovy|scala|jbang");

  /** The stores for which Ignition has a client that reads the proxy variables. */
  private static final Pattern IGNITION_STORE =
      Pattern.compile("storage\\.googleapis\\.com|.+\\.blob\\.core\\.windows\\.net");

  private enum Kind {
    PROPERTIES(
        "by a JVM that the lab gave proxy properties; most sites set only variables",
        "run it with run.proxyEnv: variables; if it then goes direct, make it read https_proxy, or tell its users to set -Dhttps.proxyHost"),
    CA(
        "under interception by a client that the lab gave CA settings; most sites change only the system's bundle",
        "run it with run.trust: system; if it then refuses the certificate, make it read the system's bundle, or tell its users how to add their CA"),
    VARIABLES(
        "in a run of Ignition that the lab gave proxy variables; a booting machine has none",
        "run it with run.proxyEnv: false; if it then goes direct, give Ignition the object's https URL");

    private final String how;
    private final String remedy;

    Kind(String how, String remedy) {
      this.how = how;
      this.remedy = remedy;
    }
  }

  private record Help(Kind kind, @Nullable String userAgent) {}

  private final Map<Help, FetchGroup> helped = new LinkedHashMap<>();
  private final List<Finding> endings = new ArrayList<>();
  private boolean gaveProperties;
  private boolean gaveCaVariables;
  private boolean gaveVariables;
  private boolean ranIgnition;
  private boolean runsJvm;
  private boolean embedded;
  private String lastAgent = "";
  private boolean lastReadsSystemRoots;

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Entry.Start start) {
      PlacementKind placement = start.coverage().placement();
      Map<String, String> settings = placement.appliesSettings() ? start.settings() : Map.of();
      gaveProperties = "true".equals(settings.get("proxyEnv"));
      gaveCaVariables = "all".equals(settings.get("trust"));
      gaveVariables =
          settings.containsKey("env.https_proxy") || settings.containsKey("env.HTTPS_PROXY");
      runsJvm = JVM_COMMAND.matcher(settings.getOrDefault("command", "")).matches();
      embedded = placement.equals(PlacementKind.IN_JVM) || placement.equals(PlacementKind.EMBEDDED);
    } else if (entry instanceof Attempt attempt) {
      ranIgnition |= gaveVariables && isIgnition(attempt);
      if (attempt.route() == Route.PROXY && attempt.isAnswered()) {
        noteHelp(attempt);
      }
    } else if (entry instanceof Entry.End end && end.stop() == Entry.Stop.EXPECTATIONS) {
      endedEarly(
          end,
          "the workload was ended once its rules were met",
          null,
          "set run.until: exit, if it can end by itself");
    } else if (entry instanceof Entry.Event event
        && event.kind().equals(Entry.Event.CHILDREN_ENDED)) {
      endedEarly(
          event,
          "children that outlived the command were ended",
          event.fields().get("children"),
          "make the command wait for its children, or raise run.linger");
    }
  }

  private void noteHelp(Attempt attempt) {
    // JvmFindings remarks on the help that a test's own JVM gets.
    if (embedded && Hosts.isLoopback(String.valueOf(attempt.clientAddress()))) {
      return;
    }
    String agent = Objects.requireNonNullElse(attempt.userAgent(), "");
    if (gaveProperties
        && (JVM_CLIENT.matcher(agent).find()
            || (runsJvm && attempt.kind() == Attempt.Kind.REQUEST && !readsSystemRoots(agent)))) {
      keep(Kind.PROPERTIES, attempt);
    }
    if (gaveCaVariables
        && attempt.kind() == Attempt.Kind.REQUEST
        && "corporate".equals(attempt.detail(Detail.CA))
        && !readsSystemRoots(agent)) {
      keep(Kind.CA, attempt);
    }
    if (ranIgnition
        && attempt.kind() == Attempt.Kind.REQUEST
        && !isIgnition(attempt)
        && IGNITION_STORE.matcher(String.valueOf(attempt.host())).matches()) {
      keep(Kind.VARIABLES, attempt);
    }
  }

  private static boolean isIgnition(Attempt attempt) {
    return String.valueOf(attempt.userAgent()).startsWith("Ignition/");
  }

  /** Remembers the last answer, as most requests come from the client that made the one before. */
  private boolean readsSystemRoots(String agent) {
    if (!agent.equals(lastAgent)) {
      lastAgent = agent;
      lastReadsSystemRoots = Clients.readsSystemRoots(agent);
    }
    return lastReadsSystemRoots;
  }

  private void keep(Kind kind, Attempt attempt) {
    Help help = new Help(kind, attempt.userAgent());
    if (helped.size() < MAX_NOTES || helped.containsKey(help)) {
      helped.computeIfAbsent(help, key -> new FetchGroup(Fetch.of(attempt))).add(Fetch.of(attempt));
    }
  }

  private void endedEarly(Entry entry, String what, @Nullable String from, String remedy) {
    if (endings.size() < MAX_NOTES) {
      endings.add(
          new Finding(
              FindingCode.ENDED_EARLY,
              null,
              what + ", so a later bypass would not show",
              null,
              from == null ? Senders.NONE : new Senders(List.of(from), true, List.of()),
              remedy,
              List.of(entry.seq()),
              1,
              Finding.NO_RULE));
    }
  }

  List<Finding> list() {
    List<Finding> notes = new ArrayList<>(endings);
    helped.forEach(
        (help, group) ->
            notes.add(
                Finding.note(
                    FindingCode.ASSISTED,
                    group,
                    group.last().target() + " was fetched " + help.kind().how,
                    help.kind().remedy)));
    return notes;
  }
}
