package dev.proxyproof.internal.run;

import dev.proxyproof.internal.base.Durations;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.lab.Session;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.placement.loopback.LoopbackNetwork;
import dev.proxyproof.internal.placement.sandbox.Sandbox;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.NetworkVerdict;
import dev.proxyproof.internal.verdict.Reach;
import dev.proxyproof.internal.verdict.Verdict;
import dev.proxyproof.internal.workload.command.CommandWorkload;
import dev.proxyproof.internal.workload.ignition.IgnitionWorkload;
import dev.proxyproof.internal.workload.image.ImageWorkload;
import dev.proxyproof.internal.workload.image.RemoteLab;
import dev.proxyproof.internal.workload.vm.VmWorkload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs scenarios, one after another, each in the placement that its workload needs. */
public final class ScenarioRunner implements AutoCloseable {
  private final List<String> command;
  private final Consumer<String> log;
  private final BooleanSupplier interrupted;
  private @Nullable Sandbox sandbox;
  private @Nullable RunRecorder recorder;

  /**
   * A run that is over.
   *
   * @param exit null when the workload did not end by itself
   * @param settings what the workload was given, as the journal's start entry has it
   * @param caBundle what {@code ca.pem} holds
   */
  public record Finished(
      Verdict verdict,
      Reach reach,
      Entry.Stop stop,
      @Nullable Integer exit,
      Map<String, String> settings,
      Duration length,
      String caBundle) {
    public NetworkVerdict.Run forMatrix() {
      return new NetworkVerdict.Run(verdict, reach, exit);
    }
  }

  /**
   * How a workload runs that is one of many: without input, and without being recorded.
   *
   * @param output takes both of its streams; null drops them
   * @param untilWrongRoute whether to end it at the first wrong route that fails its verdict
   */
  public record Unattended(@Nullable Path output, boolean untilWrongRoute) {
    Path outputFile() {
      return output == null ? ProcessBuilder.Redirect.DISCARD.file().toPath() : output;
    }
  }

  /**
   * @param command replaces each scenario's workload, unless it is empty
   * @param log takes lines of progress, and Ignition's log
   */
  public ScenarioRunner(List<String> command, Consumer<String> log, BooleanSupplier interrupted) {
    this.command = command;
    this.log = log;
    this.interrupted = interrupted;
    // Its helper JVM then starts while this one reads the scenario.
    sandbox = command.isEmpty() ? null : new Sandbox();
  }

  /** Records these cases, which are about to be run. The caller closes the recorder. */
  public RunRecorder record(Path folder, List<Definition> cases) {
    recorder = new RunRecorder(folder, cases.size());
    return recorder;
  }

  /** Whether this scenario has anything to run. */
  public boolean hasWorkload(Scenario scenario) {
    return !command.isEmpty() || !scenario.run().command().isEmpty() || !isCommand(scenario.run());
  }

  /** The built-in fetch stage takes its proxy from its config alone. */
  public boolean readsVariables(Scenario scenario) {
    return isCommand(scenario.run()) || scenario.run().image() != null;
  }

  /** Whether the workload is a virtual machine, which no command has replaced. */
  public boolean bootsVm(Scenario scenario) {
    return command.isEmpty() && scenario.run().vm() != null;
  }

  private boolean isCommand(RunSettings run) {
    return !command.isEmpty()
        || (run.ignition() == null && run.image() == null && run.vm() == null);
  }

  /** The scenario as its workload meets it: Ignition, built in or real, runs in an initramfs. */
  public Definition forWorkload(Definition definition) {
    RunSettings run = definition.scenario().run();
    List<String> words = command.isEmpty() ? run.command() : command;
    boolean ignition = !words.isEmpty() && words.get(0).matches("(.*/)?ignition");
    return ignition || !readsVariables(definition.scenario())
        ? definition.inInitramfs()
        : definition;
  }

  /** Fills an empty journal from its start entry to its end, and judges it. */
  public Finished run(Definition definition, Journal journal) {
    return run(definition, journal, null);
  }

