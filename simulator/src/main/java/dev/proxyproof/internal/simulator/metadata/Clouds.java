package dev.proxyproof.internal.simulator.metadata;

import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.simulator.Surroundings;
import dev.proxyproof.internal.simulator.iam.Iam;
import java.util.List;
import java.util.function.Supplier;

public final class Clouds {
  public Clouds(Supplier<CloudSettings> settings, Iam iam, Surroundings surroundings) {}

  public List<Service> services() {
    return List.of();
  }

  /** Wakes the requests that wait for a change; the settings have just been replaced. */
  public void changed() {}
}
