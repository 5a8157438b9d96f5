package dev.proxyproof.internal.simulator.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.simulator.Surroundings;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.metadata.aws.AwsMetadata;
import dev.proxyproof.internal.simulator.metadata.aws.EcsAgent;
import dev.proxyproof.internal.simulator.metadata.aws.PodIdentityAgent;
import dev.proxyproof.internal.simulator.metadata.azure.AzureMetadata;
import dev.proxyproof.internal.simulator.metadata.azure.WireServer;
import dev.proxyproof.internal.simulator.metadata.gcp.CloudStorage;
import dev.proxyproof.internal.simulator.metadata.gcp.GcpMetadata;
import dev.proxyproof.internal.simulator.metadata.openstack.OpenStackMetadata;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The services of every provider. Those of the chosen one answer, and the choice may change. */
public final class Clouds {
  private final Cloud cloud;
  private final PodIdentityAgent podIdentity;
  private final List<Service> services;

  public Clouds(Supplier<CloudSettings> settings, Iam iam, Surroundings surroundings) {
    cloud = new Cloud(settings, surroundings);
    podIdentity = new PodIdentityAgent(cloud, iam);
    services =
        List.of(
            new AwsMetadata(cloud, iam),
            new EcsAgent(cloud, iam),
            podIdentity,
            new AzureMetadata(cloud),
            new WireServer(cloud),
            new GcpMetadata(cloud),
            new CloudStorage(cloud),
            new OpenStackMetadata(cloud),
            new PublishedKeys(cloud));
    changed();
  }

  public List<Service> services() {
    return services;
  }

  /**
   * All the variables that the platform gives a workload.
   *
   * @param publish writes a file for the workload, and gives its path as the workload sees it
   */
  public Map<String, String> environment(BiFunction<String, byte[], String> publish) {
    Map<String, String> variables = new LinkedHashMap<>(cloud.settings().environment());
    if (podIdentity.isPresent()) {
      variables.put(
          "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
          publish.apply("eks-pod-identity-token", podIdentity.token().getBytes(UTF_8)));
    }
    return variables;
  }

  /** Wakes the requests that wait for a change; the settings have just been replaced. */
  public void changed() {
    cloud.timetable().update(cloud.settings().events());
  }
}
