package dev.proxyproof.internal.diagnose;

import dev.proxyproof.internal.scenario.RunSettings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One small change to the workload's variables.
 *
 * @param value as under {@code run.env}; null removes the variable
 * @param appends whether it is one of several options that the variable may hold
 * @param description to follow "passes with"
 */
record Change(String variable, @Nullable String value, boolean appends, String description) {
  static Change set(String variable, String value, String description) {
    return new Change(variable, value, false, description);
  }

  /** The variables that these changes set, and with null those that they remove. */
  static Map<String, @Nullable String> combine(List<Change> changes) {
    Map<String, @Nullable String> variables = new LinkedHashMap<>();
    for (Change change : changes) {
      String earlier = change.appends ? variables.get(change.variable) : null;
      variables.put(change.variable, earlier == null ? change.value : earlier + " " + change.value);
    }
    return variables;
  }

  /** The keys of {@code run} that make these changes. */
  static Map<String, Object> keys(List<Change> changes, RunSettings run) {
    Map<String, String> env = new LinkedHashMap<>();
    Set<String> unset = new LinkedHashSet<>(run.unset());
    combine(changes)
        .forEach(
            (name, value) -> {
              if (value == null) {
                unset.add(name);
              } else {
                unset.remove(name);
                env.put(name, value);
              }
            });
    return Map.of("env", env, "unset", List.copyOf(unset));
  }
}
