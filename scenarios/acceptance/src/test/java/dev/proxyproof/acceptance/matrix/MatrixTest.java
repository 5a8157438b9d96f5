package dev.proxyproof.acceptance.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code proxyproof matrix} with real clients. */
class MatrixTest {
  private static final String SITE = "web: {a.test: {/*: hello}, b.test: {/: hello}}\n";

  @TempDir Path dir;

  private record Matrix(Command.Result result, Path folder) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(folder.resolve("matrix.json").toFile());
    }

    List<String> named(String outcome) throws IOException {
      return json()
          .path("networks")
          .valueStream()
          .filter(row -> row.path("result").asText().equals(outcome))
          .map(row -> row.path("name").asText())
          .toList();
    }

    JsonNode row(String name) throws IOException {
      return json()
          .path("networks")
          .valueStream()
          .filter(row -> row.path("name").asText().equals(name))
          .findFirst()
          .orElseThrow();
    }

    String cause(String name) throws IOException {
      return row(name).path("cause").asText();
    }
  }

  private Matrix matrix(String scenario, Object... arguments) throws Exception {
    Needs.sealed();
    List.of("curl", "wget").forEach(Needs::program);
    Command command = Command.proxyproof("matrix", "--out", "out").in(dir);
    if (scenario != null) {
      command.and(Files.writeString(dir.resolve("scenario.yaml"), scenario).getFileName());
    }
    return new Matrix(command.and(arguments).run(), dir.resolve("out"));
  }

  @Test
  void theReadmeShowsWhatItPrintsWithoutAScenario() throws Exception {
    Matrix matrix = matrix(null, "--", "curl", "-s", "https://example.com/");

    assertThat(matrix.result().exit()).as(matrix.result().err()).isEqualTo(1);
    assertThat(matrix.result().err()).isEmpty();
    String readme = Files.readString(Needs.root().resolve("README.md"));
    String shown =
        readme.substring(
            readme.indexOf("NETWORK  "), readme.indexOf("```", readme.indexOf("NETWORK  ")));
    assertThat(matrix.result().out().lines())
        .containsSubsequence(shown.lines().filter(line -> !line.equals("...")).toList());

    assertThat(matrix.json().path("passed").asBoolean()).isFalse();
    assertThat(matrix.named("not-applicable")).containsExactly("imds-hop-limit");
    assertThat(matrix.row("imds-hop-limit").path("passed").asBoolean()).isFalse();
    assertThat(matrix.row("ntlm").at("/findings/0/code").asText()).isEqualTo("proxy-auth");
    assertThat(matrix.folder().resolve("junit.xml"))
        .content()
        .contains(
            "tests=\"19\"", "skipped=\"1\"", "failures=\"" + matrix.named("failed").size() + "\"");
    assertThat(matrix.folder().resolve("summary.md")).content().contains("| `ntlm` | **FAILED** |");
    assertThat(matrix.folder().resolve("ntlm/verdict.json"))
        .content()
        .contains("\"passed\": false");
    assertThat(matrix.folder().resolve("ntlm/workload.log")).exists();
  }

  /** Networks of the test's own tell the script how to behave, so that one lab tries it all. */
  @Test
  void eachNetworkJudgesWhatTheWorkloadDidThere() throws Exception {
    Files.writeString(
        dir.resolve("own.yaml"),
        """
        flaky-fall-back: {scenario: {faults: {route: proxy, reset: true}, run: {env: {DO: fall-back}}}}
        blocked-fall-back: {ending: fails, scenario: {proxy: {deny: ["*"]}, run: {env: {DO: fall-back}}}}
        trusts-the-page:
          ending: fails
          scenario: {proxy: {deny: ["*"], blockPage: {status: 200}}, run: {env: {DO: http}}}
        next-page: {scenario: {faults: {route: proxy, reset: true, times: 1}, run: {env: {DO: go-on-paging}}}}
        built-in-proxy: {scenario: {proxy: {pac: true}}}
        skips: {scenario: {run: {env: {DO: skip}}}}
        other-exit: {scenario: {run: {env: {DO: fail}}}}
        excused: &denied {scenario: {proxy: {allow: [b.test]}, run: {env: {DO: go-on}}}}
        not-excused: *denied
        """);
    Matrix matrix =
        matrix(
            SITE
                + """
                known:
                  - {network: ntlm, reason: no such customer yet}
                  - {network: excused, code: proxy-denied, host: a.test}
                run:
                  exit: any
                  command:
                    - sh
                    - -c
                    - |
                      case $DO in
                      fall-back) curl -fs https://a.test/1 || curl -fs --noproxy '*' https://a.test/1 ;;
                      http) curl -fs http://a.test/1 ;;
                      skip) curl -fs https://a.test/1 ;;
                      fail) curl -fs https://a.test/1 https://a.test/2; false ;;
                      go-on) curl -fs https://a.test/1; curl -fs https://b.test/ ;;
                      go-on-paging) curl -fs 'https://a.test/1?page=[1-2]' https://a.test/2 ;;
                      *)
                        echo "$https_proxy"
                        case $https_proxy in *@*) ;; *) set -- --proxy-user : ;; esac
                        curl -fs "$@" --proxy-anyauth --retry 1 --retry-all-errors 'https://a.test/1?page=[1-2]' https://a.test/2 ;;
                      esac
                """,
            "--networks",
            "own.yaml",
            "--only",
            "digest,ntlm,negotiate,flaky-proxy,block-page,flaky-fall-back,blocked-fall-back,"
                + "trusts-the-page,next-page,built-in-proxy,skips,other-exit,excused,not-excused");

    assertThat(matrix.named("passed"))
        .as(matrix.result().out() + matrix.result().err())
        .containsExactly(
            "plain", "digest", "ntlm", "negotiate", "flaky-proxy", "block-page", "excused");
    assertThat(matrix.cause("ntlm")).contains("take it out of known");
    assertThat(matrix.cause("flaky-fall-back")).startsWith("bypass: ");
    assertThat(matrix.cause("blocked-fall-back")).startsWith("bypass: ");
    assertThat(matrix.cause("trusts-the-page")).startsWith("refusal-ignored: ");
    assertThat(matrix.cause("next-page")).contains("was not repeated");
    assertThat(matrix.named("not-applicable")).containsExactly("built-in-proxy");
    assertThat(matrix.folder().resolve("negotiate/workload.log"))
        .content()
        .startsWith("http://proxy.lab.test:3128\n");
    assertThat(matrix.cause("skips")).contains("https://a.test/2 reached its origin in plain");
    assertThat(matrix.cause("other-exit")).startsWith("workload-failed: ");
    assertThat(matrix.cause("not-excused")).startsWith("proxy-denied: ");
  }

  @Test
  void aKnownFailureKeepsTheGateOpenButAnExcusedBypassPassesNoNetwork() throws Exception {
    Matrix matrix =
        matrix(
            SITE
                + """
                known: [{code: bypass, host: a.test}, {network: upper-case}]
                run: {command: [sh, -c, "curl -s --noproxy '*' https://a.test/; test $https_proxy"]}
                """,
            "--jobs",
            "2",
            "--only",
            "upper-case,ntlm");

    assertThat(matrix.result().exit()).as(matrix.result().out() + matrix.result().err()).isZero();
    assertThat(matrix.named("known")).containsExactly("upper-case");
    assertThat(matrix.named("not-applicable")).containsExactly("ntlm");
    assertThat(matrix.cause("ntlm")).isEqualTo("no fetch got through the proxy");
  }

  @Test
  void anExitAfterTheStandIn404IsTheReferenceAndNoFixUndoesANetwork() throws Exception {
    Matrix matrix =
        matrix(
            null,
            "--only",
            "plain,upper-case,lower-case",
            "--diagnose",
            "--",
            "wget",
            "-q",
            "--tries=1",
            "https://example.com/");

    assertThat(matrix.named("passed")).containsExactly("plain", "lower-case");
    assertThat(matrix.cause("plain")).contains("exits with 8 after a 404");
    assertThat(matrix.result().out()).contains("BYPASS  example.com:443", "use --skip or known");
    assertThat(matrix.row("upper-case").at("/diagnosis/summary").asText())
        .contains("the cause is in the program");
    assertThat(matrix.row("upper-case").at("/diagnosis/tried").toString())
        .doesNotContain("_proxy", "JAVA");
  }

  @Test
  @Tag("slow")
  void aDiagnosisMendsTheWorkloadsOwnSettings() throws Exception {
    Matrix matrix =
        matrix(
            SITE + "run: {env: {no_proxy: a.test}}",
            "--only",
            "socks5",
            "--diagnose",
            "--",
            "curl",
            "-fs",
            "https://a.test/");

    assertThat(matrix.row("socks5").at("/diagnosis/summary").asText())
        .startsWith("passes with a.test taken out of no_proxy; tried ");
  }

  @Test
  void aMistakeIsNamedAndLeavesNoOldPass() throws Exception {
    Files.writeString(
        Files.createDirectory(dir.resolve("out")).resolve("matrix.json"), "{\"passed\": true}");

    Matrix matrix = matrix(null, "--only", "ntml", "--", "true");

    assertThat(matrix.result().exit()).isEqualTo(2);
    assertThat(matrix.result().err())
        .contains("--only: there is no network 'ntml'; did you mean 'ntlm'?");
    assertThat(dir.resolve("out/matrix.json")).doesNotExist();
  }

  @Test
  void aNoteThatPlainHasTooIsShownAndFailsWhenStrict() throws Exception {
    String denied =
        SITE
            + "proxy: {allow: [b.test]}\nrun: {command: [sh, -c, 'curl -s https://a.test/; true']}";

    Command.Result lax = matrix(denied, "--only", "upper-case").result();
    assertThat(lax.exit()).as(lax.out()).isZero();
    assertThat(lax.out()).containsPattern("plain +passed +--strict would fail on .*a.test");
    assertThat(matrix(denied, "--only", "upper-case", "--strict").result().exit()).isEqualTo(1);
  }
}
