package dev.proxyproof.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.internal.verdict.ScopeFinder;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class ControlApiTest {
  private static final String GOOD = "http://good.example.com/a";
  private static final String BANNED = "http://banned.example.com/";

  private Bench bench;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    bench =
        new Bench(
            folder,
            """
        allowBlindSpots: true
        proxy: {upstream: [127.0.0.1, localhost, "*"]}
        web:
          good.example.com: {/a: {text: hello}}
          banned.example.com: {/: {text: no}}
        s3: {buckets: {infra: {public: true}}}
        run: {command: [agent, "${proxy.url}"]}
        expect:
          - {host: good.example.com, route: proxy}
          - {host: banned.example.com, route: none}
        """);
  }

  @BeforeEach
  void reset() {
    bench.control.reset();
  }

  @AfterAll
  void stop() {
    if (bench != null) {
      bench.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Basic abc", "Bearer", "Bearer 0123456789abcdef"})
  void withoutTheTokenOnlyBareHealthAndThePageAnswer(String authorization) throws Exception {
    bench.fetch(BANNED);
    for (String request :
        List.of(
            "GET /v1/ca",
            "GET /v1/journal",
            "GET /v1/report",
            "GET /v1/environment",
            "POST /v1/reset",
            "PUT /v1/objects/infra/x",
            "GET /v1/health/../verdict")) {
      assertThat(bench.call(request, "", authorization).status()).as(request).isEqualTo(401);
    }
    assertThat(bench.call("GET /v1/health", "", authorization).json())
        .isEqualTo(Map.of("status", "ok"));
    assertThat(bench.call("GET /", "", authorization).body())
        .contains("<html")
        .doesNotContain("banned.example.com", bench.token);
    assertThat(bench.codes("")).contains("unexpected-contact");
  }

  @Test
  void theClientFindsItsOwnUsersTokenAndNamesAWrongOne() {
    assertThat(ControlClient.at(bench.api + "/v1/", null).ca())
        .startsWith("-----BEGIN CERTIFICATE");
    assertThatThrownBy(() -> ControlClient.at(bench.api.toString(), "wrong").ca())
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("refused the token; set PROXYPROOF_TOKEN");
  }

  @Test
  void theClientRefusesATimeThatIsStillToCome() throws Exception {
    ControlClient client = ControlClient.at(bench.api.toString(), null);

    String past = (String) bench.call("POST /v1/checkpoint").json().get("time");
    assertThat(client.time()).isAfterOrEqualTo(Instant.parse(past));
    ScopeFinder.find(past, null, client::journal, client::time);
    String future = Instant.now().plusSeconds(3600).toString();
    assertThatThrownBy(() -> ScopeFinder.find(future, null, client::journal, client::time))
        .hasMessageContaining("is still to come");
  }

  @Test
  void theProxyNeverDialsTheApiThoughLoopbackIsListed() throws Exception {
    for (String host : List.of("127.0.0.1", "localhost")) {
      String target = host + ":" + bench.api.getPort();
      for (Bench.Answer answer :
          List.of(
              bench.fetch("http://" + target + "/v1/health"),
              bench.ask("CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\n\r\n"))) {
        assertThat(answer.status()).as(answer.body()).isGreaterThanOrEqualTo(400);
      }
    }
    assertThat(bench.call("GET /v1/journal?route=proxy").each("entries", "outcome"))
        .hasSize(4)
        .containsOnly("denied");
  }

  @Test
  void tellsWhatItIsAndWhatClientsNeed() throws Exception {
    Map<String, @Nullable Object> health = bench.call("GET /v1/health").json();
    assertThat(health).containsEntry("placement", "standalone").containsEntry("capturing", false);
    assertThat(bench.call("GET /v1/ca").body())
        .isEqualTo(bench.lab.core().authorities().lab().pem());
    assertThat(bench.call("GET /v1/ca/corporate").body())
        .isEqualTo(bench.lab.core().authorities().corporate().pem());

    Bench.Answer environment = bench.call("GET /v1/environment");
    Map<?, ?> variables = (Map<?, ?>) Objects.requireNonNull(environment.json().get("variables"));
    Map<?, ?> files = (Map<?, ?>) Objects.requireNonNull(environment.json().get("files"));
    assertThat(variables.get("https_proxy")).isEqualTo(health.get("proxy"));
    assertThat(environment.json())
        .containsEntry("command", Arrays.asList("agent", health.get("proxy")));
    assertThat(
            new String(
                Base64.getDecoder().decode((String) files.get(variables.get("SSL_CERT_FILE"))),
                UTF_8))
        .contains(bench.control.ca());
    assertThat(environment.body()).doesNotContain(bench.token);
  }

  @Test
  void filtersAndPagesTheJournal() throws Exception {
    for (String url : List.of(GOOD + 1, BANNED, GOOD + 2, GOOD + 3)) {
      bench.fetch(url);
    }

    String query =
        "GET /v1/journal?host=good.example.com&kind=request,dns&route=proxy&outcome=served&limit=2";
    Bench.Answer first = bench.call(query);
    Bench.Answer second = bench.call(query + "&after=" + first.json().get("next"));
    assertThat(first.each("entries", "path")).containsExactly("/a1", "/a2");
    assertThat(second.each("entries", "path")).containsExactly("/a3");
    assertThat(second.json().get("next")).isEqualTo(second.json().get("last"));
    assertThat(bench.call("GET /v1/journal?client=127.0.0.1").each("entries", "path")).hasSize(4);
    for (String none :
        List.of(
            "route=direct",
            "client=127.0.0.2",
            "outcome=fault",
            "since=2999-01-01T00:00:00+01:00",
            "after=999")) {
      assertThat(bench.call("GET /v1/journal?" + none).each("entries", "seq")).as(none).isEmpty();
    }
    assertThat(bench.call("GET /v1/journal/stream?host=banned.example.com").body().lines())
        .singleElement()
        .asString()
        .contains("banned.example.com");
    assertThat(bench.call("GET /v1/report").body()).contains("banned.example.com");
  }

  @Test
  void aFollowerGetsEachEntryUpToTheEndThatAResetWrites() throws Exception {
    BlockingQueue<Entry> seen = new LinkedBlockingQueue<>();
    CompletableFuture<Void> follower =
        CompletableFuture.runAsync(() -> bench.control.follow(seen::add));
    assertThat(seen.take()).isInstanceOf(Entry.Start.class);
    bench.fetch(GOOD);
    assertThat(((Attempt) seen.take()).host()).isEqualTo("good.example.com");

    bench.control.reset();
    follower.get();
    assertThat(List.copyOf(seen)).last().isInstanceOf(Entry.End.class);
  }

  @Test
  void aCheckpointSplitsTheVerdictAndHidesNothingFromTheWhole() throws Exception {
    bench.fetch(GOOD);
    bench.fetch(BANNED);
    String since =
        "?since=" + bench.call("POST /v1/checkpoint?name=second%20test").json().get("time");

    assertThat(bench.codes(since)).containsExactly("not-seen");
    bench.fetch(GOOD);
    assertThat(bench.codes(since)).isEmpty();
    assertThat(bench.codes("")).containsExactly("unexpected-contact");
    assertThat(bench.call("GET /v1/journal?kind=checkpoint").each("entries", "name"))
        .containsExactly("second test");
    bench.fetch(BANNED);
    assertThat(bench.codes(since)).containsExactly("unexpected-contact");
  }

  @Test
  void aClientThatWasNeverSeenDoesNotPass() throws Exception {
    bench.fetch(GOOD);

    assertThat(bench.codes("?client=127.0.0.1")).isEmpty();
    assertThat(bench.codes("?client=10.9.9.9")).contains("not-seen");
    assertThat(
            bench.call("POST /v1/verdict?client=10.9.9.9", "expect: []").each("findings", "code"))
        .contains("not-seen");
  }

  @Test
  void otherRulesJudgePastTrafficForOneCallOrFromThenOn() throws Exception {
    String rules = "expect: [{host: good.example.com, route: direct}]";
    bench.fetch(GOOD);

    assertThat(bench.call("POST /v1/verdict", rules).each("findings", "code"))
        .contains("unexpected-proxy");
    assertThat(bench.codes("")).isEmpty();
    bench.call("POST /v1/scenario", rules).json();
    assertThat(bench.codes("")).contains("unexpected-proxy");
    bench.fetch("http://169.254.169.254/latest/meta-data/");
    assertThat(bench.codes("")).contains("unexpected-proxy", "proxied-metadata");
  }

  @Test
  void objectsAreThoseThatS3Serves() throws Exception {
    String key = "dir/gr%C3%B6%C3%9Fe%20%2B1";
    String empty = " /v1/objects/other/empty";
    bench.call("PUT /v1/objects/infra/" + key, "content");
    bench.call("PUT" + empty);

    assertThat(bench.fetch("http://infra.s3.amazonaws.com/" + key).body()).isEqualTo("content");
    assertThat(bench.call("GET /v1/objects/infra").json())
        .containsEntry("keys", List.of("dir/größe +1"));
    assertThat(bench.call("GET" + empty)).isEqualTo(new Bench.Answer(200, ""));
    assertThat(bench.call("DELETE" + empty).status()).isEqualTo(204);
    assertThat(bench.call("DELETE" + empty).status()).isEqualTo(404);
    assertThat(bench.call("GET" + empty).status()).isEqualTo(404);
    bench.control.reset();
    assertThat(bench.call("GET /v1/objects/infra").json()).containsEntry("keys", List.of());
  }

  @Test
  void metadataAndFaultsChangeWhileRunning() throws Exception {
    bench.call("POST /v1/metadata", "{\"region\": \"eu-north-1\"}").json();
    assertThat(bench.call("GET /v1/metadata").json()).containsEntry("region", "eu-north-1");
    assertThat(bench.lab.core().scenario().cloud().awsRegion()).isEqualTo("eu-north-1");

    bench.call("PUT /v1/faults", "\uFEFF- host: good.example.com\r\n  respond: {status: 503}\r\n");
    assertThat(bench.call("GET /v1/faults").body()).contains("503");
    assertThat(bench.fetch(GOOD).status()).isEqualTo(503);
    bench.call("DELETE /v1/faults");
    assertThat(bench.fetch(GOOD).status()).isEqualTo(200);
  }

  @Test
  void theProxysPortFollowsTheScenario() throws Exception {
    bench.call("POST /v1/reset", "{proxy: none, run: {command: [agent]}}").json();
    assertThatThrownBy(() -> bench.fetch(GOOD)).isInstanceOf(ConnectException.class);

    bench.control.reset();
    assertThat(bench.fetch(GOOD).status()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GET /v1/verdikt | '' | 404 | /v1/verdict
      DELETE /v1/verdict | '' | 405 | GET, POST
      GET /v1/verdict?clint=1 | '' | 400 | did you mean 'client'
      GET /v1/verdict?client= | '' | 400 | no IP address
      GET /v1/verdict?since=1&since=2 | '' | 400 | given twice
      GET /v1/verdict?since=yesterday | '' | 400 | neither a time
      GET /v1/verdict?since=2999-01-01T00:00:00Z | '' | 400 | is still to come
          GET /v1/verdict?since=7 | '' | 400 | nor a checkpoint
          GET /v1/journal?since=job | '' | 400 | nor a checkpoint
          GET /v1/journal/stream?since=job | '' | 400 | nor a checkpoint
          GET /v1/journal?limit=0 | '' | 400 | from 1 to 10000
      GET /v1/journal?route=dirct | '' | 400 | did you mean 'direct'
      POST /v1/reset | expct: [] | 400 | request:1
      POST /v1/reset | [1] | 400 | expected keys
      POST /v1/scenario | s3: {} | 400 | cannot change during a run
      POST /v1/metadata | userData: {file: pom.xml} | 400 | file
      PUT /v1/faults | '' | 400 | the body is empty
      PUT /v1/faults | [{host: a.test, respnd: {}}] | 400 | respond
      PUT /v1/objects/UPPER/key | x | 400 | bucket
      """)
  void aMistakeIsNamedAndChangesNothing(String request, String body, int status, String message)
      throws Exception {
    bench.fetch(GOOD);
    List<Entry> before = bench.journal();

    Bench.Answer answer = bench.call(request, body);

    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.body()).contains("\"error\"", message);
    assertThat(bench.journal()).isEqualTo(before);
    assertThat(bench.fetch(GOOD).status()).isEqualTo(200);
  }

  @Test
  void aBodyBeyondTheLimitIsRefused() throws Exception {
    assertThat(bench.call("POST /v1/scenario", " ".repeat((16 << 20) + 1)).status()).isEqualTo(413);
  }

  @Test
  void sinceTakesACheckpointsNameOrNumber() throws Exception {
    bench.fetch(BANNED);
    Object number = bench.call("POST /v1/checkpoint?name=job").json().get("seq");
    bench.fetch(GOOD);
    bench.fetch(GOOD + 2);
    for (Object since : List.of("job", number)) {
      assertThat(bench.call("GET /v1/verdict?since=" + since).json()).containsEntry("passed", true);
      String query = "GET /v1/journal?kind=request&limit=1&since=" + since;
      Bench.Answer first = bench.call(query);
      assertThat(first.each("entries", "path")).containsExactly("/a");
      assertThat(bench.call(query + "&after=" + first.json().get("next")).each("entries", "path"))
          .containsExactly("/a2");
    }
    bench.call("POST /v1/checkpoint?name=job").json();
    Bench.Answer ambiguous = bench.call("GET /v1/verdict?since=job");
    assertThat(ambiguous.status()).isEqualTo(400);
    assertThat(ambiguous.body()).contains("fits both entry " + number);
  }

  @Test
  void aCallerWithTheTokenIsToldWhenAllPlacesAreTaken(@TempDir Path folder) throws Exception {
    try (Bench own = new Bench(folder, "{}");
        Closer followers = new Closer()) {
      String follow =
          "GET /v1/journal/stream?follow=true HTTP/1.0\r\nAuthorization: Bearer "
              + own.token
              + "\r\n\r\n";
      for (int i = 0; i < 64; i++) {
        Socket socket = followers.add(new Socket(own.api.getHost(), own.api.getPort()));
        socket.getOutputStream().write(follow.getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("200");
      }
      assertThatThrownBy(own.control::ca).hasMessageContaining("busy with 64 calls");
    }
  }
}
