package dev.proxyproof.internal.verdict;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a journal as the lab would, without a lab. */
public final class Script {
  public final Journal journal = new Journal();
  public final List<Entry> entries = new ArrayList<>();

  /** A journal with no entry yet. */
  public Script() {
    journal.subscribe(entries::add);
  }

  /** A sandbox run whose workload had these settings, as alternating keys and values. */
  public static Script started(String... settings) {
    Map<String, String> given = new LinkedHashMap<>();
    for (int i = 0; i < settings.length; i += 2) {
      given.put(settings[i], settings[i + 1]);
    }
    return new Script().start("sandbox", true, given);
  }

  public static Scenario scenario(String yaml) {
    return Binder.bind(yaml, Scenario.class);
  }

  /** A GET that was served. */
  public static AttemptDraft get(Route route, String url, int status) {
    URI uri = URI.create(url);
    return new AttemptDraft(Attempt.Kind.REQUEST, route)
        .target(Endpoint.parse(uri.getAuthority(), Endpoint.defaultPort(uri.getScheme())))
        .scheme(uri.getScheme())
        .method("GET")
        .path(uri.getRawPath())
        .status(status)
        .outcome(Outcome.SERVED);
  }

  public static AttemptDraft connect(String host, Outcome outcome, int status) {
    return new AttemptDraft(Attempt.Kind.TUNNEL, Route.PROXY)
        .target(Endpoint.parse(host, 443))
        .method("CONNECT")
        .status(status)
        .outcome(outcome);
  }

  public static AttemptDraft connection(Route route, String host, Outcome outcome) {
    return new AttemptDraft(Attempt.Kind.CONNECTION, route)
        .target(Endpoint.parse(host, 443))
        .outcome(outcome);
  }

  public static AttemptDraft blocked(String host) {
    return connection(Route.DIRECT, host, Outcome.BLOCKED);
  }

  public Script start(String placement, boolean capturing, Map<String, String> settings) {
    List<String> blindSpots = List.of("Unix sockets");
    journal.append(
        (seq, time) ->
            new Entry.Start(
                seq,
                time,
                new Coverage(PlacementKind.named(placement), capturing, blindSpots),
                settings));
    return this;
  }

  /** An attempt that stays open. */
  public Script open(AttemptDraft draft) {
    journal.append(draft);
    return this;
  }

  /** An attempt that ends well. */
  public Script add(AttemptDraft draft) {
    return open(draft).close(journal.lastSeq(), Entry.Ending.COMPLETE);
  }

  public Script proxied(String url) {
    return add(get(Route.PROXY, url, 200));
  }

  public Script direct(String url) {
    return add(get(Route.DIRECT, url, 200));
  }

  public Script close(long of, Entry.Ending ending) {
    journal.append((seq, time) -> new Entry.Close(seq, time, of, 0, 0, 1, ending));
    return this;
  }

  public Script reply(long of) {
    journal.append((seq, time) -> new Entry.Reply(seq, time, of));
    return this;
  }

  public Script lookup(String host, boolean refused) {
    journal.append(
        (seq, time) -> new Entry.Dns(seq, time, host, "A", List.of(), refused, null, null));
    return this;
  }

  public Script event(String kind, Map<String, String> fields) {
    journal.event(kind, fields);
    return this;
  }

  public Script end(@Nullable Integer exit, Entry.Stop stop) {
    journal.append((seq, time) -> new Entry.End(seq, time, exit, stop));
    return this;
  }

  public Script end() {
    return end(0, Entry.Stop.FINISHED);
  }

  public Evaluator evaluator(String yaml) {
    return Evaluator.of(scenario(yaml), entries);
  }

  /** The verdict, as if the run ended here unless it has ended. */
  public Verdict verdict(String yaml) {
    boolean ended = entries.get(entries.size() - 1) instanceof Entry.End;
    return ended ? evaluator(yaml).verdict() : evaluator(yaml).verdictSoFar();
  }

  /** Each error as its code, and its host if it has one. */
  public List<String> errors(String yaml) {
    return names(verdict(yaml).errors());
  }

  public static List<String> names(List<Finding> findings) {
    return findings.stream()
        .map(each -> EnumNames.of(each.code()) + (each.host() == null ? "" : " " + each.host()))
        .toList();
  }

  /** The journal's lines. */
  public List<String> lines() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    entries.forEach(new EntryWriter(bytes));
    return bytes.toString(UTF_8).lines().toList();
  }

  public Path save(Path file) throws IOException {
    return Files.write(file, lines());
  }
}
