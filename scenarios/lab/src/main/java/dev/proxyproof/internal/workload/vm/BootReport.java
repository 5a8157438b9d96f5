package dev.proxyproof.internal.workload.vm;

import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a guest has said of its boot so far, from the lines of its console. */
final class BootReport {
  /**
   * What stands before words that are only quoted: the kernel's arguments, a script's text, or a
   * shell's trace, which may follow output that had no line break.
   */
  private static final Pattern QUOTING =
      Pattern.compile(
          "(?i)command line|\\b(echo|printf|final_message)\\b|(^|[\\]:] )\\++ |[^\\s+]\\+ ");

  private final Pattern done;
  private final @Nullable Pattern failed;
  private final Map<ConsoleSignal, String> first = new EnumMap<>(ConsoleSignal.class);
  private @Nullable String firstFailure;
  private @Nullable String quotedDone;
  private boolean promptSaysDone;

  BootReport(@Nullable String done, @Nullable String failed) {
    this.done = done == null ? ConsoleSignal.DONE.pattern() : Pattern.compile(done);
    this.failed = failed == null ? null : Pattern.compile(failed);
  }

  synchronized void line(String line) {
    promptSaysDone = false;
    for (ConsoleSignal signal : ConsoleSignal.values()) {
      if (signal != ConsoleSignal.DONE && signal.pattern().matcher(line).find()) {
        fail(signal, line);
      }
    }
    // A quoted failure counts too, as that errs on the safe side. Only the kernel's own arguments
    // do not.
    if (failed != null
        && failed.matcher(line).find()
        && !line.matches("(?i)\\[[ .\\d]+\\] (\\w+ )*command line.*")) {
      fail(ConsoleSignal.FATAL, line);
    }
    if (saysDone(line)) {
      first.putIfAbsent(ConsoleSignal.DONE, line);
    } else if (done.matcher(line).find()) {
      quotedDone = line;
    }
  }

  /** A line that has no end yet, such as a prompt. What follows on it may take it back. */
  synchronized void prompt(String start) {
    promptSaysDone = saysDone(start);
    if (start.matches("(\\(initramfs\\)|grub rescue>) *")) {
      line(start);
    }
  }

  private void fail(ConsoleSignal signal, String line) {
    first.putIfAbsent(signal, line);
    firstFailure = firstFailure == null ? line : firstFailure;
  }

  private boolean saysDone(String line) {
    Matcher match = done.matcher(line);
    Matcher quoting = QUOTING.matcher(line);
    // A pattern may begin with .* and so take in the quoting too.
    return match.find() && !(quoting.find() && quoting.start() < match.end());
  }

  synchronized boolean isDone() {
    return promptSaysDone || first.containsKey(ConsoleSignal.DONE);
  }

  /** The first line that gave this signal, or null. */
  synchronized @Nullable String said(ConsoleSignal signal) {
    return first.get(signal);
  }

  synchronized @Nullable String firstFailure() {
    return firstFailure;
  }

  /** A line that matches the pattern for done, and did not count. */
  synchronized @Nullable String quotedDone() {
    return quotedDone;
  }
}
