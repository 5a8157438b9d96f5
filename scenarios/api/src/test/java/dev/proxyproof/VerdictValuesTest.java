package dev.proxyproof;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.proxyproof.error.BadInputException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerdictValuesTest {
  private static Lab.Builder site() {
    return Lab.builder().allowBlindSpots().page("https://a.test/*", "ok");
  }

  @Test
  void theVerdictIsAValueAndTheReportShowsIt(@TempDir Path dir) throws Exception {
    try (Lab lab = site().expect(RouteRule.never("a.test").withPath("/admin")).start()) {
      ProxyClient.fetch(lab, "http://b.test/");
      assertThat(lab.verdict().passed()).isTrue();
      assertThat(lab.writeReport(dir.resolve("new/folder")))
          .content()
          .contains("b.test", "PASSED")
          .doesNotContain("without an end entry");

      ProxyClient.fetch(lab, "http://a.test/admin");

      LabVerdict verdict = lab.verdict();
      assertThat(verdict.passed()).isFalse();
      assertThat(verdict.findings())
          .extracting(LabFinding::code, LabFinding::severity, LabFinding::host)
          .containsExactly(
              tuple("unexpected-contact", LabFinding.Severity.ERROR, "a.test"),
              tuple("fetch-failed", LabFinding.Severity.NOTE, "b.test"));
      assertThat(verdict.errors()).containsExactly(verdict.findings().get(0));
    }
  }

  @Test
  void badInputHasAPublicTypeAndIsStillAnIllegalArgument() {
    assertThatThrownBy(() -> Lab.builder().fault(NetworkFault.reset().times(0)).start())
        .isInstanceOf(BadInputException.class)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("fault(...)", "times is at least 1");
    assertThatThrownBy(() -> Reply.ok("").withHeader("A", "b\r\nC: d"))
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void neverRequestedGoesByMethodAndPath() throws Exception {
    try (Lab lab = site().start()) {
      assertThatThrownBy(() -> assertThat(lab).neverRequested("DELETE", "a.test", "*"))
          .hasMessageStartingWith("NOT-SEEN");
      ProxiedClient.get(lab, "https://a.test/users/1");
      ProxiedClient.send(lab, HttpRequest.newBuilder(URI.create("https://a.test/tmp/1")).DELETE());

      assertThat(lab)
          .neverRequested("DELETE", "a.test", "/users/*")
          .neverRequested("PUT", "a.test", "*")
          .neverRequested("*", "a.test", "/admin");
      assertThatThrownBy(() -> assertThat(lab).neverRequested("delete", "*.test", "*"))
          .hasMessageStartingWith("UNEXPECTED-CONTACT");
      assertThatThrownBy(() -> assertThat(lab).neverRequested("*", "a.test", "/users/*"))
          .hasMessageStartingWith("UNEXPECTED-CONTACT");
    }
  }

  @Test
  void anAttemptThatWasNotReadMayHaveBeenTheForbiddenRequest() throws Exception {
    try (Lab lab = site().deny("a.test").start();
        ProxyClient client = new ProxyClient(lab.proxyAddress())) {
      client.send("CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443\r\n\r\n").head();

      assertThatThrownBy(() -> assertThat(lab).neverRequested("DELETE", "a.test", "/x"))
          .hasMessageStartingWith("UNEXPECTED-CONTACT");
    }
  }
}
