package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows what a journal says of its runs: whether they are whole, seen in full, and ended well.
 */
final class RunFindings implements Consumer<Entry> {
  /** Of each code, so that a journal of nothing but faults stays readable. */
  private static final int MAX_FINDINGS = 20;

  /** A clock that is kept in step goes back by less than this now and then. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(1);

  private static final String WHOLE_JOURNAL =
      "give every segment of the journal, unedited; if it is lost, run again";
  private static final String UNFINISHED =
      "the lab was killed, or the file was copied while it ran; stop the lab first,"
          + " or ask a running one with verify --lab";

  private final Scenario scenario;
  private final Scope scope;
  private final Map<String, Finding> findings = new LinkedHashMap<>();
  private final Set<String> blindSpots = new LinkedHashSet<>();
  private final Set<Coverage> coverages = new LinkedHashSet<>();
  private final Set<String> ownDamage = new HashSet<>();
  private final Set<String> missingPods = new LinkedHashSet<>();
  private String name = "the journal";
  private long last;
  private Instant lastTime = Instant.MIN;
  private boolean clockWentBack;
  private boolean reachedScope;
  private boolean started;
  private boolean endedInScope;
  private Entry.@Nullable Start running;
  private Entry.@Nullable Event guestFailure;

  RunFindings(Scenario scenario, Scope scope) {
    this.scenario = scenario;
    this.scope = scope;
  }

  @Override
  public void accept(Entry entry) {
    // Whole journals may follow one another in a file.
    boolean anew = entry.seq() == 1 && started && running == null;
    if (entry.seq() != last + 1 && !anew) {
      String gap =
          last == 0
              ? " begins at entry " + entry.seq() + ", not 1"
              : " goes from entry " + last + " to " + entry.seq();
      damaged(name + gap, WHOLE_JOURNAL, List.of(entry.seq()));
    }
    if (anew) {
      next(name, true);
    }
    last = entry.seq();
    boolean alreadyInScope = reachedScope;
    followScope(entry);
    if (entry instanceof Entry.Start start) {
      begin(start, !reachedScope || (!alreadyInScope && scope.names(start)));
    } else if (entry instanceof Entry.End end) {
      end(end);
    } else if (entry instanceof Entry.Event event) {
      event(event);
    }
  }

  /** Whether the latest entry is at or after the place where the scope begins. */
  boolean hasReachedScope() {
    return reachedScope;
  }

  /** Fails where the scope could also begin elsewhere, which would judge the wrong entries. */
  private void followScope(Entry entry) {
    boolean steppedBack = entry.time().plus(CLOCK_SLACK).isBefore(lastTime);
    lastTime = entry.time();
    clockWentBack |= steppedBack;
    if (reachedScope && steppedBack && scope.since() != null) {
      unclearScope("the lab's clock went back at entry " + last + " of " + name);
    } else if (!reachedScope
        && clockWentBack
        && scope.since() != null
        && scope.isReachedBy(entry)) {
      unclearScope("the lab's clock had gone back before entry " + last + " of " + name);
    } else if (reachedScope && entry instanceof Entry.Event && scope.names(entry)) {
      unclearScope("entry " + last + " of " + name + " is a later checkpoint that fits too");
    }
    reachedScope = reachedScope || scope.isReachedBy(entry);
  }

  private void unclearScope(String cause) {
    add(
        Finding.ofRun(
            FindingCode.JOURNAL_INCOMPLETE,
            "it is unclear where --since begins, as " + cause,
            "give --since the number or a unique name of a checkpoint",
            List.of(last)));
  }

  /**
   * Ends one lab's journal, which must have its end if finished. The next entries are another's.
   */
  void next(String nextName, boolean finished) {
    if (last != 0) {
      unfinished(finished).forEach(this::add);
    }
    endedInScope |= running != null;
    ownDamage.clear();
    name = nextName;
    last = 0;
    lastTime = Instant.MIN;
    clockWentBack = false;
    reachedScope = false;
    started = false;
    running = null;
  }

  void expectPod(String pod) {
    missingPods.add(pod);
  }

  void damaged(String message, String remedy, List<Long> entries) {
    if (add(Finding.ofRun(FindingCode.JOURNAL_INCOMPLETE, message, remedy, entries))) {
      ownDamage.add(message);
    }
  }

  List<Finding> findings(boolean finished) {
    List<Finding> all = new ArrayList<>(findings.values());
    all.addAll(unfinished(finished));
    for (String pod : missingPods) {
      String remedy =
          "give its log too, from kubectl logs "
              + pod
              + " -c proxyproof; if that is gone, run again";
      all.add(
          Finding.ofRun(
              FindingCode.JOURNAL_INCOMPLETE,
              "pod " + pod + " has no journal here",
              remedy,
              List.of()));
    }
    if (all.isEmpty() && running == null && !endedInScope) {
      all.add(
          Finding.ofRun(
              FindingCode.JOURNAL_INCOMPLETE,
              name + " ends before " + scope.since(),
              "give an earlier --since, or a later journal",
              List.of(last)));
    }
    return all;
  }

  /** Of every run so far. */
  Set<Coverage> coverages() {
    return coverages;
  }

  boolean capturing() {
    return coverages.stream().anyMatch(Coverage::capturing);
  }

  List<String> placements() {
    return coverages.stream().map(each -> each.placement().name()).distinct().toList();
  }

  List<String> blindSpots() {
    return List.copyOf(blindSpots);
  }

