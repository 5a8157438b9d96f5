package dev.proxyproof.internal.workload.ignition;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import dev.proxyproof.internal.openshift.ignition.ConfigChain;
import dev.proxyproof.internal.openshift.ignition.Conflicts;
import dev.proxyproof.internal.openshift.ignition.FetchFailure;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import dev.proxyproof.internal.openshift.ignition.IgnitionConfig;
import dev.proxyproof.internal.openshift.ignition.IgnitionReader;
import dev.proxyproof.internal.openshift.ignition.IgnitionResource;
import dev.proxyproof.internal.openshift.ignition.PemBundle;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One Ignition process: the fetch stage, or a later one that reads the remote files. */
final class IgnitionProcess implements ConfigChain.Follower {
  private final Downloader downloader;
  private final MetadataClient metadata;
  private final ObjectStores stores;
  private final Consumer<String> log;
  private final Map<GoUrl, List<X509Certificate>> bundles;

  /** The fetched CA bundles outlive a process, as Ignition writes them into its cached config. */
  IgnitionProcess(
      Downloader downloader,
      CloudSettings.Provider provider,
      Map<GoUrl, List<X509Certificate>> bundles,
      Consumer<String> log) {
    this.downloader = downloader;
    this.bundles = bundles;
    this.log = log;
    metadata = new MetadataClient(provider, downloader);
    stores = new ObjectStores(downloader, metadata);
  }

  /** Starts from a config on the machine or else from the user data, and gives the final config. */
  IgnitionConfig fetchConfig(byte @Nullable [] local)
      throws IOException, FetchFailure, InterruptedException {
    metadata.init();
    byte[] first = local != null ? local : metadata.userData();
    if (first.length == 0) {
      log.accept("there is no config; set cloud.userData or run.ignition.config");
      return IgnitionConfig.EMPTY;
    }
    IgnitionConfig merged =
        ConfigChain.resolve(
            parse(first, local != null ? "the local config" : "the user data"), this);
    report(
        Conflicts.onceMerged(merged, downloader.release()),
        "merging configs resulted in an invalid config");
    return merged;
  }

  void fetchFiles(IgnitionConfig config) throws IOException, FetchFailure, InterruptedException {
    metadata.init();
    apply(config);
    for (IgnitionResource file : config.files()) {
      file.copy(() -> open(file), OutputStream.nullOutputStream());
    }
  }

  @Override
  public void apply(IgnitionConfig config) throws FetchFailure, InterruptedException {
    downloader.configure(config);
    List<X509Certificate> trusted = new ArrayList<>();
    for (IgnitionResource authority : config.authorities()) {
      List<X509Certificate> bundle = bundles.get(authority.url());
      if (bundle == null) {
        bundle = PemBundle.trusted(authority.bytes(() -> open(authority)));
        bundles.put(authority.url(), bundle);
      }
      trusted.addAll(bundle);
    }
    // A config without CAs leaves the last one's in force.
    if (!config.authorities().isEmpty()) {
      downloader.trust(trusted);
    }
  }

  @Override
  public @Nullable IgnitionConfig follow(IgnitionResource reference)
      throws FetchFailure, InterruptedException {
    byte[] bytes = reference.bytes(() -> open(reference));
    if (bytes.length == 0) {
      log.accept(
          "warning: "
              + reference.url()
              + " is empty, so Ignition drops every config and boots with none");
      return null;
    }
    return parse(bytes, reference.url().toString());
  }

  private IgnitionConfig parse(byte[] bytes, String name) throws FetchFailure {
    Problems problems = new Problems();
    IgnitionConfig config =
        IgnitionReader.read(bytes, SourceLocation.named(name), downloader.release(), problems);
    report(problems.all(), "config is not valid: " + name);
    return config;
  }

  /** Logs them all, and fails if one is an error. */
  private void report(List<Problem> problems, String failure) throws FetchFailure {
    for (Problem problem : problems) {
      log.accept(
          (problem.fatal() ? "error: " : "warning: ")
              + problem.summary()
              + "; "
              + problem.remedy());
    }
    if (problems.stream().anyMatch(Problem::fatal)) {
      throw new FetchFailure(failure);
    }
  }

  private InputStream open(IgnitionResource resource)
      throws IOException, FetchFailure, InterruptedException {
    GoUrl url = resource.url();
    return switch (url.scheme()) {
      case "s3", "arn" -> stores.s3(resource);
      case "gs" -> stores.google(url);
      case "tftp" -> downloader.tftp(url);
      default -> {
        InputStream blob = stores.azure(resource);
        yield blob != null ? blob : downloader.http(resource);
      }
    };
  }
}
