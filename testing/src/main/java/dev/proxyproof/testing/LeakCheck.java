package dev.proxyproof.testing;

import io.netty.buffer.ByteBufAllocator;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test class after which a Netty buffer was collected without having been released. */
public final class LeakCheck implements AfterAllCallback {
  /** JUnit finds it as a service. */
  public LeakCheck() {}

  @Override
  public void afterAll(ExtensionContext context) throws InterruptedException {
    // The second round waits until the references of the first have all been queued.
    for (int round = 0; round < 2; round++) {
      ReferenceQueue<Object> queue = new ReferenceQueue<>();
      WeakReference<Object> marker = new WeakReference<>(new Object(), queue);
      try {
        System.gc();
        queue.remove(5000);
      } finally {
        Reference.reachabilityFence(marker);
      }
    }
    // Netty looks for leaks when it allocates.
    ByteBufAllocator.DEFAULT.directBuffer(1).release();
    List<String> leaks = new ArrayList<>(FailingLeakDetector.LEAKS);
    FailingLeakDetector.LEAKS.clear();
    if (!leaks.isEmpty()) {
      throw new AssertionError("leaked: " + String.join("\n", leaks));
    }
  }
}
