package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.LabThread;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The use of the JVM's one capturing lab by a class, a test or a builder. Scopes nest, and each
 * answers for the traffic that came while none of its own was open.
 */
public final class CaptureScope implements AutoCloseable {
  private static @Nullable EmbeddedLab shared;
  private static @Nullable CaptureScope innermost;
  private static @Nullable Suite suite;

  /**
   * The scope around all tests of a launcher's session. Nobody judges it.
   *
   * @param initial what each class starts from, whatever ran before it
   */
  private record Suite(CaptureScope scope, Baseline initial, StartupTraffic traffic) {}

  private final String holder;
  private final @Nullable CaptureScope outer;
  private final boolean encloses;
  private final TestOutcome outcome = new TestOutcome();
  private Baseline resumeAt = Baseline.EMPTY;
  private @Nullable Snapshot last;
  private boolean silenceExpected;

  private CaptureScope(String holder, @Nullable CaptureScope outer, boolean encloses) {
    this.holder = holder;
    this.outer = outer;
    this.encloses = encloses;
  }

  /** Its CAs, port and addresses last as long as the JVM. */
  public static synchronized EmbeddedLab sharedLab() {
    if (shared == null) {
      shared = new EmbeddedLab(ScenarioLayers.EMPTY);
      Runtime.getRuntime().addShutdownHook(new LabThread("exit", shared::close));
    }
    return shared;
  }

  /** Captures from now on, under every later scope. Null if something captures already. */
  public static synchronized @Nullable CaptureScope openSuite(ScenarioLayers layers) {
    if (innermost != null) {
      return null;
    }
    Baseline initial = Baseline.EMPTY.with(layers);
    suite =
        new Suite(open("the session", null, outer -> initial, true), initial, new StartupTraffic());
    return suite.scope();
  }

  /** All that the suite has sent outside the tests that are judged, under the present scenario. */
  public static synchronized Snapshot startup() {
    if (suite == null) {
      throw new IllegalStateException(
          "start-up traffic may come before the lab; set proxyproof.session.enabled=true in junit-platform.properties");
    }
    Snapshot now = sharedLab().snapshot();
    boolean outsideTests = innermost != null && innermost.encloses;
    return new Snapshot(
        now.scenario(), suite.traffic().with(outsideTests ? now.entries() : List.of()));
  }

  /** For a builder, outside JUnit. */
  public static CaptureScope open(ScenarioLayers layers) {
    String holder = "a lab started on thread " + Thread.currentThread().getName();
    return open(holder, null, outer -> Baseline.EMPTY.with(layers), false);
  }

  /**
   * Resets the shared lab and captures.
   *
   * @param change makes its baseline from the outer scope's present one
   * @param encloses whether tests will run inside it, and start from what it has set up
   */
  public static synchronized CaptureScope open(
      String holder,
      @Nullable CaptureScope within,
      UnaryOperator<Baseline> change,
      boolean encloses) {
    CaptureScope outer = within == null && suite != null ? suite.scope() : within;
    if (innermost != null && !innermost.equals(outer)) {
      throw new IllegalStateException(
          holder
              + " cannot capture while "
              + innermost.holder
              + " does, since capture takes the whole JVM; use that lab, or close it first");
    }
    EmbeddedLab lab = sharedLab();
    Baseline present = outer == null ? Baseline.EMPTY : lab.baseline();
    Baseline next = change.apply(within == null && suite != null ? suite.initial() : present);
    // A bad scenario must fail before the outer scope's journal is given up.
    next.layers().definition();
    CaptureScope scope = new CaptureScope(holder, outer, encloses);
    if (outer != null) {
      outer.resumeAt = present;
    }
    Snapshot before = lab.snapshot();
    innermost = scope;
    try {
      before = lab.restart(next, true, encloses);
    } catch (RuntimeException e) {
      scope.close();
      throw e;
    } finally {
      if (outer != null) {
        outer.keep(before);
      }
    }
    return scope;
  }

  /** Resets the shared lab. Whoever holds it still answers for the violations so far. */
  public static synchronized void resetShared() {
    Snapshot ended = sharedLab().reset();
    if (innermost != null) {
      innermost.keep(ended);
    }
  }

  private void keep(Snapshot snapshot) {
    keepAsStartup(snapshot);
    if (!isSuite()) {
      outcome.keep(snapshot);
    }
  }

  private void keepAsStartup(Snapshot ended) {
    if (suite != null && encloses) {
      suite.traffic().add(ended.entries());
    }
  }

  private boolean isSuite() {
    return suite != null && suite.scope().equals(this);
  }

  public Snapshot evidence() {
    return outcome.evidence(snapshot(true));
  }

  /** Its journal so far, or its last one once it is closed. */
  public Snapshot snapshot(boolean drained) {
    synchronized (CaptureScope.class) {
      return last != null ? last : drained ? sharedLab().snapshot() : sharedLab().peek();
    }
  }

  public boolean isOpen() {
    synchronized (CaptureScope.class) {
      return last == null;
    }
  }

  /** Once closed: why its scenario did not succeed, or null. */
  public @Nullable LabFailure failure() {
    return outcome.failure(snapshot(true), silenceExpected);
  }

  /** The violations in all its journals, or null when there are none. */
  public @Nullable LabFailure violations() {
    return outcome.violations(snapshot(true));
  }

  /** Hands the lab back to the outer scope, or stops capturing. */
  @Override
  public void close() {
    synchronized (CaptureScope.class) {
      if (last != null) {
        return;
      }
      while (innermost != null && !innermost.equals(this)) {
        innermost.close();
      }
      EmbeddedLab lab = sharedLab();
      silenceExpected = lab.isSilenceExpected();
      innermost = outer;
      last = lab.peek();
      last =
          outer == null
              ? lab.restart(Baseline.EMPTY, false, false)
              : lab.restart(outer.resumeAt, true, outer.encloses);
      keepAsStartup(last);
      if (isSuite()) {
        suite = null;
      }
    }
  }
}
