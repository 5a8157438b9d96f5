package dev.proxyproof.internal.report.html;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.RuleMatcher;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a journal's entries into rows, and counts its routes. It joins and judges attempts with the
 * evaluator's classes, so that the page cannot disagree with the verdict.
 */
final class RowReader implements Consumer<Entry> {
  private final RuleMatcher rules;
  private final Consumer<Row> sink;
  private final RouteTotals totals = new RouteTotals();
  private final FetchJoiner fetches = new FetchJoiner(this::fetched);

  /** A finding cites only its first entries. Later fetches that look the same belong to it too. */
  private final Map<List<@Nullable Object>, FindingCode> repeating = new HashMap<>();

  private Citations citations;
  private Entry.@Nullable Close currentClose;

  RowReader(Scenario scenario, Citations citations, Consumer<Row> sink) {
    rules = new RuleMatcher(scenario.rules(), scenario.cluster());
    this.citations = citations;
    this.sink = sink;
  }

  /** Judges the entries from here on by a later verdict. */
  void use(Citations later) {
    citations = later;
  }

  @Override
  public void accept(Entry entry) {
    // A close entry makes accept() call fetched(), which reads its byte counts and duration.
    currentClose = entry instanceof Entry.Close close ? close : null;
    fetches.accept(entry);
    currentClose = null;
    if (entry instanceof Entry.Dns) {
      Finding error = citations.error(entry);
      sink.accept(new Row(entry, null, null, error == null ? null : error.code()));
    } else if (entry instanceof Entry.Start
        || entry instanceof Entry.End
        || entry instanceof Entry.Event) {
      sink.accept(new Row(entry, null, null, null));
    }
  }

  /** Passes on what is still open at the journal's end, and gives the totals. */
  RouteTotals finish() {
    fetches.flush();
    return totals;
  }

  /** Shows a running lab's open fetches as they stand, and gives the totals with them. */
  RouteTotals peek(Consumer<Row> open) {
    RouteTotals all = totals.copy();
    fetches.open(true).forEach(fetch -> open.accept(count(fetch, all)));
    return all;
  }

  private void fetched(Fetch fetch) {
    sink.accept(count(fetch, totals));
  }

  private Row count(Fetch fetch, RouteTotals into) {
    RuleMatcher.Ruling ruling = rules.judge(fetch.attempt());
    FindingCode violation = citations.breach(fetch, ruling);
    if (violation == null) {
      violation = citedError(fetch);
    }
    if (ruling != null || violation != null) {
      into.add(fetch, violation);
    }
    return new Row(fetch.attempt(), fetch, currentClose, violation);
  }

  private @Nullable FindingCode citedError(Fetch fetch) {
    Finding error = citations.error(fetch.attempt());
    if (error == null) {
      return repeating.isEmpty() ? null : repeating.get(look(fetch));
    }
    if (error.entries().size() == Finding.MAX_ENTRIES) {
      repeating.put(look(fetch), error.code());
    }
    return error.code();
  }

  private static List<@Nullable Object> look(Fetch fetch) {
    Attempt it = fetch.attempt();
    return Arrays.asList(
        it.route(), fetch.what(), fetch.result(), it.clientAddress(), it.userAgent());
  }
}
