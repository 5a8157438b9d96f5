package dev.proxyproof.internal.workload.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.placement.sandbox.NamespaceErrors;
import dev.proxyproof.internal.placement.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running command with all its descendants, in mount and PID namespaces of their own. */
final class RunningCommand implements Workload.Running {

  /** Between asking the processes to end and making them. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final LazyFolder folder;
  private final Path notes;
  private final Process process;
  private boolean ended;

  /** Whether the thread was interrupted during the clean-up, which goes on all the same. */
  private boolean interrupted;

  RunningCommand(
      Sandbox sandbox,
      CommandWorkload workload,
      Map<String, String> variables,
      @Nullable String trustBundle,
      LazyFolder folder)
      throws IOException {
    this.folder = folder;
    notes = folder.get();
    ProcessBuilder builder = new ProcessBuilder(sandbox.enter());
    // Variables that are inherited unchanged keep their bytes. The script sets the others, in
    // UTF-8.
    Map<String, String> added = new LinkedHashMap<>(variables);
    builder
        .environment()
        .entrySet()
        .removeIf(
            each ->
                !(InitScript.shellKeeps(each.getKey())
                    && added.remove(each.getKey(), each.getValue())));
    String script =
        InitScript.script(
            notes, Mounts.plan(folder, trustBundle), sandbox.user(), added, workload.command);
    builder.command().addAll(List.of(SystemTools.require("setpriv"), "--pdeathsig=KILL", "--"));
    builder
        .command()
        .addAll(List.of(SystemTools.require("unshare"), "--mount", "--pid", "--kill-child", "--"));
    if (!sandbox.user().hasTerminal() || !workload.in.equals(ProcessBuilder.Redirect.INHERIT)) {
      // Or a script's "kill 0" would reach the lab. At a terminal it must stay in the foreground.
      builder.command().add(SystemTools.require("setsid"));
    }
    builder.command().add(SystemTools.require("sh"));
    builder.command().add(folder.write("init", script.getBytes(UTF_8)).toAbsolutePath().toString());
    if (!workload.folder.toString().isEmpty()) {
      builder.directory(workload.folder.toFile());
    }
    process =
        startTied(
            builder
                .redirectInput(workload.in)
                .redirectOutput(workload.out)
                .redirectError(workload.err));
    sandbox.watch(process, variables);
  }

  /** The kernel kills it when the thread that started it dies, so that thread waits for it. */
  private static Process startTied(ProcessBuilder builder) throws IOException {
    CompletableFuture<Process> started = new CompletableFuture<>();
    Runnable parent =
        () -> {
          try {
            Process process = builder.start();
            started.complete(process);
            process.onExit().join();
          } catch (IOException | RuntimeException e) {
            started.completeExceptionally(e);
          }
        };
    new LabThread("workload", parent).start();
    try {
      return started.join();
    } catch (CompletionException e) {
      throw new IOException(e.getCause());
    }
  }

  static CannotRun failure(IOException e) {
    boolean exhausted = String.valueOf(e.getMessage()).contains("Too many open files");
    return new CannotRun(
        exhausted
            ? "the lab ran out of file descriptors; raise its limit (ulimit -n), and run again"
            : "the workload could not be started (" + e.getMessage() + ")",
        e);
  }

  @Override
  public boolean awaitEnd(Duration limit) throws InterruptedException {
    ended = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
    return ended;
  }

  @Override
  public boolean wasInterrupted() {
    return noted(InitScript.INTERRUPTED);
  }

  @Override
  public List<String> children() {
    return members().stream()
        .map(child -> child.info().command().orElse("?").replaceFirst(".*/", ""))
        .distinct()
        .toList();
  }

  private boolean noted(String name) {
    return Files.exists(notes.resolve(name));
  }

  @Override
  public @Nullable Integer exitStatus() {
    try {
      String text =
          noted(InitScript.STATUS) ? Files.readString(notes.resolve(InitScript.STATUS)) : "";
      if (ended && !text.endsWith("\n")) {
        throw missingStatus();
      }
      return text.endsWith("\n") ? Integer.valueOf(text.strip()) : null;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Why the script ended without the command's status. */
  private CannotRun missingStatus() throws IOException {
    if (noted(InitScript.STARTED) || !Files.isDirectory(notes)) {
      return new CannotRun(
          "the sandbox was killed, or its temporary folder removed, while the workload ran; run it again");
    }
    return NamespaceErrors.ofNamespaces(
        new IOException(
            noted(InitScript.LOG)
                ? new String(Files.readAllBytes(notes.resolve(InitScript.LOG)), UTF_8)
                : "no mount and PID namespaces were made"));
  }

  /** Every process but the script. Orphans become its children, so none gets away. */
  private List<ProcessHandle> members() {
    return process.children().flatMap(ProcessHandle::descendants).toList();
  }

  private boolean waitFor(long millis) {
    try {
      return process.waitFor(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    }
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      terminate();
    }
    folder.close();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void terminate() {
    members().forEach(ProcessHandle::destroy);
    boolean gone = waitFor(GRACE.toMillis());
    // The script then ends by itself; killing it makes some versions of unshare complain.
    for (int round = 0; !gone && round < 10; round++) {
      members().forEach(ProcessHandle::destroyForcibly);
      gone = waitFor(100);
    }
    if (!gone) {
      process.children().forEach(ProcessHandle::destroyForcibly);
      waitFor(GRACE.toMillis());
      process.destroyForcibly();
    }
  }
}
