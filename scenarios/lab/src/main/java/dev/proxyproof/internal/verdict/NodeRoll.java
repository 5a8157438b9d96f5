package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Which of the expected nodes have asked the Kubernetes API to join. */
final class NodeRoll implements Consumer<Entry> {
  private final Set<String> absent = new LinkedHashSet<>();
  private final boolean expectsAny;

  NodeRoll(Scenario scenario) {
    if (scenario.kubernetes() != null) {
      absent.addAll(scenario.kubernetes().expectedNodes());
    }
    expectsAny = !absent.isEmpty();
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Entry.Event event && event.kind().equals(Entry.Event.NODE)) {
      absent.remove(event.fields().get("name"));
    }
  }

  boolean expectsAny() {
    return expectsAny;
  }

  boolean isComplete() {
    return absent.isEmpty();
  }

  List<Finding> missing(List<Finding> others) {
    String remedy =
        others.stream()
            .filter(finding -> finding.isError() && finding.host() != null)
            .findFirst()
            .map(finding -> "fix this first: " + finding.message())
            .orElse("no route failed; check that the node started, and the name that it gives");
    return absent.stream()
        .map(name -> "node " + name + " never asked to join")
        .map(message -> Finding.ofRun(Code.NODE_MISSING, message, remedy, List.of()))
        .toList();
  }
}
