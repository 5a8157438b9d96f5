package dev.proxyproof.internal.learn;

import dev.proxyproof.internal.config.BadInput;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.Code;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Fetch;
import dev.proxyproof.internal.verdict.Fetches;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.Judge;
import dev.proxyproof.internal.verdict.Printable;
import dev.proxyproof.journal.Route;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The hosts and ports in some journals, and all that should make a reader doubt the list. */
public final class Survey {
  static final int MAX_USES = 100_000;

  private record Way(Endpoint target, Route route, String protocol) {}

  private final Map<Way, Use> uses = new HashMap<>();
  private final Judge judge = new Judge(List.of());
  private final List<String> doubts = new ArrayList<>();
  private boolean whole = true;
  private long entries;

  private Survey() {}

  /** Reads journal files or state folders. */
  public static Survey of(List<Path> journals) {
    Survey survey = new Survey();
    Evaluator evaluator = new Evaluator(Definition.empty().scenario());
    Fetches fetches = new Fetches(survey::add);
    JournalFiles.evaluate(journals, evaluator, fetches.andThen(entry -> survey.entries++));
    fetches.flush();
    if (survey.entries == 0) {
      throw new BadInput(
          journals.get(0)
              + " holds no journal entry; name the journal.jsonl that run --out writes");
    }
    evaluator.verdict().errors().forEach(survey::doubt);
    return survey;
  }

  private void add(Fetch fetch) {
    if (judge.judge(fetch.attempt()) == null) {
      return;
    }
    Use use = Use.of(fetch, Objects.requireNonNullElse(fetch.attempt().host(), "(unnamed)"));
    Way way = new Way(use.target(), use.route(), use.protocol());
    if (uses.size() < MAX_USES || uses.containsKey(way)) {
      uses.merge(way, use, Use::plus);
    } else if (whole) {
      whole = false;
      doubts.add("the list is cut at its limit of " + MAX_USES + " hosts and ports");
    }
  }

  private void doubt(Finding finding) {
    if (Set.of(Code.JOURNAL_INCOMPLETE, Code.BLIND_SPOT, Code.WORKLOAD_FAILED)
        .contains(finding.code())) {
      whole &= finding.code() != Code.JOURNAL_INCOMPLETE;
      doubts.add("the list may be short: " + finding.message());
    }
  }

  /** Whether the journals were read whole, and held any attempt. */
  public boolean isSound() {
    return whole && !uses.isEmpty();
  }

  /** By host, then port. */
  List<Use> uses() {
    return uses.values().stream()
        .sorted(
            Comparator.comparing((Use use) -> use.target().host())
                .thenComparingInt(use -> use.target().port())
                .thenComparing(Use::route)
                .thenComparing(Use::protocol))
        .toList();
  }

  List<Endpoint> allowed() {
    return uses().stream()
        .filter(use -> use.standing() == Use.Standing.ALLOW)
        .map(Use::target)
        .toList();
  }

  /** The defects, then the warnings: one line each, safe to print. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    List<Use> all = uses();
    all.stream().filter(Use::isDefect).forEach(use -> remarks.add("defect: " + defect(use)));
    for (Use use : all) {
      if (use.standing() == Use.Standing.REFUSED) {
        remarks.add(
            "warning: " + use.target() + " is left out, because the lab's proxy refused it");
      } else if (use.standing() == Use.Standing.INVALID) {
        remarks.add(
            "warning: " + use.target() + " is left out, because it is no valid host and port");
      } else if (use.standIn()) {
        remarks.add(
            "warning: the list may be short: "
                + use.target()
                + " got only the stand-in 404, and a real answer may lead to more hosts");
      }
    }
    doubts.forEach(doubt -> remarks.add("warning: " + doubt));
    if (uses.isEmpty()) {
      remarks.add("warning: the journal holds no attempt, so the list is empty");
    }
    return remarks.stream().map(remark -> Printable.of(remark, 600)).toList();
  }

  private static String defect(Use use) {
    return use.standing() == Use.Standing.BYPASS
        ? "bypass: %s (%s) went around the proxy; make it use the proxy, then learn again"
            .formatted(use.target(), use.protocol())
        : "proxied-metadata: " + use.target() + " went to the proxy; add it to the no-proxy list";
  }
}
