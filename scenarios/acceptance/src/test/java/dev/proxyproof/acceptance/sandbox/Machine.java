package dev.proxyproof.acceptance.sandbox;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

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

  /** The words that take a program away from a command. */
  static List<String> without(String program) {
    String hide = "mount --bind /dev/null \"$0\" && exec \"$@\"";
    return List.of("unshare", "--mount", "sh", "-c", hide, Needs.program(program));
  }

  /** As that user, where nft cannot be found. */
  static List<String> withoutNftables() throws IOException {
    return Stream.concat(without("nft").stream(), notRoot().stream()).toList();
  }

  /** The jar, copied into a folder that any user can use. */
  static Command jar(List<String> prefix, Path dir) throws IOException {
    Needs.sealed();
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwxrwxrwx"));
    if (!Files.exists(dir.resolve("proxyproof.jar"))) {
      Files.copy(Path.of(Command.jar()), dir.resolve("proxyproof.jar"));
    }
    return Command.of(prefix.toArray())
        .and(
            Command.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "proxyproof.jar")
        .env("HOME", dir.toString())
        .in(dir);
  }

  static Command command(List<String> prefix, Path dir, Object... arguments) throws IOException {
    return jar(prefix, dir).and("run", "--out", "out").and(arguments);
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
