package dev.proxyproof.internal.http;

import dev.proxyproof.internal.base.BadInput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Header fields in their order, immutable. Names match without case. */
public record Headers(List<Map.Entry<String, String>> fields) {
  public static final Headers NONE = new Headers(List.of());

  /** From alternating names and values. */
  public static Headers of(String... namesAndValues) {
    Headers headers = NONE;
    for (int i = 0; i < namesAndValues.length; i += 2) {
      headers = headers.with(namesAndValues[i], namesAndValues[i + 1]);
    }
    return headers;
  }

  public @Nullable String first(String name) {
    List<String> values = all(name);
    return values.isEmpty() ? null : values.get(0);
  }

  public List<String> all(String name) {
    List<String> values = new ArrayList<>(1);
    for (Map.Entry<String, String> field : fields) {
      if (field.getKey().equalsIgnoreCase(name)) {
        values.add(field.getValue());
      }
    }
    return values;
  }

  /** These headers with the field set, in place of any of that name. */
  public Headers with(String name, String value) {
    List<Map.Entry<String, String>> copy = new ArrayList<>(fields);
    copy.removeIf(field -> field.getKey().equalsIgnoreCase(name));
    copy.add(Map.entry(name, value));
    return new Headers(Collections.unmodifiableList(copy));
  }

  /** Rejects a scenario's {@code headers} where one could not be sent as a single field. */
  public static void check(Map<String, String> headers) {
    check("headers", headers);
  }

  /** The same for headers under another key. */
  public static void check(String key, Map<String, String> headers) {
    headers.forEach(
        (name, value) -> {
          if (!name.matches("[\\w!#$%&'*+.^`|~-]+") || !value.matches("[\\t\\x20-\\x7e]*")) {
            throw BadInput.under(
                List.of(key, name),
                "a header needs a name without spaces and one line of ASCII as its value");
          }
        });
  }
}
