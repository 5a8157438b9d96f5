package dev.proxyproof.internal.placement.jvm;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.DirectDial;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.dns.Resolver;
import dev.proxyproof.journal.Outcome;
import java.io.IOException;
import java.net.IDN;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings this JVM's look-ups, connections and datagrams to one lab, from start to close. */
public final class JvmCapture implements Placement {

  private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";
  private static final int ECHO_PORT = 7;

  private final LabCore lab;
  private final LabView jvmView;
  private final JvmPatcher patcher;
  private final ConnectRedirector redirector;
  private final DatagramCapture datagrams;
  private final ChildProcesses children;
  private final JvmVariables variables;
  private final OlderClients olderClients = new OlderClients(this);
  private final CallSites callSites = new CallSites();
  private final Set<Map.Entry<Journal, Map<String, String>>> reported =
      ConcurrentHashMap.newKeySet();
  private final AtomicInteger journalCount = new AtomicInteger();
  private volatile PassThrough passThrough = PassThrough.find();
  private volatile @Nullable JvmCanary runningCanary;
  private boolean proved;

  /** Patches the JVM, or throws {@link CannotRun}. Nothing is captured until {@link #start}. */
  public JvmCapture(
      LabCore lab, LabView jvmView, JvmVariables variables, ChildProcesses.Launcher launcher) {
    this.lab = lab;
    this.jvmView = jvmView;
    this.variables = variables;
    // Ahead of the patcher, whose classes cannot be loaded without that module.
    if (ModuleLayer.boot().findModule("java.instrument").isEmpty()) {
      throw new CannotRun(
          "in-JVM capture needs the module java.instrument, which this JVM has not resolved;"
              + " start it with --add-modules=java.instrument,jdk.unsupported");
    }
    patcher = JvmPatcher.install(lab.files());
    children = new ChildProcesses(lab, this, launcher);
    redirector = new ConnectRedirector(lab);
    datagrams = new DatagramCapture(lab, jvmView, this);
  }

  /** Captures from now on, or throws {@link CannotRun} if a canary gets past. */
  public synchronized void start() {
    passThrough = PassThrough.find();
    patcher.setCapture(this);
    if (proved) {
      return;
    }
    try (JvmCanary test = new JvmCanary()) {
      runningCanary = test;
      test.run();
      proved = true;
    } catch (IOException e) {
      close();
      throw new CannotRun(JvmPatcher.unsupported(String.valueOf(e.getMessage())), e);
    } finally {
      runningCanary = null;
    }
  }

  /** Stops capturing. It can be started again. */
  @Override
  public synchronized void close() {
    patcher.setCapture(null);
  }

  @Override
  public Coverage coverage() {
    List<HostPattern> listed = List.copyOf(passThrough.listed());
    List<String> spots =
        List.of(
            "loopback and this machine's own addresses",
            "child processes outside the sandbox",
            "native code other than Netty's transports",
            "connections opened before capture started");
    return new Coverage(PlacementKind.IN_JVM, true, spots, passThrough.ownHosts(), listed)
        .plus(listed.stream().map(host -> host + ", which is passed through").toList());
  }

  @Override
  public void drain() {
    redirector.recordAbandoned();
    children.drain();
    for (String className : patcher.gaps()) {
      blindSpot(
          className + " is loaded but could not be patched, so its traffic is not captured",
          "keep that client on the JDK's sockets (for Netty: -Dio.netty.transport.noNative=true)");
    }
  }

  /** Forgets what belonged to the journal that has just been closed. */
  public void journalChanged() {
    redirector.dropAbandoned();
    callSites.forget();
    reported.clear();
    journalCount.incrementAndGet();
  }

  /**
   * The line behind a request that has come to the proxy: the last of the user's to name its host.
   */
  public List<String> callerOf(String host) {
    return callSites.lastFramesNaming(host);
  }

  /** Keeps this JVM's lines from being blamed for a child's requests. */
  public void forgetCallers() {
    callSites.forget();
  }

  /** The lab's answer, or null to let the JDK look. */
  InetAddress @Nullable [] lookUp(String host) throws UnknownHostException {
    JvmCanary test = runningCanary;
    if (test != null && test.isOnThisThread()) {
      return test.answer();
    }
    String name = Hosts.normalize(ascii(host));
    if (passThrough.coversName(name)) {
      return null;
    }
    callSites.mention(name);
    InetAddress literal = Hosts.literal(name);
    List<InetAddress> found = literal == null ? resolve(name) : List.of(literal);
    if (found.isEmpty()) {
      throw new UnknownHostException(host + ": the lab's network does not resolve this name");
    }
    InetAddress[] named = new InetAddress[found.size()];
    for (int i = 0; i < named.length; i++) {
      named[i] = InetAddress.getByAddress(host, found.get(i).getAddress());
    }
    return named;
  }

