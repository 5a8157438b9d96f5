package dev.proxyproof.acceptance.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page of a running lab, in a real browser. */
class LivePageTest {
  private static final String TOKEN = "0123456789abcdef0123456789abcdef";
  private static final String AGENT = "Zoë/1 " + ReportPageTest.MARKUP;
  private static final String LIST = "document.querySelector('.list')";

  @TempDir Path dir;
  private final Map<String, String> banner = new HashMap<>();
  private Browser browser;
  private Process lab;

  @BeforeEach
  void start() throws Exception {
    browser = new Browser();
    Files.writeString(
        dir.resolve("scenario.yaml"),
        """
        allowBlindSpots: true
        expect: [{host: a.test, route: proxy}, {host: banned.test, route: none}]
        web: {a.test: {/*: a}}
        """);
    // A file keeps the agent's bytes out of the locale's hands.
    Files.writeString(dir.resolve("agent"), "User-Agent: " + AGENT);
    lab =
        Command.proxyproof(
                "serve", "scenario.yaml", "--proxy-port", 0, "--dns-port", 0, "--state", "state")
            .env("PROXYPROOF_TOKEN", TOKEN)
            .in(dir)
            .builder()
            .redirectErrorStream(true)
            .start();
    lab.inputReader()
        .lines()
        .takeWhile(line -> !line.equals("ready"))
        .map(line -> line.split(" +", 2))
        .forEach(words -> banner.put(words[0], words[words.length - 1]));
  }

  @AfterEach
  void stop() throws Exception {
    if (lab != null) {
      lab.destroyForcibly();
    }
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void followsALabFromItsStartToItsEnd() throws Exception {
    takesTheTokenOrThePrintedAddress();
    keepsWhatFindingsCite();
    leavesTheReaderAlone();
    followsAFindingUntilAReset();
    ReportPageTest.fitsEveryScreen(browser);
    assertThat(browser.errors()).isEmpty();

    fetch("http://a.test/", "http://a.test/", "http://banned.test/");
    verifyFillsItsFolder("--lab", banner.get("control"));
    browser.run("scrollTo(0, document.body.scrollHeight)");
    lab.toHandle().destroy();
    assertThat(lab.waitFor()).isZero();
    browser.await("state", "The lab does not answer");
    assertThat(browser.texts(".stale #verdict")).hasSize(1);
    assertThat(browser.run("return scrollY").asInt()).isGreaterThan(100);
    assertThat(
            browser
                .run("return document.getElementById('state').getBoundingClientRect().top")
                .asInt())
        .isBetween(0, 100);
    verifyFillsItsFolder("--journal", "state");
  }

  private void takesTheTokenOrThePrintedAddress() throws Exception {
    browser.open(banner.get("control"));
    assertThat(browser.text("#state")).isEqualTo("The token is missing or wrong");
    assertThat(browser.text("form")).contains("printed after token", "PROXYPROOF_TOKEN");
    assertThat(browser.texts("#verdict")).isEmpty();
    browser.press(Browser.TAB.repeat(3) + TOKEN + Browser.ENTER);
    browser.await("verdict", "WAITING");
    assertThat(browser.text("main")).doesNotContainIgnoringCase("failed");

    browser.run("sessionStorage.clear()");
    browser.leave();
    browser.open(banner.get("live"));
    browser.await("verdict", "WAITING");
    browser.errors();

    String key = banner.get("live").replaceFirst(".*=", "");
    assertThat(banner.values()).noneMatch(value -> value.contains(TOKEN));
    assertThat(control(key, "POST", "reset")).endsWith("401");
    assertThat(control(key, "GET", "environment")).endsWith("401");
  }

  private void keepsWhatFindingsCite() throws Exception {
    fetch("http://a.test/");
    browser.await("verdict", "PASSED so far");
    fetch("http://banned.test/[1-2]", "http://a.test/[1-2999]");
    browser.await("routes", "3,000 via proxy");
    assertThat(browser.text("#verdict")).contains("FAILED so far");
    assertThat(browser.text(".finding")).contains("banned.test:80", AGENT);
    assertThat(browser.texts("img")).isEmpty();
    assertThat(browser.text(".host.violation")).contains("banned.test:80", "2 via proxy");
    assertThat(browser.texts(".choices button")).contains("Violations2");
    assertThat(browser.text(".notice")).contains("earlier entries are left out");
    assertThat(browser.text(".row[aria-selected=true]")).contains("/2999");
  }

  private void leavesTheReaderAlone() throws Exception {
    browser.run(LIST + ".scrollTop -= 3200");
    browser.until("!" + LIST + ".textContent.includes('/2999')");
    List<String> inView = browser.texts(".row .path");
    browser.run("getSelection().selectAllChildren(document.querySelector('.remedy'))");
    fetch("http://a.test/more/[1-50]", "http://banned.test/3");
    browser.await("findings", "3 attempts");
    assertThat(browser.texts(".row .path")).isEqualTo(inView);
    assertThat(browser.run("return String(getSelection())").asText())
        .isEqualTo(browser.text(".remedy"));

    browser.click(".row:nth-child(8)");
    String chosen = browser.text("#details");
    browser.reload();
    assertThat(browser.text("#details")).isEqualTo(chosen);
  }

  private void followsAFindingUntilAReset() throws Exception {
    String reports =
        "performance.getEntriesByType('resource').filter(it => it.name.endsWith('report')).length";
    browser.clickAround(
        ".finding button",
        () -> {
          fetch("http://banned.test/4");
          browser.run("performance.clearResourceTimings()");
          browser.until(reports + " > 1");
          return null;
        });
    browser.await("count", "4 of ");
    assertThat(browser.texts(".row .path")).containsExactly("/1", "/2", "/3", "/4");

    assertThat(control(TOKEN, "POST", "reset")).endsWith("200");
    fetch("http://a.test/anew");
    browser.await("verdict", "PASSED so far");
    browser.await("journal", "/anew");
    assertThat(browser.texts(".chip")).containsExactly("");
    browser.reload();
    browser.await("journal", "is from before the lab was reset");
    assertThat(control(TOKEN, "POST", "reset")).endsWith("200");
  }

  private void fetch(Object... urls) throws Exception {
    Command.of(Needs.program("curl"), "-sH", "@agent", "-x", banner.get("proxy"))
        .and(urls)
        .in(dir)
        .output();
  }

  /** The answer's body, and then its status. */
  private String control(String token, String method, String path) throws Exception {
    return Command.of("curl", "-sw", "%{http_code}", "-X", method, "--oauth2-bearer", token)
        .and(banner.get("control") + "/v1/" + path)
        .output();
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
    assertThat(run.folder().toFile().list())
        .containsExactlyInAnyOrderElementsOf(ReportPageTest.FILES);
    assertThat(run.errors()).containsExactly("unexpected-contact banned.test");
    assertThat(run.attempts()).hasSize(3);
    assertThat(run.folder().resolve("ca.pem"))
        .content()
        .startsWith("-----BEGIN CERTIFICATE")
        .doesNotContain("KEY-----");
  }
}
