package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.scenario.VmSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A booting guest. Its console decides how it ended, and QEMU's exit status only whether it ran.
 */
final class RunningGuest implements Workload.Running {
  private static final Duration PROGRESS_EVERY = Duration.ofSeconds(15);
  private static final Pattern ABOUT_IMAGE =
      Pattern.compile("(?i)id=root|drive=root|load kernel|kernel header|ELF|initrd");

  private final VmWorkload workload;
  private final Workload.Running qemu;
  private final ConsolePipe console;
  private final Path qemuLog;
  private final Closer closer;
  private final long began = System.nanoTime();
  private long reports;
  private long lastBusy = began;
  private @Nullable Integer status;
  private boolean concluded;

  /**
   * The closer has QEMU last, so that its console and sockets are read to their end once it has
   * gone.
   */
  RunningGuest(
      VmWorkload workload,
      Workload.Running qemu,
      ConsolePipe console,
      Path qemuLog,
      Closer closer) {
    this.workload = workload;
    this.qemu = qemu;
    this.console = console;
    this.qemuLog = qemuLog;
    this.closer = closer;
  }

  @Override
  public boolean awaitEnd(Duration limit) throws InterruptedException {
    boolean stopped = qemu.awaitEnd(limit);
    if (stopped && !Objects.equals(qemu.exitStatus(), 0)) {
      concluded = true;
      throw whyQemuFailed();
    }
    BootReport report = workload.report;
    long now = System.nanoTime();
    if (!report.isDone() && report.said(ConsoleSignal.FATAL) == null) {
      lastBusy = now;
    }
    // An error, or a fetch, may follow the last words closely.
    boolean lingered = now - lastBusy > workload.lab.scenario().run().linger().toNanos();
    if (stopped
        || lingered
        || console.hasFailed()
        || report.said(ConsoleSignal.NO_BOOT_LOADER) != null) {
      conclude(true);
      return true;
    }
    showProgress(Duration.ofNanos(now - began));
    return false;
  }

  private void showProgress(Duration running) {
    if (running.dividedBy(PROGRESS_EVERY) > reports) {
      reports = running.dividedBy(PROGRESS_EVERY);
      List<String> tail = workload.console.tail();
      workload.log.accept(
          "proxyproof: booting for "
              + running.toSeconds()
              + "s: "
              + (tail.isEmpty()
                  ? "the console is silent"
                  : Printable.of(tail.get(tail.size() - 1).strip(), 100)));
    }
  }

  private RuntimeException whyQemuFailed() {
    List<String> lines =
        TextFiles.read(qemuLog, "QEMU's output")
            .lines()
            .filter(line -> !line.matches("(?i).*(warning:|falling back|\\bkvm\\b).*"))
            .toList();
    String said =
        lines.isEmpty()
            ? "exit status " + qemu.exitStatus()
            : workload.console.shown(String.join("; ", lines));
    if (workload.console.tail().isEmpty() && ABOUT_IMAGE.matcher(said).find()) {
      return workload.files.bad(
          "",
          "QEMU cannot load the image ("
              + said.replaceFirst(".*(id|drive)=root.*?: ", "")
              + "); build or download it again");
    }
    return new CannotRun(
        "QEMU failed ("
            + said
            + "); "
            + (said.matches("(?i).*(bios|romfile).*")
                ? "install its firmware, as with: sudo apt install seabios"
                : "check that this machine has run.vm.memory free, and try run.vm.emulate: true"));
  }

  /** Ends QEMU, and judges all that the guest said. */
  private void conclude(boolean byItself) {
    concluded = true;
    closer.close();
    String noLoader = workload.report.said(ConsoleSignal.NO_BOOT_LOADER);
    if (noLoader != null && byItself) {
      boolean uefi = workload.vm.firmware() == VmSettings.Firmware.UEFI;
      throw workload.files.bad(
          "disk",
          "the firmware cannot boot "
              + workload.vm.disk()
              + "; name an image with a boot loader, or try firmware: "
              + (uefi ? "bios" : "uefi"));
    }
    BootFailure failure =
        BootFailure.of(workload.report, workload.console, byItself, workload.lacksUserData());
    if (failure != null) {
      workload.lab.journal().problem(Entry.Event.GUEST_FAILED, failure.reason(), failure.remedy());
    }
    status = failure == null ? 0 : 1;
  }

  @Override
  public @Nullable Integer exitStatus() {
    return status;
  }

  @Override
  public void close() {
    if (concluded) {
      closer.closeQuietly();
    } else {
      conclude(false);
    }
  }
}
