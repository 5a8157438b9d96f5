package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.engine.Ingress;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.lab.Session;
import dev.proxyproof.internal.lab.Workload;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.placement.jvm.ChildProcesses;
import dev.proxyproof.internal.placement.jvm.JvmCapture;
import dev.proxyproof.internal.placement.sandbox.Sandbox;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.tls.Authorities;
import dev.proxyproof.internal.tls.TrustRoots;
import dev.proxyproof.internal.workload.command.CommandWorkload;
import dev.proxyproof.journal.Route;
import io.netty.channel.Channel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A lab in this JVM, with its proxy on a loopback port. */
public final class EmbeddedLab {
  public static final String CLOSED = "the lab is closed; use it inside its try block";

  private static final String VARIABLE = "env.";
  private static final Placement PROXY_ONLY =
      Placement.proxyOnly(PlacementKind.EMBEDDED, "all that this JVM does not send to the proxy");

  private final LabCore core;
  private final LabView jvmView;
  private final JvmSettings jvm;
  private final SandboxedChildren children;
  private final Object oneChild = new Object();
  private @Nullable JvmCapture capture;
  private boolean capturing;
  private boolean keepsSeeds;
  private boolean silenceExpected;
  private boolean closed;
  private List<String> child = List.of();
  private Baseline initial;
  private Baseline baseline;
  private volatile InMemoryJournal journal = new InMemoryJournal(attempt -> List.of());
  private final HandlerService handlers =
      new HandlerService((fields, thrown) -> journal.handlerFailed(fields, thrown));
  private Session session;

  public EmbeddedLab(ScenarioLayers layers) {
    initial = Baseline.EMPTY.with(layers);
    baseline = initial;
    core = new LabCore(layers.definition(), journal.journal());
    try {
      session = Session.begin(core, PROXY_ONLY, journal.journal(), Map.of());
      Channel proxy = core.engine().listen(Ingress.PROXY, new InetSocketAddress(Hosts.LOOPBACK, 0));
      Channel socks = core.engine().listen(Ingress.SOCKS, new InetSocketAddress(Hosts.LOOPBACK, 0));
      jvmView =
          LabView.at(Hosts.LOOPBACK, ((InetSocketAddress) proxy.localAddress()).getPort())
              .withSocksPort(((InetSocketAddress) socks.localAddress()).getPort());
    } catch (IOException e) {
      core.close();
      throw new CannotRun("the lab cannot listen on 127.0.0.1 (" + e + "); bring loopback up", e);
    }
    core.view(jvmView);
    handlers.use(layers.handlers());
    core.serveFirst(handlers);
    core.engine().observe(request -> journal.hosts().receive(request));
    jvm = new JvmSettings(core, jvmView);
    children = new SandboxedChildren(core, jvmView);
    recordSettings();
  }

  /** The lab as this JVM sees it. The core's own view is a child's while one runs. */
  public LabView jvmView() {
    return jvmView;
  }

  public URI proxyUri() {
    if (!core().scenario().proxy().enabled()) {
      throw new IllegalStateException("the scenario says 'proxy: none', so there is no proxy URL");
    }
    return URI.create(core.proxyUrl(jvmView));
  }

  public TrustRoots trusted() {
    Authorities authorities = core().authorities();
    return new TrustRoots(
        List.of(authorities.lab().certificate(), authorities.corporate().certificate()));
  }

  /** Runs a command in the sandbox, with its output and its errors going to two files. */
  public Workload.Result run(List<String> command, Path out, Path err) {
    synchronized (oneChild) {
      LabCore lab = core();
      try (Sandbox sandbox = new Sandbox()) {
        Workload workload = new CommandWorkload(lab, sandbox, command).output(out, err);
        Session sandboxed = beginChild(command, sandbox.attach(lab));
        // Templates that the lab serves meanwhile must name the proxy as the child knows it.
        lab.view(LabView.IN_NAMESPACE);
        return sandboxed.supervise(workload, Session.StopRequest.NEVER);
      } finally {
        lab.view(jvmView);
      }
    }
  }

  private synchronized Session beginChild(List<String> command, Placement sandbox) {
    child = List.copyOf(command);
    journal.addBlindSpots(sandbox.coverage().blindSpots());
    if (capture != null) {
      capture.forgetCallers();
    }
    children.journalChanged();
    recordSettings();
    return session.withPlacement(sandbox);
  }

  public synchronized LabCore core() {
    if (closed) {
      throw new IllegalStateException(CLOSED);
    }
    return core;
  }

  /** All that clients have sent so far. */
  public synchronized Snapshot snapshot() {
    if (!closed) {
      session.drain();
    }
    return peek();
  }

  /** Without draining, which would record a connection that is only halfway as a silent one. */
  public synchronized Snapshot peek() {
    if (capturing && !closed) {
      recordSettings();
    }
    return journal.snapshot(core.scenario());
  }