  /** The resolvers of macOS and Windows take names beyond ASCII. */
  private static String ascii(String host) {
    try {
      return host.chars().allMatch(c -> c < 128) ? host : IDN.toASCII(host);
    } catch (IllegalArgumentException e) {
      return host;
    }
  }

  /** One family only, or clients would try each host twice. */
  private List<InetAddress> resolve(String name) {
    List<InetAddress> found = lab.resolver(jvmView).lookUp(name, Resolver.Type.A, null);
    if (found != null && found.isEmpty()) {
      found = lab.resolver(jvmView).lookUp(name, Resolver.Type.AAAA, null);
    }
    return found == null ? List.of() : found;
  }

  /** A reverse look-up, which would otherwise ask the real DNS. */
  @Nullable String nameOf(InetAddress address) {
    return captures(new InetSocketAddress(address, 0))
        ? lab.resolver(jvmView)
            .identify(new InetSocketAddress(address, 0), List.of())
            .target()
            .host()
        : null;
  }

  /** Without privileges, the JDK's reachability test is a connection to the echo port. */
  @Nullable Boolean ping(InetAddress address) {
    InetSocketAddress target = new InetSocketAddress(address, ECHO_PORT);
    if (!captures(target)) {
      return null;
    }
    redirector.record(dial(target), Outcome.BLOCKED, "InetAddress.isReachable");
    return false;
  }

  /** Where to connect in place of the target. */
  InetSocketAddress connect(InetSocketAddress target) throws IOException {
    InetSocketAddress canary = canary();
    if (canary != null) {
      return canary;
    }
    if ((captures(target) || DatagramCapture.isDns(target)) && CallSites.isDatagramConnect()) {
      return datagrams.connect(target);
    }
    return captures(target) ? redirector.listenerFor(dial(target)) : target;
  }

  /** Where the canary's traffic must go, if this thread is sending it. */
  @Nullable InetSocketAddress canary() {
    JvmCanary test = runningCanary;
    return test != null && test.isOnThisThread() ? test.destination() : null;
  }

  boolean captures(InetSocketAddress target) {
    return !passThrough.covers(target);
  }

  DirectDial dial(InetSocketAddress target) {
    Destination destination = lab.resolver(jvmView).identify(target, List.of()).destination();
    String host = destination.target().host();
    // An address that is shared, or was resolved before capture began, still knows its name.
    if (host.equals(destination.address()) && !Hosts.isMetadata(host)) {
      String name = Hosts.normalize(target.getHostString());
      if (!name.equals(host) && Hosts.isValid(name) && !Hosts.isLoopback(name)) {
        destination = new Destination(new Endpoint(name, target.getPort()), host, List.of());
      }
    }
    return new DirectDial(destination, callSites.stack(destination.target().host()));
  }

  /** Reports traffic that cannot be captured, and stops it unless the scenario accepts that. */
  void refuseUnseen(String reason, String remedy) {
    blindSpot(reason, remedy);
    if (!lab.scenario().allowBlindSpots()) {
      throw new CannotRun(reason + "; " + remedy);
    }
  }

  private void blindSpot(String reason, String remedy) {
    recordOnce(Entry.Event.BLIND_SPOT, Map.of("reason", reason, "remedy", remedy));
  }

  /** Writes the event, unless this journal has one with the same fields. */
  void recordOnce(String kind, Map<String, String> fields) {
    Journal journal = lab.journal();
    if (reported.add(Map.entry(journal, fields))) {
      journal.event(kind, fields);
    }
  }

  /**
   * The schemes that the JDK may not use for a tunnel. The property counts as it is now; without
   * it, Basic is allowed wherever the lab gives the JVM a proxy that demands it.
   */
  @Nullable Object disabledSchemes(@Nullable Object atStartUp) {
    String property = System.getProperty(TUNNEL_SCHEMES);
    if (property != null) {
      return Stream.of(property.toLowerCase(Locale.ROOT).split("[\\s,]+"))
          .filter(scheme -> !scheme.isEmpty())
          .collect(Collectors.toSet());
    }
    Scenario scenario = lab.scenario();
    return scenario.proxy().auth() != null && scenario.run().proxyEnv() == RunSettings.ProxyEnv.TRUE
        ? Set.of()
        : atStartUp;
  }

  int journalCount() {
    return journalCount.get();
  }

  DatagramCapture datagrams() {
    return datagrams;
  }

  ChildProcesses children() {
    return children;
  }

  JvmVariables variables() {
    return variables;
  }

  OlderClients olderClients() {
    return olderClients;
  }

  CallSites callSites() {
    return callSites;
  }
}
