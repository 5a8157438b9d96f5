package dev.proxyproof.internal.lab;

import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.cloud.Clouds;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.ignition.MachineConfigServer;
import dev.proxyproof.internal.simulator.ironic.IronicService;
import dev.proxyproof.internal.simulator.kubernetes.KubernetesService;
import dev.proxyproof.internal.simulator.registry.RegistryService;
import dev.proxyproof.internal.simulator.replay.ReplayService;
import dev.proxyproof.internal.simulator.s3.S3Service;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.simulator.sts.StsService;
import dev.proxyproof.internal.simulator.web.SequenceCounts;
import dev.proxyproof.internal.simulator.web.WebService;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The simulators of one run. A new simulator is registered here. */
public final class Simulators {
  private final SimulatorContext context;
  private final Clouds clouds;
  private final S3Service s3;
  private final @Nullable Service replay;
  private final SequenceCounts sequences = new SequenceCounts();
  private final List<Service> stateful = new ArrayList<>();

  Simulators(Supplier<Scenario> current, SimulatorContext context) {
    Scenario scenario = current.get();
    Iam iam = new Iam(() -> current.get().iam(), context);
    this.context = context;
    clouds = new Clouds(() -> current.get().cloud(), iam, context);
    s3 =
        new S3Service(
            () -> current.get().s3(), () -> current.get().cloud().awsRegion(), iam, context);

    replay = scenario.replay() == null ? null : new ReplayService(scenario.replay());
    stateful.add(s3);
    stateful.add(new StsService(iam, context));

    if (scenario.kubernetes() != null) {
      stateful.add(new KubernetesService(scenario.kubernetes(), context));
    }
    if (scenario.ironic() != null) {
      stateful.add(new IronicService(scenario.ironic(), context));
    }
  }

  public S3Service s3() {
    return s3;
  }

  public Clouds clouds() {
    return clouds;
  }

  /** In order of precedence. The sites come first, and say themselves where they give way. */
  List<Service> services(Scenario scenario) {
    List<Service> services = new ArrayList<>();
    // These two name their hosts exactly, and a blob host may have one of S3's names.
    if (!scenario.registry().isEmpty()) {
      services.add(new RegistryService(scenario.registry()));
    }
    if (replay != null) {
      services.add(replay);
    }
    services.addAll(clouds.services());
    services.addAll(stateful);
    // It keeps no state, and an install config can imply one during a run.
    if (scenario.machineConfig() != null) {
      services.add(new MachineConfigServer(scenario.machineConfig(), context));
    }
    services.add(0, new WebService(scenario.web(), List.copyOf(services), sequences, context));
    return List.copyOf(services);
  }
}
