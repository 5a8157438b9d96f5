package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.UpstreamTap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores one answer as it passes. A small body stays in memory until its tokens are out. A larger
 * one is written on the event loop, so the download goes no faster than the disk.
 */
final class RecordingCall implements UpstreamTap.TappedCall {
  private static final int NO_ANSWER = 502;

  private final Recorder recorder;
  private final Request request;

  /** Whether a challenge has named the URL as its token endpoint. */
  private final boolean realm;

  private final UploadHash upload;
  private final Path draft;
  private final MessageDigest digest = Digests.named("SHA-256");
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private @Nullable OutputStream file;
  private Map<String, List<String>> headers = Map.of();
  private int status;
  private long size;
  private boolean failed;

  RecordingCall(Recorder recorder, Request request, boolean realm) {
    this.recorder = recorder;
    this.request = request;
    this.realm = realm;
    upload = new UploadHash(request);
    draft = recorder.folder.draft();
  }

  @Override
  public void uploaded(ByteBuffer bytes) {
    upload.add(bytes);
  }

  @Override
  public void answered(int code, Headers received) {
    status = code;
    headers = StoredResponse.headers(received, request);
    if (!request.method().equals("HEAD")) {
      headers.remove("Content-Length");
    }
    received.all("WWW-Authenticate").forEach(recorder::challenged);
  }

  /** Its body repeats the URL, with its signature. */
  private boolean isRedirect() {
    return status / 100 == 3 && headers.containsKey("Location");
  }

  @Override
  public void downloaded(ByteBuffer buffer) {
    if (failed || isRedirect()) {
      return;
    }
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    held.writeBytes(bytes);
    if (file != null || held.size() > StoredResponse.MAX_SEARCHED) {
      try {
        writeHeld();
      } catch (IOException e) {
        fail(e);
      }
    }
  }

  private void writeHeld() throws IOException {
    if (file == null) {
      file = new DigestOutputStream(Files.newOutputStream(draft), digest);
    }
    held.writeTo(file);
    size += held.size();
    held.reset();
  }

  @Override
  public void ended(boolean whole) {
    // Clients leave a redirect or an error as soon as they have its head.
    boolean usable = !failed && hasHead() && (whole || isRedirect() || status >= 400);
    try {
      if (usable && file == null && held.size() > 0) {
        removeTokens();
        writeHeld();
      }
      if (file != null) {
        file.close();
      }
      if (usable) {
        store();
      } else {
        recorder.cut(this, exchange(null));
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  private void removeTokens() {
    boolean gzipped = headers.getOrDefault("Content-Encoding", List.of()).contains("gzip");
    String body = UploadHash.text(held.toByteArray(), gzipped, StoredResponse.MAX_SEARCHED);
    if (body == null) {
      return;
    }
    String clean =
        TokenAnswer.scrub(
            status >= 400 ? StoredResponse.error(body, request) : body, request, realm);
    if (!clean.equals(body)) {
      headers.remove("Content-Encoding");
      held.reset();
      held.writeBytes(clean.getBytes(ISO_8859_1));
    }
  }

  private void store() throws IOException {
    String hash = size == 0 ? null : Digests.hex(digest.digest());
    if (hash != null) {
      recorder.folder.keep(draft, hash);
    }
    recorder.add(this, exchange(hash));
  }

  boolean hasHead() {
    return status >= 200 && status <= 999;
  }

  private RecordedExchange exchange(@Nullable String body) {
    // Without a head the upload may have stopped halfway, and then its hash tells nothing.
    return new RecordedExchange(
        request.method(),
        RecordedExchange.url(request),
        RecordedExchange.headers(request),
        hasHead() || upload.isWhole() ? upload.finish() : null,
        hasHead() ? status : NO_ANSWER,
        headers,
        body,
        body == null ? 0 : size);
  }

  @Override
  public String toString() {
    return request.method() + " " + RecordedExchange.url(request);
  }

  private void fail(IOException cause) {
    failed = true;
    recorder.failed(cause);
  }
}
