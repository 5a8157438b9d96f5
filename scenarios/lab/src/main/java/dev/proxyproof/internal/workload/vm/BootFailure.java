package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.Printable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a boot does not count as done, and the next step. */
record BootFailure(String reason, String remedy) {
  private static final String READ = "read its console, which --out keeps in console.log";
  private static final int WIDTH = 200;

  /**
   * Null for a guest that reported done, and nothing else.
   *
   * @param stopped whether the guest stopped by itself
   */
  static @Nullable BootFailure of(
      BootReport report, GuestConsole console, boolean stopped, boolean lacksUserData) {
    String noSource = report.said(ConsoleSignal.NO_DATA_SOURCE);
    if (noSource != null) {
      return new BootFailure(
          "cloud-init found no data source: " + quote(console, noSource),
          "let it reach the metadata service directly, and check that the image's datasource_list has the cloud of cloud.provider");
    }
    String failure = report.firstFailure();
    if (failure != null) {
      return new BootFailure("the guest reported a failure: " + quote(console, failure), READ);
    }
    if (report.isDone()) {
      return lacksUserData
          ? new BootFailure(
              "the guest reported done, and never fetched its user data",
              "boot an image that is built for the cloud of cloud.provider, and has not been booted before")
          : null;
    }
    List<String> tail = console.tail();
    String last =
        tail.isEmpty()
            ? "; its console was silent"
            : "; its last line was " + quote(console, tail.get(tail.size() - 1));
    String quoted = report.quotedDone();
    String howToReport =
        quoted != null
            ? "the line "
                + quote(console, quoted)
                + " did not count, as it only quotes the words for done; "
                + READ
            : READ
                + ". It must print to ttyS0, and unless cloud-init or Ignition ends with its usual line, run.vm.done must name one";
    return stopped
        ? new BootFailure(
            "the guest powered off or rebooted before it reported done" + last, howToReport)
        : new BootFailure(
            "the guest had not reported done at its time limit" + last,
            "raise run.timeout if it was still booting, or " + howToReport);
  }

  private static String quote(GuestConsole console, String line) {
    return "\"" + Printable.of(console.shown(line).strip(), WIDTH) + "\"";
  }
}
