package dev.proxyproof.internal.simulator.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders, demands and sequences. Real clients try them, and git, in the acceptance tests. */
class PagesTest {
  private final SequenceCounts counts = new SequenceCounts();

  @TempDir Path dir;

  @BeforeEach
  void makeFolder() throws Exception {
    Path site = Files.createDirectories(dir.resolve("site/docs")).getParent();
    Files.writeString(dir.resolve("secret"), "outside");
    Files.writeString(Files.createDirectory(dir.resolve("site2")).resolve("secret"), "outside");
    Files.writeString(site.resolve("a b+<c>.json"), "inside");
    Files.writeString(site.resolve("docs/index.html"), "welcome");
    Files.createSymbolicLink(site.resolve("latest"), Path.of("docs"));
    Files.createSymbolicLink(site.resolve("out"), Path.of("../secret"));
    Files.createSymbolicLink(site.resolve("up"), Path.of("../site2"));
    Files.createSymbolicLink(site.resolve("loop"), Path.of("loop"));
    Files.createSymbolicLink(site.resolve("index.html"), dir.resolve("secret"));
    Files.writeString(Files.createDirectory(dir.resolve("linked")).resolve(".git"), "gitdir: x");
  }

  private Service web(String pages) {
    Site site =
        Binder.bind(Documents.parse(pages, new SourceLocation("s.yaml", dir, 0)), Site.class);
    SimulatorContext context =
        new SimulatorContext(new Journal(), text -> text, null, null, Clock.systemUTC());
    return new WebService(Map.of("a.test", site), List.of(), counts, context);
  }

  private static Response call(Service web, String method, String path, String... headers)
      throws Exception {
    return web.handle(Request.of(method, "http://a.test" + path, headers));
  }

  private static String text(Response response) throws Exception {
    return new String(response.body().bytes(), UTF_8);
  }

  @ParameterizedTest
  @CsvSource({
    "/pub/a%20b+%3Cc%3E.json, 200, Content-Type, application/json",
    "/pub/./latest//index.html, 200, Content-Type, text/html",
    "/pub/latest/, 200, Cache-Control, max-age=5",
    "/pub/docs?q=1, 301, Location, /pub/docs/?q=1",
    "/pub, 301, Location, /pub/",
    "/pub/docs/index.html/, 404, Content-Type, text/plain; charset=utf-8"
  })
  void servesAFolder(String path, int status, String header, String value) throws Exception {
    Response response =
        call(web("/pub/*: {dir: site, headers: {Cache-Control: max-age=5}}"), "GET", path);

    assertThat(response.status()).isEqualTo(status);
    assertThat(response.headers().first(header)).isEqualTo(value);
  }

  @Test
  void noPathOrLinkLeadsOut() throws Exception {
    Service web = web("/pub/*: {dir: site}");
    for (String rest :
        List.of(
            "../secret",
            "%2e%2e/secret",
            "..%2fsecret",
            "docs/../../site2/secret",
            "../site/docs/",
            dir + "/secret",
            "%2f" + dir + "/secret",
            "out",
            "up/",
            "up/secret",
            "loop",
            "index.html",
            "docs%00")) {
      assertThat(call(web, "GET", "/pub/" + rest).status()).as(rest).isEqualTo(404);
    }
    assertThat(text(call(web, "GET", "/pub/")))
        .isEqualTo(
            """
            <!DOCTYPE html>
            <title>Index of /pub/</title>
            <a href="a%20b%2B%3Cc%3E.json">a b+&lt;c>.json</a><br>
            <a href="docs/">docs/</a><br>
            <a href="latest/">latest/</a><br>
            """);
    assertThat(call(web, "PUT", "/pub/new").status()).isEqualTo(405);
  }

  @Test
  void aChangedFileIsNoLongerCurrent() throws Exception {
    Service web = web("/*: {dir: site}");
    String etag = call(web, "GET", "/docs/").headers().first("ETag");
    assertThat(call(web, "GET", "/docs/", "If-None-Match", etag).status()).isEqualTo(304);

    Files.writeString(dir.resolve("site/docs/index.html"), "welcome back");
    assertThat(text(call(web, "GET", "/docs/", "If-None-Match", etag))).isEqualTo("welcome back");
  }

  @Test
  void demandsAMethodAndHeadersWithoutTellingTheirValues() throws Exception {
    Service web =
        web("/: {method: get, requireHeaders: {Authorization: Bearer hush, X-Id: '*'}, text: ok}");

    assertThat(call(web, "POST", "/").headers().first("Allow")).isEqualTo("GET");
    Response wrong = call(web, "GET", "/", "Authorization", "Bearer other");
    assertThat(wrong.status()).isEqualTo(401);
    assertThat(wrong.headers().first("WWW-Authenticate")).startsWith("Bearer realm=");
    assertThat(wrong + text(wrong)).contains("Authorization is wrong").doesNotContain("hush");
    assertThat(call(web, "GET", "/", "Authorization", "Bearer hush").status()).isEqualTo(403);
    assertThat(call(web, "HEAD", "/", "authorization", "Bearer hush", "x-id", "7").status())
        .isEqualTo(200);
  }

  @Test
  void aSequenceCountsWhatItAnswersAndOutlivesOtherChanges() throws Exception {
    String page = "/job: {method: GET, sequence: [{status: 503}, {redirect: /job}, done]}\n";
    assertThat(call(web(page), "POST", "/job").status()).isEqualTo(405);
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      statuses.add(call(web(page + "/other: v" + i), "GET", "/job").status());
    }

    assertThat(statuses).containsExactly(503, 302, 200, 200);
    assertThat(text(call(web("/job: {sequence: [new, later]}"), "GET", "/job"))).isEqualTo("new");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /*: {dir: gone}                     | gone; a relative path starts
          /*: {dir: secret}                   | secret is not a folder
          /pub: {dir: site}                   | write it as /pub/*
          /a/*/b/*: {dir: site}               | write it as /a/*
          /*: {dir: site, text: a}            | each give the whole answer
          /: {sequence: [a], status: 500}     | each give the whole answer
          /*: {git: site}                     | site/HEAD cannot be read
          /*: {git: linked}                   | linked keeps its history elsewhere
          /: {method: GET POST}               | a method is one word
          /: {requireHeaders: {A B: c}}       | a name without spaces
          /: {sequence: [{redirect: a b}]}    | a URL has no spaces
          """)
  void refuses(String pages, String message) {
    assertThatThrownBy(() -> web(pages))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("s.yaml:1: ")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"dir", "git"})
  void aRemoteCallerCannotNameAFolder(String key) {
    String pages = "/*: {" + key + ": \"" + dir + "\"}";
    assertThatThrownBy(
            () ->
                Binder.bind(
                    Documents.parse(pages, SourceLocation.withoutFiles("request")), Site.class))
        .hasMessageContaining("files cannot be named here");
  }
}
