package dev.proxyproof.testcontainers;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.ContainerConfig;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.Mount;
import com.github.dockerjava.api.model.MountType;
import com.github.dockerjava.api.model.Volume;
import com.github.dockerjava.api.model.VolumesFrom;
import dev.proxyproof.internal.embed.RemoteSession;
import dev.proxyproof.internal.workload.image.LabContainer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.StartupCheckStrategy;

/** Puts one container into the lab's network, each time that it starts. */
final class Attachment {
  private final ProxyproofContainer lab;
  private final GenericContainer<?> workload;

  Attachment(ProxyproofContainer lab, GenericContainer<?> workload) {
    this.lab = lab;
    this.workload = workload;
    if (workload.getContainerId() != null) {
      throw new IllegalStateException(
          "this container has started outside the lab; attach it before start()");
    }
    requireNoNetwork();
  }

  private void requireNoNetwork() {
    if (!workload.getPortBindings().isEmpty()
        || workload.getNetwork() != null
        || workload.getNetworkMode() != null) {
      throw new IllegalStateException(
          "an attached container shares the lab's network; call withNetwork or setPortBindings on"
              + " the lab in its place");
    }
  }

  /** The last step before the container is made, when all of the user's settings are known. */
  void creating(CreateContainerCmd create) {
    requireNoNetwork();
    RemoteSession session = lab.running();
    String name = Objects.requireNonNullElse(create.getName(), create.getImage());
    join(create, session);
    SharedPorts.Use ports = lab.ports.take(workload, name, create);

    AtomicReference<@Nullable String> id = new AtomicReference<>();
    lab.names.noteEnds(session::snapshot);
    lab.names.starting(
        name,
        session.control().lastSeq(),
        () ->
            id.get() != null
                && !(id.get().equals(workload.getContainerId()) && workload.isRunning()));

    // The start-up check is the one step between the start and the wait that can be set from here.
    StartupCheckStrategy own = workload.getStartupCheckStrategy();
    workload.setStartupCheckStrategy(
        new StartupCheckStrategy() {
          @Override
          @SuppressWarnings("deprecation") // It is the one that GenericContainer calls.
          public boolean waitUntilStartupSuccessful(GenericContainer<?> container) {
            workload.setStartupCheckStrategy(own);
            id.set(container.getContainerId());
            ports.started();
            boolean started =
                ports.explainingFailure(() -> own.waitUntilStartupSuccessful(container));
            lab.names.noteEnds(session::snapshot);
            return started;
          }

          @Override
          public StartupStatus checkStartupState(DockerClient client, String containerId) {
            return own.checkStartupState(client, containerId);
          }
        });
  }

  private void join(CreateContainerCmd create, RemoteSession session) {
    String image = Objects.requireNonNull(create.getImage());
    ContainerConfig config = lab.getDockerClient().inspectImageCmd(image).exec().getConfig();
    create.withEnv(
        LabContainer.variables(
            session.scenario(),
            session.control().environment(),
            listed(config == null ? null : config.getEnv()),
            listed(create.getEnv())));
    HostConfig host = Objects.requireNonNull(create.getHostConfig());
    host.withNetworkMode("container:" + lab.getContainerId());
    host.withVolumesFrom(
        with(host.getVolumesFrom(), new VolumesFrom(lab.getContainerId()), VolumesFrom[]::new));
    List<Mount> mounts = new ArrayList<>(Objects.requireNonNullElse(host.getMounts(), List.of()));
    LabContainer.systemBundles(session.scenario(), this::sharedVolume)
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
    return Objects.requireNonNull(lab.getContainerInfo().getMounts()).stream()
        .filter(mount -> new Volume(LabContainer.SHARED).equals(mount.getDestination()))
        .map(InspectContainerResponse.Mount::getSource)
        .findFirst()
        .orElseThrow();
  }

  private static <T> List<T> listed(T @Nullable [] items) {
    return items == null ? List.of() : List.of(items);
  }

  static <T> T[] with(T @Nullable [] items, T added, IntFunction<T[]> array) {
    return Stream.concat(listed(items).stream(), Stream.of(added)).distinct().toArray(array);
  }
}
