package dev.proxyproof.internal.run;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.simulator.replay.Recorder;
import dev.proxyproof.internal.workload.image.RemoteLab;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code run --record}: what it changes in a scenario, and whether its runs got to their end. */
public final class RunRecorder implements AutoCloseable {
  private static final SourceLocation FLAG = SourceLocation.named("--record");

  private final Recorder recorder;
  private int runsLeft;
  private @Nullable String cutShort;

  /** Those of the run in progress, unless its lab is in a container. */
  private @Nullable RecordingGaps gaps;

  /** Takes the folder, for this many runs. */
  public RunRecorder(Path folder, int runs) {
    recorder = new Recorder(folder);
    runsLeft = runs;
  }

  /** A scenario file without its {@code replay} keys, whose folder may be the one to be made. */
  public static Node withoutReplay(Node document) {
    if (!(document instanceof Node.Mapping)) {
      return document;
    }
    Map<String, Node> cases = new LinkedHashMap<>(document.field("cases").values());
    cases.replaceAll((name, each) -> each.get("replay") == null ? each : each.with("replay", null));
    Node rest = document.with("replay", null);
    return cases.isEmpty() ? rest : rest.with("cases", cases);
  }

  /** The scenario with a proxy that reads all that it forwards. */
  public static Definition intercepting(Definition definition) {
    if (definition.scenario().proxy().upstream().isEmpty()) {
      throw new BadInput(
          FLAG,
          (definition.caseName() == null ? "the scenario" : "case '" + definition.caseName() + "'")
              + " lets the proxy reach no real host; list them, like proxy: {upstream: [github.com]}");
    }
    // A bare true would replace the scenario's own CA.
    Map<String, Object> everyHost = Map.of("enabled", true, "except", List.of());
    return definition.with(Node.of(Map.of("proxy", Map.of("intercept", everyHost)), FLAG));
  }

  void tap(LabCore lab) {
    gaps = RecordingGaps.tap(lab, recorder);
  }

  /** A lab in a container makes a recording of its own. */
  void collect(RemoteLab lab) {
    recorder.include(lab::stopAndCopyRecording);
  }

  void ended(RunSettings run, Workload.Result result) {
    if (gaps != null) {
      gaps.report();
      gaps = null;
    }
    runsLeft--;
    cutShort = cutShort != null ? cutShort : whyCutShort(run, result);
  }

  private static @Nullable String whyCutShort(RunSettings run, Workload.Result result) {
    Integer exit = result.exit();
    if (result.stop() == Entry.Stop.INTERRUPTED) {
      return "the run was interrupted";
    }
    if (result.stop() == Entry.Stop.TIMEOUT) {
      return "the run reached run.timeout";
    }
    if (exit == null) {
      return result.stop() == Entry.Stop.EXPECTATIONS ? null : "the workload did not run";
    }
    return run.exit().accepts(exit) ? null : "the workload exited with " + exit;
  }

  /** Saves the recording, and says on standard error how that went. True if it is whole. */
  public boolean finish() {
    Recorder.Saved saved =
        recorder.finish(cutShort == null && runsLeft > 0 ? "the run was interrupted" : cutShort);
    System.err.println(saved.summary());
    return saved.complete();
  }

  @Override
  public void close() {
    recorder.close();
  }
}
