package dev.proxyproof;

import dev.proxyproof.internal.document.Node;
import java.time.Duration;
import java.util.Objects;

/**
 * A failure for {@link Lab.Builder#fault} to stage. Until it is narrowed, it strikes every request
 * to every host. It is immutable.
 *
 * <pre>{@code
 * s.fault(NetworkFault.respond(Reply.status(503)).on("api.example.com").times(2))
 * }</pre>
 */
public final class NetworkFault {
  private final Node keys;

  private NetworkFault(Node keys) {
    this.keys = keys;
  }

  private static NetworkFault of(String effect, Object value) {
    return new NetworkFault(Node.object()).with(effect, value);
  }

  /**
   * Answers in place of the host.
   *
   * @param reply such as a 503
   * @return the fault
   */
  public static NetworkFault respond(Reply reply) {
    return of("respond", reply.keys());
  }

  /** {@return a fault that resets the connection in place of an answer} */
  public static NetworkFault reset() {
    return of("reset", true);
  }

  /** {@return a fault that never answers} */
  public static NetworkFault hang() {
    return of("hang", true);
  }

  /** {@return a fault by which the proxy resets the connection before it looks at the request} */
  public static NetworkFault proxyDown() {
    return of("down", true);
  }

  /**
   * Holds the request back, and then passes it on.
   *
   * @param time how long
   * @return the fault
   */
  public static NetworkFault delay(Duration time) {
    return of("delay", time);
  }

  /**
   * Cuts the response short.
   *
   * @param bytes how much of its body is sent
   * @return the fault
   */
  public static NetworkFault truncateAfter(long bytes) {
    return of("truncate", bytes);
  }

  /**
   * Strikes only these hosts.
   *
   * @param hosts a host pattern
   * @return a narrower copy
   */
  public NetworkFault on(String hosts) {
    return with("host", hosts);
  }

  /**
   * Strikes only this path.
   *
   * @param path exact or a glob, without the query
   * @return a narrower copy
   */
  public NetworkFault withPath(String path) {
    return with("path", path);
  }

  /**
   * Strikes only this method.
   *
   * @param method such as {@code PUT}; {@code CONNECT} means the tunnel, not what it carries
   * @return a narrower copy
   */
  public NetworkFault withMethod(String method) {
    return with("method", method);
  }

  /**
   * Lets the first matches pass.
   *
   * @param count how many
   * @return a narrower copy
   */
  public NetworkFault after(int count) {
    return with("after", count);
  }

  /**
   * Strikes this often, and then no more.
   *
   * @param count at least 1
   * @return a narrower copy
   */
  public NetworkFault times(int count) {
    return with("times", count);
  }

  private NetworkFault with(String key, Object value) {
    return new NetworkFault(keys.with(key, Objects.requireNonNull(value, key)));
  }

  /** As a scenario spells it. */
  Object keys() {
    return Objects.requireNonNull(keys.plain());
  }
}
