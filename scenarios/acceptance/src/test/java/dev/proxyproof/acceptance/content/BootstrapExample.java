package dev.proxyproof.acceptance.content;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code examples/bootstrap}, and the clients that its script needs. */
final class BootstrapExample {
  private BootstrapExample() {}

  /** Copies the example's scripts into a folder, and makes its content there. */
  static void make(Path dir) throws Exception {
    for (String name : List.of("make-content.sh", "bootstrap.sh")) {
      Files.copy(Needs.root().resolve("examples/bootstrap").resolve(name), dir.resolve(name));
    }
    Command.of("sh", dir.resolve("make-content.sh")).env("PATH", path()).output();
  }

  /** {@code proxyproof}, with the clients on its workload's PATH. */
  static Command proxyproof(Path dir, Object... arguments) {
    Needs.sealed();
    return Command.proxyproof(arguments).env("PATH", path()).in(dir);
  }

  /** {@code proxyproof run} of a scenario file in the folder. */
  static Run run(Path dir, String file, Object... arguments) throws Exception {
    Path out = Files.createTempDirectory(dir, "out");
    Command.Result result = proxyproof(dir, "run", file, "--out", out).and(arguments).run();
    return new Run(result.exit(), result.out(), result.err(), out);
  }

  static String path() {
    Stream.of("git", "npm", "pip", "apt-get", "skopeo").forEach(Needs::program);
    return Stream.of("helm/bin", "crane/bin", "docker-engine/usr/bin")
        .map(folder -> Needs.tool(folder) + ":")
        .collect(Collectors.joining("", "", "/usr/bin:/usr/sbin:/bin"));
  }

  static Path resource(String name) throws Exception {
    return Path.of(BootstrapExample.class.getResource("/content/" + name).toURI());
  }
}