  /** What is wrong with the present journal, if it ends here. */
  private List<Finding> unfinished(boolean finished) {
    List<Finding> found = new ArrayList<>();
    if (scope.checkpoint() != null && !reachedScope) {
      String message = name + " has no checkpoint '" + scope.checkpoint() + "'";
      found.add(
          Finding.ofRun(
              FindingCode.JOURNAL_INCOMPLETE, message, "give --since one that it has", List.of()));
    }
    // Damage that left no entries has said why.
    if (!started && (last != 0 || ownDamage.isEmpty())) {
      String lack = last == 0 ? " is empty" : " has no start entry";
      found.add(
          Finding.ofRun(FindingCode.JOURNAL_INCOMPLETE, name + lack, WHOLE_JOURNAL, List.of()));
    }
    if (running != null) {
      found.addAll(notCapturing(running));
      if (finished) {
        String message = name + " stops at entry " + last + ", without an end entry";
        found.add(
            Finding.ofRun(FindingCode.JOURNAL_INCOMPLETE, message, UNFINISHED, List.of(last)));
      }
    }
    return found;
  }

  private void begin(Entry.Start start, boolean nothingJudgedYet) {
    if (nothingJudgedYet) {
      // Whatever this journal lost so far, it lost before the part that is judged.
      findings.keySet().removeAll(ownDamage);
    } else if (running != null) {
      notCapturing(running).forEach(this::add);
      damaged(
          name + " starts again at entry " + start.seq() + ", and the run before has no end entry",
          "the lab was killed, and missed what happened until its restart;"
              + " judge only the later run with verify --since "
              + (clockWentBack ? start.seq() : start.time()),
          List.of(running.seq(), start.seq()));
    }
    started = true;

    running = start;
    if (start.pod() != null) {
      missingPods.remove(start.pod());
      name = "the journal of pod " + start.pod();
    }
    coverages.add(start.coverage());
    blindSpots.addAll(start.coverage().blindSpots());
  }

  private void end(Entry.End end) {
    Entry.Start start = running;
    Entry.Event guest = guestFailure;
    guestFailure = null;
    running = null;
    if (!reachedScope) {
      return;
    }
    endedInScope = true;
    if (start != null) {
      notCapturing(start).forEach(this::add);
    }
    if (end.stop() == Entry.Stop.EXPECTATIONS) {
      blindSpots.add("what the workload would have done after its rules were met");
    }
    RunSettings run = scenario.run();
    if (guest != null && end.stop() != Entry.Stop.INTERRUPTED) {
      failed(
          end,
          guest.fields().getOrDefault("reason", guest.kind()),
          guest.fields().getOrDefault("remedy", ""));
    } else if (end.stop() == Entry.Stop.TIMEOUT
        && start != null
        && start.coverage().placement().equals(PlacementKind.VM)) {
      failed(end, "the guest reported done only at its time limit", "raise run.timeout");
    } else if (end.stop() == Entry.Stop.TIMEOUT) {
      failed(
          end,
          "the workload was still running at its time limit",
          "raise run.timeout if it needs longer; for one that never exits,"
              + " set run.until: expectations");
    } else if (end.stop() == Entry.Stop.INTERRUPTED) {
      failed(end, "the run was interrupted", "run it to its end");
    } else if (end.stop() == Entry.Stop.FINISHED
        && end.exit() != null
        && !run.exit().accepts(end.exit())) {
      failed(
          end,
          "the workload exited with " + end.exit() + ", not " + run.exit().text(),
          "read its output; if that status is right, set run.exit: " + end.exit());
    }
  }

  private void failed(Entry.End end, String message, String remedy) {
    add(Finding.ofRun(FindingCode.WORKLOAD_FAILED, message, remedy, List.of(end.seq())));
  }

  private List<Finding> notCapturing(Entry.Start start) {
    if (start.coverage().capturing() || scenario.allowBlindSpots()) {
      return List.of();
    }
    PlacementKind placement = start.coverage().placement();
    return List.of(
        Finding.ofRun(
            FindingCode.BLIND_SPOT,
            "the "
                + placement.name()
                + " lab was not capturing direct traffic, so a bypass would not show",
            placement.howToCapture()
                + "; or set allowBlindSpots: true to judge the proxied traffic alone",
            List.of(start.seq())));
  }

  private void event(Entry.Event event) {
    String reason = event.fields().getOrDefault("reason", event.kind());
    String remedy = event.fields().getOrDefault("remedy", "");
    if (event.kind().equals(Entry.Event.GUEST_FAILED)) {
      guestFailure = event;
    } else if (event.kind().equals(Entry.Event.INVALID_CONFIG)) {
      add(Finding.ofRun(FindingCode.INVALID_CONFIG, reason, remedy, List.of(event.seq())));
    } else if (event.kind().equals(Entry.Event.JOURNAL_INCOMPLETE) && reachedScope) {
      add(Finding.ofRun(FindingCode.JOURNAL_INCOMPLETE, reason, remedy, List.of(event.seq())));
    } else if (event.kind().equals(Entry.Event.BLIND_SPOT) && reachedScope) {
      if (blindSpots.size() < MAX_FINDINGS) {
        blindSpots.add(reason);
      }
      if (!scenario.allowBlindSpots()) {
        add(Finding.ofRun(FindingCode.BLIND_SPOT, reason, remedy, List.of(event.seq())));
      }
    }
  }

  /** False for a repeat, and beyond the limit. */
  private boolean add(Finding finding) {
    return findings.values().stream().filter(f -> f.code() == finding.code()).count() < MAX_FINDINGS
        && findings.putIfAbsent(finding.message(), finding) == null;
  }
}
