package dev.proxyproof.acceptance.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The same requests through Debian's Squid and the lab. docs/reference/proxy.md lists what may
 * differ.
 */
class SquidComparisonTest {
  static final String SCENARIO =
      """
      proxy:
        auth: {user: ci, password: p@ss}
        deny: [denied.test]
        upstream: [origin.test, nowhere.invalid]
        resolve: {origin.test: 127.0.0.1}
      """;

  private static final String REQUESTS =
      """
      get GET {http}/hello?q=a%20b {login}
      head HEAD {http}/hello {login}
      upload POST {http}/upload {login}
      redirect GET {http}/moved {login}
      chunked GET {http}/chunked {login}
      missing GET {http}/missing {login}
      cut GET {http}/cut {login}
      tls-get GET {https}/hello {login}
      tls-upload POST {https}/upload {login}
      denied GET http://denied.test/ {login}
      tls-denied GET https://denied.test/ {login}
      no-login GET {http}/private http://{proxy}
      tls-no-login GET {https}/private http://{proxy}
      bad-login GET {http}/private http://ci:wrong@{proxy}
      tls-bad-login GET {https}/private http://ci:wrong@{proxy}
      refused GET http://origin.test/ {login}
      tls-refused GET https://origin.test/ {login}
      no-name GET http://nowhere.invalid/ {login}
      tls-no-name GET https://nowhere.invalid/ {login}
      """;

  /** What each client printed and its origin was sent, and the log of it all. */
  private record Side(
      Map<String, List<String>> printed, Map<String, List<Origin.Seen>> sent, List<String> log) {}

  @TempDir static Path dir;
  private static Side squid;
  private static Side lab;

  @BeforeAll
  @Timeout(300)
  static void fetchThroughBoth() throws Exception {
    Needs.program("curl");
    Needs.program("wget");
    Files.writeString(dir.resolve("upload"), "0123456789".repeat(20_000));
    Command.of(Needs.program("go"), "build", "-o", "fetch", script("go")).in(dir).output();
    try (Origin origin = new Origin(dir);
        Daemon theirs = Daemon.squid(dir);
        Daemon ours = Daemon.lab(dir, SCENARIO)) {
      squid = fetch(origin, theirs);
      lab = fetch(origin, ours);
    }
  }

  static List<String> clients() {
    return List.of("curl", "wget", "Python", "Go", "Java");
  }

  @ParameterizedTest
  @MethodSource("clients")
  void aClientSeesTheSame(String client) {
    List<String> expected =
        squid.printed().get(client).stream()
            .map(line -> line.matches("(tls-)?(refused|no-name) .*") ? as502(line) : line)
            .toList();

    assertThat(lab.printed().get(client))
        .containsExactlyElementsOf(expected)
        .hasSize((int) REQUESTS.lines().count())
        .contains("get 200 got 0", "tls-upload 200 got 200000", "denied 403", "bad-login 407")
        .anyMatch(line -> line.startsWith("cut failed"));
  }

  @ParameterizedTest
  @MethodSource("clients")
  void theOriginSeesTheSame(String client) {
    List<Origin.Seen> expected = squid.sent().get(client);
    for (Origin.Seen request : expected) {
      if (request.headers().replace("Via", List.of("1.1 proxyproof")) != null) {
        assertThat(request.headers().remove("Connection")).containsExactly("keep-alive");
        assertThat(request.headers().remove("Cache-control")).containsExactly("max-age=259200");
      }
    }

    assertThat(lab.sent().get(client)).containsExactlyElementsOf(expected).hasSize(10);
  }

  @Test
  void theAccessLogsAgree() {
    String shape = "\\d{10}\\.\\d{3} [ \\d]{5,}\\d 127.0.0.1 [A-Z_]+/\\d{3} \\d+( \\S+){5}";
    assertThat(squid.log()).allMatch(line -> line.matches(shape)).hasSizeGreaterThanOrEqualTo(100);
    assertThat(lab.log()).allMatch(line -> line.matches(shape));

    // A tunnel's line is written when it closes, so the order varies.
    assertThat(lab.log().stream().map(SquidComparisonTest::stableFields))
        .containsExactlyInAnyOrderElementsOf(
            squid.log().stream()
                .map(SquidComparisonTest::stableFields)
                .map(SquidComparisonTest::asOurs)
                .toList());
  }

  /** A log line without its times and size, or a client's early leave, which is a race. */
  private static String stableFields(String line) {
    return line.replaceFirst("^\\S+ +\\d+ (\\S+ \\S+) \\d+", "$1")
        .replaceFirst("_ABORTED(?!.*/cut )", "");
  }

  /** Squid's line, with each deliberate difference applied. */
  private static String asOurs(String line) {
    return line.replace("? ", " ")
        .replaceFirst("TCP_MISS(/200 GET \\S+/cut )", "TCP_MISS_ABORTED$1")
        .replaceFirst("(/407 \\S+ \\S+) ci", "$1 -")
        .replaceFirst("/50[023]( \\S+ \\S+ ci) .*", "/502$1 HIER_NONE/- text/plain")
        .replace("text/html", "text/plain");
  }

  private static String as502(String line) {
    return line.replaceFirst("\\b50[03]\\b", "502")
        .replaceFirst("Service Unavailable|Internal Server Error", "Bad Gateway");
  }

  private static Side fetch(Origin origin, Daemon proxy) throws Exception {
    Files.writeString(
        dir.resolve("requests.txt"),
        REQUESTS
            .replace("{login}", "http://" + Daemon.LOGIN + "@{proxy}")
            .replace("{proxy}", "127.0.0.1:" + proxy.port())
            .replace("{http}", origin.http())
            .replace("{https}", origin.https()));
    Map<String, List<String>> printed = new HashMap<>();
    Map<String, List<Origin.Seen>> sent = new HashMap<>();
    for (String client : clients()) {
      printed.put(client, command(client).in(dir).output().lines().map(String::strip).toList());
      sent.put(client, origin.take());
    }
    proxy.stop();
    return new Side(printed, sent, Files.readAllLines(proxy.out().resolve("access.log")));
  }

  private static Command command(String client) {
    return switch (client) {
      case "Python" -> Command.of(Needs.program("python3"), script("py"));
      case "Go" -> Command.of(dir.resolve("fetch"));
      case "Java" ->
          Command.of(Command.java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
              .and("-Djavax.net.ssl.trustStore=origin.p12")
              .and("-Djavax.net.ssl.trustStorePassword=origin")
              .and("-Djdk.http.auth.tunneling.disabledSchemes=")
              .and("-cp", System.getProperty("java.class.path"), JavaFetch.class.getName());
      default -> Command.of("sh", script("sh"), client);
    };
  }

  private static Path script(String extension) {
    return Fixtures.scripts().resolve("compare/fetch." + extension);
  }
}
