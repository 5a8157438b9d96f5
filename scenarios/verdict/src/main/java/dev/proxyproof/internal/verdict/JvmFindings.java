package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.journal.Route;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What only a lab inside the test's JVM records: its help, children, older clients and failed
 * handlers.
 */
final class JvmFindings implements Consumer<Entry> {
  private static final int MAX_FINDINGS = 20;

  /** What a client causes that has neither the lab's proxy nor its CAs, or an older connection. */
  private static final Set<FindingCode> DUE_TO_AGE =
      EnumSet.of(
          FindingCode.BYPASS,
          FindingCode.NOT_SEEN,
          FindingCode.NOT_COMPLETED,
          FindingCode.UNTRUSTED_CA,
          FindingCode.TLS_FAILED,
          FindingCode.LOCAL_DNS);

  private final Map<Map<String, String>, Finding> children = new LinkedHashMap<>();
  private final Map<Map<String, String>, Finding> handlers = new LinkedHashMap<>();
  private @Nullable String olderClient;
  private @Nullable Attempt helped;
  private boolean gaveProperties;

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Entry.Start start) {
      gaveProperties =
          start.coverage().placement().equals(PlacementKind.IN_JVM)
              && "true".equals(start.settings().get("proxyEnv"));
    } else if (entry instanceof Entry.Event event) {
      event(event);
    } else if (gaveProperties
        && helped == null
        && entry instanceof Attempt attempt
        && attempt.route() == Route.PROXY
        && attempt.isAnswered()
        && Hosts.isLoopback(String.valueOf(attempt.clientAddress()))) {
      helped = attempt;
    }
  }

  private void event(Entry.Event event) {
    Map<String, String> fields = event.fields();
    if (event.kind().equals(Entry.Event.CHILD_PROCESS) && children.size() < MAX_FINDINGS) {
      String program = fields.get("program");
      children.putIfAbsent(
          fields,
          finding(
              FindingCode.CHILD_PROCESS,
              event,
              program + " was started outside the lab, so a bypass of its own would not show",
              "on Linux, set run.children.sandbox: true to record its traffic;"
                  + " if it uses no network, add "
                  + program
                  + " to run.children.ignore"));
    } else if (event.kind().equals(Entry.Event.HANDLER_FAILED) && handlers.size() < MAX_FINDINGS) {
      handlers.putIfAbsent(
          fields,
          finding(
              FindingCode.HANDLER_FAILED,
              event,
              "the handler for " + fields.get("host") + " threw " + fields.get("exception"),
              "mend the request or the handler; to stage an error, return Reply.status(500)"));
    } else if (event.kind().equals(Entry.Event.OLDER_CLIENT) && olderClient == null) {
      olderClient = fields.get("client");
    }
  }

  private static Finding finding(
      FindingCode code, Entry.Event event, String message, String remedy) {
    String from = event.fields().get("from");
    return new Finding(
        code,
        event.fields().get("host"),
        message,
        null,
        from == null ? Senders.NONE : new Senders(List.of(from), true, List.of()),
        remedy,
        List.of(event.seq()),
        1,
        Finding.NO_RULE);
  }

  /** Adds its own, and names an older client ahead of the remedies that would blame its code. */
  void addTo(List<Finding> findings) {
    if (olderClient != null) {
      String first =
          "a client ("
              + olderClient
              + ") was built before the lab started, so it may lack the lab's proxy and CAs;"
              + " set proxyproof.session.enabled=true in junit-platform.properties, or build it later."
              + " If this finding stays: ";
      findings.replaceAll(
          each -> DUE_TO_AGE.contains(each.code()) ? each.withRemedy(first + each.remedy()) : each);
    }
    if (helped != null) {
      // As an open note it would fail every strict test that keeps the defaults.
      findings.add(
          Finding.ofRun(
                  FindingCode.ASSISTED,
                  "the lab gave the test's JVM proxy properties; most sites set only variables",
                  "to test with variables alone, set run.proxyEnv: variables",
                  List.of(helped.seq()))
              .as(Finding.Severity.REMARK));
    }
    findings.addAll(children.values());
    findings.addAll(handlers.values());
  }
}
