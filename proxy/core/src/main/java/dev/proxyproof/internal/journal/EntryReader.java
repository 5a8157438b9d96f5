package dev.proxyproof.internal.journal;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one journal line. Unknown fields are ignored, and an unknown kind is an event. */
public final class EntryReader {
  private static final Pattern OWN_TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:[0-5]\\d\\.\\d{3}Z");

  private final Node fields;
  private final SourceLocation place;

  private EntryReader(Node fields, SourceLocation place) {
    this.fields = fields;
    this.place = place;
  }

  /** The entry on a line, or {@link BadInput} when the line is damaged or of a later version. */
  public static Entry parse(String line, SourceLocation place) {
    if (!(Json.parse(line, place) instanceof Node.Mapping mapping)) {
      throw new BadInput(place, "a journal line is a JSON object");
    }
    return new EntryReader(mapping, place).entry();
  }

  private Entry entry() {
    if (number("v") > EntryWriter.VERSION) {
      throw new BadInput(place, "journal version " + number("v") + " needs a newer proxyproof");
    }
    required("seq");
    long seq = number("seq");
    Instant time = time();
    String kind = required("kind");
    return switch (kind) {
      case "request", "tunnel", "connection" -> attempt(seq, time);
      case "close" ->
          new Entry.Close(
              seq,
              time,
              number("of"),
              number("bytesIn"),
              number("bytesOut"),
              number("durationMs"),
              word("ended", Entry.Ending.class, null));
      case "reply" -> new Entry.Reply(seq, time, number("of"));
      case "dns" ->
          new Entry.Dns(
              seq,
              time,
              Hosts.normalize(required("host")),
              Objects.requireNonNullElse(text("type"), "A"),
              fields.texts("answers"),
              "true".equals(text("refused")),
              text("clientAddress"),
              ClientProcess.read(fields.field("process")),
              text("clientName"),
              text("search"));
      case "start" ->
          new Entry.Start(seq, time, coverage(), texts(fields.field("settings")), text("case"));
      case "end" ->
          new Entry.End(
              seq,
              time,
              text("exit") == null ? null : (int) number("exit"),
              word("stop", Entry.Stop.class, Entry.Stop.FINISHED));
      default -> {
        Map<String, String> rest = texts(fields);
        rest.keySet().removeAll(Set.of("v", "seq", "time", "kind"));
        yield new Entry.Event(seq, time, kind, rest);
      }
    };
  }

  private Coverage coverage() {
    PlacementKind placement = PlacementKind.named(required("placement"));
    String said = text("capturing");
    return new Coverage(
        placement,
        said == null ? placement.alwaysCaptures() : said.equals("true"),
        fields.texts("blindSpots"),
        hosts("ownHosts"),
        hosts("passedThrough"));
  }

  private List<HostPattern> hosts(String name) {
    try {
      return fields.texts(name).stream().map(HostPattern::parse).toList();
    } catch (BadInput e) {
      throw new BadInput(place, "'" + name + "': " + e.getMessage());
    }
  }

  private Attempt attempt(long seq, Instant time) {
    String host = text("host");
    AttemptDraft draft =
        new AttemptDraft(word("kind", Attempt.Kind.class, null), word("route", Route.class, null))
            .target(host == null ? null : new Endpoint(host, (int) number("port")))
            .scheme(text("scheme"))
            .method(text("method"))
            .path(text("path"))
            .status((int) number("status"))
            .outcome(word("outcome", Outcome.class, null))
            .reason(text("reason"))
            .service(text("service"))
            .clientAddress(text("clientAddress"))
            .connectionId(text("connectionId"))
            .userAgent(text("userAgent"))
            .stack(fields.texts("stack"))
            .process(ClientProcess.read(fields.field("process")));
    for (Detail detail : Detail.values()) {
      draft.detail(detail, text(detail.field()));
    }
    return draft.stamp(seq, time);
  }

  private Instant time() {
    String text = required("time");
    try {
      // Our own form is read by position, as the JDK's parser is a sixth of a replay.
      return OWN_TIME.matcher(text).matches()
          ? LocalDateTime.of(
                  digits(text, 0, 4),
                  digits(text, 5, 7),
                  digits(text, 8, 10),
                  digits(text, 11, 13),
                  digits(text, 14, 16),
                  digits(text, 17, 19),
                  digits(text, 20, 23) * 1_000_000)
              .toInstant(ZoneOffset.UTC)
          : Instant.parse(text);
    } catch (DateTimeException e) {
      throw new BadInput(place, "'time' is not an RFC 3339 time");
    }
  }

  private static int digits(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  private <T> T word(String name, Class<T> type, @Nullable T otherwise) {
    if (text(name) == null && otherwise != null) {
      return otherwise;
    }
    T constant = EnumNames.find(type, required(name));
    if (constant == null) {
      throw new BadInput(place, "'" + name + "' has the unknown value '" + text(name) + "'");
    }
    return constant;
  }

  private long number(String name) {
    Node node = fields.field(name);
    if (node.isNull()) {
      return 0;
    }
    if (node.plain() instanceof Long number) {
      return number;
    }
    throw new BadInput(place, "'" + name + "' is not a whole number");
  }

  private String required(String name) {
    String text = text(name);
    if (text == null) {
      throw new BadInput(place, "the entry has no '" + name + "'");
    }
    return text;
  }

  private @Nullable String text(String name) {
    return fields.get(name) instanceof Node.Scalar value && !value.isNull() ? value.text() : null;
  }

  private static Map<String, String> texts(Node object) {
    Map<String, String> texts = new LinkedHashMap<>();
    object.values().forEach((name, node) -> texts.put(name, String.valueOf(node.plain())));
    return texts;
  }
}
