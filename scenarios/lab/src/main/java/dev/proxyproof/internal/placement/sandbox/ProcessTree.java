package dev.proxyproof.internal.placement.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.lab.WorkloadTrust;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One workload's processes, read from outside through the procfs that they see. */
final class ProcessTree {
  private static final Pattern PROXY_VARIABLE =
      Pattern.compile("(?i)(https?|all|no)_proxy|NODE_USE_ENV_PROXY|JAVA_TOOL_OPTIONS");
  private static final int MAX_PARENTS = 12;

  private final long outerPid;
  private final Path proc;
  private final Map<String, String> given;

  /**
   * @param outerPid the parent of the workload's process 1
   * @param variables what the workload was started with
   */
  ProcessTree(long outerPid, Map<String, String> variables) {
    this.outerPid = outerPid;
    proc = Path.of("/proc/" + outerPid + "/root/proc");
    given = relevant(variables);
  }

  /** Null when no process holds this socket any more, or its holder may not be read. */
  @Nullable ClientProcess holderOf(long inode) {
    Path link = Path.of("socket:[" + inode + "]");
    // The newest process is the likeliest.
    for (long pid : numbersIn(proc)) {
      Path descriptors = proc.resolve(pid + "/fd");
      for (long descriptor : numbersIn(descriptors)) {
        if (link.equals(target(descriptors.resolve(Long.toString(descriptor))))) {
          return describe(pid);
        }
      }
    }
    return null;
  }

  /** The highest first; none once the process has gone. */
  private static List<Long> numbersIn(Path folder) {
    List<Long> numbers = new ArrayList<>();
    for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      if (Character.isDigit(name.charAt(0))) {
        numbers.add(Long.parseLong(name));
      }
    }
    numbers.sort(Comparator.reverseOrder());
    return numbers;
  }

  private static @Nullable Path target(Path link) {
    try {
      return Files.readSymbolicLink(link);
    } catch (IOException closedMeanwhile) {
      return null;
    }
  }

  private @Nullable ClientProcess describe(long pid) {
    CommandLine own = commandLine(pid);
    if (own == null) {
      return null;
    }
    List<Long> ancestors = ancestors(pid);
    List<String> parents = new ArrayList<>();
    String below = own.label();
    for (long ancestor : ancestors) {
      CommandLine parent = commandLine(ancestor);
      // A subshell repeats its parent's command line.
      if (parent != null && !parent.isBareShell() && !parent.label().equals(below)) {
        below = parent.label();
        parents.add(below);
      }
    }
    return new ClientProcess(
        pid, own.program(), own.script(), parents, false, variables(pid, ancestors));
  }

  /** The nearest first, and without the lab's own process 1. */
  private List<Long> ancestors(long pid) {
    List<Long> found = new ArrayList<>();
    long ancestor = parentOf(pid);
    while (ancestor > 1 && found.size() < MAX_PARENTS) {
      long next = parentOf(ancestor);
      if (next != outerPid) {
        found.add(ancestor);
      }
      ancestor = next == outerPid ? 0 : next;
    }
    return found;
  }

  private long parentOf(long pid) {
    String stat = read(pid, "stat");
    // The name in brackets may hold anything. The state and the parent follow it.
    return stat == null || stat.isEmpty()
        ? 0
        : Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", 3)[1]);
  }

  private @Nullable CommandLine commandLine(long pid) {
    String text = read(pid, "cmdline");
    if (text == null || text.isEmpty() || text.startsWith("\0")) {
      return null;
    }
    return CommandLine.of(
        List.of(text.split("\0")),
        path ->
            new File(proc + "/" + pid + (path.startsWith("/") ? "/root" : "/cwd/") + path)
                .isFile());
  }

  private ClientProcess.@Nullable Variables variables(long pid, List<Long> ancestors) {
    Map<String, String> own = environment(pid);
    if (own == null) {
      return null;
    }
    List<String> dropped = given.keySet().stream().filter(name -> !own.containsKey(name)).toList();
    return new ClientProcess.Variables(
        List.copyOf(own.keySet()),
        own.keySet().stream()
            .filter(name -> !Objects.equals(own.get(name), given.get(name)))
            .toList(),
        dropped,
        dropped.isEmpty() ? null : lastToHave(dropped, ancestors));
  }

  private @Nullable String lastToHave(List<String> names, List<Long> ancestors) {
    for (long ancestor : ancestors) {
      Map<String, String> theirs = environment(ancestor);
      CommandLine command = commandLine(ancestor);
      if (theirs != null && command != null && names.stream().anyMatch(theirs::containsKey)) {
        return command.label();
      }
    }
    return null;
  }

  /** Null where it cannot be read, or the process wrote its title over it. */
  private @Nullable Map<String, String> environment(long pid) {
    String text = read(pid, "environ");
    // One that is exiting reads as empty too, but then has no command line either.
    if (text == null || (text.isEmpty() && commandLine(pid) == null)) {
      return null;
    }
    Map<String, String> variables = new HashMap<>();
    for (String entry :
        text.isEmpty() ? new String[0] : text.substring(0, text.length() - 1).split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals < 0) {
        return null;
      }
      variables.put(entry.substring(0, equals), entry.substring(equals + 1));
    }
    return relevant(variables);
  }

  private static Map<String, String> relevant(Map<String, String> variables) {
    Map<String, String> kept = new TreeMap<>();
    variables.forEach(
        (name, value) -> {
          if (!value.isEmpty()
              && (WorkloadTrust.VARIABLES.contains(name)
                  || PROXY_VARIABLE.matcher(name).matches())) {
            kept.put(name, value);
          }
        });
    return kept;
  }

  private @Nullable String read(long pid, String file) {
    try {
      return new String(Files.readAllBytes(proc.resolve(pid + "/" + file)), UTF_8);
    } catch (IOException gone) {
      return null;
    }
  }
}
