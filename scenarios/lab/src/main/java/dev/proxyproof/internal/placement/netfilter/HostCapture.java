package dev.proxyproof.internal.placement.netfilter;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.placement.DirectAttempts;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.placement.SystemTools;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.util.List;

/**
 * Capture in the lab's own network namespace. Others change that namespace too, so it is proved
 * again before every verdict.
 */
public final class HostCapture implements Placement {
  private static final String ROUTES = "7070";
  private static final String MARKED_RULE =
      "pref 70 fwmark " + CapturePlan.MARK + " lookup " + ROUTES;

  /** After the main table, whose rule has preference 32766. */
  private static final String LAST_RULE =
      "pref 40000 not fwmark " + CapturePlan.NO_LAST_RESORT + " lookup " + ROUTES;

  private final Namespace namespace = Namespace.own();
  private final Closer closer = new Closer();
  private final CapturePlan plan;
  private final Coverage coverage;
  private final DirectAttempts attempts;
  private final List<String> families;
  private final PacketCapture capture;
  private volatile boolean keepRules;

  /** Loads the rules, in place of any that a killed lab left, and proves them. */
  public HostCapture(LabCore core, CapturePlan plan, PlacementKind kind, List<String> blindSpots) {
    this.plan = plan;
    attempts = new DirectAttempts(core, core.view());
    try {
      lock();
      families = namespace.hasIpv6Loopback() ? List.of("-4", "-6") : List.of("-4");
      coverage =
          new Coverage(kind, true, blindSpots, Namespace.ownAddresses(), List.of())
              .plus(
                  families.contains("-6")
                      ? List.of()
                      : List.of(
                          "attempts on IPv6 addresses, as IPv6 is switched off where the lab runs"));
      closer.add(() -> undo(this::removeRoutes));
      addRoutes();
      PacketCapture started = closer.add(new PacketCapture(core, namespace, attempts, plan, null));
      closer.add(() -> undo(started::removeRules));
      capture = started;
      prove();
      started.serveTime();
    } catch (IOException | RuntimeException e) {
      try (closer) {
        throw e instanceof RuntimeException known ? known : refusal(e);
      }
    }
  }

  private static CannotRun refusal(Exception e) {
    String cause = SystemTools.firstLine(e);
    return new CannotRun(
        cause.contains("not permitted")
            ? "capture needs the capability CAP_NET_ADMIN; run the lab as root, or give its"
                + " container --cap-add NET_ADMIN"
            : "capture does not work here ("
                + cause
                + "); it needs lo to be up and open in the firewall, and the kernel's nft_tproxy"
                + " and nft_fib_inet modules",
        e);
  }

  /** An abstract socket's name belongs to the network namespace, and is free after a kill. */
  private void lock() throws IOException {
    Namespace.requireEpoll();
    Socket lock = Socket.newSocketDomain();
    closer.add(lock::close);
    try {
      lock.bind(new DomainSocketAddress("\0proxyproof-capture"));
    } catch (IOException e) {
      throw new CannotRun("another lab is capturing on this machine; stop it first", e);
    }
  }

  private void addRoutes() throws IOException {
    removeRoutes();
    for (String family : families) {
      // Without a source of its own, a connection by this route would come from its target.
      String source = family.equals("-4") ? "127.0.0.1" : "::1";
      String commands =
          ("route replace local default dev lo table " + ROUTES + " src " + source + "\n")
              + ("rule add " + MARKED_RULE + "\n")
              + (plan.capturesUnrouted() ? "rule add " + LAST_RULE + "\n" : "");
      namespace.run(commands, "ip", family, "-batch", "-");
    }
  }

  private void removeRoutes() throws IOException {
    for (String family : families) {
      StringBuilder commands = new StringBuilder();
      for (String line :
          namespace.run("", "ip", family, "rule", "show", "table", ROUTES).split("\n")) {
        if (!line.isBlank()) {
          commands.append("rule del table " + ROUTES + "\n");
        }
      }
      commands.append("route replace local default dev lo table " + ROUTES + "\n");
      commands.append("route flush table " + ROUTES + "\n");
      namespace.run(commands.toString(), "ip", family, "-batch", "-");
    }
  }

  private void prove() throws IOException {
    for (String family : families) {
      String rules = namespace.run("", "ip", family, "rule", "show", "table", ROUTES);
      if (!rules.contains("fwmark 0x" + Integer.toHexString(CapturePlan.MARK))) {
        throw new IOException("its routing rule is gone");
      }
      capture.prove(family.equals("-6"));
    }
  }

  /** Leaves the rules in place at the end, where they drop all that they captured. */
  public void keepRules() {
    keepRules = true;
  }

  private void undo(AutoCloseable rules) throws Exception {
    if (!keepRules) {
      rules.close();
    }
  }

  @Override
  public Coverage coverage() {
    return coverage;
  }

  @Override
  public synchronized void drain() {
    capture.drain();
    try {

      prove();
    } catch (IOException e) {
      attempts.blindSpot(
          "capture has stopped working: " + SystemTools.firstLine(e),
          "restart the lab, and keep firewall and network tools from flushing its rules");
    }
  }

  /** Removes the rules and routes. A second call does nothing. */
  @Override
  public void close() {
    closer.close();
  }
}
