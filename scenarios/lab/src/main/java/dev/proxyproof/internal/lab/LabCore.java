package dev.proxyproof.internal.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.engine.Engine;
import dev.proxyproof.internal.engine.connection.EngineSettings;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.openshift.ignition.DataUrl;
import dev.proxyproof.internal.policy.Decision;
import dev.proxyproof.internal.policy.Interception;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.Policy;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Placeholders;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.dns.AddressBook;
import dev.proxyproof.internal.simulator.dns.Resolver;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.tls.Authorities;
import dev.proxyproof.internal.tls.RevocationService;
import dev.proxyproof.internal.tls.TrustRoots;
import dev.proxyproof.journal.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The engine and the simulators of one scenario. A {@link Placement} opens listeners on it, and a
 * {@link Session} drives it.
 */
public final class LabCore implements AutoCloseable {
  /** The keys whose simulators hold state, so that they are read once for a run. */
  private static final List<String> FIXED_KEYS =
      List.of("s3", "machineConfig", "kubernetes", "ironic", "replay", "cluster");

  private final Authorities ownAuthorities;
  private final LazyFolder storage;
  private final LazyFolder files = LazyFolder.temporary();
  private final AddressBook book = new AddressBook();
  final WorkloadKerberos kerberos = new WorkloadKerberos(this);
  private final LabNames names = new LabNames(this);
  private final List<Runnable> watchers = new CopyOnWriteArrayList<>();
  private final Engine engine;
  private volatile LabView view = LabView.IN_NAMESPACE;
  private volatile Definition definition;
  private volatile Journal journal;
  private volatile Authorities authorities;
  private Interception.@Nullable OwnCa usersCa;
  private volatile Simulators simulators;
  private volatile List<Service> first = List.of();

  /** A lab with CAs of its own and temporary storage. */
  public LabCore(Definition definition, Journal journal) {
    this(definition, journal, Authorities.create(), LazyFolder.temporary());
  }

  public LabCore(
      Definition definition, Journal journal, Authorities authorities, LazyFolder storage) {
    this.definition = definition;
    this.journal = journal;
    journal.nameClients(names::clientAt);
    this.authorities = authorities;
    ownAuthorities = authorities;
    this.storage = storage;
    simulators = newSimulators();
    engine = new Engine(engineSettings());
    if (!scenario().s3().buckets().isEmpty()) {
      engine.prepareTls();
    }
  }

  public Definition definition() {
    return definition;
  }

  public Scenario scenario() {
    return definition.scenario();
  }

  public Journal journal() {
    return journal;
  }

  public Engine engine() {
    return engine;
  }

  public Authorities authorities() {
    return authorities;
  }

  /** What {@code ca.pem} holds: the lab's CA, then the corporate one where the proxy intercepts. */
  public String caBundle() {
    return authorities.lab().pem()
        + (scenario().proxy().intercept().enabled() ? authorities.corporate().pem() : "");
  }

  public AddressBook addresses() {
    return book;
  }

  public Simulators simulators() {
    return simulators;
  }

  /** What the workload may read: the CA files, and its working folder {@code work}. */
  public LazyFolder files() {
    return files;
  }

  public LabView view() {
    return view;
  }

  public synchronized void view(LabView value) {
    view = value;
    engine.configure(engineSettings());
  }

  /** Ask for it at each use: it belongs to the current journal. */
  public Resolver resolver(LabView from) {
    return new Resolver(book, this::network, journal, names.seenFrom(from));
  }

  public LabNames names() {
    return names;
  }

  /** Runs the action after each change of the scenario, until the result is closed. */
  public AutoCloseable onChange(Runnable action) {
    watchers.add(action);
    return () -> watchers.remove(action);
  }

