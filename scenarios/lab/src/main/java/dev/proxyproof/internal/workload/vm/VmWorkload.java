package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.placement.sandbox.Sandbox;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.scenario.VmSettings;
import dev.proxyproof.internal.workload.command.CommandWorkload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One boot of {@code run.vm}, in a sandbox of its own. */
public final class VmWorkload implements Workload, AutoCloseable {
  final LabCore lab;
  final VmSettings vm;
  final BootFiles files;
  final BootReport report;
  final GuestConsole console;
  final Consumer<String> log;

  private final CloudIdentity cloud;
  private final Environment environment;
  private final Map<String, String> variables;
  private final @Nullable Path consoleFile;
  private final Sandbox sandbox;
  private volatile boolean gotUserData;

  /**
   * Refuses what cannot boot here.
   *
   * @param log takes lines of progress
   */
  public VmWorkload(LabCore lab, @Nullable Path consoleFile, Consumer<String> log) {
    this.lab = lab;
    this.consoleFile = consoleFile;
    this.log = log;
    vm = Objects.requireNonNull(lab.scenario().run().vm());
    files = new BootFiles(vm, lab.definition().source().at("run.vm"));
    report = new BootReport(vm.done(), vm.failed());
    console = new GuestConsole(report, new ConsoleSecrets(lab.scenario()));
    cloud = CloudIdentity.of(lab.scenario().cloud());
    environment = new Environment(lab, LabView.IN_NAMESPACE);
    variables = environment.askedFor();
    check();
    sandbox = new Sandbox(new Sandbox.Guest(cloud.address(), cloud.dns()));
  }

  private void check() {
    files.check();
    variables.forEach(
        (name, value) -> {
          if (!name.matches("[A-Za-z_]\\w*") || !value.matches("[^\"\\\\\\p{Cntrl}]*")) {
            throw bad(
                List.of("run", "env", name),
                "a VM's variable has letters, digits and _ in its name, and no \", \\ or line break in its value; set others from its user data");
          }
        });
    if (cloud.address().equals(cloud.instance().gateway())) {
      throw bad(
          List.of("cloud", "instance", "privateIp"),
          "this is the address of the VM's router; choose another in its subnet");
    }
    if ((Integer.parseInt(cloud.instance().mac().substring(0, 2), 16) & 1) != 0) {
      throw bad(
          List.of("cloud", "instance", "mac"),
          "a network card cannot have a multicast address; begin it with 02");
    }
    QemuCommand.requireInstalled(vm);
  }

  private BadInput bad(List<String> keys, String message) {
    return new BadInput(lab.definition().source().closest(keys).place(), message);
  }

  /** Opens the lab's listeners. Close the result before this. */
  public Placement attach() {
    return sandbox.attach(lab);
  }

  /** For the journal's start entry. The lab does not know what a program in the guest was given. */
  public Map<String, String> settings() {
    Map<String, String> settings = environment.settings(List.of());
    settings.remove("proxyEnv");
    settings.replace("trust", "all", "system");
    return settings;
  }

  @Override
  public Running start() {
    lab.journal()
        .subscribe(
            entry -> {
              if (!gotUserData && entry instanceof Attempt attempt && cloud.gaveUserData(attempt)) {
                gotUserData = true;
              }
            });
    Closer closer = new Closer();
    try {
      return boot(closer);
    } catch (IOException | RuntimeException e) {
      closer.closeQuietly();
      throw e instanceof RuntimeException known
          ? known
          : new CannotRun(
              "the VM could not be set up ("
                  + e
                  + "); free some space, or set -Djava.io.tmpdir to a short path",
              e);
    }
  }

  private Running boot(Closer closer) throws IOException {
    LazyFolder folder = closer.add(LazyFolder.temporary());
    String append = vm.append() == null ? null : lab.expand(vm.append(), LabView.IN_NAMESPACE);
    List<String> command =
        new QemuCommand(vm, files, folder).words(cloud, cas(), variables, append);
    Writer saved =
        closer.add(
            consoleFile == null ? Writer.nullWriter() : Files.newBufferedWriter(consoleFile));
    ConsolePipe serial = closer.add(new ConsolePipe(folder.get(), console, saved));
    closer
        .add(new GuestLink(lab))
        .listen(
            folder.get(),
            cloud,
            lab.scenario().network().direct() == NetworkSettings.Direct.BLACKHOLE);
    Path qemuLog = folder.get().resolve("qemu.log");
    Running qemu =
        closer.add(
            new CommandWorkload(lab, sandbox, command)
                .output(qemuLog, qemuLog)
                .env(
                    inherited -> {
                      // The scenario's variables are the guest's. The disk's changes go to TMPDIR.
                      inherited.clear();
                      inherited.putAll(System.getenv());
                      inherited.put("TMPDIR", folder.get().toString());
                    })
                .start());
    return new RunningGuest(this, qemu, serial, qemuLog, closer);
  }

  /** A guest has the public roots already. */
  private List<String> cas() {
    return switch (lab.scenario().run().trust()) {
      case NONE -> List.of();
      case PUBLIC -> List.of(lab.authorities().lab().pem());
      case ALL, SYSTEM ->
          List.of(lab.authorities().lab().pem(), lab.authorities().corporate().pem());
    };
  }

  boolean lacksUserData() {
    return lab.scenario().cloud().userData() != null && !gotUserData;
  }

  /** Logs the last lines of the console. */
  public void showConsoleEnd() {
    List<String> tail = console.tail();
    if (!tail.isEmpty()) {
      log.accept("proxyproof: the guest's console ended with:");
      tail.forEach(line -> log.accept("  | " + Printable.of(line, 200)));
    }
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
