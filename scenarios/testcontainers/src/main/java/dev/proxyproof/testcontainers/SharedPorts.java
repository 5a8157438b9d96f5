package dev.proxyproof.testcontainers;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.Ports;
import dev.proxyproof.internal.workload.image.LabContainer;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.HostPortWaitStrategy;
import org.testcontainers.containers.wait.strategy.HttpWaitStrategy;
import org.testcontainers.containers.wait.strategy.WaitStrategy;
import org.testcontainers.containers.wait.strategy.WaitStrategyTarget;

/**
 * The ports of the one network that the lab and its attached containers share. Only the lab can
 * publish them, so this makes them look like the attached container's own.
 */
final class SharedPorts {
  private static final Set<Integer> LABS_OWN = Set.of(53, 3128, LabContainer.CONTROL_PORT);
  private static final Pattern BIND_FAILED =
      Pattern.compile("(?i)address (already )?in use|EADDRINUSE|port \\d+ (is|was) already in use");
  private static final String ADVICE =
      "attached containers share one network, so give each a port of its own, or make the server"
          + " a peer(...)";

  private final GenericContainer<?> lab;

  /** What every container has until {@code waitingFor} is called. */
  private final WaitStrategy unchosen;

  private final Map<Integer, Use> users = new HashMap<>();

  /** The lab's own wait strategy must not be set yet. */
  SharedPorts(GenericContainer<?> lab) {
    this.lab = lab;
    unchosen = waitStrategy(lab);
  }

  /** Takes a container's ports off its create command, which the engine would refuse with them. */
  Use take(GenericContainer<?> workload, String name, CreateContainerCmd create) {
    Use use = new Use(workload, name);
    use.requireFree();
    workload.setExposedPorts(List.of());
    create.withExposedPorts(List.of());
    Objects.requireNonNull(create.getHostConfig()).withPortBindings(new Ports());
    return use;
  }

  /** Testcontainers has a setter for it, but its getter is protected. */
  private static WaitStrategy waitStrategy(GenericContainer<?> container) {
    try {
      Method getter = GenericContainer.class.getDeclaredMethod("getWaitStrategy");
      getter.setAccessible(true);
      return (WaitStrategy) getter.invoke(container);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("proxyproof needs Testcontainers 2 or 1.21", e);
    }
  }

  private synchronized List<Integer> unclaimed() {
    return lab.getExposedPorts().stream()
        .filter(port -> !LABS_OWN.contains(port))
        .filter(port -> !users.containsKey(port) || !users.get(port).declared.contains(port))
        .toList();
  }

  /** One start of an attached container. It stands in for that container's wait strategy. */
  final class Use implements WaitStrategy {
    private final GenericContainer<?> workload;
    private final String name;
    private final WaitStrategy wait;
    private final List<Integer> declared;

    /** Those that it declares, or else those of the lab's that it waits for. */
    private final List<Integer> exposed;

    private final List<Integer> claimed;

    private Use(GenericContainer<?> workload, String name) {
      this.workload = workload;
      this.name = name;
      wait = waitStrategy(workload);
      declared = List.copyOf(workload.getExposedPorts());
      boolean waitsForAPort =
          wait instanceof HttpWaitStrategy
              || (wait instanceof HostPortWaitStrategy && !wait.equals(unchosen));
      exposed = declared.isEmpty() && waitsForAPort ? unclaimed() : declared;
      // Of several ports of the lab's, nothing tells which is this container's.
      claimed = exposed.size() == 1 ? exposed : declared;
    }

    private void requireFree() {
      synchronized (SharedPorts.this) {
        for (int port : claimed) {
          Use other = users.get(port);
          if (LABS_OWN.contains(port)) {
            throw new IllegalStateException(
                name + " wants port " + port + ", which is the lab's own; give it another");
          }
          if (other != null && !other.isOf(workload) && other.workload.isRunning()) {
            throw new IllegalStateException(
                other.name + " and " + name + " both want port " + port + "; " + ADVICE);
          }
          if (!lab.getExposedPorts().contains(port)) {
            throw new IllegalStateException(
                "the lab was running before it knew of port %d of %s; attach that container before the lab starts, or call withExposedPorts(%d) on the lab too"
                    .formatted(port, name, port));
          }
        }
      }
    }

    @SuppressWarnings("ReferenceEquality") // Comparing containers would resolve their images.
    private boolean isOf(GenericContainer<?> container) {
      return workload == container;
    }

    /** Gives the running container its ports back, with the lab's mappings. */
    void started() {
      workload.setExposedPorts(declared);
      synchronized (SharedPorts.this) {
        // Containers may start side by side.
        requireFree();
        claimed.forEach(port -> users.put(port, this));
      }
      Ports mapped = workload.getContainerInfo().getNetworkSettings().getPorts();
      mapped
          .getBindings()
          .putAll(lab.getContainerInfo().getNetworkSettings().getPorts().getBindings());
    }

    /** Runs the start-up check, and has the wait go through this too. */
    boolean explainingFailure(BooleanSupplier check) {
      if (!check.getAsBoolean()) {
        requireNoBindFailure();
        return false;
      }
      workload.setWaitStrategy(this);
      return true;
    }

    @Override
    public void waitUntilReady(WaitStrategyTarget target) {
      workload.setWaitStrategy(wait);
      workload.setExposedPorts(exposed);
      try {
        wait.waitUntilReady(target);
      } catch (RuntimeException e) {
        requireNoBindFailure();
        throw e;
      } finally {
        workload.setExposedPorts(declared);
      }
    }

    @Override
    public WaitStrategy withStartupTimeout(Duration timeout) {
      wait.withStartupTimeout(timeout);
      return this;
    }

    /** For a port that nobody declared, only the log tells. */
    private void requireNoBindFailure() {
      for (String line : workload.getLogs().lines().toList()) {
        if (BIND_FAILED.matcher(line).find()) {
          throw new IllegalStateException(
              name + " wants a port that is taken (" + line.strip() + "); " + ADVICE);
        }
      }
    }
  }
}