  /** The ports that simulators answer on, and those of the proxy that are captured. */
  public Set<Integer> ports() {
    Set<Integer> ports = new TreeSet<>();
    services().forEach(service -> ports.addAll(service.ports()));
    ProxySettings proxy = scenario().proxy();
    for (ProxyProtocol protocol : ProxyProtocol.values()) {
      if (proxy.offers(protocol)) {
        ports.add(LabView.IN_NAMESPACE.told(proxy, protocol).port());
      }
    }
    return ports;
  }

  /**
   * Lays keys over the running scenario. Simulators keep their state, and faults that are given
   * again start afresh.
   */
  synchronized void update(Node overlay) {
    for (String key : FIXED_KEYS) {
      if (overlay.get(key) != null) {
        throw new BadInput(
            overlay.place(), "'" + key + "' cannot change during a run; set it before the start");
      }
    }
    Node old = definition.source().field("faults");
    List<Node> faults = old instanceof Node.Mapping ? List.of(old) : old.items();
    definition = definition.with(overlay);
    if (overlay.get("faults") == null || beginsWith(overlay.field("faults"), faults)) {
      engine.configure(engineSettings());
    } else {
      journal.event(Entry.Event.FAULTS_REPLACED, Map.of());
      engine.restart(engineSettings());
    }
    simulators.clouds().changed();
    watchers.forEach(Runnable::run);
  }

  @SuppressWarnings("ReferenceEquality") // An equal fault that is given again starts afresh.
  private static boolean beginsWith(Node list, List<Node> first) {
    List<Node> items = list.items();
    return items.size() >= first.size()
        && IntStream.range(0, first.size()).allMatch(i -> items.get(i) == first.get(i));
  }

  /** Asks this service ahead of the simulators from now on, also after a reset. */
  public synchronized void serveFirst(Service service) {
    first = List.of(service);
    engine.configure(engineSettings());
  }

  /**
   * Starts afresh with the same listeners, CAs and addresses. Connections are cut, and temporary
   * storage is emptied.
   */
  synchronized void reset(Definition next, Journal nextJournal) {
    engine.cutConnections();
    storage.close();
    definition = next;
    nextJournal.nameClients(names::clientAt);
    journal = nextJournal;
    simulators = newSimulators();
    engine.restart(engineSettings());
    watchers.forEach(Runnable::run);
  }

  /** The proxy's URL from where the workload stands, with its credentials encoded. */
  public String proxyUrl(LabView from) {
    return proxyUrl(from, scenario().proxy().usualProtocol());
  }

  public String proxyUrl(LabView from, ProxyProtocol protocol) {
    ProxySettings proxy = scenario().proxy();
    String scheme = protocol == ProxyProtocol.SOCKS5 ? "socks5h" : proxy.tls() ? "https" : "http";
    String userinfo =
        proxy.auth() == null || !proxy.auth().inUrl() ? "" : proxy.auth().userinfo() + "@";
    return scheme + "://" + userinfo + from.told(proxy, protocol);
  }

  public String expand(String text) {
    return expand(text, view);
  }

  public String expand(String text, LabView from) {
    return Placeholders.expand(text, name -> placeholder(name, from));
  }

