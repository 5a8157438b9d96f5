package dev.proxyproof.acceptance.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report, in a real browser. */
class ReportPageTest {
  static final String MARKUP = "</script><!--<img/src=x/onerror=document.title='ran'>{{data}}";
  private static final String TOKEN = "0123456789abcdef0123456789abcdef";
  private static final List<String> FILES =
      List.of(
          "journal.jsonl",
          "verdict.json",
          "junit.xml",
          "report.html",
          "access.log",
          "ca.pem",
          "traffic.har",
          "summary.md");
  private static final String SELECTED = ".row[aria-selected=true]";
  private static final ObjectMapper JSON = new ObjectMapper();

  private static Browser browser;

  @TempDir Path dir;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() throws Exception {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void forgetTheLastTest() throws Exception {
    browser.emulate(1280, "light");
    browser.errors();
  }

  @Test
  void showsARealRunAndItsCasesSideBySide() throws Exception {
    Run run =
        Run.of(
            dir,
            """
            web: {files.example.com: {/a: {text: a}}, api.example.com: {/b: {text: b}}}
            run:
              command: [curl, -sA, "%s", "https://api.example.com/b", "https://files.example.com/a"]
              exit: any
            cases:
              fixed: {}
              broken: {run: {noProxy: [files.example.com]}, reproduces: [bypass]}
            """
                .formatted(MARKUP));
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.inCase("broken").folder().toFile().list()).containsAll(FILES);

    browser.open(run.folder().resolve("report.html").toUri());
    assertThat(browser.text("#verdict")).contains("PASSED", "1 passed, 1 failed as expected");
    assertThat(browser.texts(".case > header"))
        .containsExactly("fixedPASSEDDetails", "brokenREPRODUCEDDetails");
    assertThat(browser.text(".case:last-child .host.violation"))
        .contains("files.example.com:443", "BYPASS");
    assertThat(browser.texts(".case:first-child .violation")).isEmpty();
    assertThat(browser.text("#case")).isEqualTo("Case broken");
    browser.click(".case:first-child button");
    browser.await("case-verdict", "PASSED");
    assertThat(browser.texts("#routes .violation, .row.violation")).hasSize(1); // The legend's.

    browser.open(run.inCase("broken").folder().resolve("report.html").toUri());
    assertThat(browser.text("main section")).startsWith("REPRODUCED");
    assertThat(browser.text(".finding"))
        .contains(run.inCase("broken").verdict().at("/findings/0/remedy").asText());
    browser.text("#routes .drawing .wire.violation.via-direct");
    assertThat(browser.texts("#timeline .track .mark.violation")).hasSize(1);
    readsByKeyboard();
    fitsEveryScreen();
    assertThat(browser.errors()).isEmpty();
  }

  private static void readsByKeyboard() throws Exception {
    browser.press(Browser.TAB + Browser.TAB + Browser.ENTER);
    assertThat(browser.text("#count")).startsWith("1 of ");
    assertThat(browser.text(SELECTED)).contains("files.example.com:443", "blocked");

    browser.press(
        "/" + Browser.TAB.repeat(6) + Browser.ENTER + "/example.com -dns" + Browser.ENTER);
    assertThat(browser.texts(".row .what"))
        .containsExactly("GET https://api.example.com/b", "tcp files.example.com:443");
    assertThat(browser.text("#details")).contains(MARKUP);
    browser.press(Browser.DOWN);
    assertThat(browser.text("#details")).contains("BYPASS").doesNotContain(MARKUP);
  }

  private static void fitsEveryScreen() throws Exception {
    String background = "return getComputedStyle(document.body).backgroundColor";
    String light = browser.run(background).asText();
    browser.emulate(360, "dark");
    assertThat(browser.run(background).asText()).isNotEqualTo(light);
    assertThat(browser.run("return document.documentElement.scrollWidth").asInt())
        .isLessThanOrEqualTo(360);
    browser.click("#theme");
    assertThat(browser.run(background).asText()).isEqualTo(light);
  }

  @Test
  void keepsEveryTextAsTextAndFetchesNothing() throws Exception {
    String text = MARKUP + "\u202e\u001b[2J" + "w".repeat(500);
    Map<String, Object> attempt = request("direct", text, "/" + text);
    attempt.putAll(Map.of("userAgent", text, "reason", text, "stack", List.of(text)));
    Path page = verify("description: " + JSON.writeValueAsString(MARKUP), Stream.of(attempt));

    browser.open(page.toUri());
    for (String place :
        List.of(
            ".finding h3", ".finding code", ".host code", ".lanes code", SELECTED, "#details dl")) {
      assertThat(browser.text(place)).as(place).containsIgnoringCase(MARKUP + "\\u202e\\x1b[2J");
    }
    assertThat(browser.text(".heading")).contains(MARKUP);
    assertThat(browser.texts("img")).isEmpty();
    assertThat(browser.run("return document.title").asText()).endsWith("proxyproof");
    fitsEveryScreen();
    assertThat(browser.errors()).isEmpty();

    assertThat(
            browser.run("return fetch('data:,').then(() => 'fetched', () => 'refused')").asText())
        .isEqualTo("refused");
    assertThat(Files.readString(page))
        .doesNotContain("<img")
        .containsPattern("<pre[^>]*>FAILED .*\n\nBYPASS  &lt;/script");
  }

