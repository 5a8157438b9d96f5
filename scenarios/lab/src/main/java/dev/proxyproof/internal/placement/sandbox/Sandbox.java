package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.Placement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A network whose only neighbour is a lab. Labs take turns in it. Its namespaces are made in the
 * background, and a failure shows on first use.
 */
public final class Sandbox implements AutoCloseable {
  /** The address of the lab's DNS server in here. */
  public static final String DNS = SandboxNetwork.DNS;

  private CompletableFuture<SandboxNetwork> network =
      LabThread.supply("sandbox", SandboxNetwork::create);
  private @Nullable SandboxPlacement placement;
  private boolean needsRebuild;
  private final List<ProcessTree> workloads = new CopyOnWriteArrayList<>();
  private final @Nullable Guest guest;

  /** A virtual machine's own address, from which its connections come, and that of its resolver. */
  public record Guest(String address, String dns) {}

  public Sandbox() {
    this(null);
  }

  /** For one virtual machine, whose emulator runs in here. */
  public Sandbox(@Nullable Guest guest) {
    this.guest = guest;
  }

  /**
   * Opens the lab's listeners in here, unless they are open, and proves capture. Close the result
   * or this before the lab.
   */
  public synchronized Placement attach(LabCore lab) {
    if (placement == null || !placement.canServe(lab)) {
      detach();
      if (needsRebuild) {
        close();
        network = LabThread.supply("sandbox", SandboxNetwork::create);
      }
      needsRebuild = true;
      // Every socket of a guest is the emulator's, so naming its process would mislead.
      placement =
          new SandboxPlacement(lab, network(), guest == null ? workloads : List.of(), guest);
      needsRebuild = !placement.leavesNetworkClean();
    }
    return placement;
  }

  /** The words that put a command on the workload's side. */
  public synchronized List<String> enter() {
    return network().workloadSide.enter();
  }

  /**
   * Lets attempts be traced to a workload's processes, until it ends.
   *
   * @param process the parent of the workload's process 1, in its mount namespace
   * @param variables what the workload was given
   */
  public void watch(Process process, Map<String, String> variables) {
    ProcessTree tree = new ProcessTree(process.pid(), variables);
    workloads.add(tree);
    process.onExit().thenRun(() -> workloads.remove(tree));
  }

  public synchronized LabUser user() {
    return network().user;
  }

  private SandboxNetwork network() {
    try {
      return network.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void detach() {
    if (placement != null) {
      placement.close();
      placement = null;
    }
  }

  @Override
  public synchronized void close() {
    detach();
    needsRebuild = true;
    SandboxNetwork made = network.exceptionally(failure -> null).join();
    if (made != null) {
      made.close();
    }
  }
}
