package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.check.FileKind;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario document and its cases. Every case is checked when it is read. */
public final class ScenarioFile {
  private static final String CASES = "cases";

  private final String name;
  private final Node base;
  private final List<Definition> cases = new ArrayList<>();

  public ScenarioFile(Node document) {
    name = document.place().source();
    base =
        document instanceof Node.Mapping || document.isNull()
            ? document.with(CASES, null)
            : document;
    Node misspelt = document.get("case");
    if (misspelt != null) {
      throw new BadInput(misspelt.place(), "unknown key 'case'; did you mean 'cases'?");
    }
    Node overlays = document.field(CASES);
    if (overlays instanceof Node.Mapping mapping) {
      mapping.values().forEach((caseName, overlay) -> cases.add(define(caseName, overlay)));
    } else if (!overlays.isNull()) {
      throw new BadInput(overlays.place(), "cases is a map, from each case's name to its keys");
    }
    if (cases.isEmpty()) {
      cases.add(Definition.of(null, base));
    }
  }

  public static ScenarioFile read(Path file) {
    return read(file, UnaryOperator.identity());
  }

  /** The same, with a change to the document before it is checked. */
  public static ScenarioFile read(Path file, UnaryOperator<Node> change) {
    String text = TextFiles.read(file, file.toString());
    SourceLocation place =
        new SourceLocation(
            file.toString(), Objects.requireNonNullElse(file.getParent(), Path.of("")), 1);
    try {
      return new ScenarioFile(change.apply(Documents.parse(text, place)));
    } catch (BadInput e) {
      FileKind kind = FileKind.of(text, place);
      throw switch (kind) {
        case SCENARIO, OTHER, EMPTY, NO_KEYS -> e;
        // Proxy URLs alone may be a scenario's mistake.
        case INSTALL_CONFIG ->
            text.contains("baseDomain") ? kind.refusal(place, FileKind.SCENARIO) : e;
        default -> kind.refusal(place, FileKind.SCENARIO);
      };
    }
  }

  /** Whether one of its keys is a scenario's, or all of them nearly are. */
  public static boolean resembles(Node document) {
    List<String> known = new ArrayList<>(List.of(CASES));
    Stream.of(Scenario.class.getRecordComponents()).forEach(key -> known.add(key.getName()));
    Set<String> keys = document.values().keySet();
    return keys.stream().anyMatch(known::contains)
        || keys.stream().allMatch(key -> Spelling.nearest(key, known).isPresent());
  }

  /** The file's own description, which a case may replace; empty when it has none. */
  public String description() {
    return base.text("description");
  }

  /** The cases in file order; one without a name when the file has none. */
  public List<Definition> cases() {
    return List.copyOf(cases);
  }

  /** The named case, or the scenario without any case laid over it. */
  public Definition select(@Nullable String caseName) {
    List<String> known = new ArrayList<>();
    for (Definition each : cases) {
      if (Objects.equals(each.caseName(), caseName)) {
        return each;
      }
      if (each.caseName() != null) {
        known.add(each.caseName());
      }
    }
    if (caseName == null) {
      return Definition.of(null, base).leavingCasesOut();
    }
    String advice = known.isEmpty() ? "it has no cases" : Spelling.suggest(caseName, known);
    throw new BadInput(name + ": there is no case '" + caseName + "'; " + advice);
  }

  private Definition define(String caseName, Node overlay) {
    // The name becomes a folder under --out.
    if (!caseName.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ .+-]{0,99}")) {
      throw new BadInput(
          overlay.place(), "name a case with up to 100 letters, digits, spaces and _ . + -");
    }
    return Definition.of(caseName, overlay.isNull() ? base : base.overlay(overlay));
  }
}
