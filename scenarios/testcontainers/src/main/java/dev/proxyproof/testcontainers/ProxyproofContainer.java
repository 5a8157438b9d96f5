package dev.proxyproof.testcontainers;

import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.Volume;
import dev.proxyproof.Lab;
import dev.proxyproof.Observed;
import dev.proxyproof.Recording;
import dev.proxyproof.S3Objects;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.embed.ApiAccess;
import dev.proxyproof.internal.embed.RemoteSession;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.internal.serve.control.Token;
import dev.proxyproof.internal.workload.image.LabContainer;
import dev.proxyproof.internal.workload.image.PackedScenario;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.lifecycle.TestDescription;
import org.testcontainers.lifecycle.TestLifecycleAware;
import org.testcontainers.utility.DockerImageName;
import org.testcontainers.utility.MountableFile;

/**
 * A lab in a container, for Testcontainers 2 and 1.21. It sees both routes of every container that
 * is {@linkplain #attach attached} to it.
 *
 * <pre>{@code
 * try (var lab = new ProxyproofContainer().withScenario(Path.of("scenario.yaml"));
 *     var agent = lab.attach(new GenericContainer<>("acme/agent"))) {
 *   agent.withStartupCheckStrategy(new OneShotStartupCheckStrategy()).start();
 *   assertThat(lab).fetched("*.amazonaws.com").viaProxy();
 * }
 * }</pre>
 *
 * <p>The container gets {@code NET_ADMIN}. It publishes port 3129, the control API, under a random
 * token. The proxy is on port 3128, which is published only on request.
 */