  private String placeholder(String name, LabView from) {
    return switch (name) {
      case "proxy.url" -> proxyUrl(from);
      case "proxy.address" ->
          from.told(scenario().proxy(), scenario().proxy().usualProtocol()).toString();
      case "proxy.pacUrl" -> from.pacUrl();
      case "proxy.socksUrl" -> proxyUrl(from, ProxyProtocol.SOCKS5);
      case "ca.file" -> publish("ca.pem", authorities.lab().pem().getBytes(UTF_8), from);
      case "ca.dataUrl" -> DataUrl.of(authorities.lab().certificate());
      case "corporateCa.file" ->
          publish("corporate-ca.pem", authorities.corporate().pem().getBytes(UTF_8), from);
      case "corporateCa.dataUrl" -> DataUrl.of(authorities.corporate().certificate());
      case "kerberos.config" -> kerberos.config(from);
      case "kerberos.cache" -> kerberos.cache(from);
      case "caBundle.file" ->
          publish(
              "ca-bundle.pem",
              new TrustRoots(WorkloadTrust.certificates(this, RunSettings.Trust.ALL)).pem(),
              from);
      case "trustStore.file" ->
          publish(
              "trust-store.jks",
              new TrustRoots(WorkloadTrust.certificates(this, RunSettings.Trust.ALL))
                  .file("changeit"),
              from);
      case "workdir" -> seenFrom(from, workdir());
      default -> {
        if (name.startsWith(Placeholders.SAS)) {
          String[] blob = name.substring(Placeholders.SAS.length()).strip().split("/", 3);
          yield simulators.clouds().azureBlobs().sasUrl(blob[0], blob[1], blob[2]);
        }
        String[] object = name.substring(Placeholders.PRESIGN.length()).strip().split("/", 2);
        yield simulators.s3().presign(object[0], object[1]);
      }
    };
  }

  /** The folder that {@code run.files} go into. */
  public Path workdir() {
    return LazyFolder.keptAt(files.get().resolve("work")).get();
  }

  /** Puts a file among {@link #files}, and gives its path as the workload sees it. */
  public String publish(String name, byte[] content, LabView from) {
    synchronized (files) {
      Path file = files.get().resolve(name);
      // Writing it again would empty it for a moment, under a reader.
      return seenFrom(from, holds(file, content) ? file : files.write(name, content));
    }
  }

  private static boolean holds(Path file, byte[] content) {
    try {
      return Files.exists(file) && Arrays.equals(Files.readAllBytes(file), content);
    } catch (IOException e) {
      return false;
    }
  }

  private String seenFrom(LabView from, Path file) {
    return from.filesAt() == null
        ? file.toString()
        : from.filesAt() + "/" + files.get().relativize(file).toString().replace('\\', '/');
  }

  private Simulators newSimulators() {
    return new Simulators(
        this::scenario,
        new SimulatorContext(journal, this::expand, authorities.lab(), storage, Clock.systemUTC()));
  }

  /** Puts the scenario's own CA, if it has one, in the corporate CA's place. */
  private void chooseAuthorities() {
    Interception.OwnCa wanted = scenario().proxy().intercept().ca();
    if (!Objects.equals(wanted, usersCa)) {
      authorities =
          wanted == null
              ? ownAuthorities
              : new Authorities(ownAuthorities.lab(), wanted.authority());
      usersCa = wanted;
    }
  }

  private NetworkSettings network() {
    return scenario().network().alsoReaching(scenario().proxy().wpadHosts());
  }

  /** Whether the proxy would pass a request for this host to the real one. */
  public boolean isUpstream(Endpoint host) {
    Policy policy = new Policy(scenario().network(), scenario().proxy(), List.of(), services());
    return policy.destination(Destination.of(host), Route.PROXY) instanceof Decision.Dial;
  }

  List<Service> services() {
    List<Service> services = new ArrayList<>();
    if (scenario().proxy().pac().enabled()) {
      services.add(new PacService(this));
    }
    if (scenario().proxy().revocation()) {
      services.add(new RevocationService(authorities));
    }
    services.addAll(first);
    services.addAll(simulators.services(scenario()));
    return services;
  }

  private EngineSettings engineSettings() {
    chooseAuthorities();
    Scenario scenario = scenario();
    return new EngineSettings(
        journal,
        network(),
        scenario.proxy(),
        scenario.faults(),
        services(),
        authorities,
        Stream.of(
                scenario.proxy().host(),
                Resolver.PROXY_HOST,
                view.proxy().host(),
                "localhost",
                "127.0.0.1")
            .distinct()
            .toList(),
        resolver(view)::namesOf,
        this::expand);
  }

  @Override
  public void close() {
    try {
      engine.close();
    } finally {
      files.close();
      storage.close();
    }
  }
}
