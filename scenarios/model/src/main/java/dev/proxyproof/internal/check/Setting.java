package dev.proxyproof.internal.check;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.document.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view of a {@link Node} in a file that a Go program reads. Keys match in any case, as in Go.
 * Asking for the wrong type records an error and returns nothing, so that checking can go on.
 */
public final class Setting {
  private final Problems problems;
  private final String path;
  private final SourceLocation place;
  private final Node node;
  private boolean mistyped;

  Setting(Problems problems, String path, SourceLocation place, Node node) {
    this.problems = problems;
    this.path = path;
    this.place = place;
    this.node = node;
  }

  public String path() {
    return path;
  }

  /** Where it was written; for an absent value, where its parent was. */
  public SourceLocation place() {
    return place;
  }

  public boolean isPresent() {
    return !node.isNull();
  }

  /** The value as plain maps, lists and scalars. */
  public @Nullable Object plain() {
    return node.plain();
  }

  /** The same value, for reporting on one of its lines. */
  public Setting atLine(int line) {
    return new Setting(problems, path, place.atLine(line), node);
  }

  public Setting get(String key) {
    Node found = Node.of(null, place);
    for (Map.Entry<String, Node> entry : values().entrySet()) {
      if (entry.getKey().equalsIgnoreCase(key)) {
        found = entry.getValue();
      }
    }
    return child(path.isEmpty() ? key : path + "." + key, found);
  }

  public List<String> keys() {
    return List.copyOf(values().keySet());
  }

  public List<Setting> items() {
    List<Setting> items = new ArrayList<>();
    expect(Node.Sequence.class, "a list", "write it as a list, even for one item");
    node.items().forEach(item -> items.add(child(path + "[" + items.size() + "]", item)));
    return items;
  }

  /** A single value as it was written. */
  public @Nullable String text() {
    return expect(Node.Scalar.class, "a single value", "write it as one string, in quotes")
        ? node.text()
        : null;
  }

  public String textOr(String otherwise) {
    String text = text();
    return text == null || text.isEmpty() ? otherwise : text;
  }

  public @Nullable Integer integer() {
    if (plain() instanceof Long number && number == number.intValue()) {
      return number.intValue();
    }
    reportType("a whole number", "write digits alone, without quotes or a unit");
    return null;
  }

  public void error(String cause, String remedy) {
    problems.add(new Problem(place, true, path, cause, remedy));
  }

  public void warn(String cause, String remedy) {
    problems.add(new Problem(place, false, path, cause, remedy));
  }

  /** Warns of each key that its reader would pass over. */
  public Setting knownKeys(String... known) {
    return reportUnknown(false, known);
  }

  /** The same, but a near miss of a key that is absent is an error, as its value goes unchecked. */
  public Setting checkedKeys(String... known) {
    return reportUnknown(true, known);
  }

  private Setting reportUnknown(boolean checked, String... known) {
    for (String key : keys()) {
      if (Stream.of(known).noneMatch(key::equalsIgnoreCase)) {
        Setting unknown = get(key);
        boolean fatal =
            checked
                && Spelling.nearest(key, List.of(known))
                    .filter(meant -> !get(meant).isPresent())
                    .isPresent();
        problems.add(
            new Problem(
                unknown.place,
                fatal,
                unknown.path,
                "this key is unknown here, and has no effect",
                Spelling.suggest(key, List.of(known))));
      }
    }
    return this;
  }

  private Map<String, Node> values() {
    expect(
        Node.Mapping.class, "keys with values", "check the indentation and the brackets around it");
    return node.values();
  }

  private Setting child(String childPath, Node child) {
    return new Setting(problems, childPath, child.place(), child);
  }

  /** Whether the value is present and of this type. */
  private boolean expect(Class<? extends Node> type, String typeName, String remedy) {
    if (!type.isInstance(node)) {
      reportType(typeName, remedy);
    }
    return isPresent() && type.isInstance(node);
  }

  private void reportType(String type, String remedy) {
    if (isPresent() && !mistyped) {
      mistyped = true;
      error("expected " + type, remedy);
    }
  }
}
