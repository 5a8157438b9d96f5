package dev.proxyproof.internal.standalone;

import dev.proxyproof.internal.lab.CannotRun;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a lab has opened, to be closed in reverse, also when it got only halfway. */
final class Parts implements AutoCloseable {
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  <T extends AutoCloseable> T add(T part) {
    opened.push(part);
    return part;
  }

  /** Closes every part, whatever some throw, and then throws the first failure. */
  @Override
  public void close() {
    Exception first = null;
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw new CannotRun("the lab did not close cleanly: " + first.getMessage(), first);
    }
  }
}
