package dev.proxyproof.internal.workload.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.LazyFolder;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Gives {@code docker create} a workload's variables. Any user can read a command line, so no value
 * goes there that may hold a password.
 */
final class CreateVariables {
  /** What an env file can hold: docker reads it by lines of less than 64 KiB. */
  private static final Pattern ONE_LINE = Pattern.compile("[^#\\s][^\\s=]*=[^\\r\\n]{0,15000}");

  private CreateVariables() {}

  /**
   * @param variables as {@link LabContainer#variables} gives them
   * @param folder takes a file, and must last until the command has run
   */
  static void add(ProcessBuilder create, List<String> variables, LazyFolder folder) {
    StringBuilder file = new StringBuilder();
    for (String variable : variables) {
      String[] parts = variable.split("=", 2);
      // The client lays the proxy of its own configuration over an env file, but not over --env.
      boolean proxy = LabContainer.PROXY_VARIABLES.contains(parts[0]);
      if (parts.length == 1) {
        create.command().add("--env=" + variable);
        // Or docker would give a bare name the value that it has here.
        create.environment().remove(variable);
      } else if (proxy && !variable.contains("@")) {
        create.command().add("--env=" + variable);
      } else if (!proxy && ONE_LINE.matcher(variable).matches()) {
        file.append(variable).append('\n');
      } else {
        create.command().add("--env=" + parts[0]);
        create.environment().put(parts[0], parts[1]);
        if (proxy) {
          keepClientOffTheProxy(create, variables);
        }
      }
    }
    create.command().add("--env-file=" + folder.write("env", file.toString().getBytes(UTF_8)));
  }

  /** The client would look for a remote engine behind the lab's proxy. */
  private static void keepClientOffTheProxy(ProcessBuilder create, List<String> variables) {
    for (String variable : variables) {
      if (variable.toLowerCase(Locale.ROOT).startsWith("no_proxy=") && !variable.contains("@")) {
        create.environment().put(variable.split("=", 2)[0], "*");
      }
    }
  }
}
