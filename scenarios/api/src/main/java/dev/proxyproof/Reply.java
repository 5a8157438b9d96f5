package dev.proxyproof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Response;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The answer of a page, a handler or a fault. It is immutable.
 *
 * <pre>{@code
 * Reply.status(201).withHeader("Content-Type", "application/json").withBody("{}")
 * }</pre>
 */
public final class Reply {
  private final int status;
  private final Headers headers;
  private final byte[] body;

  private Reply(int status, Headers headers, byte[] body) {
    this.status = status;
    this.headers = headers;
    this.body = body;
    CannedReply.check(status, headerMap());
  }

  /**
   * Answers with status 200.
   *
   * @param text the body, sent as UTF-8
   * @return the reply
   */
  public static Reply ok(String text) {
    return status(200).withBody(text);
  }

  /**
   * Answers with no body.
   *
   * @param status from 200 to 599
   * @return the reply
   */
  public static Reply status(int status) {
    return new Reply(status, Headers.NONE, new byte[0]);
  }

  /**
   * Sets a header, in place of any of that name. {@code Content-Type} is plain text by default.
   *
   * @param name such as {@code Location}
   * @param value one line of ASCII
   * @return a copy with that header
   */
  public Reply withHeader(String name, String value) {
    return new Reply(status, headers.with(name, value), body);
  }

  /**
   * Sets the body.
   *
   * @param text sent as UTF-8
   * @return a copy with that body
   */
  public Reply withBody(String text) {
    return new Reply(status, headers, text.getBytes(UTF_8));
  }

  /**
   * Sets the body.
   *
   * @param bytes are copied
   * @return a copy with that body
   */
  public Reply withBody(byte[] bytes) {
    return new Reply(status, headers, bytes.clone());
  }

  /** As a scenario spells it. */
  Map<String, Object> keys() {
    String base64 = Base64.getEncoder().encodeToString(body);
    return Map.of("status", status, "headers", headerMap(), "base64", base64);
  }

  Response response() {
    return Response.of(status, "text/plain; charset=utf-8", Body.of(body)).with(headers.fields());
  }

  private Map<String, String> headerMap() {
    Map<String, String> map = new LinkedHashMap<>();
    headers.fields().forEach(field -> map.put(field.getKey(), field.getValue()));
    return map;
  }
}
