package dev.proxyproof.internal.placement.jvm;

import java.io.File;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The environment that a captured JVM sees, and hands to its children. */
public final class JvmVariables {
  private volatile @Nullable Map<String, String> given;

  /** Shows these in place of the real ones; null shows the real ones again. */
  public void show(@Nullable Map<String, String> variables) {
    if (variables == null) {
      given = null;
    } else {
      Map<String, String> copy =
          File.separatorChar == '/'
              ? new TreeMap<>()
              : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      copy.putAll(variables);
      given = Collections.unmodifiableMap(copy);
    }
  }

  boolean areReal() {
    return given == null;
  }

  @Nullable Object inPlaceOf(@Nullable Object real) {
    Map<String, String> shown = given;
    return shown == null ? real : shown;
  }

  /** Changes a copy of the real ones. A value that stays keeps its bytes, whatever its encoding. */
  void applyTo(Map<String, String> real) {
    Map<String, String> shown = given;
    if (shown != null) {
      real.entrySet().removeIf(each -> !each.getValue().equals(shown.get(each.getKey())));
      Set<String> kept = Set.copyOf(real.keySet());
      shown.forEach(
          (name, value) -> {
            if (!kept.contains(name)) {
              real.put(name, value);
            }
          });
    }
  }
}
