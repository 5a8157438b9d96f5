package dev.proxyproof.internal.workload.command;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.placement.sandbox.LabUser;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The shell script that is process 1 of a workload's namespaces. It mounts, starts the command,
 * reaps orphans, and leaves notes in its folder. When it ends, the kernel ends all the others.
 */
final class InitScript {
  /** Exists once the set-up is done, and the command is about to start. */
  static final String STARTED = "started";

  /** Holds the command's exit status. */
  static final String STATUS = "status";

  /** Exists once the terminal has sent Ctrl-C, which may end the command before the lab hears. */
  static final String INTERRUPTED = "interrupted";

  /** Takes what the script and its tools say, which is no part of the workload's output. */
  static final String LOG = "log";

  private InitScript() {}

  static String script(
      Path folder,
      List<List<String>> mounts,
      LabUser user,
      Map<String, String> variables,
      List<String> command) {
    String mount = Printable.shellWord(SystemTools.require("mount")) + " -n ";
    String env = Printable.shellWord(SystemTools.require("env"));
    String asCaller = quoted(user.asItself());
    List<String> lines = new ArrayList<>();
    lines.add("exec 3>&2 2>" + note(folder, LOG));
    lines.add("interrupted() { : >" + note(folder, INTERRUPTED) + "; }");
    lines.add("trap interrupted INT");
    // A container that hides parts of /proc refuses this, and the outer one then serves.
    lines.add(mount + "-t proc -o nosuid,nodev,noexec proc /proc 2>/dev/null");
    mounts.forEach(arguments -> lines.add(mount + quoted(arguments) + " || exit"));
    // Its failure must not pass for the command's.
    lines.add(asCaller + " " + env + " >/dev/null || exit");
    lines.add(": >" + note(folder, STARTED));
    lines.add("(");
    List<String> odd = new ArrayList<>();
    variables.forEach(
        (name, value) -> {
          if (shellKeeps(name)) {
            lines.add("command export " + Printable.shellWord(name + "=" + value));
          } else {
            odd.add(name + "=" + value);
          }
        });
    String setOdd = odd.isEmpty() ? "" : env + " -- " + quoted(odd) + " ";
    lines.add("exec " + setOdd + asCaller + " " + quoted(command) + " 2>&3 3>&-");
    lines.add(")");
    lines.add("echo $? >" + note(folder, STATUS));
    lines.add(
        "while kill -0 -1; do "
            + Printable.shellWord(SystemTools.require("sleep"))
            + " 0.02; done 2>/dev/null");
    return String.join("\n", lines) + "\n";
  }

  /** Some shells pass on only those variables that they could name. */
  static boolean shellKeeps(String name) {
    return name.matches("[A-Za-z_][A-Za-z0-9_]*");
  }

  private static String note(Path folder, String name) {
    return Printable.shellWord(folder.resolve(name).toAbsolutePath().toString());
  }

  static String quoted(List<String> words) {
    return words.stream().map(Printable::shellWord).collect(Collectors.joining(" "));
  }
}
