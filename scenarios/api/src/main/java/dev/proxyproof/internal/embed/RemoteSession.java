package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.internal.workload.image.PackedScenario;
import java.util.ArrayList;
import java.util.List;

/**
 * A running lab in a container. Its journal is judged in this JVM, so this keeps a copy of its
 * scenario in step with it.
 */
public final class RemoteSession {
  private final ControlClient control;
  private final Definition first;
  private Definition definition;
  private ScenarioLayers lasting = ScenarioLayers.EMPTY;

  public RemoteSession(ControlClient control, Definition first) {
    this.control = control;
    this.first = first;
    definition = first;
  }

  public ControlClient control() {
    return control;
  }

  public synchronized Scenario scenario() {
    return definition.scenario();
  }

  /** All that clients have sent so far. */
  public synchronized Snapshot snapshot() {
    List<Entry> entries = new ArrayList<>();
    control.journal(entries::add);
    // The container was given the scenario with its case already laid over it.
    entries.replaceAll(
        entry -> entry instanceof Entry.Start start ? start.withCase(first.recordedCase()) : entry);
    return new Snapshot(scenario(), List.copyOf(entries));
  }

  /** Changes the scenario until the next reset. */
  public synchronized void update(ScenarioLayers changes) {
    Scenario before = scenario();
    Node keys = changes.asUpdate(definition.source());
    Definition next = definition.with(keys);
    control.update(PackedScenario.inlined(keys, next));
    definition = next;
    if (!before.demandsTheSameAs(scenario())) {
      snapshot().requireNothingExcused(before);
    }
  }

  /** Changes the scenario, and does so again at each reset. */
  public synchronized void updateForGood(ScenarioLayers changes) {
    update(changes);
    lasting = lasting.with(changes.steps());
  }

  public synchronized void reset() {
    Node keys = lasting.overlay(first.source());
    Definition next = first.with(keys);
    control.reset(PackedScenario.inlined(keys, next));
    definition = next;
  }
}
