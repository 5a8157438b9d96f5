package dev.proxyproof.acceptance.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium, driven over WebDriver. A look-up waits for its element, so nothing sleeps. */
final class Browser implements AutoCloseable {
  static final String TAB = "\uE004";
  static final String ENTER = "\uE007";
  static final String END = "\uE010";
  static final String HOME = "\uE011";
  static final String DOWN = "\uE015";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern READY = Pattern.compile("started successfully on port (\\d+)");

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process driver;
  private String base;

  Browser() throws Exception {
    Needs.sealed();
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--window-size=1280,900"));
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      flags.add("--no-sandbox");
    }
    Map<String, ?> capabilities =
        Map.of(
            "goog:chromeOptions", Map.of("binary", Needs.program("chromium"), "args", flags),
            "goog:loggingPrefs", Map.of("browser", "SEVERE"),
            "timeouts", Map.of("implicit", 30_000));
    driver =
        Command.of(Needs.program("chromedriver"), "--port=0")
            .builder()
            .redirectErrorStream(true)
            .start();
    try {
      Matcher port =
          driver
              .inputReader()
              .lines()
              .map(READY::matcher)
              .filter(Matcher::find)
              .findFirst()
              .orElseThrow();
      base = "http://127.0.0.1:" + port.group(1) + "/session";
      base +=
          "/"
              + post("", Map.of("capabilities", Map.of("alwaysMatch", capabilities)))
                  .path("sessionId")
                  .asText();
    } catch (Exception | AssertionError e) {
      close();
      throw e;
    }
  }

  void open(Object url) throws Exception {
    post("/url", Map.of("url", url.toString()));
    find("#app:not([aria-busy])");
  }

  void reload() throws Exception {
    post("/refresh", Map.of());
    find("#app:not([aria-busy])");
  }

  /** Waits until a script's expression holds. */
  void until(String condition) throws Exception {
    String script =
        "const done = arguments[0]; (function poll() { (%s) ? done() : setTimeout(poll, 20); })()";
    post("/execute/async", Map.of("script", script.formatted(condition), "args", List.of()));
  }

  /** Presses the mouse button on an element, and lets go after the action. */
  void clickAround(String selector, Callable<?> action) throws Exception {
    JsonNode element = find(selector);
    run("arguments[0].scrollIntoView({block: 'center'})", element);
    mouse(
        Map.of("type", "pointerMove", "origin", element, "x", 0, "y", 0),
        Map.of("type", "pointerDown", "button", 0));
    action.call();
    mouse(Map.of("type", "pointerUp", "button", 0));
  }

  private void mouse(Object... actions) throws Exception {
    post(
        "/actions",
        Map.of("actions", List.of(Map.of("type", "pointer", "id", "mouse", "actions", actions))));
  }

  /** Leaves the page, so that it polls no more. */
  void leave() throws Exception {
    post("/url", Map.of("url", "about:blank"));
  }

  /** The visible text of the first match. */
  String text(String selector) throws Exception {
    return run("return arguments[0].innerText", find(selector)).asText();
  }

  /** The text of each match there is now. */
  List<String> texts(String selector) throws Exception {
    List<String> texts = new ArrayList<>();
    run(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)",
            selector)
        .forEach(text -> texts.add(text.asText()));
    return texts;
  }

  /** Waits until an element holds the text. */
  void await(String id, String text) throws Exception {
    String path =
        "//*[@id='%s'][not(ancestor-or-self::*[@hidden])][contains(., '%s')]".formatted(id, text);
    post("/element", Map.of("using", "xpath", "value", path));
  }

  void click(String selector) throws Exception {
    post("/element/" + find(selector).elements().next().asText() + "/click", Map.of());
  }

  /** Presses keys wherever the focus is. */
  void press(String keys) throws Exception {
    List<Object> actions = new ArrayList<>();
    for (String key : keys.split("", 0)) {
      actions.add(Map.of("type", "keyDown", "value", key));
      actions.add(Map.of("type", "keyUp", "value", key));
    }
    post(
        "/actions",
        Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", actions))));
  }

  JsonNode run(String script, Object... arguments) throws Exception {
    return post("/execute/sync", Map.of("script", script, "args", arguments));
  }

  void emulate(int width, String colorScheme) throws Exception {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
  }

  /** Uncaught errors and what the page's policy has blocked, since the last call. */
  List<String> errors() throws Exception {
    return post("/se/log", Map.of("type", "browser")).findValuesAsText("message");
  }

  private void devTools(String command, Object parameters) throws Exception {
    post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private JsonNode find(String selector) throws Exception {
    return post("/element", Map.of("using", "css selector", "value", selector));
  }

  private JsonNode post(String path, Object body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(base + path))
            .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
            .build();
    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
    JsonNode value = JSON.readTree(response.body()).path("value");
    assertThat(response.statusCode()).as(value.path("message").asText()).isEqualTo(200);
    return value;
  }

  @Override
  public void close() throws IOException {
    try {
      // Ending the session lets the driver remove the browser's profile.
      if (base != null) {
        http.send(
            HttpRequest.newBuilder(URI.create(base)).DELETE().build(),
            HttpResponse.BodyHandlers.discarding());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      driver.descendants().forEach(ProcessHandle::destroyForcibly);
      driver.destroyForcibly();
    }
  }
}
