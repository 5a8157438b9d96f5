package dev.proxyproof.internal.serve.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryReader;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.Urls;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Drives a running lab. It uses no proxy, and in-JVM capture leaves it alone. A request that the
 * lab refuses is a {@link BadInput}; an unreachable or failing lab is a {@link CannotRun}.
 */
public final class ControlClient {
  static final String LAST_HEADER = "Proxyproof-Last";

  private static final int CONNECT_MILLIS = 10_000;
  private static final int READ_MILLIS = 300_000;

  private final String base;
  private final boolean local;
  private volatile @Nullable String token;

  private ControlClient(String base, boolean local, @Nullable String token) {
    this.base = base;
    this.local = local;
    this.token = token;
  }

  /**
   * A client for the lab at a URL such as {@code http://127.0.0.1:3129}.
   *
   * @param token null takes {@code PROXYPROOF_TOKEN}, or the token of this user's lab on loopback
   */
  public static ControlClient at(String url, @Nullable String token) {
    String base = url.strip().replaceFirst("/(v1/?)?(#.*)?$", "");
    Matcher parts = Pattern.compile("https?://([^/?#@]+)(/[\\w./~-]*)?").matcher(base);
    Endpoint endpoint = parts.matches() ? Endpoint.parse(parts.group(1), 80) : null;
    if (endpoint == null) {
      throw new BadInput(
          "'"
              + Urls.redact(url)
              + "' is no lab's URL; give the control URL that serve printed, such as"
              + " http://127.0.0.1:3129");
    }
    String secret = token == null ? Token.fromEnvironment() : Token.checked(token);
    return new ControlClient(base, Hosts.isLoopback(endpoint.host()), secret);
  }

  /** Hands over the whole journal, once all that clients have sent so far is in it. */
  public void journal(Consumer<Entry> sink) {
    journal(0, sink);
  }

  /** Like {@link #journal(Consumer)}, for the entries after a number. */
  public void journal(long after, Consumer<Entry> sink) {
    HttpURLConnection response = call("GET", "/v1/journal/stream?after=" + after, null);
    long last = response.getHeaderFieldLong(LAST_HEADER, -1);
    if (last < 0) {
      throw notALab();
    }
    AtomicLong seen = new AtomicLong(after);
    boolean complete = read(response, sink.andThen(entry -> seen.set(entry.seq())));
    if (!complete || seen.get() < last) {
      throw truncated(seen.get(), last);
    }
  }

  /** Hands over every entry as it is written, until the lab ends or is reset. */
  public void follow(Consumer<Entry> sink) {
    if (!read(call("GET", "/v1/journal/stream?follow=true", null), sink)) {
      throw unreachable(new EOFException("its journal broke off"));
    }
  }

