package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecorderTest extends Recordings {
  private static final String URL = "https://a.test/f";

  @Test
  void storesNoCredentialCookieSignatureOrToken() throws Exception {
    String signed = "https://cdn.test/b?verify=planted9-x7&who=planted&X-Amz-Signature=planted";
    record(
        get(
            URL + "?api_key=planted&x=planted_1x",
            "Authorization",
            "Bearer planted-bearer",
            "Cookie",
            "s=planted"),
        302,
        "<a href=\"" + signed + "\">",
        "Location",
        signed.replace("//", "//user:planted@") + "#planted",
        "Set-Cookie",
        "s=planted",
        "X-Auth-Token",
        "planted",
        "X-Echo",
        "you sent planted-bearer",
        "Link",
        "</next?n=2&sig=planted>; rel=next");
    record(get(signed), 200, "blob");
    record(
        get(URL + "/old?sig=planted%2Bsig", "Cookie", "a=1; s=planted-cookie"),
        403,
        "no sig=planted%2Bsig, planted+sig or planted-cookie",
        "X-Uri",
        "/old?sig=planted%2Bsig");
    record(
        get("https://r.test/v2/"),
        401,
        "",
        "WWW-Authenticate",
        "Bearer realm=\"https://r.test/issue\"");
    record(get("https://r.test/issue"), 200, "{\"token\": \"planted\\\"x\", \"expires_in\": 60}");
    record(get("https://r.test/api/token"), 200, "planted.in.the.clear\n");
    record(get("https://r.test/login"), 200, "access_token=planted&scope=a");
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write("{\"access_token\":\"planted\",\"token_type\":\"Bearer\"}".getBytes(UTF_8));
    }
    answer(grant("planted"), 200, zipped.toByteArray(), "Content-Encoding", "gzip").ended(true);

    String location = respond(get(URL + "?x=planted_1x")).headers().first("Location");
    assertThat(files().toString()).doesNotContain("planted");
    assertThat(replay(get(location))).isEqualTo("200 blob");
    assertThat(replay(get("https://r.test/issue")))
        .isEqualTo("200 {\"token\": \"not-recorded\", \"expires_in\": 60}");
    assertThat(replay(grant("another")))
        .isEqualTo("200 {\"access_token\":\"not-recorded\",\"token_type\":\"Bearer\"}");
  }

  private static Request grant(String password) {
    return Request.of(
            "POST", "https://r.test/grant", "Content-Type", "application/x-www-form-urlencoded")
        .withBody(("grant_type=password&password=" + password).getBytes(UTF_8));
  }

  @Test
  void leavesOtherBodiesAsTheyAre() throws Exception {
    String text = "{\"token\": \"é\", \"example\": {\"access_token\": \"x\"}}";
    byte[] large = new byte[StoredResponse.MAX_SEARCHED + 1];
    new Random(1).nextBytes(large);
    record(get(URL), 200, text);
    answer(get(URL + "/large"), 200, large).ended(true);

    assertThat(replay(get(URL))).isEqualTo("200 " + text);
    assertThat(respond(get(URL + "/large")).body().bytes()).isEqualTo(large);
    assertThat(dir.resolve("bodies/" + Digests.sha256Hex(large))).hasBinaryContent(large);
  }

  @Test
  void whatIsCutShortIsMarkedAndNeverReplacesAWholeRecording() throws Exception {
    assertRefused("recording.json was cut short: its run never got");
    record(get(URL), 503, "busy");
    answer(get(URL), 200, new byte[1]).ended(false);
    assertThat(finish(null).complete()).isFalse();
    assertRefused("GET https://a.test/f got no whole answer");

    openRecorder();
    answer(get(URL), 200, new byte[1]).ended(false);
    record(get(URL), 200, "retried");
    assertThat(finish(null).complete()).isTrue();
    Map<Path, String> whole = files();
    assertThat(whole).hasSize(3).containsValue("retried");

    openRecorder();
    record(get(URL), 200, "newer");
    assertThat(finish("the run was interrupted").summary()).contains("interrupted", "is kept");
    openRecorder();
    assertThat(finish(null).summary()).contains("no request went", "is kept");
    assertThat(files()).isEqualTo(whole);
  }

  @Test
  void takesNoFolderThatIsInUseOrHoldsOtherFiles(@TempDir Path other) throws Exception {
    Files.writeString(other.resolve("notes.txt"), "mine");

    assertThatThrownBy(() -> new Recorder(dir)).hasMessageContaining("another run is writing");
    assertThatThrownBy(() -> new Recorder(other)).hasMessageContaining("holds other files");
    assertThatThrownBy(() -> new Recorder(other.resolve("notes.txt")))
        .hasMessageContaining("is a file");
  }

  @Test
  void namesTheFileThatDamagesARecording() throws Exception {
    record(get(URL), 200, "body");
    finish(null);
    String hash = Digests.sha256Hex("body".getBytes(UTF_8));
    Path index = dir.resolve("recording.json");
    String text = Files.readString(index);

    Files.writeString(index, "\uFEFF" + text.replace("\n", "\r\n"));
    RecordingIndex.check(dir);
    assertThat(dir.resolve(".gitattributes")).hasContent("* -text");
    assertThatThrownBy(() -> RecordingIndex.check(dir.resolve("gone")))
        .hasMessageContaining("--record " + dir.resolve("gone"));
    Files.writeString(dir.resolve("bodies/" + hash), "BODY");
    assertRefused(hash + " does not have the hash");
    Files.writeString(index, text.replace(hash, "../recording.json"));
    assertRefused("recording.json:10: a body is named by its SHA-256");
    Files.writeString(index, text.replace("\"v\": 1", "\"v\": 2"));
    assertRefused("recording.json:2: this proxyproof reads recordings of version 1");
    Files.writeString(index, text.substring(0, 40));
    assertRefused("not valid JSON");
    Files.delete(index);
    assertRefused("recording.json is missing");
  }

  private void assertRefused(String message) {
    assertThatThrownBy(() -> RecordingIndex.check(dir))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message);
  }

  @Test
  void anAnswerToAnotherUploadOrQueryDoesNotMakeUpForACutOne() throws Exception {
    record(post(URL, "ls-refs"), 200, "refs");
    answer(post(URL, "fetch"), 200, new byte[1]).ended(false);
    record(post(URL, "ls-refs"), 200, "refs");
    assertThat(finish(null).summary()).contains("POST " + URL + " got no whole answer");

    openRecorder();
    record(get(URL + "?build=202401011200"), 200, "old");
    answer(get(URL + "?build=202501011200"), 200, new byte[1]).ended(false);
    assertThat(finish(null).complete()).isFalse();

    openRecorder();
    record(post(URL, "ls-refs"), 200, "refs");
    answer(post(URL, "fetch"), 200, new byte[1]);
    assertThat(finish(null).complete()).as("with a call that never ended").isFalse();
  }

  @Test
  void aRetryMakesUpForACallThatEndedBeforeItsUpload() throws Exception {
    recorder.begin(post(URL + "?_=1", "fetch")).ended(false);
    record(post(URL + "?_=2", "fetch"), 200, "pack");

    assertThat(finish(null).complete()).isTrue();
  }

  private static Request post(String url, String body) {
    return Request.of("POST", url, "Content-Length", Integer.toString(body.length()))
        .withBody(body.getBytes(UTF_8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /api/token/  | {"access":"X","refresh": "X","expires":"2026-01-01T00:00:00Z"}
          /auth/login/ | {"key":"X","status":"ok","instance":"https://a.test"}
          /session     | {"data":{"values":["X","X"]},"scope":["read"]}
          /grant       | {"access_token":"X","token_type":"Bearer","ticket":"X"}
          /token       | "X"
          /get_token   | {"data":{"token":"X","salt":"X"}}
          /token       | [{"scope":"a"},"X"]
          /login       | <r xmlns="urn:a" ticket="X"><![CDATA[X]]></r>
          /token       | access=X&scope=a
          /login       | <?xml version="1.0"?><r><ticket>X</ticket><scope>a</scope></r>
          """)
  void aTokenEndpointKeepsOnlyWhatIsKnownToBeNoSecret(String path, String body) throws Exception {
    record(post("https://a.test" + path, "x"), 200, body.replace("X", "planted"));

    assertThat(replay(post("https://a.test" + path, "x")))
        .isEqualTo("200 " + body.replace("X", "not-recorded"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /next-auth           | {"versions":{"1.0":{"dependencies":{"jsonwebtoken":"^9"}}}}
          /repos/next-auth     | {"default_branch":"main"}
          /simple/oauth2/      | {"files":[{"url":"https://files.test/a.whl"}]}
          /simple/google-auth/ | {"files":[{"url":"https://files.test/a.whl"}]}
          /simple/google-auth/ | <html><h1>Links</h1><a href="a.whl">a.whl</a></html>
          """)
  void aPackageThatIsNamedLikeATokenEndpointKeepsItsIndex(String path, String body)
      throws Exception {
    record(get("https://a.test" + path), 200, body);

    assertThat(replay(get("https://a.test" + path))).isEqualTo("200 " + body);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nextcloud_password",
        "pagerduty_token",
        "page_access_token",
        "facebook_page_token",
        "secret_key",
        "pin",
        "otp",
        "user_totp",
        "passcode",
        "passphrase",
        "code",
        "sms_code",
        "key"
      })
  void storesNeitherAQuerysSecretNorItsHash(String name) throws Exception {
    record(get(URL + "?" + name + "=4711"), 200, "body");
    finish(null);

    assertThat(RecordingIndex.read(dir).exchanges().get(0).url()).isEqualTo(URL);
  }

  @Test
  void neitherAnErrorNorAnOlderAnswerMakesUpForACutDownload() throws Exception {
    answer(get(URL), 200, new byte[1]).ended(false);
    record(get(URL), 503, "busy");
    assertThat(finish(null).complete()).isFalse();

    openRecorder();
    record(get(URL), 200, "old", "ETag", "1");
    answer(get(URL), 200, new byte[1], "ETag", "2").ended(false);
    assertThat(finish(null).complete()).isFalse();

    openRecorder();
    record(get(URL), 200, "same", "ETag", "1");
    answer(get(URL), 200, new byte[1], "ETag", "1").ended(false);
    assertThat(finish(null).complete()).isTrue();
  }

  @Test
  void aTokenEndpointKeepsNoFreeTextAndNoSecretNumber() throws Exception {
    record(get("https://a.test/token"), 200, "ticket: planted\nuser: ci\n");
    record(get("https://a.test/login"), 200, "{\"pin\": 4711, \"expires_in\": 60}");

    assertThat(replay(get("https://a.test/token"))).isEqualTo("200 not-recorded");
    assertThat(replay(get("https://a.test/login")))
        .isEqualTo("200 {\"pin\": 0, \"expires_in\": 60}");
  }
}
