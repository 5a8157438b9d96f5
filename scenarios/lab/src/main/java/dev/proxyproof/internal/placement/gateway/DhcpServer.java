package dev.proxyproof.internal.placement.gateway;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.placement.SystemTools;
import dev.proxyproof.internal.placement.TimeListener;
import dev.proxyproof.internal.policy.DhcpSettings;
import dev.proxyproof.internal.policy.NetworkSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A gateway's DHCP. dnsmasq stores and logs each lease before it answers, so no lease is lost in a
 * crash, and reading its log first gives even a client's first packet its name.
 */
public final class DhcpServer implements AutoCloseable {
  private static final Pattern ACK =
      Pattern.compile(" DHCPACK\\([^)]*\\) ([\\d.]+) (\\S+) ?(\\S*)");

  private static final Duration STOP_GRACE = Duration.ofSeconds(5);

  private final LabCore lab;
  private final List<String> interfaces;
  private final List<InetAddress> dns;
  private final Path folder;

  /** Leases wait here for the journal, whose lock is taken before this object's. */
  private final Queue<Map<String, String>> unrecorded = new ConcurrentLinkedQueue<>();

  private List<String> options = List.of();
  private @Nullable Dnsmasq dnsmasq;
  private @Nullable Leases leases;
  private @Nullable String summary;
  private volatile @Nullable String failure;
  private volatile boolean recording;

  /** Set from when dnsmasq has ended by itself until it is replaced. */
  private volatile @Nullable String death;

  private volatile Instant excusedUntil = Instant.MIN;

  /**
   * Nothing runs before {@link #matchScenario}.
   *
   * @param dns where the lab answers on port 53
   * @param folder keeps the leases
   */
  public DhcpServer(LabCore lab, List<String> interfaces, List<InetAddress> dns, Path folder) {
    this.lab = lab;
    this.interfaces = interfaces;
    this.dns = dns;
    this.folder = folder.toAbsolutePath();
    lab.names().useLeases(this::nameAt, this::addresses);
  }

  /** Throws {@link BadInput} if a scenario's DHCP cannot be served here. It changes nothing. */
  public void check(NetworkSettings network) {
    if (network.dhcp() != null) {
      plan(network, network.dhcp()).list(dns, List.of(), false);
    }
  }

  private DnsmasqOptions plan(NetworkSettings network, DhcpSettings dhcp) {
    if (interfaces.isEmpty()) {
      throw new BadInput(
          "network.dhcp answers only where it is told to; add --gateway --interface NAME");
    }
    try {
      return new DnsmasqOptions(network, dhcp, DnsmasqOptions.Link.named(interfaces));
    } catch (SocketException e) {
      throw new CannotRun(
          "this machine's addresses cannot be listed ("
              + e.getMessage()
              + "); check each --interface",
          e);
    }
  }

  /** Starts, restarts or stops dnsmasq, as the scenario now asks. */
  public synchronized void matchScenario() {
    NetworkSettings network = lab.scenario().network();
    if (network.dhcp() == null) {
      close();
      death = null;
      return;
    }
    DnsmasqOptions plan = plan(network, network.dhcp());
    try {
      List<String> wanted =
          new ArrayList<>(
              plan.list(
                  dns,
                  TimeListener.addresses(lab, lab.view()).keySet(),
                  !lab.scenario().proxy().wpadHosts().isEmpty()));
      wanted.add("--dhcp-leasefile=" + folder.resolve("leases"));
      if (death != null || !wanted.equals(options)) {
        close();
        PrivateFiles.folder(folder);
        leases =
            new Leases(
                folder.resolve("leases"),
                folder.resolve("names"),
                () -> lab.scenario().network().clients());
        dnsmasq = new Dnsmasq(wanted, this::drain, this::ended);
        death = null;
        options = wanted;
        summary = network.dhcp().range() + " on " + plan.link().name();
      }
    } catch (IOException e) {
      throw new CannotRun(
          "DHCP did not start ("
              + Printable.of(SystemTools.firstLine(e))
              + "); it needs root, and no other server on UDP port 67, or on 69 for tftp",
          e);
    }
  }

  /** The range and the interface, or null while it is off. */
  public synchronized @Nullable String summary() {
    return summary;
  }

  /** The lab's journal has begun. */
  public void record() {
    recording = true;
  }

  /** Tells a new journal of the leases that still stand. */
  public synchronized void repeatLeases() {
    if (dnsmasq != null && leases != null) {
      leases
          .macByAddress()
          .forEach((address, mac) -> unrecorded.add(Map.of("address", address, "mac", mac)));
    }
  }

  /** Starts dnsmasq again if it has ended. Drain first, so that the journal knows of the gap. */
  public void revive() {
    if (death != null) {
      matchScenario();
    }
  }

  /** The last drain. A service manager that stops the lab ends dnsmasq too, which is no gap. */
  public void drainAtStop() {
    if (Instant.now().isBefore(excusedUntil)) {
      death = null;
    }
    drain();
  }

  /** Puts the leases so far into the journal. */
  public void drain() {
    readLog();
    if (!recording) {
      return;
    }
    Journal journal = lab.journal();
    synchronized (journal) {
      for (Map<String, String> lease = unrecorded.poll();
          lease != null;
          lease = unrecorded.poll()) {
        Map<String, String> fields = new HashMap<>(lease);
        fields.compute(
            "name", (key, none) -> lab.names().clientAt(fields.getOrDefault("address", "")));
        journal.event(Entry.Event.LEASE, fields);
      }
      String reason = failure != null ? failure : death;
      if (reason != null) {
        failure = null;
        journal.problem(
            Entry.Event.BLIND_SPOT,
            reason,
            "see that the state folder has room and that nothing ends dnsmasq, and reset the lab");
      }
    }
  }

  private void ended(int status) {
    System.err.println(
        "proxyproof: dnsmasq has ended, so DHCP is off until the next verdict or reset");
    excusedUntil = status == 0 ? Instant.now().plus(STOP_GRACE) : Instant.MIN;
    death =
        "dnsmasq ended with status " + status + ", so later clients got no route through the lab";
    if (status != 0) {
      drain();
    }
  }

  private synchronized void readLog() {
    if (dnsmasq == null || leases == null) {
      return;
    }
    try {
      for (String line : dnsmasq.newLines()) {
        Matcher ack = ACK.matcher(line);
        if (ack.find()) {
          unrecorded.add(Map.of("address", ack.group(1), "mac", ack.group(2)));
          leases.add(ack.group(1), ack.group(2), ack.group(3));
        }
      }
    } catch (IOException e) {
      failure = "a lease could not be kept, so clients may have the wrong names: " + e.getMessage();
    }
  }

  private synchronized @Nullable String nameAt(String address) {
    readLog();
    return leases == null ? null : leases.nameAt(address);
  }

  private synchronized Set<String> addresses() {
    readLog();
    return leases == null ? Set.of() : leases.addresses();
  }

  /** Stops answering. Clients keep their names. */
  @Override
  public synchronized void close() {
    if (dnsmasq != null) {
      dnsmasq.close();
      readLog();
    }
    dnsmasq = null;
    options = List.of();
    summary = null;
  }
}
