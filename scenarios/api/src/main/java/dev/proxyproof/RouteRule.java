package dev.proxyproof;

import dev.proxyproof.internal.document.Node;
import java.util.Objects;

/**
 * A rule for {@link Lab.Builder#expect(RouteRule)}. The first rule that matches an attempt judges
 * it, so add narrow rules ahead of wide ones. It is immutable.
 *
 * <pre>{@code
 * s.expect(RouteRule.never("api.example.com").withPath("/admin/*"))
 *     .expect(RouteRule.viaProxy("api.example.com").withMethod("PUT"))
 * }</pre>
 */
public final class RouteRule {
  private final Node keys;

  private RouteRule(Node keys) {
    this.keys = keys;
  }

  private static RouteRule of(String hosts, String route) {
    return new RouteRule(Node.object("route", route)).with("host", hosts);
  }

  /**
   * Says that these hosts must be fetched, and only through the proxy.
   *
   * @param hosts a host pattern
   * @return the rule
   */
  public static RouteRule viaProxy(String hosts) {
    return of(hosts, "proxy");
  }

  /**
   * Says that these hosts must be fetched, and only directly.
   *
   * @param hosts a host pattern
   * @return the rule
   */
  public static RouteRule directly(String hosts) {
    return of(hosts, "direct");
  }

  /**
   * Says that these hosts must not be contacted.
   *
   * @param hosts a host pattern
   * @return the rule
   */
  public static RouteRule never(String hosts) {
    return of(hosts, "none");
  }

  /**
   * Judges only the attempts at this path.
   *
   * @param path exact or a glob, without the query
   * @return a narrower copy
   */
  public RouteRule withPath(String path) {
    return with("path", path);
  }

  /**
   * Lets only this method satisfy it. To forbid a method, use {@link LabAssertions#neverRequested}.
   *
   * @param method such as {@code PUT}
   * @return a copy that asks for it
   */
  public RouteRule withMethod(String method) {
    return with("method", method);
  }

  /**
   * Lets only this status satisfy it, which may be an error's.
   *
   * @param status such as 404
   * @return a copy that asks for it
   */
  public RouteRule withStatus(int status) {
    return with("status", status);
  }

  /** {@return a copy that judges the route, and demands no fetch} */
  public RouteRule optional() {
    return with("optional", true);
  }

  private RouteRule with(String key, Object value) {
    return new RouteRule(keys.with(key, Objects.requireNonNull(value, key)));
  }

  /** As a scenario spells it. */
  Object keys() {
    return Objects.requireNonNull(keys.plain());
  }
}
