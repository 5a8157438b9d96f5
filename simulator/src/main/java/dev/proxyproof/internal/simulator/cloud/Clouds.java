package dev.proxyproof.internal.simulator.cloud;

import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.simulator.cloud.aws.AwsMetadata;
import dev.proxyproof.internal.simulator.cloud.aws.EcsAgent;
import dev.proxyproof.internal.simulator.cloud.aws.PodIdentityAgent;
import dev.proxyproof.internal.simulator.cloud.azure.AzureMetadata;
import dev.proxyproof.internal.simulator.cloud.azure.HostPlugin;
import dev.proxyproof.internal.simulator.cloud.azure.WireServer;
import dev.proxyproof.internal.simulator.cloud.azure.storage.AzureBlobService;
import dev.proxyproof.internal.simulator.cloud.common.AwsSettings;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.cloud.common.PublishedKeys;
import dev.proxyproof.internal.simulator.cloud.gcp.GcpMetadata;
import dev.proxyproof.internal.simulator.cloud.gcp.storage.CloudStorage;
import dev.proxyproof.internal.simulator.cloud.openstack.OpenStackMetadata;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The services of the chosen provider. The choice may change, and the others are never made. */
public final class Clouds {
  private final CloudContext cloud;
  private final Iam iam;
  private final AzureBlobService azureBlobs;
  private final CloudStorage cloudStorage;
  private final Map<CloudSettings.Provider, List<Service>> byProvider = new HashMap<>();

  public Clouds(Supplier<CloudSettings> settings, Iam iam, SimulatorContext context) {
    cloud = new CloudContext(settings, context);
    this.iam = iam;
    azureBlobs = new AzureBlobService(cloud);
    cloudStorage = new CloudStorage(cloud);
    changed();
  }

  /** Ask again when the settings have changed. */
  public synchronized List<Service> services() {
    CloudSettings settings = cloud.settings();
    List<Service> services =
        new ArrayList<>(byProvider.computeIfAbsent(settings.provider(), this::create));
    services.add(azureBlobs);
    services.add(cloudStorage);
    return services;
  }

  public AzureBlobService azureBlobs() {
    return azureBlobs;
  }

  public CloudStorage cloudStorage() {
    return cloudStorage;
  }

  /** Whether the chosen provider's metadata service goes by this name. */
  public boolean hasMetadataAt(String name) {
    return services().stream().anyMatch(service -> service.serves(new Endpoint(name, 80)));
  }

  private List<Service> create(CloudSettings.Provider provider) {
    return switch (provider) {
      case AWS ->
          List.of(
              new AwsMetadata(cloud, iam),
              new EcsAgent(cloud, iam),
              new PodIdentityAgent(cloud, iam));
      case AZURE ->
          List.of(
              new AzureMetadata(cloud),
              new WireServer(cloud),
              new HostPlugin(cloud),
              new PublishedKeys(cloud));
      case GCP -> List.of(new GcpMetadata(cloud), new PublishedKeys(cloud));
      case OPENSTACK -> List.of(new OpenStackMetadata(cloud));
      case NONE -> List.of();
    };
  }

  /**
   * The variables that the platform gives a workload, such as those for container credentials.
   *
   * @param publish writes a file for the workload, and gives its path as the workload sees it
   */
  public Map<String, String> environment(BiFunction<String, byte[], String> publish) {
    CloudSettings settings = cloud.settings();
    boolean aws = settings.provider() == CloudSettings.Provider.AWS;
    return switch (aws ? settings.aws().container() : AwsSettings.Container.NONE) {
      case NONE -> Map.of();
      case ECS -> EcsAgent.ENVIRONMENT;
      case EKS -> new PodIdentityAgent(cloud, iam).environment(publish);
    };
  }

  /** Call after the settings were replaced. It wakes the requests that wait for a change. */
  public void changed() {
    cloud.schedule().update(cloud.settings().events());
  }
}
