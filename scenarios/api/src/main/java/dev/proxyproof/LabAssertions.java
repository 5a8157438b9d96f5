package dev.proxyproof;

import dev.proxyproof.internal.embed.Claim;
import dev.proxyproof.internal.embed.FaultStrikes;
import dev.proxyproof.internal.embed.ForbiddenRequest;
import dev.proxyproof.internal.embed.LabFailure;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Assertions on the routes that a lab has seen. Each throws an {@link AssertionError} that names
 * the offender and a remedy.
 *
 * <pre>{@code
 * assertThat(lab).fetched("*.amazonaws.com").withPath("/bootstrap.ign").viaProxy();
 * assertThat(lab).fetched("169.254.169.254").directly();
 * assertThat(lab).neverContacted("telemetry.example.com").hasNoBypass();
 * }</pre>
 *
 * <p>A host pattern is a name, {@code *.name}, an IP address, a CIDR range or {@code *}, with an
 * optional port. Wildcards and ranges never match a cloud's metadata hosts.
 *
 * <p>A lab that was not capturing cannot know what went around its proxy. There, every assertion
 * that depends on it fails with {@code blind-spot}, unless the scenario allows blind spots.
 */
public final class LabAssertions {
  private static final long POLL_MS = 25;

  private final Observed subject;
  private final long since = System.nanoTime();
  private final Duration timeLimit;

  private LabAssertions(Observed subject, Duration timeLimit) {
    this.subject = subject;
    this.timeLimit = timeLimit;
  }

  /**
   * Starts an assertion.
   *
   * @param lab a {@link Lab}, a lab in a container, or a {@link Recording}
   * @return the assertions on it
   */
  public static LabAssertions assertThat(Observed lab) {
    return new LabAssertions(Objects.requireNonNull(lab, "lab"), Duration.ZERO);
  }

  /**
   * Waits for background traffic. An assertion that something happened returns as soon as it has;
   * one that something did not happen watches for the whole time.
   *
   * @param timeout how long to wait from now, for the whole chain that follows
   * @return assertions that wait
   * @throws IllegalStateException on a {@link Recording}, which later traffic does not reach
   */
  public LabAssertions within(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("timeout is " + timeout + "; it cannot be negative");
    }
    if (subject instanceof Recording) {
      throw new IllegalStateException(
          "a recording never changes, so there is nothing to wait for; assert on the lab itself");
    }
    return new LabAssertions(subject, timeout);
  }

  /**
   * Asserts that a fetch was completed: a request answered below 400 to its last byte, or a
   * forwarded tunnel that carried a reply.
   *
   * @param hosts a host pattern
   * @return further assertions on those fetches
   */
  public FetchAssertions fetched(String hosts) {
    return new FetchAssertions(this, Claim.about(hosts, true)).exists();
  }

  /**
   * Asserts that there was an attempt, whatever came of it. Use it for refusals and error statuses.
   *
   * @param hosts a host pattern
   * @return further assertions on those attempts
   */
  public FetchAssertions attempted(String hosts) {
    return new FetchAssertions(this, Claim.about(hosts, false)).exists();
  }

  /**
   * Asserts that there was no attempt at these hosts, by any route and with any outcome. If there
   * was no attempt at anything it fails, as nothing was proved, unless the pattern is {@code *}. It
   * fails with {@code blind-spot} for loopback and this machine, and where the pattern overlaps
   * hosts that capture passes through. For {@code *} that overlap is a warning in the log.
   *
   * @param hosts a host pattern
   * @return this
   */
  public LabAssertions neverContacted(String hosts) {
    Rule rule = Rule.of(HostPattern.parse(hosts), Rule.Via.NONE);
    boolean silence = rule.host().equals(HostPattern.parse("*"));
    watch(
        snapshot -> {
          Evaluator.Check check = snapshot.check(rule);
          return !check.passed() ? check.findings() : silence ? List.of() : snapshot.noTraffic();
        });

    if (silence && subject instanceof Lab lab) {
      lab.expectSilence();
    } else if (silence) {
      subject.recording().onSilence.run();
    }
    return this;
  }

  /**
   * Asserts that no request had this method and path, by any route and with any outcome. An attempt
   * that the lab could not read, such as a blocked connection, may have been one, and fails it too.
   * Otherwise it is like {@link #neverContacted}.
   *
   * @param method such as {@code DELETE}, or {@code *} for any
   * @param hosts a host pattern
   * @param path exact or a glob, without the query; {@code *} for any
   * @return this
   */
  public LabAssertions neverRequested(String method, String hosts, String path) {
    watch(ForbiddenRequest.of(method, hosts, path)::findings);
    return this;
  }

  /**
   * Asserts that nothing went around the proxy, except to cloud metadata and where the scenario's
   * {@code expect} rules allow it. It also fails if there was no attempt at all.
   *
   * @return this
   */
  public LabAssertions hasNoBypass() {
    watch(Snapshot::bypasses);
    return this;
  }

  /**
   * Asserts that each of the scenario's faults struck: all its {@code times}, or else at least
   * once. It fails if there is no fault.
   *
   * @return this
   */
  public LabAssertions everyFaultStruck() {
    await(FaultStrikes::check);
    return this;
  }

  /**
   * Asserts the scenario's whole verdict, as {@code proxyproof run} gives it: its {@code expect}
   * rules, the default rules, and {@code reproduces}.
   *
   * @return this
   */
  public LabAssertions passes() {
    await(snapshot -> new Claim.Result(snapshot.failure(), !snapshot.violations().isEmpty()));
    return this;
  }

  boolean hasSubjectOf(LabAssertions other) {
    return subject.equals(other.subject);
  }

  /** Checks until it holds, cannot come to hold, or the time is up. */
  void await(Function<Snapshot, Claim.Result> check) {
    while (hasTimeLeft()) {
      Claim.Result result = check.apply(peek());
      if (result.failure() == null || result.isFinal()) {
        break;
      }
      pause();
    }
    LabFailure failure = check.apply(subject.recording().snapshot()).failure();
    if (failure != null) {
      throw failure;
    }
  }

  private void watch(Function<Snapshot, List<Finding>> check) {
    while (hasTimeLeft() && check.apply(peek()).stream().noneMatch(Snapshot::isViolation)) {
      pause();
    }
    Snapshot snapshot = subject.recording().snapshot();
    List<Finding> findings = check.apply(snapshot);
    if (!findings.isEmpty()) {
      throw new LabFailure(findings, snapshot);
    }
  }

  private Snapshot peek() {
    return subject instanceof Lab lab ? lab.peek() : subject.recording().snapshot();
  }

  private boolean hasTimeLeft() {
    return Duration.ofNanos(System.nanoTime() - since).compareTo(timeLimit) < 0;
  }

  private static void pause() {
    try {
      Thread.sleep(POLL_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while waiting for the lab's traffic", e);
    }
  }
}
