package dev.proxyproof.internal.document;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/**
 * Reads and writes documents that are meant for another program. What 0644 or yes means depends on
 * the reader, so a value without quotes stays without, and text stays text for every reader.
 */
public final class VerbatimYaml {
  /** Text that no version of YAML takes for anything else. */
  private static final Pattern WORD =
      Pattern.compile("(?i)(?!(y|n|yes|no|on|off|true|false|null)$)([a-z/]|--[a-z])[\\w./=-]*");

  private static final Pattern LINES = Pattern.compile("(?=[^\n]*\n)[!-~][ -~\n]*");

  /** The typed form of a value that had no quotes. */
  record Unquoted(String text) {}

  private VerbatimYaml() {}

  /** The documents of a YAML stream that are not empty, or one JSON value. */
  public static List<Node> read(String text, SourceLocation place) {
    if (text.stripLeading().startsWith("{")) {
      try {
        return List.of(Json.parse(text, place));
      } catch (BadInput notJson) {
        if (place.source().endsWith(".json")) {
          throw notJson;
        }
      }
    }
    return YamlReader.readVerbatim(text, place);
  }

  public static String write(List<Node> documents) {
    List<Event> events = new ArrayList<>(List.of(new StreamStartEvent()));
    for (Node document : documents) {
      events.add(new DocumentStartEvent(true, Optional.empty(), Map.of()));
      add(document, events);
      events.add(new DocumentEndEvent(false));
    }
    events.add(new StreamEndEvent());
    // In ASCII, so that the encoding of standard output does not matter.
    DumpSettings settings =
        DumpSettings.builder().setSplitLines(false).setUseUnicodeEncoding(false).build();
    return new Present(settings).emitToString(events.iterator());
  }

  private static void add(Node node, List<Event> events) {
    if (node instanceof Node.Mapping) {
      events.add(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.values()
          .forEach(
              (key, value) -> {
                events.add(text(key));
                add(value, events);
              });
      events.add(new MappingEndEvent());
    } else if (node instanceof Node.Sequence) {
      events.add(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.items().forEach(item -> add(item, events));
      events.add(new SequenceEndEvent());
    } else if (node.plain() instanceof String text) {
      events.add(text(text));
    } else {
      events.add(scalar(node.isNull() ? "null" : node.text(), ScalarStyle.PLAIN));
    }
  }

  private static Event text(String text) {
    if (WORD.matcher(text).matches()) {
      return scalar(text, ScalarStyle.PLAIN);
    }
    return scalar(
        text, LINES.matcher(text).matches() ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED);
  }

  private static Event scalar(String text, ScalarStyle style) {
    return new ScalarEvent(
        Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style);
  }
}
