package dev.proxyproof.internal.simulator.dns;

import dev.proxyproof.internal.net.Hosts;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each name addresses of its own, so that a bare connection can be named. They come from the
 * ranges kept for benchmarks, 198.18.0.0/15 and 2001:2::/48, which no real host has.
 */
public final class AddressBook {
  /** Addresses below this one, 198.18.0.x, are for the lab's own listeners. */
  private static final int FIRST = 256;

  private static final int CAPACITY = (1 << 17) - FIRST - 1;

  private static final int MAX_UNDER_WILDCARDS = 256;

  private final Set<String> underWildcards = new LinkedHashSet<>();
  private final Map<String, List<InetAddress>> addresses = new HashMap<>();
  private final Map<InetAddress, String> names = new HashMap<>();
  private final Map<InetAddress, String> learnt = new LinkedHashMap<>();
  private final Queue<String> oldestFirst = new ArrayDeque<>();
  private int next;
  private Consumer<String> watcher = name -> {};

  /**
   * Reports each name as it gets its addresses. Looking the names up in that order in an empty book
   * gives the same addresses.
   */
  public synchronized void onNew(Consumer<String> action) {
    watcher = action;
  }

  /** The IPv4 and then the IPv6 address of a normalized name. A full book reuses its oldest. */
  public synchronized List<InetAddress> addressesOf(String name) {
    List<InetAddress> known = addresses.get(name);
    if (known != null) {
      return known;
    }
    if (oldestFirst.size() == CAPACITY) {
      addresses.remove(oldestFirst.remove());
    }
    int number = FIRST + next;
    next = (next + 1) % CAPACITY;
    List<InetAddress> fresh =
        List.of(
            Hosts.address(ByteBuffer.allocate(4).putInt(0xC612_0000 + number).array()),
            Hosts.address(ByteBuffer.allocate(16).putInt(0x2001_0002).putInt(12, number).array()));
    addresses.put(name, fresh);
    fresh.forEach(address -> names.put(address, name));
    oldestFirst.add(name);
    watcher.accept(name);
    return fresh;
  }

  /** Notes a name that a wildcard answered, since only that tells what its address stands for. */
  synchronized void noteUnderWildcard(String name) {
    underWildcards.remove(name);
    underWildcards.add(name);
    if (underWildcards.size() > MAX_UNDER_WILDCARDS) {
      underWildcards.remove(underWildcards.iterator().next());
    }
  }

  /** The latest of those names. */
  synchronized List<String> underWildcards() {
    return List.copyOf(underWildcards);
  }

  /** Notes the latest name for which a real server gave this address. False if that is no news. */
  public synchronized boolean learn(InetAddress address, String name) {
    if (learnt.size() == CAPACITY) {
      learnt.remove(learnt.keySet().iterator().next());
    }
    return !name.equals(learnt.put(address, name));
  }

  /** The name that was given this address, or null. */
  public synchronized @Nullable String nameOf(InetAddress address) {
    return names.getOrDefault(address, learnt.get(address));
  }
}
