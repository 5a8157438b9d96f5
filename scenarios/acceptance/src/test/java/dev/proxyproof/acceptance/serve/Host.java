package dev.proxyproof.acceptance.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A machine: network and mount namespaces with no way out, and a resolv.conf of its own. */
final class Host implements AutoCloseable {
  private final Path folder;
  private final Process holder;

  /** Its commands run in the folder. */
  Host(Path folder) throws IOException {
    Needs.sealed();
    this.folder = folder;
    Path resolver =
        Files.writeString(
            Files.createTempFile(folder, "resolv", ".conf"), "nameserver 127.0.0.1\n");
    String setUp =
        "mount --bind \"$0\" /etc/resolv.conf && \"$1\" link set lo up && echo up && exec cat";
    holder =
        Command.of(
                Needs.program("unshare"),
                "--net",
                "--mount",
                "sh",
                "-c",
                setUp,
                resolver,
                Needs.program("ip"))
            .builder()
            .redirectErrorStream(true)
            .start();
    assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("up");
  }

  /** What {@code ip} takes for its namespace. */
  long id() {
    return holder.pid();
  }

  Command command(Object... words) {
    return Command.of(
            Needs.program("nsenter"),
            "--target",
            holder.pid(),
            "--net",
            "--mount",
            "env",
            "-C",
            folder)
        .and(words)
        .env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
  }

  /** The packaged jar, in here. */
  Command proxyproof(Object... arguments) {
    return command(Command.proxyproof(arguments).builder().command().toArray());
  }

  /** Runs a script that must succeed, and gives its output. */
  String sh(String script) throws IOException, InterruptedException {
    return command("timeout", 60, "bash", "-ec", script).output();
  }

  /** Plugs another host's eth0 into this one's bridge {@code lan}, as number n in both families. */
  void connect(Host other, int n) throws IOException, InterruptedException {
    sh(
        "ip link add port%d type veth peer name eth0 netns %d; ip link set port%1$d master lan up"
            .formatted(n, other.holder.pid()));
    other.sh(
        "ip addr add 10.7.0.%d/24 dev eth0; ip addr add fd07::%1$d/64 dev eth0 nodad; ip link set eth0 up"
            .formatted(n));
  }

  @Override
  public void close() {
    holder.destroyForcibly().onExit().join();
  }
}
