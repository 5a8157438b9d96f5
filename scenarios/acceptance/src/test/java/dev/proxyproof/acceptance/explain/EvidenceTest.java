package dev.proxyproof.acceptance.explain;

import static dev.proxyproof.acceptance.explain.Staged.remedy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real clients get the remedy that fits what they did, and pass once it is applied. */
class EvidenceTest {
  @TempDir static Path dir;
  private static Run run;

  @BeforeAll
  static void runEveryCase() throws Exception {
    List.of("node", "git", "ssh", "nc", "rsync", "psql", "faketime").forEach(Needs::program);
    run = Run.of(dir, Staged.scenario("evidence.yaml"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          node-starts-wget  | bypass           | look for --no-proxy
          ssh               | bypass           | ProxyCommand nc -X connect -x proxy.lab.test:3128 %h %p
          git-remote        | bypass           | remote.NAME.proxy
          rsync             | bypass           | RSYNC_PROXY; set that to proxy.lab.test:3128
          apt-upper         | bypass           | copy the value into http_proxy
          unknown-upper     | bypass           | only upper-case HTTP_PROXY, and many clients read only http_proxy
          jvm-one-scheme    | bypass           | add -Dhttp.proxyHost=proxy.lab.test -Dhttp.proxyPort=3128
          jvm-prefix        | bypass           | "10.*" makes the JDK's HTTP client exempt 10.9.8.7; remove it
          stale-proxy       | bypass           | not this network's proxy; set it to http://proxy.lab.test:3128
          dropped           | bypass           | without https_proxy, HTTPS_PROXY, which its parent launch.py still had
          dropped-list      | proxied-metadata | without no_proxy, NO_PROXY, which its parent launch.py still had
          own-bundle        | untrusted-ca     | run.env gives REQUESTS_CA_BUNDLE a file of its own
          late-refusal      | fetch-failed     | with git, name it in GIT_SSL_CAINFO
          no-proxy-here     | bypass           | make the program use sts.ap-south-1.amazonaws.com
          time-server       | not-completed    | give the rule optional: true
          by-address        | proxy-denied     | the client resolved shop.test itself
          token             | not-completed    | add "login.test" to proxy.allow
          redirect          | proxy-denied     | a redirect from old.test led to cdn.test
          redirect-to-https | bypass           | led to its port 443; curl had the proxy only in HTTP_PROXY, http_proxy
          """)
  void theRemedyWorks(String name, String code, String advice) throws IOException {
    assertThat(remedy(run.inCase(name), code)).contains(advice);
    Staged.assertFixed(run.inCase(name + "-fixed"), code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          borrowed-agent | bypass        | look for --no-proxy                     | curl
          loopback-proxy | not-seen      | https_proxy is "http://127.0.0.1:3128"  | real host name
          clock          | untrusted-ca  | clock is not behind                     | roots
          clock-ahead    | untrusted-ca  | correct its clock                       | roots
          block-page     | not-completed | as a block page does                    | retry
          rsync-fixed    | fetch-failed  | rsync, and the lab's hosts speak only   | curl
          """)
  void theRemedyNamesTheCauseAndNoOther(String name, String code, String cause, String other)
      throws IOException {
    assertThat(remedy(run.inCase(name), code)).contains(cause).doesNotContain(other);
  }

  @Test
  void aRuleThatIsOfferedPermitsItsAttemptAndNoOther() throws Exception {
    String datagrams = remedy(run.inCase("quic"), "bypass").replaceFirst(".*(\\{.*}).*", "$1");
    String database = remedy(run.inCase("database"), "bypass");
    assertThat(database)
        .startsWith("this is PostgreSQL")
        .endsWith("\"shop.test:6432\" to network.reachable");
    Run pasted =
        Run.of(
            dir,
            """
            web: {shop.test: {/: ok}, "shop.test:6432": {/: ok}}
            cases:
              same: {expect: [%1$s], run: {command: [bash, -c, "echo > /dev/udp/shop.test/443; curl -s https://shop.test/"]}}
              tcp: {expect: [%1$s], run: {exit: any, command: [curl, -s, --noproxy, "*", "https://shop.test/"]}}
              port:
                expect: [%2$s]
                network: {reachable: ["shop.test:6432"]}
                run: {exit: any, command: [curl, -s, --noproxy, "*", "http://shop.test:6432/", "http://shop.test/"]}
            """
                .formatted(datagrams, database.replaceFirst(".*(\\{.*}).*", "$1")));
    assertThat(pasted.inCase("same").errors()).isEmpty();
    assertThat(pasted.inCase("tcp").errors()).containsExactly("bypass shop.test");
    assertThat(pasted.inCase("port").verdict().findValuesAsText("message"))
        .containsExactly("shop.test:80 was dialled directly and blocked");
  }

  @Test
  void theRefusedTokenHostLeadsAndItsConsequencesFollow() {
    assertThat(printed("token"))
        .containsOnlyOnce("remedy")
        .containsSubsequence(
            "\nproxy-denied  login.test:443",
            "then      NOT-COMPLETED  images.test",
            "then      WORKLOAD-FAILED");
  }

  @Test
  void theOutputHasRealValuesAndNoSecret() throws IOException {
    assertThat(printed("operation")).contains("/ (GetCallerIdentity)", "/ (GetSecretValue)");
    assertThat(printed("no-proxy-here").replace("no-proxy-here", "")).doesNotContain("proxy");
    assertThat(run.err()).doesNotContain("${");
    for (String name : List.of("operation", "token", "stale-proxy")) {
      assertThat(Files.readString(run.folder().resolve(name + "/journal.jsonl")))
          .doesNotContain("hunter2");
    }
  }

  private static String printed(String name) {
    return run.err()
        .split("== " + name + "\n", -1)[1]
        .split("\n== |\nCASE ", -1)[0]
        .replace("proxyproof:", "");
  }
}
