package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.Lab;
import dev.proxyproof.NetworkFault;
import dev.proxyproof.Reply;
import dev.proxyproof.junit.ProxyLab;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What a test that fails is told, and the handlers that can fail one. */
class FailedTestsTest {
  @BeforeAll
  static void sealed() {
    Needs.sealed();
  }

  @ProxyLab
  static class Failing {
    @Test
    void ownAssertion(Lab lab) throws IOException {
      lab.update(s -> s.proxyAuth("ci", "secret"));
      Assertions.assertEquals("hello", Web.get("http://example.com/a"));
    }

    @TestFactory
    Stream<DynamicTest> factory() {
      return Stream.of(
          DynamicTest.dynamicTest(
              "dynamic", () -> Assertions.assertEquals("hello", Web.get("http://example.com/a"))));
    }

    @Test
    void pickyHandler(Lab lab) throws IOException {
      lab.update(
          s ->
              s.handle(
                  "api.test",
                  request -> {
                    Assertions.assertEquals("PUT", request.method());
                    return Reply.status(204);
                  }));
      Web.get("https://api.test/");
    }

    @Test
    void sneakyHandler(Lab lab) throws IOException {
      lab.update(s -> s.handle("api.test", request -> Reply.ok(Web.sneak("https://sneaky.test/"))));
      Web.get("https://api.test/");
    }

    @Test
    void passing(Lab lab) throws IOException {
      lab.update(
          s ->
              s.handle(
                      "api.example.com",
                      request -> Reply.ok("hello " + request.parameter("name").orElse("")))
                  .fault(NetworkFault.respond(Reply.status(503)).on("api.example.com").times(1)));

      assertThat(getWithRetry("https://api.example.com/greet?name=Ada")).isEqualTo("hello Ada");

      assertThat(lab).everyFaultStruck().neverRequested("DELETE", "api.example.com", "*");
      assertThat(lab.requests("api.example.com").get(0).header("User-Agent")).isPresent();
    }

    private static String getWithRetry(String url) throws IOException {
      String first = Web.get(url);
      return first.equals("503") ? Web.get(url) : first;
    }
  }

  @ProxyLab
  static class Unbuildable {
    Unbuildable() throws IOException {
      throw new IOException("the context got " + Web.get("https://config.test/boot"));
    }

    @Test
    void neverRuns() {}
  }

  @Test
  void eachFailureGetsWhatTheLabSawAndAReport() {
    Map<String, String> failures = Suites.failures(5, Failing.class);

    assertThat(failures)
        .containsOnlyKeys("ownAssertion", "dynamic", "pickyHandler", "sneakyHandler");
    assertThat(failures.get("ownAssertion"))
        .startsWith("expected: <hello>")
        .contains("proxy-auth  ", "-> 407");
    assertThat(failures.get("dynamic")).contains("fetch-failed  ");
    assertThat(failures.get("pickyHandler"))
        .startsWith("HANDLER-FAILED")
        .contains("expected: <PUT> but was: <GET>");
    assertThat(failures.get("sneakyHandler")).startsWith("BYPASS  sneaky.test:443");

    Path report =
        Path.of(failures.get("ownAssertion").replaceFirst("(?s).*proxyproof report: ", ""));
    assertThat(report.toString())
        .endsWith(
            "/target/proxyproof/" + Failing.class.getCanonicalName() + "/ownAssertion/report.html");
    assertThat(report).content().contains("example.com").doesNotContain("without an end entry");
    assertThat(report.resolveSibling("../sneakyHandler/report.html"))
        .content()
        .contains("sneaky.test");
    assertThat(report.resolveSibling("../passing")).doesNotExist();
  }

  @Test
  void soDoesATestWhoseInstanceCannotBeMade() {
    assertThat(Suites.failures(1, Unbuildable.class).get("neverRuns"))
        .contains("the context got 404", "config.test/boot", "report.html");
  }
}
