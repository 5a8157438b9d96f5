package dev.proxyproof.acceptance.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;

/**
 * The cluster of {@code .ci/node}, with the lab's image, and one that has curl, dig and BusyBox.
 */
final class KubernetesNode implements AutoCloseable {
  static final String LAB_IMAGE = "proxyproof-test/pod-lab:1";
  static final String CLIENTS_IMAGE = "proxyproof-test/pod-clients:1";

  private static final String PAUSE_IMAGE = "proxyproof-test/pause:latest";
  private static final String RECIPE =
      "scenarios/lab/src/main/resources/dev/proxyproof/internal/workload/image";

  private final Path folder;
  private final Process process;

  KubernetesNode(Path folder) throws Exception {
    Docker.require();
    Needs.tool("kubernetes-server");
    this.folder = folder;
    saveImages();
    String java =
        Command.proxyproof().builder().command().stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" "));
    Path launcher = Files.createDirectory(folder.resolve("bin")).resolve("proxyproof");
    Files.writeString(launcher, "#!/bin/sh\nexec " + java + " \"$@\"\n");
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
    process =
        Command.of(Needs.root().resolve(".ci/node"), folder)
            .builder()
            .redirectErrorStream(true)
            .start();
    String said =
        process
            .inputReader(UTF_8)
            .lines()
            .takeWhile(line -> !line.equals("ready"))
            .collect(Collectors.joining("\n"));
    assertThat(shell(folder, "kubectl get node node").run().exit()).as(said).isZero();
  }

  /** The lab's is made of the jar under test, by the scripts that the root Dockerfile runs too. */
  private void saveImages() throws Exception {
    Path context = folder.resolve("image");
    Command.of("cp", "-r", Needs.root().resolve(RECIPE), context).output();
    Files.copy(Path.of(Command.jar()), context.resolve("proxyproof.jar"));
    Docker.run(
        "build",
        "--force-rm",
        "--tag",
        LAB_IMAGE,
        "--build-arg=BASE_IMAGE=proxyproof-test/jdk",
        context);
    Files.writeString(
        context.resolve("Dockerfile"),
        "FROM " + Docker.CLIENTS + "\nENTRYPOINT [\"sleep\", \"infinity\"]\n");
    Docker.run("build", "--force-rm", "--tag", PAUSE_IMAGE, context);
    Docker.run("tag", Docker.CLIENTS, CLIENTS_IMAGE);
    Docker.run(
        "save", "--output", folder.resolve("images.tar"), LAB_IMAGE, CLIENTS_IMAGE, PAUSE_IMAGE);
  }

  /** A script on the node's network, with kubectl and proxyproof. It stops at its first failure. */
  Command shell(Path in, String script) {
    return Command.of(
            Needs.program("nsenter"),
            "--target",
            process.pid(),
            "--net",
            "bash",
            "-eo",
            "pipefail",
            "-c",
            script)
        .in(in)
        .env("PATH", folder.resolve("bin") + ":" + Needs.tool("kubectl-1.34/bin") + ":/usr/bin")
        .env("HOME", in.toString())
        .env("KUBECONFIG", folder.resolve("kubeconfig").toString())
        .env("PROXYPROOF_IMAGE", LAB_IMAGE);
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
