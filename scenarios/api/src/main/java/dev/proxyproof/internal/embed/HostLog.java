package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.http.Request;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What the lab's hosts received beside one journal, and what their handlers threw. It may hold
 * secrets, so it stays in memory.
 */
public final class HostLog {
  private static final long MAX_BODIES = 64L << 20;

  private final Queue<KeptRequest> requests = new ConcurrentLinkedQueue<>();
  private final Queue<Throwable> thrown = new ConcurrentLinkedQueue<>();
  private final AtomicLong room = new AtomicLong(MAX_BODIES);

  /** Keeps the request, and gives the one that its host must read. */
  Request receive(Request request) {
    KeptRequest kept = new KeptRequest(request, room);
    requests.add(kept);
    return kept.copying(request.body());
  }

  Collection<KeptRequest> requests() {
    return requests;
  }

  Queue<Throwable> thrown() {
    return thrown;
  }
}
