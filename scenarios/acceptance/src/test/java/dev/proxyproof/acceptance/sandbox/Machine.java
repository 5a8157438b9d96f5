package dev.proxyproof.acceptance.sandbox;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the jar as on other machines, each made from namespaces of the test's own. */
final class Machine {
  private Machine() {}

  /** The words that make a command user 1234, who has no privileges. */
  static List<String> notRoot() throws IOException {
    boolean hasUsers = Files.readString(Path.of("/proc/self/uid_map")).contains("4294967295");
    return hasUsers
        ? List.of("setpriv", "--reuid=1234", "--regid=1234", "--clear-groups", "--")
        : List.of("unshare", "--user", "--map-user=1234", "--map-group=1234", "--");
  }

  /** The same, where nft cannot be found. */
  static List<String> withoutNftables() throws IOException {
    String hide = "mount --bind /dev/null \"$0\" && exec \"$@\"";
    List<String> words = new ArrayList<>(List.of("unshare", "--mount", "sh", "-c", hide));
    words.add(Needs.program("nft"));
    words.addAll(notRoot());
    return words;
  }

  /** {@code proxyproof run --out out}, in a folder that any user can use, with its own jar. */
  static Command command(List<String> prefix, Path dir, Object... arguments) throws IOException {
    Needs.sealed();
    Files.setPosixFilePermissions(
        dir, java.nio.file.attribute.PosixFilePermissions.fromString("rwxrwxrwx"));
    if (!Files.exists(dir.resolve("proxyproof.jar"))) {
      Files.copy(Path.of(Command.jar()), dir.resolve("proxyproof.jar"));
    }
    return Command.of(prefix.toArray())
        .and(
            Command.java(),
            "-XX:TieredStopAtLevel=1",
            "-jar",
            "proxyproof.jar",
            "run",
            "--out",
            "out")
        .and(arguments)
        .env("HOME", dir.toString())
        .in(dir);
  }

  static Run run(List<String> prefix, Path dir, Object... arguments) throws Exception {
    return finish(command(prefix, dir, arguments), dir);
  }

  static Run finish(Command command, Path dir) throws Exception {
    Command.Result result = command.run();
    return new Run(result.exit(), result.out(), result.err(), dir.resolve("out"));
  }

  /** Each attempt as its route, protocol or method, target and outcome. */
  static List<String> attempts(Run run) throws IOException {
    return run.attempts().stream()
        .map(
            each ->
                String.join(
                    " ",
                    each.path("route").asText(),
                    each.path(each.has("method") ? "method" : "protocol").asText(),
                    each.path("host").asText() + ":" + each.path("port").asInt(),
                    each.path("outcome").asText()))
        .toList();
  }
}
