package dev.proxyproof.internal.sandbox;

import java.util.ArrayDeque;
import java.util.Deque;

/** Things to close in reverse order. One that fails does not keep the others open. */
final class Resources implements AutoCloseable {
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  <T extends AutoCloseable> T add(T resource) {
    open.push(resource);
    return resource;
  }

  void onClose(AutoCloseable action) {
    open.push(action);
  }

  @Override
  public void close() {
    while (!open.isEmpty()) {
      try {
        open.pop().close();
      } catch (Exception e) {
        System.getLogger("dev.proxyproof").log(System.Logger.Level.DEBUG, "closing failed", e);
      }
    }
  }
}
