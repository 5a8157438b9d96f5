package dev.proxyproof.internal.document;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds nodes from SnakeYAML's events, within the limits on depth and size. */
final class YamlReader {
  private static final Pattern INTEGER = Pattern.compile("-?(0|[1-9]\\d{0,17})");
  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,100}\\.\\d{1,100}");

  private static final Pattern QUOTED_INPUT =
      Pattern.compile(
          "(?s)(, but (found|got)|(?<=tag handle|escape character|character found|valid version|in UTF-8)).*");
  private static final String QUOTES_ADVICE =
      "put quotes around a value that starts with one of * & ! | > % @ `";
  private static final String BACKSLASH_ADVICE =
      "put a value that holds a backslash in single quotes";

  /** A value, and what each use of it adds to the document. */
  private record Anchored(Node node, int size, int characters, int levels) {}

  private final Iterator<Event> events;
  private final SourceLocation file;
  private final boolean verbatim;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private int size;
  private int characters;
  private int deepest;

  private YamlReader(Iterator<Event> events, SourceLocation file, boolean verbatim) {
    this.verbatim = verbatim;
    this.events = events;
    this.file = file;
  }

  static Node read(String text, SourceLocation place) {
    List<Node> documents = read(text, place, false);
    return documents.isEmpty() ? Node.of(null, place) : documents.get(0);
  }

  /** Reads several documents, for {@link VerbatimYaml}. */
  static List<Node> readVerbatim(String text, SourceLocation place) {
    return read(text, place, true);
  }

  private static List<Node> read(String text, SourceLocation place, boolean verbatim) {
    refuseControlCharacters(text, place);
    // SnakeYAML copies the value that it is in each time it refills its buffer. With a small
    // buffer, a long value would take quadratic time.
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(TextFiles.MAX_BYTES)
            .setBufferSize(text.length() + 1)
            .build();
    try {
      return new YamlReader(new Parse(settings).parseString(text).iterator(), place, verbatim)
          .documents();
    } catch (MarkedYamlEngineException e) {
      PasteMistakes.refuse(text, line(e.getProblemMark()), place);
      throw new BadInput(place.atLine(line(e.getProblemMark())), "not valid YAML: " + explain(e));
    } catch (YamlEngineException e) {
      throw new BadInput(place, "not valid YAML: " + e.getMessage() + "; save it as plain text");
    } catch (NumberFormatException e) {
      throw new BadInput(
          place, "not valid YAML: a \\U escape is out of range; " + BACKSLASH_ADVICE);
    }
  }

  /** SnakeYAML refuses these too, but names no line. */
  private static void refuseControlCharacters(String text, SourceLocation place) {
    int line = 1;
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (!StreamReader.isPrintable(c)) {
        throw new BadInput(
            place.atLine(line),
            "not valid YAML: this line has a control character; remove it, or save the file as plain text");
      }
      line += c == '\n' ? 1 : 0;
      i += Character.charCount(c);
    }
  }

  /** SnakeYAML's words without the text that they quote, which may be part of a secret. */
  private static String explain(MarkedYamlEngineException e) {
    String problem = e.getProblem();
    if (problem.startsWith("found character") && !problem.contains("(TAB)")) {
      return "no value may start with this character; " + QUOTES_ADVICE;
    }
    String cause = QUOTED_INPUT.matcher(problem).replaceFirst("");
    if (cause.contains("escape") && !cause.contains("URI")) {
      return cause + "; " + BACKSLASH_ADVICE;
    }
    boolean indicator =
        (e.getContext() + " " + cause)
            .matches(".*(alias|anchor|tag|directive|indicator|comment or).*");
    return cause
        + "; "
        + (indicator ? QUOTES_ADVICE : "check the indentation (spaces only) and the quotes");
  }

  private List<Node> documents() {
    List<Node> documents = new ArrayList<>();
    while (events.hasNext()) {
      if (events.next().getEventId() == Event.ID.DocumentStart) {
        Event first = events.next();
        Node next = node(first, place(first), 0);
        if (next.isNull()) {
          continue;
        }
        if (!verbatim && !documents.isEmpty()) {
          throw new BadInput(next.place(), "a second document starts here; keep one to a file");
        }
        documents.add(next);
      }
    }
    return documents;
  }

  private Node node(Event event, SourceLocation place, int depth) {
    if (event instanceof AliasEvent alias) {
      return aliased(alias.getAlias().getValue(), place, depth);
    }
    int sizeBefore = size;
    int charactersBefore = characters;
    int deepestBefore = deepest;
    deepest = depth;
    grow(1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0, depth, place);
    Node node =
        switch (event.getEventId()) {
          case MappingStart -> mapping(place, depth);
          case SequenceStart -> sequence(place, depth);
          default -> scalar((ScalarEvent) event, place);
        };
    Anchored whole =
        new Anchored(node, size - sizeBefore, characters - charactersBefore, deepest - depth);
    ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), whole));
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private Node aliased(String name, SourceLocation place, int depth) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      throw new BadInput(
          place,
          "a value that starts with * is read as a YAML alias, and no anchor has this name; put quotes around it");
    }
    grow(anchored.size(), anchored.characters(), depth + anchored.levels(), place);
    return anchored.node();
  }

  private void grow(int values, int text, int depth, SourceLocation place) {
    size += values;
    characters += text;
    deepest = Math.max(deepest, depth);
    Documents.checkDepth(depth, place);
    if (size > Documents.MAX_VALUES) {
      throw new BadInput(
          place, "more than the limit of " + Documents.MAX_VALUES + " values, counting aliases");
    }
    if (characters > TextFiles.MAX_BYTES) {
      throw new BadInput(
          place,
          "larger than the limit of " + (TextFiles.MAX_BYTES >> 20) + " MiB, counting aliases");
    }
  }

  private Node mapping(SourceLocation place, int depth) {
    Map<String, Node> values = new LinkedHashMap<>();
    for (Event e = events.next(); e.getEventId() != Event.ID.MappingEnd; e = events.next()) {
      if (!(node(e, place(e), depth + 1) instanceof Node.Scalar key)) {
        throw new BadInput(place(e), "a key must be plain text; put it in quotes");
      }
      PasteMistakes.refuseInKey(key);
      Documents.put(values, key.written(), node(events.next(), place(e), depth + 1));
    }
    Node merged = values.remove("<<");
    if (merged != null) {
      for (Node base : merged instanceof Node.Sequence list ? list.items() : List.of(merged)) {
        if (!(base instanceof Node.Mapping mapping)) {
          throw new BadInput(merged.place(), "<< takes a map or a list of maps");
        }
        mapping.values().forEach(values::putIfAbsent);
      }
    }
    return new Node.Mapping(place, values);
  }

  private Node sequence(SourceLocation place, int depth) {
    List<Node> items = new ArrayList<>();
    for (Event e = events.next(); e.getEventId() != Event.ID.SequenceEnd; e = events.next()) {
      items.add(node(e, place(e), depth + 1));
    }
    return new Node.Sequence(place, items);
  }

  private Node scalar(ScalarEvent event, SourceLocation place) {
    String text = event.getValue();
    if (verbatim && event.getTag().isPresent()) {
      if (!event.getTag().get().endsWith(":str")) {
        throw new BadInput(place, "this value has a YAML tag; write it without one");
      }
      return new Node.Scalar(place, text, text);
    }
    if (verbatim && event.isPlain() && typed(text) != null) {
      return new Node.Scalar(place, text, new VerbatimYaml.Unquoted(text));
    }
    return new Node.Scalar(place, text, event.isPlain() ? typed(text) : text);
  }

  private static @Nullable Object typed(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> null;
      case "true", "True", "TRUE" -> true;
      case "false", "False", "FALSE" -> false;
      default -> {
        if (INTEGER.matcher(text).matches()) {
          yield Long.valueOf(text);
        }
        yield DECIMAL.matcher(text).matches() ? new BigDecimal(text) : text;
      }
    };
  }

  private SourceLocation place(Event event) {
    return file.atLine(line(event.getStartMark()));
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(m -> m.getLine() + 1).orElse(1);
  }
}
