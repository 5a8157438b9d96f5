package dev.proxyproof.internal.junit;

import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;

/** JUnit loads this for every project that has the jar. Without the switch it does nothing. */
public final class SessionListener implements LauncherSessionListener {
  private final SessionLab lab = new SessionLab();

  public SessionListener() {}

  /**
   * Waits for the first plan, since a build tool also opens sessions in its own JVM to find tests.
   */
  @Override
  public void launcherSessionOpened(LauncherSession session) {
    session
        .getLauncher()
        .registerTestExecutionListeners(
            new TestExecutionListener() {
              @Override
              public void testPlanExecutionStarted(TestPlan plan) {
                lab.start(plan.getConfigurationParameters()::get);
              }
            });
  }

  @Override
  public void launcherSessionClosed(LauncherSession session) {
    lab.stop();
  }
}