  public synchronized void update(ScenarioLayers changes) {
    Scenario before = core().scenario();
    session.update(changes.asUpdate(core.definition().source()));
    baseline = baseline.with(baseline.layers().followedBy(changes));
    handlers.use(baseline.layers().handlers());
    // Applying them again would undo what the test has set by itself.
    if (capturing && !jvmInputs(before).equals(jvmInputs(core.scenario()))) {
      jvm.apply();
    }
    recordSettings();
    if (!before.demandsTheSameAs(core.scenario())) {
      snapshot().requireNothingExcused(before);
    }
  }

  private static List<Object> jvmInputs(Scenario scenario) {
    ProxySettings proxy = scenario.proxy();
    return List.of(
        scenario.run(),
        scenario.run().givesJvmVariables() ? scenario.cloud() : scenario.cloud().metadataHosts(),
        proxy.enabled(),
        proxy.socks(),
        Optional.ofNullable(proxy.intercept().ca()),
        Optional.ofNullable(proxy.auth()));
  }

  /** Changes an object store. Outside a test, the change is made again for each test. */
  public synchronized void seed(Baseline.Seed seed) {
    applySeed(seed);
    if (keepsSeeds) {
      baseline = baseline.with(seed);
    }
  }

  /** Notes that the test itself has asserted that nothing is contacted. */
  public synchronized void expectSilence() {
    silenceExpected = true;
  }

  synchronized boolean isSilenceExpected() {
    return silenceExpected;
  }

  /** Goes back to how it started, and gives the journal that this ends. */
  public synchronized Snapshot reset() {
    return restart(initial, capturing, keepsSeeds);
  }

  synchronized Baseline baseline() {
    return baseline;
  }

  /**
   * Starts afresh, and gives the journal that this ends. Capture never lapses in between, so each
   * attempt is in one journal or the next.
   */
  synchronized Snapshot restart(Baseline next, boolean captureNext, boolean keepSeeds) {
    Definition definition = next.layers().definition();
    Scenario scenario = core().scenario();
    if (captureNext && !capturing) {
      if (capture == null) {
        core.engine().prepareTls();
        capture = new JvmCapture(core, jvmView, jvm.variables(), children);
      }
      capture.start();
    }
    recordSettings();
    if (capture != null && !captureNext) {
      jvm.restore();
      capture.close();
    }
    InMemoryJournal ended = journal;
    JvmCapture active = captureNext ? capture : null;
    InMemoryJournal fresh =
        new InMemoryJournal(attempt -> active == null ? List.of() : callersOf(attempt, active));
    session =
        session.changeJournal(
            definition,
            () ->
                Session.begin(
                    core, active == null ? PROXY_ONLY : active, fresh.journal(), Map.of()));
    if (capture != null) {
      capture.journalChanged();
    }
    children.journalChanged();
    if (!captureNext) {
      children.close();
    }
    journal = fresh;
    handlers.use(next.layers().handlers());
    capturing = captureNext;
    keepsSeeds = keepSeeds;
    silenceExpected = false;
    child = List.of();
    initial = next;
    baseline = next;
    next.seeds().forEach(this::applySeed);
    if (capturing) {
      jvm.apply();
    }
    recordSettings();
    return ended.snapshot(scenario);
  }

  private List<String> callersOf(Attempt attempt, JvmCapture active) {
    String client = attempt.clientAddress();
    if (client != null && !Hosts.isLoopback(client)) {
      return attempt.process() == null ? children.senders() : List.of();
    }
    return attempt.host() == null || attempt.route() == Route.DIRECT
        ? List.of()
        : active.callerOf(attempt.host());
  }

  public synchronized void close() {
    if (!closed) {
      closed = true;
      try {
        session.end(null, Entry.Stop.FINISHED);
        children.close();
      } finally {
        core.close();
      }
    }
  }

  /** Tells the remedies what the workload has: the last child's variables, and the JVM's own. */
  private void recordSettings() {
    Map<String, String> settings = new LinkedHashMap<>();
    Environment inSandbox = new Environment(core, LabView.IN_NAMESPACE);
    ChildProcesses.Child started = children.last();
    if (started != null) {
      settings.putAll(inSandbox.settings(List.of(started.program())));
      // The code that started it may have taken some away.
      settings
          .keySet()
          .removeIf(
              key ->
                  key.startsWith(VARIABLE)
                      && !started.variables().containsKey(key.substring(VARIABLE.length())));
      journal.addBlindSpots(children.blindSpots());
    } else if (!child.isEmpty()) {
      settings.putAll(inSandbox.settings(child));
    } else if (capturing) {
      settings.putAll(new Environment(core, jvmView).settings(List.of()));
      boolean hasVariables = core.scenario().run().givesJvmVariables();
      settings.keySet().removeIf(key -> !hasVariables && key.startsWith(VARIABLE));
    }
    if (capturing) {
      settings.putAll(JvmSettings.present());
    }
    journal.settings(settings);
  }

  private void applySeed(Baseline.Seed seed) {
    try {
      seed.applyTo(core().simulators());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
