package dev.proxyproof.internal.workload.image;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.lab.WorkloadTrust;
import dev.proxyproof.internal.placement.Namespace;
import dev.proxyproof.internal.scenario.RunSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.serve.control.ControlClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a lab's container is started and a workload joins it, whichever client drives the engine. */
public final class LabContainer {
  public static final int CONTROL_PORT = 3129;

  /** The volume that the lab shares with its workloads: trust files, and {@code ${workdir}}. */
  public static final String SHARED = "/proxyproof";

  /** The arguments for the lab's image. */
  public static final List<String> SERVE =
      List.of(
          "serve",
          PackedScenario.DESTINATION + "/" + PackedScenario.DOCUMENT,
          "--container",
          "--control-bind=0.0.0.0",
          "--client-files=" + SHARED);

  /** The line of the lab's output after which it is ready. */
  public static final String READY = "ready";

  /** What begins the line in which the lab says why it cannot start. */
  public static final String REFUSAL = "proxyproof: ";

  private static final String JVM_OPTIONS = "JAVA_TOOL_OPTIONS";

  /** An image, or the Docker client's own configuration, may set these. */
  public static final List<String> PROXY_VARIABLES =
      Stream.of("http", "https", "ftp", "all", "no")
          .flatMap(name -> Stream.of(name + "_proxy", name.toUpperCase(Locale.ROOT) + "_PROXY"))
          .toList();

  private LabContainer() {}

  /**
   * Kernel settings for the lab's container. Older engines switch IPv6 off there, and a connection
   * to an IPv6 address then fails unseen. A kernel without IPv6 would refuse the setting.
   */
  public static Map<String, String> sysctls() {
    boolean lacksIpv6 = Files.exists(Path.of("/proc/self/net")) && !Namespace.kernelHasIpv6();
    return lacksIpv6 ? Map.of() : Map.of("net.ipv6.conf.lo.disable_ipv6", "0");
  }

  /**
   * A workload's variables as an engine takes them: {@code NAME=value}, or a bare name to unset it.
   *
   * @param environment the lab's answer to {@link ControlClient#environment}
   * @param image the variables of the workload's image
   * @param own those given for this one container, which win
   */
  public static List<String> variables(
      Scenario scenario, Node environment, List<String> image, List<String> own) {
    Map<String, @Nullable String> all = new LinkedHashMap<>();
    Stream.concat(PROXY_VARIABLES.stream(), scenario.run().unset().stream())
        .forEach(name -> all.put(name, null));
    if (!all.containsKey(JVM_OPTIONS)) {
      image.stream().filter(each -> each.startsWith(JVM_OPTIONS + "=")).forEach(v -> set(all, v));
    }
    environment
        .field("variables")
        .values()
        .forEach((name, value) -> set(all, name + "=" + value.text()));
    own.forEach(variable -> set(all, variable));
    List<String> variables = new ArrayList<>();
    all.forEach((name, value) -> variables.add(value == null ? name : name + "=" + value));
    return variables;
  }

  /**
   * Under {@code trust: system}, the files to mount into a workload. They are read from the lab's
   * volume, so that the engine may be on another machine and the workload's root read-only.
   *
   * @param volume gives the path of {@link #SHARED} on the engine's machine
   * @return each file's path on the engine's machine, by its path in the workload
   */
  public static Map<String, String> systemBundles(Scenario scenario, Supplier<String> volume) {
    Map<String, String> mounts = new LinkedHashMap<>();
    if (scenario.run().trust() == RunSettings.Trust.SYSTEM) {
      String bundle = volume.get() + "/" + WorkloadTrust.fileName(RunSettings.Trust.SYSTEM, ".pem");
      WorkloadTrust.SYSTEM_BUNDLES.forEach(path -> mounts.put(path, bundle));
    }
    return mounts;
  }

  /** JVM options add up, as the image's are mostly about something else. */
  private static void set(Map<String, @Nullable String> all, String variable) {
    String[] parts = variable.split("=", 2);
    String earlier = parts[0].equals(JVM_OPTIONS) ? all.get(JVM_OPTIONS) : null;
    all.put(
        parts[0], parts.length == 1 ? null : earlier == null ? parts[1] : earlier + " " + parts[1]);
  }

  /** Why a lab with this output is not ready. */
  public static CannotRun failure(String output) {
    String cause =
        output
            .lines()
            .filter(line -> line.startsWith(REFUSAL))
            .findFirst()
            .map(line -> line.substring(REFUSAL.length()))
            .orElse("its image must be proxyproof's, and it printed: " + output.strip());
    return new CannotRun("the lab's container did not start: " + cause);
  }
}
