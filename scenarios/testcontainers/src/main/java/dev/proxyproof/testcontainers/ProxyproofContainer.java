package dev.proxyproof.testcontainers;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.ContainerConfig;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.Mount;
import com.github.dockerjava.api.model.MountType;
import com.github.dockerjava.api.model.Volume;
import com.github.dockerjava.api.model.VolumesFrom;
import dev.proxyproof.Lab;
import dev.proxyproof.Observed;
import dev.proxyproof.Recording;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.embed.ApiAccess;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.internal.serve.control.Token;
import dev.proxyproof.internal.workload.image.LabContainer;
import dev.proxyproof.internal.workload.image.PackedScenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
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
    implements Observed {
  private final String token = UUID.randomUUID().toString();
  private Definition definition = Definition.empty();
  private volatile @Nullable ControlClient control;
  private volatile @Nullable Recording last;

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
          host.withCapAdd(with(host.getCapAdd(), Capability.NET_ADMIN, Capability[]::new));
          host.withDnsSearch(".");
          Map<String, String> sysctls = new HashMap<>(LabContainer.sysctls());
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
    if (control != null) {
      throw new IllegalStateException("the lab is running; give it its scenario before start()");
    }
    definition = ApiAccess.definition(scenario);
    return this;
  }

  /**
   * Puts a container into the lab, with no change to its image. It shares the lab's network and
   * DNS, and gets the scenario's proxy variables, CAs and {@code run.files}. Variables that are set
   * on the container win. Starting it starts the lab.
   *
   * @param workload not yet started. Its ports and network are the lab's, so set those on the lab
   * @param <T> its type
   * @return the same container
   * @throws IllegalStateException if it has started, or has ports or a network of its own
   */
  public <T extends GenericContainer<?>> T attach(T workload) {
    if (workload.getContainerId() != null) {
      throw new IllegalStateException(
          "this container has started outside the lab; attach it before start()");
    }
    requireNoNetwork(workload);
    workload.dependsOn(this);
    workload.withCreateContainerCmdModifier(
        create -> {
          requireNoNetwork(workload);
          join(create);
        });
    return workload;
  }

  private static void requireNoNetwork(GenericContainer<?> workload) {
    if (!workload.getExposedPorts().isEmpty()
        || workload.getNetwork() != null
        || workload.getNetworkMode() != null) {
      throw new IllegalStateException(
          "an attached container shares the lab's network; call withExposedPorts or withNetwork"
              + " on the lab in its place, and ask the lab for mapped ports");
    }
  }

  private void join(CreateContainerCmd create) {
    String image = Objects.requireNonNull(create.getImage());
    ContainerConfig config = getDockerClient().inspectImageCmd(image).exec().getConfig();
    create.withEnv(
        LabContainer.variables(
            definition.scenario(),
            running().environment(),
            listed(config == null ? null : config.getEnv()),
            listed(create.getEnv())));
    HostConfig host = Objects.requireNonNull(create.getHostConfig());
    host.withNetworkMode("container:" + getContainerId());
    host.withVolumesFrom(
        with(host.getVolumesFrom(), new VolumesFrom(getContainerId()), VolumesFrom[]::new));
    List<Mount> mounts = new ArrayList<>(Objects.requireNonNullElse(host.getMounts(), List.of()));
    LabContainer.systemBundles(definition.scenario(), this::sharedVolume)
        .forEach(
            (target, source) ->
                mounts.add(
                    new Mount()
                        .withType(MountType.BIND)
                        .withReadOnly(true)
                        .withSource(source)
                        .withTarget(target)));
    host.withMounts(mounts);
    // A packet socket would write to the interface behind the capture rules' back.
    host.withCapDrop(with(host.getCapDrop(), Capability.NET_RAW, Capability[]::new));
  }

  private String sharedVolume() {
    return Objects.requireNonNull(getContainerInfo().getMounts()).stream()
        .filter(mount -> new Volume(LabContainer.SHARED).equals(mount.getDestination()))
        .map(InspectContainerResponse.Mount::getSource)
        .findFirst()
        .orElseThrow();
  }

  private static <T> List<T> listed(T @Nullable [] items) {
    return items == null ? List.of() : List.of(items);
  }

  private static <T> T[] with(T @Nullable [] items, T added, IntFunction<T[]> array) {
    return Stream.concat(listed(items).stream(), Stream.of(added)).distinct().toArray(array);
  }

  /**
   * {@inheritDoc} A stopped lab keeps its last journal.
   *
   * @throws IllegalStateException if the lab has not started, or has died
   */
  @Override
  public Recording recording() {
    Recording kept = last;
    if (kept != null) {
      return kept;
    }
    List<Entry> entries = new ArrayList<>();
    running().journal(entries::add);
    // The container was given the scenario with its case already laid over it.
    entries.replaceAll(
        entry ->
            entry instanceof Entry.Start start ? start.withCase(definition.recordedCase()) : entry);
    return ApiAccess.recording(
        new dev.proxyproof.internal.embed.Snapshot(definition.scenario(), entries));
  }

  /**
   * Goes back to how the lab started: cuts its connections, empties its journal and undoes uploads.
   * The CAs stay, so attached containers can go on.
   */
  public void reset() {
    running().reset();
  }

  private ControlClient running() {
    ControlClient client = control;
    if (client == null) {
      throw new IllegalStateException(
          "the lab is not running; start it, or a container that is attached to it");
    }
    return client;
  }

  @Override
  protected void configure() {
    // Here, since withExposedPorts replaces the list.
    addExposedPort(LabContainer.CONTROL_PORT);
    last = null;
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
    control = ControlClient.at("http://" + api, token);
  }

  @Override
  protected void containerIsStopping(InspectContainerResponse info) {
    try {
      last = control == null ? null : recording();
    } catch (CannotRun e) {
      logger().warn("the lab's journal is lost: {}", e.getMessage());
    } finally {
      control = null;
    }
  }
}
