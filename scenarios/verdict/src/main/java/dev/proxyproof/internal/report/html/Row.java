package dev.proxyproof.internal.report.html;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of the page's list.
 *
 * @param fetch null unless the entry is an attempt
 * @param violation the error that it stands behind
 */
record Row(
    Entry entry,
    @Nullable Fetch fetch,
    Entry.@Nullable Close close,
    @Nullable FindingCode violation) {

  /** What the page needs beside the entry's own fields. */
  Map<String, @Nullable Object> facts(List<Integer> findings) {
    Map<String, @Nullable Object> facts =
        Json.object("violation", violation, "findings", findings.isEmpty() ? null : findings);
    ClientProcess process =
        entry instanceof Attempt attempt
            ? attempt.process()
            : entry instanceof Entry.Dns lookup ? lookup.process() : null;
    facts.put("process", process == null ? null : process.chain());
    if (fetch != null) {
      facts.putAll(
          Json.object("what", fetch.what(), "result", fetch.result(), "target", fetch.target()));
    }
    if (close != null) {
      facts.putAll(
          Json.object(
              "bytesIn", close.bytesIn(),
              "bytesOut", close.bytesOut(),
              "durationMs", close.durationMs(),
              "ended", close.ended()));
    }
    facts.values().removeIf(Objects::isNull);
    return facts;
  }
}
