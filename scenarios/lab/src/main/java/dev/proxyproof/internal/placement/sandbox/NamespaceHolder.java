package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.placement.SystemTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * An idle process that keeps a new network namespace alive. It ends when its input does, so also
 * when the lab is killed. Ctrl-C passes it by, as the lab has yet to read what was captured.
 */
final class NamespaceHolder implements AutoCloseable {
  private static final String READY = "ready";

  private final Process process;
  private final LabUser user;

  private NamespaceHolder(Process process, LabUser user) {
    this.process = process;
    this.user = user;
  }

  /** The first namespace, with a user namespace around it unless the user needs none. */
  static NamespaceHolder first(LabUser user) throws IOException {
    List<String> command = new ArrayList<>(List.of(SystemTools.require("unshare"), "--net"));
    if (!user.privileged()) {
      command.addAll(List.of("--user", "--map-root-user"));
    }
    // Tables of its own make the workload's sockets quick to list. Linux has them since 6.2.
    String settings =
        """
        { cd /proc/sys/net/ipv4; echo 8192 >tcp_child_ehash_entries
          echo 256 >udp_child_hash_entries; } 2>/dev/null
        """;
    return start(command, settings, user);
  }

  /** Another network namespace of the same owner, where anyone may ping and bind low ports. */
  NamespaceHolder sibling() throws IOException {
    List<String> command = new ArrayList<>(enter());
    command.addAll(List.of(SystemTools.require("unshare"), "--net"));
    String settings =
        """
        { cd /proc/sys/net/ipv4; echo 0 >ip_unprivileged_port_start
          echo 0 0 >ping_group_range; echo 0 2147483647 >ping_group_range; } 2>/dev/null
        """;
    return start(command, settings, user);
  }

  private static NamespaceHolder start(List<String> command, String script, LabUser user)
      throws IOException {
    String hold = "trap '' INT TERM HUP QUIT\n" + script + "echo " + READY + "\nread -r nothing";
    command.addAll(List.of(SystemTools.require("sh"), "-c", hold));
    NamespaceHolder holder =
        new NamespaceHolder(new ProcessBuilder(command).redirectErrorStream(true).start(), user);
    try {
      ProcessReplies.await(holder.process, READY);
      if (namespaceOf(Long.toString(holder.pid())).equals(namespaceOf("self"))) {
        throw new IOException("unshare left the process in this machine's own network");
      }
      return holder;
    } catch (IOException e) {
      holder.close();
      throw NamespaceErrors.ofNamespaces(e);
    }
  }

  private static Path namespaceOf(String process) throws IOException {
    return Files.readSymbolicLink(Path.of("/proc", process, "ns", "net"));
  }

  long pid() {
    return process.pid();
  }

  /** The words that put a command into this namespace. */
  List<String> enter() {
    if (!process.isAlive()) {
      // Its number may be another process's by now.
      throw new CannotRun("the process that holds the sandbox was killed; run it again");
    }
    List<String> words =
        new ArrayList<>(List.of(SystemTools.require("nsenter"), "--target=" + pid(), "--net"));
    if (!user.privileged()) {
      words.addAll(List.of("--user", "--preserve-credentials"));
    }
    words.add("--");
    return words;
  }

  /** Runs commands of {@code ip} in here, for one family: {@code -4} or {@code -6}. */
  String ip(String family, String commands) throws IOException {
    return SystemTools.run(enter(), commands, "ip", family, "-batch", "-");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
