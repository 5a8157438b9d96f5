package dev.proxyproof.internal.workload.vm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.scenario.Scenario;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuestConsoleTest {
  private static final String FINISHED =
      "[   61.2] cloud-init[512]: Cloud-init v. 22.4.2 finished at Thu, 01 Jan 2026 10:00:00 +0000. Datasource DataSourceEc2Local.  Up 61.1 seconds\r\n";

  private final StringWriter saved = new StringWriter();

  private BootFailure boot(String done, String failed, String text, boolean lacksUserData)
      throws IOException {
    BootReport report = new BootReport(done, failed);
    Scenario scenario =
        Binder.bind(
            "{proxy: {auth: {user: ci, password: 'p@ss:word'}}, iam: {keys: [{accessKeyId: A, secretAccessKey: shh-key}]}, run: {env: {API_TOKEN: a b}}}",
            Scenario.class);
    GuestConsole console = new GuestConsole(report, new ConsoleSecrets(scenario));
    console.read(new ByteArrayInputStream(text.getBytes(UTF_8)), saved);
    return BootFailure.of(report, console, true, lacksUserData);
  }

  private BootFailure boot(String text) throws IOException {
    return boot(null, null, text, false);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        FINISHED,
        "[    9.1] ignition[700]: INFO     : files: files passed\n",
        "url_helper.py[WARNING]: Calling 'http://169.254.169.254/' failed [0/120s]\n" + FINISHED
      })
  void knowsTheEndOfABoot(String text) throws IOException {
    assertThat(boot(text)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "ignition[600]: fetch-offline: fetch-offline passed\nignition[600]: Ignition finished successfully\n",
        "Cloud-init v. 22.4.2 running 'modules:final' at Thu, 01 Jan 2026\n",
        "final_message: Cloud-init v. 22.4.2 finished at Thu, 01 Jan\n"
      })
  void takesNoStageForTheEnd(String text) throws IOException {
    assertThat(boot(text).reason()).contains("before it reported done");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[    2.0] Kernel panic - not syncing: Attempted to kill init!",
        "CRITICAL : Ignition failed: failed to fetch config",
        "You are in emergency mode. After logging in",
        "2026-01-01 10:00:00,000 - cc_scripts_user.py[WARNING]: Failed to run module scripts-user (scripts in /var)",
        "2026-01-01 10:00:00,000 - util.py[WARNING]: Running module apt-configure (<module>) failed",
        "2026-01-01 10:00:00,000 - util.py[WARNING]: failed stage init",
        "2026-01-01 10:00:00,000 - util.py[WARNING]: Failed loading yaml blob. Invalid format at line 2",
        "2026-01-01 10:00:00,000 - __init__.py[WARNING]: Unhandled non-multipart (text/x-not-multipart) userdata: 'b'x'...'",
        "[\033[0;1;31mFAILED\033[0m] Failed to start \033[0;1;39mcloud-final.s…ecute cloud user/final scripts."
      })
  void aFailureBeforeOrAfterTheEndCounts(String line) throws IOException {
    assertThat(boot(line + "\n" + FINISHED).reason()).startsWith("the guest reported a failure");
    assertThat(boot("READY", "BROKEN", "READY\n" + line, false).reason())
        .startsWith("the guest reported a failure");
  }

  @Test
  void cloudInitWithoutADataSourceFails() throws IOException {
    assertThat(boot(FINISHED.replace("Ec2Local", "None")).reason())
        .startsWith("cloud-init found no data source");
  }

  @Test
  void aGuestThatNeverFetchedItsUserDataFails() throws IOException {
    assertThat(boot(null, null, FINISHED, true).reason()).contains("never fetched its user data");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[    0.000000] Command line: console=ttyS0 say=READY",
        "[    0.1] Unknown kernel command line parameters \"say=READY\", will be passed to user space.",
        "+ logger READY",
        "no line break+ logger READY",
        "[   50.0] cloud-init[9]: ++ logger READY",
        "runcmd: [echo READY]",
        "Starting /bin/sh -c 'sleep 9; printf READY'"
      })
  void quotedWordsAreNoReport(String line) throws IOException {
    assertThat(boot("READY", null, line + "\n", false).remedy()).contains("only quotes");
    assertThat(boot(".*READY", null, line + "\n", false)).isNotNull();
    assertThat(boot("READY", null, line + "\nREADY\n", false)).isNull();
  }

  @Test
  void ownPatternsReplaceDoneAndAddToFailed() throws IOException {
    assertThat(boot("READY", null, FINISHED, false)).isNotNull();
    assertThat(boot(null, "BROKEN", "it is BROKEN\n" + FINISHED, false).reason())
        .contains("it is BROKEN");
    assertThat(boot(null, "BROKEN", "[    0.0] Kernel command line: x=BROKEN\n" + FINISHED, false))
        .isNull();
  }

  @Test
  void aPromptCountsUntilItsLineGoesOn() {
    BootReport report = new BootReport("READY$", null);

    report.prompt("READY");
    assertThat(report.isDone()).isTrue();
    report.line("READY or not");
    assertThat(report.isDone()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https_proxy=http://ci:p%40ss%3Aword@proxy.lab.test:3128 | https_proxy=http://***@proxy.lab.test:3128
          login p@ss:word, p%40ss%3Aword or Y2k6cEBzczp3b3Jk      | login ***, *** or ***
          API_TOKEN="a b" systemd.setenv="API_TOKEN=a b" ro       | API_TOKEN="***" systemd.setenv="API_TOKEN=***" ro
          key shh-key                                             | key ***
          /a?X-Amz-Signature=0a1b&X-Amz-Security-Token=x%2B&b=1   | /a?X-Amz-Signature=***&X-Amz-Security-Token=***&b=1
          /a?sv=1&sig=x%3D                                        | /a?sv=1&sig=***
          Authorization: Bearer abc                               | Authorization: Bearer ***
          token eyJhbGci.eyJzdWIi.c2ln                            | token ***
          secret=Zm9v+mFyZm9vYmFyZm9v/mFyZm9vYmFyZm9vYmFy         | secret=***
          commit 0123456789abcdef0123456789abcdef01234567         | commit 0123456789abcdef0123456789abcdef01234567
          """)
  void secretsAreHidden(String line, String shown) throws IOException {
    assertThat(boot(line).reason()).contains(shown);
    assertThat(saved).hasToString(shown + "\n");
  }

  @Test
  void aHostileConsoleStaysTextAndBounded() throws IOException {
    boot("\033]0;title\007a\033[2Jb\u202e\n" + "x ".repeat(100_000) + "\n");

    assertThat(saved.toString()).startsWith("ab\\u202e\nx x ").hasSizeLessThan(4200);
  }
}
