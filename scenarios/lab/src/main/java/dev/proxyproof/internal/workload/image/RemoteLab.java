package dev.proxyproof.internal.workload.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.internal.serve.control.Token;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A lab in a container of its own, whose entries are copied into a journal here. That journal's
 * session writes the same start entry and preflight as the container's, so the numbers agree.
 */
public final class RemoteLab implements Placement {
  static final String LABEL = "--label=dev.proxyproof.run";
  private static final String RECORDING = "/tmp/recording";
  private static final long START_SECONDS = 120;

  final Definition definition;
  private final Journal journal;
  private final Consumer<String> progress;
  final Docker docker;
  final ControlClient control;
  private final Entry.Start start;
  private final FetchJoiner fetches = new FetchJoiner(finished -> {});
  private final String token = UUID.randomUUID().toString();
  final String lab = "proxyproof-lab-" + UUID.randomUUID();

  /** The containers to remove, the latest first. */
  final Deque<String> created = new ArrayDeque<>();

  private boolean following;

  /**
   * Fetches the workload's image, and starts the lab's container.
   *
   * @param record whether the lab stores what real hosts answer
   */
  public RemoteLab(
      Definition definition, Journal journal, Consumer<String> progress, boolean record) {
    this.definition = definition;
    this.journal = journal;
    this.progress = progress;
    docker = new Docker(progress);
    try {
      docker.require(Objects.requireNonNull(definition.scenario().run().image()));
      control = startLab(record);
      List<Entry> entries = new ArrayList<>();
      control.journal(entries::add);
      start = (Entry.Start) entries.get(0);
    } catch (IOException | RuntimeException e) {
      close();
      throw e instanceof IOException io ? new UncheckedIOException(io) : (RuntimeException) e;
    }
  }

  @Override
  public Coverage coverage() {
    return start.coverage();
  }

  /** What the lab gives its workload, for the start entry. */
  public Map<String, String> settings() {
    return start.settings();
  }

  /** The lab's CA certificates, as {@code ca.pem} has them. */
  public String caBundle() {
    return Docker.run("exec", lab, "cat", "/out/ca.pem") + "\n";
  }

  /** The lab writes its recording's index as it stops. The folder must not exist yet. */
  public void stopAndCopyRecording(Path folder) {
    Docker.run("stop", "-t", Long.toString(START_SECONDS), lab);
    Docker.run("cp", lab + ":" + RECORDING, folder.toAbsolutePath().toString());
  }

  private ControlClient startLab(boolean record) throws IOException {
    String image = LabImage.obtain(docker);
    docker.require(image);
    String host = docker.host();
    // Without an address, the port is open on all of the engine's. It needs the token either way.
    String publish = (Hosts.isLoopback(host) ? "127.0.0.1::" : "") + LabContainer.CONTROL_PORT;
    ProcessBuilder create =
        Docker.command("create", LABEL, "--name", lab, "--cap-add=NET_ADMIN", "--dns-search=.");
    create.command().addAll(List.of("--publish", publish, "--volume", LabContainer.SHARED));
    create.command().addAll(List.of("--log-driver=json-file", "--env", Token.VARIABLE));
    LabContainer.sysctls().forEach((k, v) -> create.command().add("--sysctl=" + k + "=" + v));
    create.command().addAll(List.of("--", image));
    create.command().addAll(LabContainer.SERVE);
    create.command().add("--out=/out");
    create.command().addAll(record ? List.of("--record=" + RECORDING) : List.of());
    create.environment().put(Token.VARIABLE, token);
    created.push(lab);
    Docker.run(create);
    try (PackedScenario packed = PackedScenario.of(definition)) {
      Docker.run("cp", packed.folder().toString(), lab + ":" + PackedScenario.DESTINATION);
    }
    Docker.run("start", lab);
    awaitReady();
    String bound = Docker.run("port", lab, Integer.toString(LabContainer.CONTROL_PORT));
    String port = bound.lines().findFirst().orElse("").replaceFirst(".*:", "");
    return ControlClient.at("http://" + host + ":" + port, token);
  }

  private void awaitReady() throws IOException {
    Process logs = Docker.start(Docker.command("logs", "--follow", lab).redirectErrorStream(true));
    logs.onExit().orTimeout(START_SECONDS, TimeUnit.SECONDS).whenComplete((p, e) -> logs.destroy());
    StringBuilder output = new StringBuilder();
    try (BufferedReader lines = logs.inputReader(UTF_8)) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.equals(LabContainer.READY)) {
          return;
        }
        output.append(line).append('\n');
      }
    } finally {
      logs.destroy();
    }
    throw LabContainer.failure(output.toString());
  }

  /** Copies entries as they come, to show attempts early. Draining gets whatever this misses. */
  synchronized void follow() {
    following = true;
    Runnable copying =
        () -> {
          try {
            control.follow(this::copyWhileFollowing);
          } catch (CannotRun | BadInput e) {
            System.getLogger("dev.proxyproof").log(System.Logger.Level.DEBUG, "not following", e);
          }
        };
    new LabThread("journal", copying).start();
  }

  private synchronized void copyWhileFollowing(Entry entry) {
    if (following) {
      copy(entry);
    }
  }

  /** It also stops following, so that nothing comes after the journal's end entry. */
  @Override
  public synchronized void drain() {
    following = false;
    control.journal(journal.lastSeq(), this::copy);
    // The lab goes on sending these, but their workload is gone.
    for (Fetch fetch : fetches.open(true)) {
      if (fetch.sending()) {
        journal.append(
            (seq, time) ->
                new Entry.Close(seq, time, fetch.attempt().seq(), 0, 0, 0, Entry.Ending.STOPPED));
      }
    }
  }

  private void copy(Entry entry) {
    if (entry.seq() > journal.lastSeq()) {
      fetches.accept(journal.append((seq, time) -> entry));
    }
  }

  /** The workload goes first, so that it is never without its lab. */
  @Override
  public void close() {
    for (String container : created) {
      try {
        Docker.run("rm", "--force", "--volumes", container);
      } catch (Docker.Refused e) {
        progress.accept("proxyproof: a container may remain; try: docker rm -fv " + container);
      }
    }
  }
}
