package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.policy.FaultRule;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.iam.IamSettings;
import dev.proxyproof.internal.simulator.ignition.MachineConfigSettings;
import dev.proxyproof.internal.simulator.ironic.IronicSettings;
import dev.proxyproof.internal.simulator.kubernetes.KubernetesSettings;
import dev.proxyproof.internal.simulator.registry.RegistrySettings;
import dev.proxyproof.internal.simulator.replay.RecordingIndex;
import dev.proxyproof.internal.simulator.s3.S3Settings;
import dev.proxyproof.internal.simulator.web.Site;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The network, what lives in it, what runs there and what is expected of it. */
public record Scenario(
    @Key(value = "The format's version.", otherwise = "1") int version,
    @Key("What the scenario shows; the first line is its title.") @Nullable String description,
    @Key(value = "What happens around the proxy.", otherwise = "{}") NetworkSettings network,
    @Key(value = "The proxy, or `none`.", otherwise = "{}") ProxySettings proxy,
    @Key("Failures to stage. The first that matches applies.") List<FaultRule> faults,
    @Key(value = "The cloud that the workload runs in.", otherwise = "{}") CloudSettings cloud,
    @Key(value = "AWS credentials beyond those issued.", otherwise = "{}") IamSettings iam,
    @Key(value = "S3 buckets and objects.", otherwise = "{}") S3Settings s3,
    @Key("Web sites by host, or host:port.") Map<String, Site> web,
    @Key("Container registries by host, or host:port.") Map<String, RegistrySettings> registry,
    @Key("A folder that run --record wrote, whose hosts are served from it.") @Nullable Path replay,
    @Key("A Machine Config Server.") @Nullable MachineConfigSettings machineConfig,
    @Key("A Kubernetes API that nodes join through.") @Nullable KubernetesSettings kubernetes,
    @Key("The real cluster around a pod that inject has prepared.")
        @Nullable ClusterSettings cluster,
    @Key("An Ironic API.") @Nullable IronicSettings ironic,
    @Key("An install-config.yaml to check, and to derive the stub and the proxy settings from.")
        @Nullable InstallSettings installConfig,
    @Key(value = "The workload.", otherwise = "{}") RunSettings run,
    @Key("Rules for the routes. The first that matches an attempt judges it.")
        List<Expectation> expect,
    @Key("Every note that leaves something open is an error.") boolean strict,
    @Key("A baseline of findings that are shown, and do not fail.") List<KnownFinding> known,
    @Key("Pass although the lab could not see direct traffic.") boolean allowBlindSpots,
    @Key("The case passes when the verdict fails with these findings among its errors.")
        List<FindingCode> reproduces) {

  public Scenario {
    if (version != 1) {
      throw BadInput.under("version", "this proxyproof reads version 1, not " + version);
    }
    for (Map.Entry<String, Site> site : web.entrySet()) {
      String host = site.getKey();
      try {
        site.getValue().checkKey(HostPattern.parse(host));
      } catch (BadInput e) {
        throw BadInput.under(List.of("web", host), e.getMessage());
      }
    }
    RegistrySettings.check(registry);
    if (run.vm() != null) {
      VmSettings.check(run, cloud);
    }
    if (replay != null) {
      try {
        RecordingIndex.check(replay);
      } catch (BadInput e) {
        throw BadInput.under("replay", e.getMessage());
      }
    }
    if (run.proxyEnv() == RunSettings.ProxyEnv.PAC && proxy.enabled() && !proxy.pac().enabled()) {
      throw BadInput.under(
          List.of("run", "proxyEnv"), "this network has no PAC file; set proxy.pac: true");
    }
    Rule.checkOrder(
        Expectation.rules(expect).stream()
            .map(rule -> cluster == null ? rule : rule.at(cluster.inFull(rule.host())))
            .toList());
    FindingCode.checkReproducible(reproduces, strict);
  }

  /** The known findings that hold here. A matrix applies those that name a network. */
  public List<KnownFinding> baseline() {
    return known.stream().filter(entry -> entry.network().isEmpty()).toList();
  }

  /** One for each host under {@code expect}. */
  public List<Rule> rules() {
    return Expectation.rules(expect);
  }

  /** Whether both pass and fail the same findings, by the same rules. */
  public boolean demandsTheSameAs(Scenario other) {
    return expect.equals(other.expect)
        && strict == other.strict
        && known.equals(other.known)
        && reproduces.equals(other.reproduces);
  }
}