  /**
   * The same for a scenario that {@link #bootsVm}. Its console is saved in the file, if there is
   * one.
   */
  public Finished boot(Definition definition, Journal journal, @Nullable Path console) {
    RunWatcher watcher = new RunWatcher(definition.scenario(), journal, interrupted, false);
    try (LabCore lab = new LabCore(definition, journal);
        VmWorkload vm = new VmWorkload(lab, console, log);
        Placement placement = vm.attach()) {
      if (recorder != null) {
        recorder.tap(lab);
      }
      Workload.Result result =
          Session.begin(lab, placement, journal, vm.settings()).run(vm, watcher);
      if (recorder != null) {
        recorder.ended(definition.scenario().run(), result);
      }
      Finished finished = watcher.finished(result, lab.caBundle());
      if (!finished.verdict().succeeded() && result.stop() != Entry.Stop.INTERRUPTED) {
        vm.showConsoleEnd();
      }
      return finished;
    }
  }

  public Finished run(Definition given, Journal journal, @Nullable Unattended unattended) {
    Definition definition = forWorkload(given);
    Scenario scenario = definition.scenario();
    if (bootsVm(scenario)) {
      return boot(definition, journal, unattended == null ? null : unattended.output());
    }
    RunWatcher watcher =
        new RunWatcher(
            scenario, journal, interrupted, unattended != null && unattended.untilWrongRoute());
    RunRecorder recording = unattended == null ? recorder : null;
    Path output = unattended == null ? null : unattended.outputFile();
    if (isCommand(scenario.run())) {
      sandbox = sandbox == null ? new Sandbox() : sandbox;
    } else if (scenario.run().image() != null) {
      try (RemoteLab lab = new RemoteLab(definition, journal, log, recording != null)) {
        Workload.Result result =
            Session.beginRemote(definition, lab, journal, lab.settings())
                .run(new ImageWorkload(lab, output), watcher);
        Finished finished = watcher.finished(result, lab.caBundle());
        if (recording != null) {
          recording.collect(lab);
          recording.ended(scenario.run(), result);
        }
        return finished;
      }
    }
    try (LabCore lab = new LabCore(definition, journal)) {
      if (recording != null) {
        recording.tap(lab);
      }
      Workload.Result result =
          isCommand(scenario.run())
              ? runCommand(lab, Objects.requireNonNull(sandbox), watcher, output)
              : runIgnition(lab, watcher);
      if (recording != null) {
        recording.ended(scenario.run(), result);
      }
      if (result.leftChildren() && unattended == null) {
        log.accept(
            "proxyproof: children still ran "
                + Durations.format(scenario.run().linger())
                + " after the command, and were ended; wait for them, or raise run.linger");
      }
      return watcher.finished(result, lab.caBundle());
    }
  }

  private Workload.Result runCommand(
      LabCore lab, Sandbox network, Session.StopRequest stop, @Nullable Path output) {
    Environment environment = new Environment(lab, LabView.IN_NAMESPACE);
    List<String> words = command.isEmpty() ? environment.command() : command;
    CommandWorkload workload = new CommandWorkload(lab, network, words);
    if (command.isEmpty() && !lab.scenario().run().files().isEmpty()) {
      workload.in(lab.workdir());
    }
    if (output != null) {
      workload.output(output, output);
    }
    workload.check();
    try (Placement placement = network.attach(lab)) {
      return Session.begin(lab, placement, lab.journal(), environment.settings(words))
          .run(workload, stop);
    }
  }

  private Workload.Result runIgnition(LabCore lab, Session.StopRequest stop) {
    Map<String, String> settings = new Environment(lab, lab.view()).settings(List.of("ignition"));
    try (LoopbackNetwork network = new LoopbackNetwork(lab)) {
      return Session.begin(lab, network, lab.journal(), settings)
          .run(new IgnitionWorkload(lab, network, log), stop);
    }
  }

  @Override
  public void close() {
    if (sandbox != null) {
      sandbox.close();
    }
  }
}
