package dev.proxyproof.internal.workload.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a guest's serial console as lines: for its report, for a file, and for its last words. */
final class GuestConsole {

  private static final int TAIL = 20;
  private static final int MAX_SHOWN = 4096;

  /** Well beyond what is shown, so that no secret is cut before it is hidden. */
  private static final int MAX_LINE = 4 * MAX_SHOWN;

  private static final int MAX_SAVED = 16 << 20;
  private static final Pattern TERMINAL_CODES =
      Pattern.compile(
          "\\e(\\[[0-?]*[ -/]*[@-~]|[\\]P][^\\a\\e]*(\\a|\\e\\\\)|[ -/]*[0-~])|[\\x00-\\x08\\x0e\\x0f]");

  private final BootReport report;
  private final ConsoleSecrets secrets;
  private final Deque<String> tail = new ArrayDeque<>();
  private long saved;

  GuestConsole(BootReport report, ConsoleSecrets secrets) {
    this.report = report;
    this.secrets = secrets;
  }

  void read(InputStream serial, Writer file) throws IOException {
    Reader in = new InputStreamReader(serial, UTF_8);
    StringBuilder line = new StringBuilder();
    char[] chunk = new char[8192];
    for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
      for (int i = 0; i < count; i++) {
        if (chunk[i] == '\n' || chunk[i] == '\r') {
          take(plain(line), file);
          line.setLength(0);
        } else if (line.length() < MAX_LINE) {
          line.append(chunk[i]);
        }
      }
      // A serial port gives a byte at a time, and a prompt is short.
      report.prompt(line.length() < 200 ? plain(line) : "");
    }
    take(plain(line), file);
  }

  private static String plain(CharSequence line) {
    return TERMINAL_CODES.matcher(line).replaceAll("");
  }

  private void take(String line, Writer file) throws IOException {
    if (line.isBlank()) {
      return;
    }
    report.line(line);
    String shown = shown(line);
    synchronized (tail) {
      tail.add(shown);
      if (tail.size() > TAIL) {
        tail.remove();
      }
    }
    if (saved < MAX_SAVED) {
      saved += shown.length() + 1;
      file.write(
          shown
              + (saved < MAX_SAVED
                  ? "\n"
                  : "\nproxyproof: the rest of the console is not saved\n"));
      file.flush();
    }
  }

  /** A line without its secrets, and harmless to a terminal. */
  String shown(String line) {
    String hidden = secrets.hiddenIn(line).replace('\t', ' ').stripTrailing();
    return Printable.of(
        line.length() > MAX_SHOWN && hidden.length() > MAX_SHOWN
            ? hidden.substring(0, MAX_SHOWN) + "..."
            : hidden);
  }

  List<String> tail() {
    synchronized (tail) {
      return List.copyOf(tail);
    }
  }
}
