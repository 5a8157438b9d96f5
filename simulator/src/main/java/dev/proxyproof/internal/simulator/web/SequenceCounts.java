package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.net.HostPattern;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How far each page's sequence has come. It outlives changes to the rest of the scenario. */
public final class SequenceCounts {
  private record Sequence(HostPattern site, String path, List<WebPage.Answer> answers) {}

  private final Map<Sequence, Long> counts = new ConcurrentHashMap<>();

  /** Counts a request, and says how many came before it. */
  long next(HostPattern site, String path, List<WebPage.Answer> answers) {
    return answers.isEmpty()
        ? 0
        : counts.merge(new Sequence(site, path, answers), 1L, Long::sum) - 1;
  }
}
