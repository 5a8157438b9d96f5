package dev.proxyproof.internal.report;

import static dev.proxyproof.internal.verdict.Script.blocked;
import static dev.proxyproof.internal.verdict.Script.get;
import static dev.proxyproof.internal.verdict.Script.started;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.verdict.Script;
import dev.proxyproof.internal.verdict.Verdict;
import dev.proxyproof.journal.Route;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TerminalTest {
  @Test
  void repeatsAreFoldedAndFindingsFollow() {
    Script run =
        started("proxyEnv", "false")
            .direct("http://169.254.169.254/latest/user-data")
            .proxied("https://a.test/x")
            .proxied("https://a.test/x")
            .open(blocked("b.test"));
    assertThat(printed(run, false))
        .isEqualTo(
            """

            ROUTE   FETCH                                        RESULT
            direct  GET http://169.254.169.254/latest/user-data  200
            proxy   GET https://a.test/x                         200  x2
            direct  tcp b.test:443                               blocked  <- bypass

            BYPASS  b.test:443 was dialled directly and blocked
                    expected  through the proxy
                    remedy    other fetches used a proxy that the workload set itself; give it to this client too, or set run.proxyEnv: true

            FAILED  1 error; 2 through the proxy, 2 direct; 3 worked, 1 did not
                    not visible to this lab: Unix sockets
            """);
    assertThat(printed(run, true)).contains("\033[1;31mBYPASS\033[0m");
  }

  @Test
  void aViolationIsShownHoweverLongTheTable() {
    Script run = started();
    IntStream.range(0, 1500).forEach(i -> run.proxied("http://a.test/" + i));
    assertThat(printed(run.open(blocked("b.test")), false))
        .contains("<- bypass", "a.test, 1000 different fetches", "and 500 more attempts");
  }

  @Test
  void theWorkloadsTextCannotDriveTheTerminal() {
    AttemptDraft request =
        get(Route.DIRECT, "http://a.test/", 200)
            .path("/\033[2J\u202e")
            .userAgent("x\nPASSED\u009b");
    assertThat(printed(started().add(request), false))
        .contains("/\\x1b[2J\\u202e", "x\\x0aPASSED\\x9b")
        .matches("[ -~\n]*");
  }

  @Test
  void liveAttemptsThinOutAsTheyRepeat() throws IOException {
    PipedInputStream pipe = new PipedInputStream();
    Terminal terminal =
        new Terminal(new PrintStream(new PipedOutputStream(pipe), true, UTF_8), false);
    Script run = started();
    try (LiveAttempts live = terminal.live(Script.scenario(""), Duration.ZERO);
        BufferedReader lines = new BufferedReader(new InputStreamReader(pipe, UTF_8))) {
      run.journal.subscribe(live);
      IntStream.range(0, 12).forEach(i -> run.open(blocked("b.test")));
      run.proxied("http://a.test/");
      assertThat(lines.lines().limit(3))
          .containsExactly(
              "proxyproof: direct  tcp b.test:443  blocked  <- bypass",
              "proxyproof: direct  tcp b.test:443  blocked  x10  <- bypass",
              "proxyproof: proxy   GET http://a.test/  200");
    }
  }

  @Test
  void metadataAndBusyHostsAreFoldedAndFailuresAreNot() {
    Script run = started();
    for (int i = 0; i < 4; i++) {
      run.direct("http://169.254.169.254/" + i).proxied("http://a.test/" + i);
    }
    run.add(get(Route.DIRECT, "http://169.254.169.254/none", 404))
        .add(get(Route.PROXY, "http://a.test/bad", 500));
    assertThat(printed(run, false))
        .startsWith(
            """

            ROUTE   FETCH                                            RESULT
            direct  169.254.169.254 (metadata), 5 different fetches  200, 404  x5
            proxy   a.test, 4 different fetches                      200  x4
            proxy   GET http://a.test/bad                            500

            """);
  }

  @Test
  void healthyHostsGiveWayToAFailure() {
    Script run = started();
    IntStream.range(0, 100).forEach(i -> run.proxied("http://h" + i + ".test/"));
    run.add(get(Route.PROXY, "http://a.test/bad", 500));
    assertThat(printed(run, false)).contains("/bad  500\n        and 88 more attempts");
  }

  @Test
  void aFetchThatWasPrintedAsItHappenedIsLeftOutOfTheTable() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(new PrintStream(out, true, UTF_8), false);
    Verdict verdict =
        started().proxied("http://a.test/early").proxied("http://a.test/late").verdict("");
    terminal.printLive(verdict.traffic().get(0));
    terminal.print(verdict);
    assertThat(out.toString(UTF_8)).containsOnlyOnce("/early").containsOnlyOnce("/late");
    out.reset();
    terminal.print(verdict);
    assertThat(out.toString(UTF_8)).as("the next case").contains("/early");
  }

  @Test
  void oneCauseHasOneRemedyWithItsOtherHostsAndConsequences() {
    Script run =
        started("proxyEnv", "false")
            .open(blocked("a.test"))
            .open(blocked("b.test"))
            .end(7, Entry.Stop.FINISHED);
    assertThat(printed(run, false))
        .contains(
            """
            BYPASS  a.test:443 was dialled directly and blocked
                    expected  through the proxy
                    remedy    the workload was given no proxy settings; set run.proxyEnv: true
                    also      b.test:443 was dialled directly and blocked
                    then      WORKLOAD-FAILED  the workload exited with 7, not 0

            FAILED  3 errors;\
            """);
  }

  @Test
  void aFetchThatNeverCameFollowsTheFailureThatEndedTheRunAndNoEarlierOne() {
    String rule = "expect: [{host: b.test, route: proxy}]";
    Script run = started().open(blocked("a.test"));
    assertThat(FindingGroup.of(run.verdict(rule).findings())).hasSize(1);
    assertThat(FindingGroup.of(run.proxied("http://c.test/").verdict(rule).findings())).hasSize(2);
  }

  @Test
  void notesBeyondTheThirdOfTheirKindShareALine() {
    Script run = started();
    IntStream.range(0, 5)
        .forEach(i -> run.add(get(Route.PROXY, "http://h" + i + ".test/", 500 + i)));
    assertThat(printed(run, false)).contains("fetch-failed  2 more: h3.test, h4.test\n");
  }

  @Test
  void twoCausesStayApart() {
    Script run =
        started("proxyEnv", "false")
            .open(blocked("a.test"))
            .open(blocked("b.test:22"))
            .proxied("http://169.254.169.254/");
    assertThat(printed(run, false).lines().filter(line -> line.startsWith("        remedy")))
        .hasSize(3);
  }

  private static String printed(Script run, boolean colour) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Terminal(new PrintStream(out, true, UTF_8), colour).print(run.verdict(""));
    return out.toString(UTF_8);
  }
}
