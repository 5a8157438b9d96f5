package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.engine.connection.ClientLookup;
import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.dns.DnsServer;
import dev.proxyproof.internal.verdict.RuleMatcher;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Names the process behind a connection or a DNS query. A healthy run must not pay much for that,
 * so connections are looked up as they arrive only while a small share of the time is left. Any
 * other is looked up once it has gone wrong, before its client hears of that.
 */
final class ProcessLookup implements ClientLookup, DnsServer.Askers, AutoCloseable {
  /** So many connections are looked up whatever it costs: the first, and those after a miss. */
  private static final int FREE_LOOKUPS = 8;

  /** Beyond those, look-ups take one part in this many of the run's time. */
  private static final int TIME_SHARE = 50;

  /** How often one name, or one kind of failure, is looked up beyond that share. */
  private static final int MAX_REPEATS = 20;

  private static final int MAX_KINDS = 2000;

  private final long networkPid;
  private final List<ProcessTree> workloads;
  private final Supplier<Scenario> scenario;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(task -> new LabThread("processes", task));
  private final Map<String, Integer> repeats = new HashMap<>();
  private @Nullable Scenario judgedBy;
  private RuleMatcher matcher = new RuleMatcher(List.of());
  private int free = FREE_LOOKUPS;
  private long paidUntil = System.nanoTime();

  /**
   * @param networkPid any process in the workloads' network namespace
   * @param workloads those that are running, kept up to date by the caller
   */
  ProcessLookup(long networkPid, List<ProcessTree> workloads, Supplier<Scenario> scenario) {
    this.networkPid = networkPid;
    this.workloads = workloads;
    this.scenario = scenario;
  }

  @Override
  public @Nullable CompletionStage<@Nullable ClientProcess> onArrival(
      InetSocketAddress local, InetSocketAddress remote) {
    return workloads.isEmpty() || !isAffordable()
        ? null
        : CompletableFuture.supplyAsync(() -> owner("tcp", remote, local), thread);
  }

  @Override
  public @Nullable ClientProcess beforeRecording(
      Attempt attempt, InetSocketAddress local, InetSocketAddress remote) {
    if (!wentWrong(attempt)
        || !isNew(
            attempt.route()
                + " "
                + attempt.host()
                + " "
                + attempt.outcome()
                + " "
                + attempt.status()
                + " "
                + attempt.userAgent())) {
      return null;
    }
    ClientProcess process = owner("tcp", remote, local);
    if (process == null) {
      missed();
    }
    return process;
  }

  @Override
  public @Nullable ClientProcess find(String name, InetSocketAddress socket) {
    return isNew(name) ? owner("udp", socket, null) : null;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing whole scenarios would cost more than judging.
  private synchronized boolean wentWrong(Attempt attempt) {
    if (Fetch.of(attempt).isFailure() || attempt.detail(Detail.CREDENTIAL_LEAK) != null) {
      return true;
    }
    Scenario current = scenario.get();
    if (current != judgedBy) {
      judgedBy = current;
      matcher = new RuleMatcher(current.rules());
    }
    RuleMatcher.Ruling ruling = matcher.judge(attempt);
    return ruling != null && ruling.violation() != null;
  }

  private synchronized boolean isNew(String kind) {
    return (repeats.size() < MAX_KINDS || repeats.containsKey(kind))
        && repeats.merge(kind, 1, (seen, one) -> Math.min(seen, MAX_REPEATS) + one) <= MAX_REPEATS;
  }

  private synchronized boolean isAffordable() {
    if (free > 0) {
      free--;
      return true;
    }
    return System.nanoTime() - paidUntil >= 0;
  }

  /** A client that left before it could be named is likely to try again. */
  private synchronized void missed() {
    free = FREE_LOOKUPS;
  }

  private synchronized void charge(long nanos) {
    paidUntil = System.nanoTime() + nanos * TIME_SHARE;
  }

  private @Nullable ClientProcess owner(
      String protocol, InetSocketAddress own, @Nullable InetSocketAddress peer) {
    long began = System.nanoTime();
    try {
      long inode = workloads.isEmpty() ? 0 : SocketTable.inode(networkPid, protocol, own, peer);
      return inode == 0
          ? null
          : workloads.stream()
              .map(tree -> tree.holderOf(inode))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
    } catch (IOException networkGone) {
      return null;
    } finally {
      charge(System.nanoTime() - began);
    }
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
