package dev.proxyproof.internal.run;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.fetches.FetchJoiner;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.simulator.replay.Recorder;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the fetches from real hosts that a recorder never saw, as they did not get that far. */
public final class RecordingGaps {
  private final LabCore lab;
  private final Recorder recorder;
  private final FetchJoiner joiner = new FetchJoiner(this::add);
  private final Map<String, Fetch> lost = new LinkedHashMap<>();
  private final Set<String> forwarded = new HashSet<>();
  private final Map<String, Long> lastForwardedTo = new HashMap<>();

  private RecordingGaps(LabCore lab, Recorder recorder) {
    this.lab = lab;
    this.recorder = recorder;
  }

  /** Has a lab's proxy feed the recorder. */
  public static RecordingGaps tap(LabCore lab, Recorder recorder) {
    RecordingGaps gaps = new RecordingGaps(lab, recorder);
    lab.engine().tap(recorder);
    lab.journal()
        .subscribe(
            entry -> {
              synchronized (gaps) {
                gaps.joiner.accept(entry);
              }
            });
    return gaps;
  }

  private void add(Fetch fetch) {
    Attempt it = fetch.attempt();
    if (it.host() == null
        || Hosts.isLoopback(it.host())
        || !it.protocol().equals("tcp")
        || it.has(Cause.SILENT)
        || it.isSpareHandshake()) {
      return;
    }
    if (it.route() == Route.DIRECT
        || it.outcome() == Outcome.TLS_FAILED
        || it.outcome() == Outcome.MALFORMED) {
      lost.put(fetch.what(), fetch);
    } else if (it.outcome() == Outcome.FORWARDED && it.kind() == Attempt.Kind.REQUEST) {
      forwarded.add(fetch.what());
      lastForwardedTo.merge(fetch.target(), it.seq(), Math::max);
    }
  }

  /** Tells the recorder of the first gap. Call it when the run has ended. */
  public synchronized void report() {
    joiner.flush();
    lost.values().stream()
        .filter(fetch -> !wasRetried(fetch))
        .filter(fetch -> lab.isUpstream(target(fetch.attempt())))
        .findFirst()
        .ifPresent(fetch -> recorder.lacks(describe(fetch)));
  }

  private static Endpoint target(Attempt attempt) {
    return new Endpoint(Objects.requireNonNull(attempt.host()), attempt.port());
  }

  /** Where no URL was seen, any later request to the host may be the retry. */
  private boolean wasRetried(Fetch fetch) {
    return fetch.attempt().kind() == Attempt.Kind.REQUEST
        ? forwarded.contains(fetch.what())
        : lastForwardedTo.getOrDefault(fetch.target(), 0L) > fetch.attempt().seq();
  }

  private static String describe(Fetch fetch) {
    Attempt it = fetch.attempt();
    String cause =
        it.route() == Route.DIRECT
            ? "went around the proxy"
            : it.has(Cause.UNTRUSTED_CA) ? "refused the proxy's CA" : "could not be read";
    return "a client of " + fetch.target() + " " + cause + ", so its answer is missing";
  }
}
