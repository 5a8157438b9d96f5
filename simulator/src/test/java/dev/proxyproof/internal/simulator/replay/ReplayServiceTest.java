package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.journal.Cause;
import java.net.URL;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayServiceTest extends Recordings {
  private static final String URL = "https://a.test/f";

  @ParameterizedTest
  @CsvSource({
    "a=1&b=2, b=2&a=1, 200",
    "X-Amz-Date=20260101T000000Z&X-Amz-Signature=aa, X-Amz-Date=20270101T000000Z&X-Amz-Signature=bb, 200",
    "sv=2020&se=2026-01-01&sig=aa, sv=2021&se=2027-01-01&sig=bb, 200",
    "file=a&token=aa, file=a, 200",
    "_=17, _=18, 200",
    "r=123, r=4567, 200",
    "1767000000, 1767000099, 200",
    "trace=0f8fad5b-d9cb-469f-a165-70867728950e, trace=7c9e6679-7425-40de-944b-e07fc1f90ae7, 200",
    "scope=repository%3Aa%3Apull&account=ci, scope=repository:a:pull, 200",
    "file=a&sig=aa, file=b&sig=aa, 404",
    "version=1.2, version=1.3, 404",
    "os=amd64, os=arm64, 404",
    "r=releases, r=snapshots, 404",
    "key=one, key=two, 404",
    "author=ann, author=bob, 404",
    "commit=0f8fad5bd9cb469fa165, commit=7c9e6679742540de944b, 404",
    "pageToken=0f8fad5bd9cb469fa165, pageToken=7c9e6679742540de944b, 404",
    "NextToken=aa, NextToken=bb, 404",
    "continuation-token=aa, continuation-token=bb, 404",
    "page=2, '', 404"
  })
  void aQueryMatchesByWhatChoosesTheContent(String recorded, String asked, int status)
      throws Exception {
    record(get(URL + "?" + recorded), 200, "body");

    assertThat(respond(get(URL + "?" + asked)).status()).isEqualTo(status);
  }

  @Test
  void aRandomValueThatWasRecordedGetsItsOwnAnswer() throws Exception {
    record(get(URL + "?job=0f8fad5bd9cb469fa165"), 200, "first");
    record(get(URL + "?job=7c9e6679742540de944b"), 200, "second");

    assertThat(replay(get(URL + "?job=7c9e6679742540de944b"))).isEqualTo("200 second");
  }

  @Test
  void changingAnswersComeInOrderAndTheLastRepeats() throws Exception {
    for (String state : List.of("wait", "wait", "done", "done", "done")) {
      record(get(URL), state.equals("wait") ? 503 : 200, state);
    }

    assertThat(respond(Request.of("HEAD", URL)).status()).isEqualTo(503);
    assertThat(List.of(replay(get(URL)), replay(get(URL)), replay(get(URL)), replay(get(URL))))
        .containsExactly("503 wait", "503 wait", "200 done", "200 done");
    assertThat(RecordingIndex.read(dir).exchanges()).hasSize(3);
  }

  @Test
  void headsRangesAndConditionsAreAnsweredFromAWholeBody() throws Exception {
    record(
        get(URL),
        200,
        "0123456789",
        "ETag",
        "\"e\"",
        "Last-Modified",
        "Thu, 01 Jan 2026 00:00:00 GMT");

    assertThat(respond(Request.of("HEAD", URL)).body().length()).isEqualTo(10);
    assertThat(replay(get(URL, "Range", "bytes=2-4"))).isEqualTo("206 234");
    assertThat(replay(get(URL, "Range", "bytes=2-4", "If-Range", "\"old\"")))
        .isEqualTo("200 0123456789");
    assertThat(respond(get(URL, "If-None-Match", "\"e\"")).status()).isEqualTo(304);
    assertThat(respond(get(URL, "If-None-Match", "\"old\"")).status()).isEqualTo(200);
    assertThat(respond(get(URL, "If-Modified-Since", "Fri, 02 Jan 2026 00:00:00 GMT")).status())
        .isEqualTo(304);
    assertThat(respond(get(URL, "If-Modified-Since", "Wed, 31 Dec 2025 00:00:00 GMT")).status())
        .isEqualTo(200);
  }

  @Test
  void aPartialAnswerNeverStandsForTheWhole() throws Exception {
    record(get(URL, "Range", "bytes=2-4"), 206, "234", "Content-Range", "bytes 2-4/10");
    record(get(URL + "/cached", "If-None-Match", "\"e\""), 304, "");
    record(Request.of("HEAD", URL + "/head"), 200, "", "Content-Length", "7");
    assertThat(finish(null).summary()).contains("/f/cached came from the client's cache");

    assertThat(replay(get(URL, "Range", "bytes=2-4"))).isEqualTo("206 234");
    assertThat(replay(get(URL))).startsWith("404").contains("only a 206");
    assertThat(replay(get(URL + "/cached"))).startsWith("404").contains("only a 304");
    assertThat(respond(Request.of("HEAD", URL + "/head")).headers().first("Content-Length"))
        .isEqualTo("7");
    assertThat(replay(get(URL + "/head")))
        .startsWith("404")
        .contains("is HEAD https://a.test/f/head");
  }

  @Test
  void aLoginAndAnAcceptHeaderChooseTheirOwnAnswers() throws Exception {
    record(get(URL), 401, "who");
    record(get(URL, "Authorization", "Bearer one", "Accept", "text/html"), 200, "html");
    record(get(URL, "Authorization", "Bearer one", "Accept", "application/json"), 200, "json");

    assertThat(replay(get(URL, "Authorization", "Bearer two", "Accept", "application/json")))
        .isEqualTo("200 json");
    assertThat(replay(get(URL, "Accept", "text/html"))).isEqualTo("401 who");
  }

  @Test
  void gitsRequestsMatchByWhatTheyWant() throws Exception {
    record(
        git("command=fetch", "agent=git/2.39.5", "thin-pack", "want aa", "deepen 1", "done"),
        200,
        "shallow");
    record(git("command=fetch", "agent=git/2.39.5", "want aa", "done"), 200, "full");

    assertThat(replay(git("command=fetch", "agent=git/2.50", "no-progress", "want aa", "done")))
        .isEqualTo("200 full");
    assertThat(replay(git("command=fetch", "deepen 1", "want aa", "done")))
        .isEqualTo("200 shallow");
    assertThat(replay(git("command=fetch", "want bb", "done")))
        .contains("404", "with another body");
  }

  private static Request git(String... lines) {
    StringBuilder body = new StringBuilder();
    for (String line : lines) {
      body.append("%04x%s\n".formatted(line.length() + 5, line));
    }
    return Request.of("POST", URL, "Content-Type", "application/x-git-upload-pack-request")
        .withBody((body + "0000").getBytes(UTF_8));
  }

  @Test
  void aMissNamesTheNearestRequestAndNoSecret() throws Exception {
    for (String path : List.of("/tool-1.0.tgz", "/tool-1.0.sig", "/other-1.1.tgz")) {
      record(get("https://a.test" + path), 200, "body");
    }

    Response miss = respond(get("https://a.test/tool-1.1.tgz?token=planted"));
    assertThat(miss.cause()).isEqualTo(Cause.NOT_RECORDED);
    assertThat(miss.reason()).endsWith("GET https://a.test/tool-1.0.tgz");
    assertThat(replay(get("http://a.test/tool-1.0.sig?token=planted")))
        .contains("404", "is GET https://a.test/tool-1.0.sig")
        .doesNotContain("planted");
  }

  @Test
  void anAnswerThatWasRecordedForAnotherValueSaysSo() throws Exception {
    record(get(URL + "?build=202401011200&_=1"), 200, "old");

    assertThat(respond(get(URL + "?build=202401011200&_=2")).cause()).isNull();
    Response other = respond(get(URL + "?build=202501011200&_=1"));
    assertThat(other.status()).isEqualTo(200);
    assertThat(other.cause()).isEqualTo(Cause.NOT_RECORDED);
    assertThat(other.reason()).contains("another value of build");
  }

  @Test
  void anAnswerThatWasRecordedForAnotherLoginSaysSo() throws Exception {
    record(get(URL, "Authorization", "Bearer one"), 200, "private");
    record(get(URL + "/closed"), 401, "who");
    record(get(URL + "/open"), 200, "public");

    assertThat(respond(get(URL, "Authorization", "Bearer two")).cause()).isNull();
    assertThat(respond(get(URL + "/open", "Authorization", "Bearer two")).cause()).isNull();
    assertThat(respond(get(URL)).cause()).isEqualTo(Cause.NOT_RECORDED);
    assertThat(respond(get(URL + "/closed", "Authorization", "Bearer two")).reason())
        .contains("without Authorization");
  }

  @Test
  void anAnswerThatVariesByAHeaderSaysWhenItWasRecordedForAnother() throws Exception {
    record(get(URL, "Accept", "text/html"), 200, "page", "Vary", "Origin, accept");
    record(get(URL + "/any", "Accept", "text/html"), 200, "file", "Vary", "Accept-Encoding");

    assertThat(respond(get(URL, "Accept", "text/html")).cause()).isNull();
    assertThat(respond(get(URL + "/any", "Accept", "*/*")).cause()).isNull();
    assertThat(respond(get(URL, "Accept", "application/json")).reason()).contains("another Accept");
  }
}
