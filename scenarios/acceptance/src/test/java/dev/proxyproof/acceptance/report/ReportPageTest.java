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
  static final List<String> FILES =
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
            description: About all cases
            web: {files.example.com: {/a: {text: a}}, api.example.com: {/b: {text: b}}}
            run:
              command: [curl, -sA, "%s", "https://api.example.com/b", "https://files.example.com/a"]
              exit: any
            cases:
              fixed: {description: About the fix}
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
    assertThat(browser.text(".heading p")).isEqualTo("About all cases");
    browser.click(".case:first-child button");
    browser.await("case-verdict", "PASSED");
    browser.click(".row.proxy");
    String chosen = browser.text("#details");
    browser.reload();
    assertThat(browser.text(".divider")).contains("Case fixed", "About the fix");
    assertThat(browser.text("#details")).isEqualTo(chosen).contains("GET https://");
    assertThat(browser.texts("#routes .violation, .row.violation")).hasSize(1); // The legend's.

    browser.open(run.inCase("broken").folder().resolve("report.html").toUri());
    assertThat(browser.text("main section")).startsWith("REPRODUCED");
    assertThat(browser.text(".finding"))
        .contains(run.inCase("broken").verdict().at("/findings/0/remedy").asText());
    browser.text("#routes .drawing .wire.violation.via-direct");
    assertThat(browser.texts("#timeline .track .mark.violation")).hasSize(1);
    readsByKeyboard();
    fitsEveryScreen(browser);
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

  static void fitsEveryScreen(Browser browser) throws Exception {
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
  void showsAMatrixAndLeadsToEachRun() throws Exception {
    Files.writeString(
        dir.resolve("own.yaml"),
        "acme: {must: \"%s\", scenario: {proxy: {allow: []}}}".formatted(MARKUP));
    Command.Result result =
        Command.proxyproof("matrix", "--networks", "own.yaml", "--only", "acme,imds-hop-limit")
            .and("--out", "out", "--", Needs.program("curl"), "-s", "https://example.com/")
            .in(dir)
            .run();
    assertThat(result.exit()).as(result.err()).isEqualTo(1);

    browser.open(dir.resolve("out/report.html").toUri());
    assertThat(browser.text("#verdict")).contains("FAILED", "1 of 3 networks passed");
    assertThat(browser.texts(".matrix td:nth-child(2)")).containsExactly("PASSED", "n/a", "FAILED");
    assertThat(browser.texts(".matrix a")).containsExactly("plain", "acme");
    assertThat(browser.text(".matrix tr:last-child td:last-child"))
        .contains("proxy-denied: example.com:443", "To pass: " + MARKUP);
    browser.click(".matrix a");
    browser.await("case-verdict", "PASSED");
    browser.click(".matrix tr:last-child a");
    browser.await("case-verdict", "FAILED");
    assertThat(browser.text(".finding")).contains("refused by the proxy");
    fitsEveryScreen(browser);
    assertThat(browser.errors()).isEmpty();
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
    fitsEveryScreen(browser);
    assertThat(browser.errors()).isEmpty();

    assertThat(
            browser.run("return fetch('data:,').then(() => 'fetched', () => 'refused')").asText())
        .isEqualTo("refused");
    assertThat(Files.readString(page))
        .doesNotContain("<img")
        .containsPattern("<pre[^>]*>FAILED .*\n\nBYPASS  &lt;/script");
  }

  @Test
  void filtersByFieldAndMarksTheRequestsBehindEveryError() throws Exception {
    String longHost = "a-bucket-with-a-long-name.".repeat(4) + "test";
    Map<String, Object> leak = request("proxy", "leak.test", "/");
    leak.put("credentialLeak", "Authorization");
    leak.put(
        "process",
        Map.of("pid", 403, "name", "node", "script", "post.js", "parents", List.of("npm")));
    Map<String, Object> refused = request("proxy", "api.test", "/refused");
    refused.putAll(Map.of("status", 403, "scheme", "https", "port", 443));
    Stream<Map<String, Object>> others =
        Stream.of(
            leak,
            request("proxy", longHost, "/14030/a403f"),
            request("direct", "known.test", "/"),
            request("direct", "new.test", "/api.test"));
    Path page =
        verify(
            "{known: {code: bypass, host: known.test}, expect: {host: api.test, route: proxy}}",
            Stream.concat(others, Stream.generate(() -> refused).limit(250)));

    browser.open(page.toUri());
    assertThat(browser.texts(".heads > *"))
        .containsExactly("Time", "Route", "Process", "Request", "Result");
    assertThat(browser.texts(".host.violation"))
        .containsExactly(
            "new.test:80bypass1 direct",
            "api.test:443not-completed250 via proxy",
            "leak.test:80credential-leak1 via proxy");
    assertThat(browser.texts(".choices button")).contains("Violations252");
    assertThat(browser.text("#findings")).contains("node post.js < npm");
    assertThat(browser.text("#details")).contains("CREDENTIAL-LEAK", "node post.js < npm");
    Map<String, Integer> matches =
        Map.of(
            "403", 250,
            "api.test:443", 250,
            "host:443", 250,
            "host:api.test", 250,
            "status:4xx", 250,
            "status:200 -route:direct", 2,
            "route:direct status:", 2,
            "process:npm", 1,
            "(", 2,
            "14030", 1);
    for (Map.Entry<String, Integer> each : matches.entrySet()) {
      filter(each.getKey());
      assertThat(browser.text("#count")).as(each.getKey()).startsWith(each.getValue() + " of ");
    }

    filter("14030");
    String cut =
        "const it = document.querySelector(arguments[0]); return it.scrollWidth > it.clientWidth";
    assertThat(browser.run(cut, ".row .origin").asBoolean()).isTrue();
    assertThat(browser.run(cut, ".row .path").asBoolean()).isFalse();

    browser.open(page.toUri() + "#entry=9999");
    browser.await("journal", "Entry 9999 is not in this list");
    assertThat(browser.errors()).isEmpty();
  }

  private static void filter(String query) throws Exception {
    browser.run("document.querySelector('#journal input').select()");
    browser.press(query);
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
