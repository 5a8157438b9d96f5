package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A recording of version 1 still answers. Its hashes pin how queries and bodies are read, so mend
 * the code, and never that recording.
 */
class StoredRecordingTest {
  private static final String SITE = "https://a.test";

  private static Request post(String path, String type, String body) {
    return Request.of("POST", SITE + path, "Content-Type", type).withBody(body.getBytes(UTF_8));
  }

  @Test
  void versionOneAnswersTheSameRequests() throws Exception {
    Path folder = Path.of(getClass().getResource("/recordings/v1").toURI());
    List<Request> requests =
        List.of(
            Request.of("GET", SITE + "/plain?page=2&os=x86_64&_=1767000000"),
            Request.of("GET", SITE + "/signed?file=a&Expires=1&Signature=s"),
            Request.of("GET", SITE + "/private"),
            Request.of("GET", SITE + "/private", "Authorization", "Bearer t"),
            Request.of("GET", SITE + "/part", "Range", "bytes=0-0"),
            Request.of("GET", SITE + "/changing"),
            Request.of("GET", SITE + "/changing"),
            post(
                "/git",
                "application/x-git-upload-pack-request",
                "0012command=fetch\n000cagent=x\n000cwant aa\n0000"),
            post("/form", "application/x-www-form-urlencoded", "scope=a&password=p"),
            post("/json", "application/json", "{\"name\": \"a\", \"password\": \"p\"}"));
    RecordingIndex.check(folder);
    ReplayService replay = new ReplayService(folder);

    List<String> answers = new ArrayList<>();
    for (Request request : requests) {
      Response response = replay.handle(request);
      answers.add(response.status() + " " + new String(response.body().bytes(), UTF_8));
    }

    assertThat(answers)
        .containsExactly(
            "200 a", "200 a", "401 a", "200 b", "206 a", "503 a", "200 b", "200 a", "200 a",
            "200 a");
  }
}
