package dev.proxyproof.internal.http;

import java.nio.ByteBuffer;

/** Sees the requests that the proxy passes to real hosts, and their answers. */
public interface UpstreamTap {
  /**
   * Called before the host is dialled.
   *
   * @param request as the client sent it, without its body
   */
  TappedCall begin(Request request);

  /** One request. Its methods are called in this order on one event loop, and must not throw. */
  interface TappedCall {
    void uploaded(ByteBuffer bytes);

    void answered(int status, Headers headers);

    void downloaded(ByteBuffer bytes);

    /** Called once. Whole means that the answer's last byte has arrived. */
    void ended(boolean whole);
  }
}
