package dev.proxyproof.internal.workload.command;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Secrets;
import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses, before anything starts, a command that cannot run or whose traffic would not show. */
final class CommandCheck {
  private static final Set<String> ENGINES =
      Set.of("docker", "docker-compose", "podman", "podman-compose", "nerdctl");

  private static final Set<String> STARTS_CONTAINERS =
      Set.of("run", "compose", "up", "start", "exec", "build", "buildx", "pull", "push");

  private CommandCheck() {}

  static void check(CommandWorkload workload, @Nullable String path) {
    String program = workload.command.get(0);
    refuseEngine(workload.command);
    File folder = new File(workload.folder.toString().isEmpty() ? "." : workload.folder.toString());
    if (!folder.isDirectory()) {
      throw new BadInput(
          "there is no folder " + workload.folder + " to run '" + shown(program) + "' in");
    }
    List<File> candidates = candidates(folder, program, path);
    for (File file : candidates) {
      if (file.isFile() && file.canExecute()) {
        Shebang.check(file, folder);
        return;
      }
    }
    for (File file : candidates) {
      if (file.isFile()) {
        throw new BadInput(
            "the command '" + program + "' is not executable; try: chmod +x " + file);
      }
    }
    throw new BadInput(
        "the command '" + shown(program) + "' was not found" + advice(workload, program));
  }

  static void refuseEngine(List<String> command) {
    String name = new File(command.get(0)).getName();
    if (ENGINES.contains(name) && command.stream().anyMatch(STARTS_CONTAINERS::contains)) {
      throw new BadInput(
          name
              + " works through an engine outside the sandbox, so its traffic would not be seen;"
              + " name the image under run.image in a scenario, with its arguments as run.command");
    }
  }

  /** A whole command line, or a variable's assignment, may stand here with its secrets. */
  private static String shown(String program) {
    return Secrets.masked(program).equals(program)
        ? program
        : program.replaceFirst("(?s)([\\s=:]).*", "$1...");
  }

  static List<File> candidates(File folder, String program, @Nullable String path) {
    if (program.contains("/")) {
      return List.of(within(folder, program));
    }
    return Stream.of(Objects.requireNonNullElse(path, "/bin:/usr/bin").split(":", -1))
        .map(entry -> new File(within(folder, entry), program))
        .toList();
  }

  private static File within(File folder, String path) {
    return path.startsWith("/") ? new File(path) : new File(folder, path);
  }

  private static String advice(CommandWorkload workload, String program) {
    if (workload.command.size() == 1 && program.contains(" ")) {
      return "; give each argument as a word of its own, or use a shell: [sh, -c, '…']";
    }
    if (program.contains("/")) {
      return program.startsWith("/")
          ? "; check its path"
          : " from " + workload.folder.toAbsolutePath() + "; check its path";
    }
    return new File(workload.folder.toAbsolutePath().toFile(), program).isFile()
        ? " on the PATH; write ./" + program + " for the one in the working folder"
        : " on the PATH; install it, or give its path";
  }
}
