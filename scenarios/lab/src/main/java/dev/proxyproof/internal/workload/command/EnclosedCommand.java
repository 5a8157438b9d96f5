package dev.proxyproof.internal.workload.command;

import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.placement.sandbox.Sandbox;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wraps a command that somebody else starts and supervises, so that it runs in the sandbox. Each
 * wrapper gives way to the next, so the process id, the streams and the exit status are its own.
 */
public final class EnclosedCommand {
  private EnclosedCommand() {}

  /**
   * The words to start in its place.
   *
   * @param files gets what is mounted, and must outlast the command
   * @throws IOException if there is no such program, as starting it would
   */
  public static List<String> words(
      Sandbox sandbox,
      List<String> command,
      File folder,
      @Nullable String trustBundle,
      LazyFolder files)
      throws IOException {
    File program =
        CommandCheck.candidates(folder, command.get(0), System.getenv("PATH")).stream()
            .filter(file -> file.isFile() && file.canExecute())
            .findFirst()
            .orElseThrow(() -> new IOException("error=2, No such file or directory"));
    CommandCheck.refuseEngine(command);
    StringBuilder script = new StringBuilder();
    for (List<String> arguments : Mounts.plan(files, trustBundle)) {
      script.append(Printable.shellWord(SystemTools.require("mount")));
      script.append(" -n ").append(InitScript.quoted(arguments)).append(" && ");
    }
    List<String> words = new ArrayList<>(sandbox.enter());
    words.addAll(List.of(SystemTools.require("unshare"), "--mount", "--"));
    words.addAll(List.of(SystemTools.require("sh"), "-c", script + "exec \"$@\"", "sh"));
    words.addAll(sandbox.user().asItself());
    words.add(program.getAbsolutePath());
    words.addAll(command.subList(1, command.size()));
    return words;
  }
}
