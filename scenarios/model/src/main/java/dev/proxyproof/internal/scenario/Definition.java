package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.document.Node;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A scenario with the document that it was bound from, so that more can be laid over it.
 *
 * @param caseName null for a scenario without cases
 * @param casesLeftOut whether the file has cases, and none of them is laid over it
 */
public record Definition(
    @Nullable String caseName, Node source, Scenario scenario, boolean casesLeftOut) {
  /** Binds a document that has no {@code cases}. */
  @SuppressWarnings("ReferenceEquality") // Comparing whole documents is slow in a cold JVM.
  public static Definition of(@Nullable String caseName, Node source) {
    Scenario scenario = Binder.bind(source, Scenario.class);
    Node derived = InstallSettings.derive(VmSettings.overDefaults(source), scenario);
    if (derived != source) {
      scenario = Binder.bind(derived, Scenario.class);
    }
    if (scenario.cluster() != null) {
      derived = scenario.cluster().withImpliedKeys(derived, scenario);
      scenario = Binder.bind(derived, Scenario.class);
    }
    Placeholders.check(derived, scenario);
    return new Definition(caseName, source, scenario, false);
  }

  /** Every default. */
  public static Definition empty() {
    return of(null, Node.of(Map.of(), SourceLocation.named("scenario")));
  }

  /** This with more keys laid over it: maps merge, and lists replace. */
  public Definition with(Node overlay) {
    Definition next = of(caseName, source.overlay(overlay));
    return casesLeftOut ? next.leavingCasesOut() : next;
  }

  /**
   * For a workload that stands for a machine's initramfs. An install config's proxy and trust
   * bundle reach that through the stub alone; the scenario's own keys still win.
   */
  public Definition inInitramfs() {
    if (scenario.installConfig() == null) {
      return this;
    }
    Node bare =
        Node.of(Map.of("run", Map.of("proxyEnv", false, "trust", "public")), source.place());
    return with(bare.overlay(source));
  }

  Definition leavingCasesOut() {
    return new Definition(caseName, source, scenario, true);
  }

  /** The case as a journal's start entry has it. */
  public @Nullable String recordedCase() {
    return casesLeftOut ? "" : caseName;
  }
}
