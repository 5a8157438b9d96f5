package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.verdict.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What came of running a failed workload again.
 *
 * @param trials how many changes were tried
 * @param summary the result, in one sentence
 * @param fix null where no change made it pass
 * @param tried the variables that were changed in any trial
 * @param withOpenNetwork the fetches that it made directly when it could
 */
public record Diagnosis(
    int trials,
    String summary,
    @Nullable Fix fix,
    List<String> tried,
    List<String> withOpenNetwork) {
  private static final int MAX_FETCHES = 5;

  /**
   * The variables to set and to remove. A value is a placeholder only where it holds a password, or
   * names a file of one run.
   */
  public record Fix(Map<String, String> env, List<String> unset) {
    private String asShell() {
      List<String> commands = new ArrayList<>();
      env.forEach(
          (name, value) -> commands.add("export " + name + "=" + Printable.shellWord(value)));
      unset.forEach(name -> commands.add("unset " + name));
      return String.join("; ", commands);
    }

    private String asScenario() {
      StringJoiner keys = new StringJoiner(", ", "run: {", "}");
      if (!env.isEmpty()) {
        keys.add(
            env.entrySet().stream()
                .map(each -> each.getKey() + ": " + Json.write(each.getValue()))
                .collect(Collectors.joining(", ", "env: {", "}")));
      }
      if (!unset.isEmpty()) {
        keys.add("unset: [" + String.join(", ", unset) + "]");
      }
      return keys.toString();
    }
  }

  /** The lines that people read, safe to print and without a final line break. */
  public String text() {
    StringBuilder text = new StringBuilder("DIAGNOSIS  " + Printable.of(summary));
    if (fix != null) {
      if (fix.env.values().stream().noneMatch(value -> value.contains("${"))) {
        text.append(Finding.line("shell", fix.asShell()));
      }
      text.append(Finding.line("scenario", fix.asScenario()));
    } else if (!tried.isEmpty()) {
      text.append(Finding.line("tried", String.join(", ", tried)));
    }
    if (!withOpenNetwork.isEmpty()) {
      int more = withOpenNetwork.size() - MAX_FETCHES;
      text.append(
          Finding.line(
              "seen",
              "with the network open, it fetches directly: "
                  + withOpenNetwork.stream().limit(MAX_FETCHES).collect(Collectors.joining(", "))
                  + (more > 0 ? ", and " + more + " more" : "")));
    }
    return text.toString();
  }

  /** As {@code verdict.json} has it. */
  public Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json =
        Json.object("trials", trials, "summary", summary, "tried", tried);
    if (fix != null) {
      json.put("fix", Json.object("env", fix.env, "unset", fix.unset));
    }
    if (!withOpenNetwork.isEmpty()) {
      json.put("withOpenNetwork", withOpenNetwork);
    }
    return json;
  }
}