  @Test
  void listsAHundredThousandEntriesAndTheViolationsBeyondThem() throws Exception {
    Stream<Map<String, Object>> attempts =
        IntStream.rangeClosed(1, 100_500)
            .mapToObj(
                i ->
                    i > 100_200
                        ? request("direct", "late.test", "/" + i)
                        : request("proxy", "host-" + i % 1500 + ".test", "/" + i + "/"));
    Path page = verify("", attempts);
    assertThat(Files.size(page)).isLessThan(5_000_000);

    browser.open(page.toUri());
    assertThat(browser.text("#verdict")).contains("FAILED");
    assertThat(browser.text(".host.violation")).contains("late.test", "300 direct");
    assertThat(browser.text(".notice")).startsWith("201 later entries are left out");
    assertThat(browser.text("#count")).isEqualTo("100,301 entries");
    assertThat(browser.texts(".row.violation").size()).isBetween(1, 50);
    browser.press("/" + Browser.ENTER + Browser.END);
    assertThat(browser.text(SELECTED)).contains("The run ended");
    browser.press(Browser.HOME + "//99999/");
    assertThat(browser.texts(".row .what")).containsExactly("GET http://host-999.test/99999/");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void followsARunningLabWhichVerifyThenJudgesAlike() throws Exception {
    Files.writeString(
        dir.resolve("scenario.yaml"),
        "{allowBlindSpots: true, expect: [{host: banned.test, route: none}], web: {a.test: {/: a}}}");
    Process lab =
        Command.proxyproof(
                "serve", "scenario.yaml", "--proxy-port", 0, "--dns-port", 0, "--state", "state")
            .env("PROXYPROOF_TOKEN", TOKEN)
            .in(dir)
            .builder()
            .redirectErrorStream(true)
            .start();
    try {
      Map<String, String> banner = new HashMap<>();
      lab.inputReader()
          .lines()
          .takeWhile(line -> !line.equals("ready"))
          .map(line -> line.split(" +", 2))
          .forEach(words -> banner.put(words[0], words[words.length - 1]));
      Command curl =
          Command.of(
              Needs.program("curl"), "-sA", MARKUP, "-x", banner.get("proxy"), "http://a.test/");
      curl.run();

      browser.open(banner.get("control"));
      assertThat(browser.text("#state")).isEqualTo("The token is missing or wrong");
      assertThat(browser.texts("#verdict")).isEmpty();
      browser.press(Browser.TAB.repeat(3) + TOKEN + Browser.ENTER);
      browser.await("verdict", "PASSED so far");
      browser.errors();

      curl.and("http://banned.test/").run();
      browser.await("verdict", "FAILED so far");
      assertThat(browser.text(".finding")).contains("banned.test:80", MARKUP);
      assertThat(browser.texts("img")).isEmpty();
      fitsEveryScreen();
      assertThat(browser.errors()).isEmpty();

      verifyFillsItsFolder("--lab", banner.get("control"));
      lab.toHandle().destroy();
      assertThat(lab.waitFor()).isZero();
      browser.await("state", "The lab does not answer");
      assertThat(browser.texts(".stale #verdict")).hasSize(1);
      verifyFillsItsFolder("--journal", "state");
    } finally {
      lab.destroyForcibly();
      browser.leave();
    }
  }

  private void verifyFillsItsFolder(Object... source) throws Exception {
    Command.Result result =
        Command.proxyproof("verify", "scenario.yaml", "--out", "out")
            .and(source)
            .env("PROXYPROOF_TOKEN", TOKEN)
            .in(dir)
            .run();
    Run run = new Run(result.exit(), result.out(), result.err(), dir.resolve("out"));
    assertThat(run.exit()).as(run.err()).isEqualTo(1);
    assertThat(run.folder().toFile().list()).containsExactlyInAnyOrderElementsOf(FILES);
    assertThat(run.errors()).containsExactly("unexpected-contact banned.test");
    assertThat(run.attempts()).hasSize(3);
    assertThat(run.folder().resolve("ca.pem"))
        .content()
        .startsWith("-----BEGIN CERTIFICATE")
        .doesNotContain("KEY-----");
  }

  private static Map<String, Object> request(String route, String host, String path) {
    return new HashMap<>(
        Map.of(
            "kind", "request", "route", route, "host", host, "port", 80, "method", "GET", "path",
            path, "status", 200, "outcome", "served"));
  }

  /** The report on a journal of these attempts, each of which completes. */
  private Path verify(String scenario, Stream<Map<String, Object>> attempts) throws Exception {
    try (Writer out = Files.newBufferedWriter(dir.resolve("journal.jsonl"))) {
      long seq = 0;
      append(out, ++seq, Map.of("kind", "start", "placement", "sandbox", "capturing", true));
      for (Iterator<Map<String, Object>> each = attempts.iterator(); each.hasNext(); ) {
        append(out, ++seq, each.next());
        append(out, ++seq, Map.of("kind", "close", "of", seq - 1, "ended", "complete"));
      }
      append(out, ++seq, Map.of("kind", "end", "exit", 0, "stop", "finished"));
    }
    Files.writeString(dir.resolve("scenario.yaml"), scenario);
    Command.Result result =
        Command.proxyproof("verify", "scenario.yaml", "--journal", "journal.jsonl", "--out", "out")
            .in(dir)
            .run();
    assertThat(result.exit()).as(result.err()).isEqualTo(1);
    return dir.resolve("out/report.html");
  }

  private static void append(Writer out, long seq, Map<String, Object> fields) throws IOException {
    Map<String, Object> entry = new HashMap<>(fields);
    entry.putAll(
        Map.of(
            "v", 1, "seq", seq, "time", Instant.ofEpochMilli(1_800_000_000_000L + seq).toString()));
    out.write(JSON.writeValueAsString(entry) + "\n");
  }
}