  /** False when the answer broke off. An idle lab sends empty lines, so no read times out. */
  private boolean read(HttpURLConnection response, Consumer<Entry> sink) {
    SourceLocation place = SourceLocation.named(base + "/v1/journal");
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(response.getInputStream(), UTF_8))) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (!line.isEmpty()) {
          sink.accept(EntryReader.parse(line, place));
        }
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** The lab's state: its placement, whether it captures, its proxy's address. */
  Node health() {
    return json("GET", "/v1/health", null);
  }

  /** The time by the lab's clock. */
  public Instant time() {
    // Health gives the time only with the token, which is looked up after a 401. This gets one.
    ca();
    return Instant.parse(text(health(), "time"));
  }

  /** What clients must set, under {@code variables}, and the files in them, under {@code files}. */
  public Node environment() {
    return json("GET", "/v1/environment", null);
  }

  /** The lab's CA certificate, as PEM. */
  public String ca() {
    return new String(bytes(call("GET", "/v1/ca", null)), UTF_8);
  }

  /** Goes back to the scenario that the lab started with, and begins a new journal. */
  public void reset() {
    reset(Map.of());
  }

  /** The same, with these keys laid over that scenario. */
  public void reset(@Nullable Object keys) {
    json("POST", "/v1/reset", keys);
  }

  /** Lays keys over the running scenario. */
  public void update(@Nullable Object keys) {
    json("POST", "/v1/scenario", keys);
  }

  /** The number of the journal's latest entry. Clients may have sent more. */
  public long lastSeq() {
    return Long.parseLong(text(health(), "last"));
  }

  public void putObject(String bucket, String key, InputStream content) {
    bytes(call("PUT", object("objects", bucket, key), content));
  }

  /** Null when there is no such object. */
  public byte @Nullable [] getObject(String bucket, String key) {
    return unlessMissing("GET", bucket, key);
  }

  public void deleteObject(String bucket, String key) {
    unlessMissing("DELETE", bucket, key);
  }

  public List<String> objectKeys(String bucket) {
    return json("GET", "/v1/objects/" + Urls.encode(bucket), null).texts("keys");
  }

  public String presign(String bucket, String key) {
    return text(json("GET", object("presigned", bucket, key), null), "url");
  }

  private byte @Nullable [] unlessMissing(String method, String bucket, String key) {
    HttpURLConnection response = send(method, object("objects", bucket, key), null);
    return status(response) == 404 ? null : bytes(requireSuccess(response));
  }

  private static String object(String operation, String bucket, String key) {
    if (bucket.isEmpty() || key.isEmpty()) {
      throw new BadInput("an object needs a bucket and a key; neither may be empty");
    }
    return "/v1/" + operation + "/" + Urls.encode(bucket) + "/" + Urls.encode(key);
  }

  private Node json(String method, String path, @Nullable Object body) {
    InputStream sent =
        body == null ? null : new ByteArrayInputStream(Json.write(body).getBytes(UTF_8));
    return parse(bytes(call(method, path, sent)));
  }

  private Node parse(byte[] response) {
    try {
      return Json.parse(new String(response, UTF_8), base);
    } catch (BadInput e) {
      throw notALab();
    }
  }

  private String text(Node object, String key) {
    if (object.get(key) instanceof Node.Scalar value) {
      return value.text();
    }
    throw notALab();
  }

  private HttpURLConnection call(String method, String path, @Nullable InputStream body) {
    return requireSuccess(send(method, path, body));
  }

  private HttpURLConnection requireSuccess(HttpURLConnection response) {
    int status = status(response);
    if (status < 300) {
      return response;
    }
    if (status == 401) {
      throw new BadInput(
          "the lab at "
              + base
              + (token == null ? " needs its token" : " refused the token")
              + "; set "
              + Token.VARIABLE
              + " to the one in the file that serve named at its start");
    }
    String error = "the lab at " + base + " says: " + text(parse(bytes(response)), "error");
    throw status < 500 ? new BadInput(error) : new CannotRun(error);
  }

  private HttpURLConnection send(String method, String path, @Nullable InputStream body) {
    if (token == null && local && body != null) {
      // A body can be sent only once, so the token is looked up first.
      ca();
    }
    HttpURLConnection response = onLabThread(() -> open(method, path, body));
    if (token == null && local && status(response) == 401) {
      token = Token.find(response.getHeaderField("WWW-Authenticate"));
      return token == null ? response : send(method, path, body);
    }
    return response;
  }

  private HttpURLConnection open(String method, String path, @Nullable InputStream body)
      throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(base + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestMethod(method);
    connection.setInstanceFollowRedirects(false);
    connection.setUseCaches(false);
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout(READ_MILLIS);
    if (token != null) {
      connection.setRequestProperty("Authorization", "Bearer " + token);
    }
    if (body != null) {
      connection.setDoOutput(true);
      // An object may be of any size. In this mode the JDK hides the answer to a wrong token.
      if (method.equals("PUT")) {
        connection.setChunkedStreamingMode(0);
      }
      try (OutputStream out = connection.getOutputStream()) {
        body.transferTo(out);
      }
    }
    if (connection.getResponseCode() < 0) {
      throw new IOException("its answer is not HTTP");
    }
    return connection;
  }

  private HttpURLConnection onLabThread(Callable<HttpURLConnection> dial) {
    FutureTask<HttpURLConnection> task = new FutureTask<>(dial);
    new LabThread("control", task).start();
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw unreachable(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unreachable(e);
    }
  }

  private int status(HttpURLConnection response) {
    try {
      return response.getResponseCode();
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private byte[] bytes(HttpURLConnection response) {
    try (InputStream in =
        status(response) < 400 ? response.getInputStream() : response.getErrorStream()) {
      byte[] bytes = in == null ? new byte[0] : in.readAllBytes();
      if (bytes.length < response.getContentLengthLong()) {
        throw new EOFException("its answer was cut short");
      }
      return bytes;
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private CannotRun unreachable(Throwable cause) {
    return new CannotRun(
        "no lab answers at "
            + base
            + " ("
            + cause.getMessage()
            + "); start 'proxyproof serve', and give the control URL that it prints",
        cause);
  }

  private BadInput notALab() {
    return new BadInput(
        base
            + " is no lab's control API; give the control URL that serve printed, not the proxy's");
  }

  private CannotRun truncated(long seen, long last) {
    return new CannotRun(
        "the journal from "
            + base
            + " broke off after entry "
            + seen
            + " of "
            + last
            + "; see the lab's own output, and try again");
  }
}
