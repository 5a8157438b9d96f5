package dev.proxyproof.internal.journal;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The process behind an attempt. It holds names only: no other argument, and no variable's value.
 *
 * @param pid as the workload sees it
 * @param script what an interpreter runs, without its folder
 * @param parents each by its script, or else by its name, the nearest first
 * @param probable whether this is an inference, and not the owner of the socket
 * @param variables null when its environment could not be read
 */
public record ClientProcess(
    long pid,
    String name,
    @Nullable String script,
    List<String> parents,
    boolean probable,
    @Nullable Variables variables) {

  /**
   * The proxy and CA variables that the process was started with, by name.
   *
   * @param set those with a value
   * @param changed those of them whose value is not what the workload was given
   * @param dropped those that the workload was given, and that this process lacks or has empty
   * @param droppedBy the nearest parent that still had any of those
   */
  public record Variables(
      List<String> set, List<String> changed, List<String> dropped, @Nullable String droppedBy) {}

  /** Such as {@code node post.js < npm < bootstrap.sh}. */
  public String chain() {
    StringJoiner chain = new StringJoiner(" < ", probable ? "probably " : "", "");
    chain.add(script == null ? name : name + " " + script);
    parents.forEach(chain::add);
    return chain.toString();
  }

  public ClientProcess asProbable() {
    return new ClientProcess(pid, name, script, parents, true, variables);
  }

  /** As the journal has it. */
  Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json =
        Json.object("pid", pid, "name", name, "script", script, "parents", parents);
    json.put("probable", probable ? true : null);
    if (variables != null) {
      json.put("variables", variables.set());
      json.put("changed", variables.changed().isEmpty() ? null : variables.changed());
      json.put("dropped", variables.dropped().isEmpty() ? null : variables.dropped());
      json.put("droppedBy", variables.droppedBy());
    }
    json.values().removeIf(Objects::isNull);
    return json;
  }

  static @Nullable ClientProcess read(Node json) {
    if (json.text("name").isEmpty()) {
      return null;
    }
    return new ClientProcess(
        json.field("pid").plain() instanceof Long pid ? pid : 0,
        json.text("name"),
        optional(json, "script"),
        json.texts("parents"),
        json.text("probable").equals("true"),
        json.field("variables").isNull()
            ? null
            : new Variables(
                json.texts("variables"),
                json.texts("changed"),
                json.texts("dropped"),
                optional(json, "droppedBy")));
  }

  private static @Nullable String optional(Node json, String key) {
    return json.field(key).isNull() ? null : json.text(key);
  }
}
