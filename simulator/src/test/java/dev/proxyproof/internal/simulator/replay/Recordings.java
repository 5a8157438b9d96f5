package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.UpstreamTap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Feeds a recorder as the engine does, and reads what it stored. */
abstract class Recordings {
  @TempDir Path dir;
  Recorder recorder;
  private ReplayService replay;

  @BeforeEach
  void openRecorder() {
    recorder = new Recorder(dir);
  }

  @AfterEach
  void closeRecorder() {
    if (recorder != null) {
      recorder.close();
      recorder = null;
    }
  }

  static Request get(String url, String... headers) {
    return Request.of("GET", url, headers);
  }

  void record(Request request, int status, String body, String... headers) throws IOException {
    answer(request, status, body.getBytes(UTF_8), headers).ended(true);
  }

  UpstreamTap.TappedCall answer(Request request, int status, byte[] body, String... headers)
      throws IOException {
    UpstreamTap.TappedCall call = recorder.begin(request);
    call.uploaded(ByteBuffer.wrap(request.body().readAllBytes()));
    call.answered(status, Headers.of(headers));
    call.downloaded(ByteBuffer.wrap(body));
    return call;
  }

  Recorder.Saved finish(String cutShort) {
    Recorder.Saved saved = recorder.finish(cutShort);
    closeRecorder();
    return saved;
  }

  Response respond(Request request) throws IOException {
    if (replay == null) {
      if (recorder != null) {
        finish(null);
      }
      RecordingIndex.check(dir);
      replay = new ReplayService(dir);
    }
    return replay.handle(request);
  }

  /** The status and the body. */
  String replay(Request request) throws Exception {
    Response response = respond(request);
    return response.status() + " " + new String(response.body().bytes(), UTF_8);
  }

  /** The text of each file in the folder. */
  Map<Path, String> files() throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(dir)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        files.put(dir.relativize(file), new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return files;
  }
}
