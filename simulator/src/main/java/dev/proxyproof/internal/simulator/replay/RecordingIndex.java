package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.simulator.blob.HashedFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A recording's {@code recording.json}. The bodies that it names lie in {@code bodies}. */
public record RecordingIndex(
    @Key(value = "The format's version.", required = true) int v,
    @Key(value = "False if the recording was cut short.", required = true) boolean complete,
    @Key("Why it was cut short.") @Nullable String reason,
    @Key(value = "By URL, and for one URL in their order in time.", required = true)
        List<RecordedExchange> exchanges) {

  static final int VERSION = 1;
  static final String FILE = "recording.json";
  static final String BODIES = "bodies";

  private static final String ADVICE = "restore it, or record again";

  /** Throws {@link BadInput}, with a file's name, unless the folder holds a whole recording. */
  public static void check(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new BadInput(
          "there is no folder "
              + folder
              + "; make it with run --record "
              + folder
              + ". A relative path starts at the scenario's folder here, and at the current one after --record");
    }
    RecordingIndex index = read(folder);
    if (!index.complete()) {
      throw new BadInput(
          folder.resolve(FILE)
              + " was cut short: "
              + Printable.of(Objects.requireNonNullElse(index.reason(), "no reason is given"), 400)
              + ". Record again; or, to replay what it has, set its \"complete\" to true");
    }
    for (RecordedExchange each : index.exchanges()) {
      if (each.body() != null) {
        new HashedFile(body(folder, each.body()), each.size(), "SHA-256", each.body())
            .verify(ADVICE);
      }
    }
  }

  static RecordingIndex read(Path folder) {
    Path file = folder.resolve(FILE);
    if (!Files.isRegularFile(file)) {
      throw new BadInput(file + " is missing; name a folder that run --record wrote");
    }
    SourceLocation place = new SourceLocation(file.toString(), null, 1);
    String text = TextFiles.read(file, file.toString());
    try {
      Node json = Json.parse(text, place);
      if (!json.text("v").equals(Integer.toString(VERSION))) {
        throw new BadInput(
            json.closest(List.of("v")).place(),
            "this proxyproof reads recordings of version " + VERSION + "; use a newer one");
      }
      return Binder.bind(json, RecordingIndex.class);
    } catch (BadInput e) {
      BadInput advised = new BadInput(e.getMessage() + ". If the file is damaged, " + ADVICE);
      advised.initCause(e);
      throw advised;
    }
  }

  static Path body(Path folder, String hash) {
    return folder.resolve(BODIES).resolve(hash);
  }

  /** Sorted, and without the repeats of a last answer, so that recording again changes little. */
  static RecordingIndex of(List<RecordedExchange> inOrder, @Nullable String cutShort) {
    Map<List<Object>, Deque<RecordedExchange>> byResource = new LinkedHashMap<>();
    for (RecordedExchange each : inOrder) {
      byResource
          .computeIfAbsent(
              List.of(each.resource(), each.method(), each.request()), key -> new ArrayDeque<>())
          .add(each);
    }
    List<RecordedExchange> kept = new ArrayList<>();
    for (Deque<RecordedExchange> answers : byResource.values()) {
      RecordedExchange last = answers.removeLast();
      while (last.equals(answers.peekLast())) {
        answers.removeLast();
      }
      kept.addAll(answers);
      kept.add(last);
    }
    kept.sort(Comparator.comparing(each -> each.resource().toString()));
    return new RecordingIndex(VERSION, cutShort == null, cutShort, kept);
  }

  Set<String> bodies() {
    return exchanges.stream()
        .map(RecordedExchange::body)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  byte[] bytes() {
    Map<String, @Nullable Object> json = Json.object("v", v, "complete", complete);
    if (reason != null) {
      json.put("reason", reason);
    }
    json.put("exchanges", exchanges.stream().map(RecordedExchange::json).toList());
    return (Json.writeIndented(json) + "\n").getBytes(UTF_8);
  }
}