public final class ProxyproofContainer extends GenericContainer<ProxyproofContainer>
    implements Observed, TestLifecycleAware {
  final SharedPorts ports = new SharedPorts(this);
  final ContainerNames names = new ContainerNames();
  private final List<GenericContainer<?>> workloads = new CopyOnWriteArrayList<>();
  private final List<Peer> peers = new CopyOnWriteArrayList<>();
  private final VerdictAtEnd verdict = new VerdictAtEnd(this::snapshot);
  private final String token = UUID.randomUUID().toString();
  private Definition definition = Definition.empty();
  private volatile @Nullable RemoteSession session;
  private volatile @Nullable Snapshot last;

  /**
   * Makes a lab whose image is built from the jar on the class path, once for each jar. The
   * variable {@code PROXYPROOF_BASE_IMAGE} replaces its base, {@code eclipse-temurin:17-jre}, and
   * {@code PROXYPROOF_IMAGE} the whole of it.
   */
  public ProxyproofContainer() {
    super(new JarImage());
    prepare();
  }

  /**
   * Makes a lab from an image that is built already.
   *
   * @param image from proxyproof's Dockerfile, at this jar's version
   */
  public ProxyproofContainer(DockerImageName image) {
    super(image);
    prepare();
  }

  private void prepare() {
    withCommand(LabContainer.SERVE.toArray(String[]::new));
    withEnv(Token.VARIABLE, token);
    // A refusal ends the wait too, so that it shows at once.
    waitingFor(Wait.forLogMessage(LabContainer.READY + "\\s*|" + LabContainer.REFUSAL + ".*", 1));
    withCreateContainerCmdModifier(
        create -> {
          HostConfig host = Objects.requireNonNull(create.getHostConfig());
          host.withCapAdd(
              Attachment.with(host.getCapAdd(), Capability.NET_ADMIN, Capability[]::new));
          host.withDnsSearch(".");
          Map<String, String> sysctls = new HashMap<>(LabContainer.sysctls());
          // Testcontainers' wait for a port takes any socket with that number for a listener, even
          // one that an earlier container left in TIME_WAIT.
          sysctls.put("net.ipv4.tcp_max_tw_buckets", "0");
          sysctls.putAll(Objects.requireNonNullElse(host.getSysctls(), Map.of()));
          host.withSysctls(sysctls);
          create.withVolumes(new Volume(LabContainer.SHARED));
        });
  }

  /**
   * Takes a scenario file, with the files that it names. Its workload is not run.
   *
   * @param file YAML or JSON
   * @return this
   * @throws IllegalArgumentException if the scenario has a mistake
   */
  public ProxyproofContainer withScenario(Path file) {
    return withScenario(Lab.builder().scenario(file));
  }

  /**
   * Takes a scenario made in code, as in {@code Lab.builder().scenario(file).scenarioCase("a")}.
   *
   * @param scenario is read now, so later calls on it change nothing here
   * @return this
   * @throws IllegalArgumentException if the scenario has a mistake
   * @throws IllegalStateException if the lab is running
   */
  public ProxyproofContainer withScenario(Lab.Builder scenario) {
    if (session != null) {
      throw new IllegalStateException("the lab is running; give it its scenario before start()");
    }
    definition = ApiAccess.definition(scenario);
    return this;
  }

  /**
   * Fails the test at its end unless the scenario's verdict passes, as {@code @ProxyLab} does. The
   * end is when {@code @Container} is done with the lab, or else when the lab is closed. A lab that
   * is never stopped is never judged.
   *
   * @return this
   */
  public ProxyproofContainer withVerdictAtEnd() {
    verdict.ask(
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
            .walk(frames -> frames.skip(1).findFirst().orElseThrow()));
    return this;
  }

  /**
   * Puts a container into the lab, with no change to its image. It shares the lab's network and
   * DNS, and gets the scenario's proxy variables, CAs and {@code run.files}. Variables that are set
   * on the container win. Starting it starts the lab.
   *
   * @param workload not yet started. Its exposed ports and wait strategy work as usual, but the lab
   *     publishes the ports, and so must know of them when it starts
   * @param <T> its type
   * @return the same container
   * @throws IllegalStateException if it has started, or has a network or fixed ports of its own
   */
  public <T extends GenericContainer<?>> T attach(T workload) {
    Attachment attachment = new Attachment(this, workload);
    workloads.add(workload);
    workload.dependsOn(this);
    workload.withCreateContainerCmdModifier(attachment::creating);
    return workload;
  }

  /**
   * Puts a server, such as a database, behind a name. Attached containers reach its exposed ports
   * by either route and in any protocol, and that is recorded. The direct route is open, and is a
   * bypass unless the scenario allows it, as {@link Lab.Builder#direct} does. The server's own
   * traffic is not seen.
   *
   * @param host such as {@code db.corp.test}; with a port, it is served on that one alone
   * @param server starts with the lab, or now if the lab is running. The caller stops it
   * @param <T> its type
   * @return the same container
   */
  public <T extends GenericContainer<?>> T peer(String host, T server) {
    add(new Peer(HostPattern.parse(host), server, false));
    return server;
  }

  /**
   * Puts an HTTP server, such as a mock, behind a web site. The lab serves the site over http and
   * https with a certificate of its own, and records each request.
   *
   * @param hosts a host pattern, such as {@code *.amazonaws.com}
   * @param server speaks plain HTTP on its first exposed port, and starts as a {@link #peer} does
   * @param <T> its type
   * @return the same container
   */
  public <T extends GenericContainer<?>> T webPeer(String hosts, T server) {
    add(new Peer(HostPattern.parse(hosts), server, true));
    return server;
  }

  private void add(Peer peer) {
    peer.shareNetwork(this);
    RemoteSession live = session;
    if (live != null) {
      peer.container().start();
      live.updateForGood(peer.keys(this));
    }
    dependsOn(peer.container());
    peers.add(peer);
  }

  /** {@return the running lab's S3, to fill it and to see what was uploaded} */
  public S3Objects s3() {
    return ApiAccess.s3(
        new RemoteObjects(() -> running().control()),
        (bucket, key) -> running().control().presign(bucket, key));
  }

  /**
   * Changes the running scenario until the next reset, as {@link Lab#update} does. Containers that
   * have started keep their variables.
   *
   * @param changes may name files, but no folders
   * @return this
   * @throws AssertionError if the new rules would excuse the violations so far
   * @throws IllegalStateException if the lab is not running
   */
  public ProxyproofContainer update(Consumer<Lab.Builder> changes) {
    running().update(ApiAccess.changes(changes));
    return this;
  }

  /**
   * {@inheritDoc} A stopped lab keeps its last journal.
   *
   * @throws IllegalStateException if the lab has not started, or has died
   */
  @Override
  public Recording recording() {
    return ApiAccess.recording(snapshot(), verdict::expectSilence);
  }

  private Snapshot snapshot() {
    Snapshot kept = last;
    if (kept != null) {
      return kept;
    }
    RemoteSession live = running();
    names.noteEnds(live::snapshot);
    return names.name(live.snapshot());
  }

  /**
   * Goes back to how the lab started: cuts its connections, empties its journal, and undoes updates
   * and uploads. The CAs and the peers stay, so attached containers can go on. Under {@link
   * #withVerdictAtEnd}, a violation from before the reset still fails the test.
   */
  public void reset() {
    RemoteSession live = running();
    verdict.beforeReset();
    live.reset();
    names.reset();
  }

  RemoteSession running() {
    RemoteSession live = session;
    if (live == null) {
      throw new IllegalStateException(
          "the lab is not running; start it, or a container that is attached to it");
    }
    return live;
  }

  /** Gives the verdict under {@link #withVerdictAtEnd}. Testcontainers calls it. */
  @Override
  public void afterTest(TestDescription description, Optional<Throwable> thrown) {
    verdict.afterTest(description, thrown.orElse(null));
  }

  /**
   * Stops the lab.
   *
   * @throws AssertionError under {@link #withVerdictAtEnd}, if the verdict is still due and fails
   */
  @Override
  public void stop() {
    try {
      verdict.beforeStop();
    } finally {
      super.stop();
    }
  }

  @Override
  protected void configure() {
    // Here, since withExposedPorts replaces the list.
    addExposedPort(LabContainer.CONTROL_PORT);
    workloads.forEach(workload -> workload.getExposedPorts().forEach(this::addExposedPort));
    peers.forEach(peer -> peer.shareNetwork(this));
    last = null;
    names.reset();
    verdict.starting();
  }

  @Override
  protected void containerIsCreated(String id) {
    try (PackedScenario packed = PackedScenario.of(definition)) {
      copyFileToContainer(MountableFile.forHostPath(packed.folder()), PackedScenario.DESTINATION);
    }
  }

  @Override
  protected void containerIsStarted(InspectContainerResponse info) {
    String output = getLogs();
    if (output.lines().noneMatch(LabContainer.READY::equals)) {
      throw LabContainer.failure(output);
    }
    Endpoint api = new Endpoint(getHost(), getMappedPort(LabContainer.CONTROL_PORT));
    RemoteSession started = new RemoteSession(ControlClient.at("http://" + api, token), definition);
    peers.forEach(peer -> started.updateForGood(peer.keys(this)));
    session = started;
    verdict.started(getContainerId());
  }

  @Override
  protected void containerIsStopping(InspectContainerResponse info) {
    try {
      last = session == null ? null : snapshot();
    } catch (CannotRun e) {
      logger().warn("the lab's journal is lost: {}", e.getMessage());
    } finally {
      session = null;
    }
  }
}
