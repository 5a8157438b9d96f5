package dev.proxyproof.internal.placement.gateway;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.placement.SystemTools;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A running dnsmasq, which ends with the lab, however that ends. */
final class Dnsmasq implements AutoCloseable {
  private static final String READY = "DHCP, IP range";
  private static final int POLL_MILLIS = 100;

  private final Process process;
  private final InputStream log;
  private volatile boolean closed;

  /**
   * Returns once it listens.
   *
   * @param poll called at short intervals while it runs
   * @param onEnd gets its exit status, if it ends before it is closed
   */
  Dnsmasq(List<String> options, Runnable poll, IntConsumer onEnd) throws IOException {
    // In a session of its own, Ctrl-C does not reach it ahead of the lab.
    List<String> command =
        new ArrayList<>(
            List.of(
                SystemTools.require("setsid"),
                SystemTools.require("setpriv"),
                "--pdeathsig",
                "TERM",
                SystemTools.require("dnsmasq")));
    command.addAll(options);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C");
    CompletableFuture<Process> started = new CompletableFuture<>();
    CompletableFuture<Boolean> ready = new CompletableFuture<>();
    // The kernel sends that signal when the starting thread ends, so this one stays.
    new LabThread("dhcp", () -> watch(builder, started, ready, poll, onEnd)).start();
    try {
      process = started.join();
      log = process.getInputStream();
      String last = "it said nothing";
      for (String line = readLine(); line == null || !line.contains(READY); line = readLine()) {
        if (line == null) {
          throw new IOException(last);
        }
        last = line.isBlank() || line.contains("FAILED to start") ? last : line;
      }
      ready.complete(true);
    } catch (CompletionException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      ready.complete(false);
    }
  }

  private void watch(
      ProcessBuilder builder,
      CompletableFuture<Process> started,
      CompletableFuture<Boolean> ready,
      Runnable poll,
      IntConsumer onEnd) {
    try {
      Process running = builder.start();
      started.complete(running);
      if (ready.join()) {
        while (!running.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          poll.run();
        }
        if (!closed) {
          onEnd.accept(running.exitValue());
        }
      }
    } catch (IOException | InterruptedException e) {
      started.completeExceptionally(e);
    }
  }

  /** The lines that it has logged since the last call. It writes each in one piece. */
  List<String> newLines() throws IOException {
    List<String> lines = new ArrayList<>();
    while (log.available() > 0) {
      lines.add(Objects.requireNonNullElse(readLine(), ""));
    }
    return lines;
  }

  private @Nullable String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = log.read(); c != '\n'; c = log.read()) {
      if (c < 0) {
        return null;
      }
      line.append((char) c);
    }
    return line.toString();
  }

  /** Its last lines can still be read. */
  @Override
  public void close() {
    closed = true;
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
    process.toHandle().destroyForcibly();
  }
}
