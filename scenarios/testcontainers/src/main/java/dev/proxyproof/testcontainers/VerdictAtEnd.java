package dev.proxyproof.testcontainers;

import dev.proxyproof.internal.embed.FailedTest;
import dev.proxyproof.internal.embed.LabFailure;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.embed.TestOutcome;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.testcontainers.lifecycle.TestDescription;

/** Judges a lab once for each start, if it has been asked to. */
final class VerdictAtEnd {
  private static final Pattern TEST_METHOD =
      Pattern.compile("\\[(?:method|test-template|test-factory):([^(]+)");
  private static final int SHORT_ID = 12;

  private final Supplier<Snapshot> journal;

  /** The code that asked, after which a report's folder is named. */
  private StackWalker.@Nullable StackFrame askedBy;

  private TestOutcome outcome = new TestOutcome();
  private String labId = "";
  private boolean due;
  private boolean silenceExpected;

  VerdictAtEnd(Supplier<Snapshot> journal) {
    this.journal = journal;
  }

  synchronized void ask(StackWalker.StackFrame caller) {
    askedBy = caller;
    due = true;
  }

  /** A start that fails stops the lab, and has a message of its own. */
  synchronized void starting() {
    due = false;
  }

  synchronized void started(String containerId) {
    labId = containerId.substring(0, SHORT_ID);
    outcome = new TestOutcome();
    silenceExpected = false;
    due = askedBy != null;
  }

  synchronized void expectSilence() {
    silenceExpected = true;
  }

  synchronized void beforeReset() {
    silenceExpected = false;
    if (due) {
      outcome.keep(journal.get());
    }
  }

  void afterTest(TestDescription test, @Nullable Throwable thrown) {
    Matcher method = TEST_METHOD.matcher(test.getTestId());
    judge(method.find() ? method.group(1) : null, thrown);
  }

  synchronized void beforeStop() {
    // A field's initializer is no test.
    boolean inMethod = askedBy != null && !askedBy.getMethodName().startsWith("<");
    judge(askedBy != null && inMethod ? askedBy.getMethodName() : null, null);
  }

  private synchronized void judge(@Nullable String method, @Nullable Throwable thrown) {
    if (!due || askedBy == null) {
      return;
    }
    due = false;
    Snapshot last = journal.get();
    // A test that stopped early cannot be blamed for the fetches that it did not reach.
    LabFailure failure =
        thrown == null ? outcome.failure(last, silenceExpected) : outcome.violations(last);
    if (failure != null || thrown != null) {
      // One method may run several times, or have several labs.
      new FailedTest(askedBy.getDeclaringClass(), method, "-" + labId)
          .report(outcome.evidence(last), thrown);
    }
    if (failure != null && (thrown == null || !failure.repeats(thrown))) {
      throw failure;
    }
  }
}
