package dev.proxyproof.internal.embed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.ScenarioFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to make a scenario: a file, one of its cases, and what code has laid over it since.
 *
 * @param steps each gives an overlay for the document so far
 * @param handlers the part that no document can hold
 */
public record ScenarioLayers(
    @Nullable ScenarioFile file,
    @Nullable String caseName,
    List<UnaryOperator<Node>> steps,
    List<HandlerService.Handler> handlers) {
  public static final ScenarioLayers EMPTY = new ScenarioLayers(null, null, List.of(), List.of());

  /** A step that is taken after all the others, wherever it stands. */
  interface FinalStep extends UnaryOperator<Node> {}

  public ScenarioLayers withFile(ScenarioFile value) {
    return new ScenarioLayers(value, caseName, steps, handlers);
  }

  public ScenarioLayers withCase(@Nullable String value) {
    return new ScenarioLayers(file, value, steps, handlers);
  }

  public ScenarioLayers withHandler(HandlerService.Handler handler) {
    return followedBy(new ScenarioLayers(null, null, List.of(), List.of(handler)));
  }

  /** These layers, and then the other's steps and handlers. */
  ScenarioLayers followedBy(ScenarioLayers other) {
    return new ScenarioLayers(
        file,
        caseName,
        Stream.concat(steps.stream(), other.steps.stream()).toList(),
        Stream.concat(handlers.stream(), other.handlers.stream()).toList());
  }

  public ScenarioLayers withYaml(String text, SourceLocation place) {
    Node overlay = Documents.parse(TextFiles.decode(text.getBytes(UTF_8), place.source()), place);
    return overlay.isNull() ? this : with(List.of(document -> overlay));
  }

  /** The step gives an overlay for the document so far. */
  public ScenarioLayers withStep(UnaryOperator<Node> step) {
    return with(List.of(step));
  }

  public ScenarioLayers withPage(String url, String text) {
    return set(ScenarioEdits.pageKeys(url), Map.of("text", text), "page(...)");
  }

  /** Sets the value under these keys. Maps merge, and everything else replaces. */
  public ScenarioLayers set(List<String> keys, @Nullable Object value, String source) {
    Node overlay = nested(keys, plain(value), SourceLocation.named(source));
    return with(List.of(document -> overlay));
  }

  /** Adds items to the end of the list under a dotted key. */
  public ScenarioLayers append(String key, List<?> more, String source) {
    List<String> keys = List.of(key.split("\\."));
    SourceLocation place = SourceLocation.named(source);
    List<Node> added = more.stream().map(item -> Node.of(plain(item), place)).toList();
    return with(
        List.of(
            document -> {
              Node old = document;
              for (String name : keys) {
                old = old.field(name);
              }
              List<Node> items = new ArrayList<>(old.items());
              if (!old.isNull() && !(old instanceof Node.Sequence)) {
                items.add(old);
              }
              items.addAll(added);
              return nested(keys, items, place);
            }));
  }

  private static Node nested(List<String> keys, @Nullable Object value, SourceLocation place) {
    Object nested = value;
    for (int i = keys.size() - 1; i >= 0; i--) {
      nested = Collections.singletonMap(keys.get(i), nested);
    }
    return Node.of(nested, place);
  }

  ScenarioLayers with(List<UnaryOperator<Node>> more) {
    return followedBy(new ScenarioLayers(null, null, more, List.of()));
  }

  /** Binds it, or throws {@link BadInput}. */
  public Definition definition() {
    if (file == null && caseName != null) {
      throw new BadInput("the case '" + caseName + "' needs a scenario file; name one as well");
    }
    if (file == null) {
      return Definition.of(null, overlay(Node.of(Map.of(), SourceLocation.named("scenario"))));
    }
    Definition base = file.select(caseName);
    return steps.isEmpty() ? base : base.with(overlay(base.source()));
  }

  /** The steps as one overlay for a running lab's document. */
  Node asUpdate(Node document) {
    if (file != null || caseName != null) {
      throw new BadInput("a running lab cannot change its scenario file or case; set single keys");
    }
    return overlay(document);
  }

  /** The steps as one overlay for this document. */
  Node overlay(Node document) {
    Node all = Node.of(Map.of(), document.place());
    for (UnaryOperator<Node> step :
        steps.stream().sorted(Comparator.comparing(FinalStep.class::isInstance)).toList()) {
      all = all.overlay(step.apply(document.overlay(all)));
    }
    return all;
  }

  /** Arrays become lists and bytes become content, where {@code toString} would give nonsense. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return Map.of("base64", Base64.getEncoder().encodeToString(bytes));
    }
    if (value instanceof int[] numbers) {
      return Arrays.stream(numbers).boxed().toList();
    }
    if (value instanceof Object[] items) {
      return plain(Arrays.asList(items));
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(ScenarioLayers::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, plain(item)));
      return copy;
    }
    return value;
  }
}
