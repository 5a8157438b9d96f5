package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.check.Problems;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a config would make Ignition fetch, worked out with no network. */
public final class FetchPlan implements ConfigChain.Follower {
  /** One release for each way in which Ignition has routed its fetches. */
  private static final List<IgnitionRelease> ROUTING_RELEASES =
      List.of(new IgnitionRelease(14, 0), new IgnitionRelease(22, 0), IgnitionRelease.NEWEST);

  /** A fetch and its route. */
  public record Step(IgnitionResource resource, FetchRoutes.Way way) {}

  private final Problems problems;
  private final boolean anyRelease;
  private final List<Step> steps = new ArrayList<>();
  private final Set<GoUrl> authorities = new HashSet<>();
  private FetchRoutes routes;
  private boolean partial;

  private FetchPlan(@Nullable IgnitionRelease release, Problems problems) {
    this.problems = problems;
    anyRelease = release == null;
    routes =
        FetchRoutes.initial(
            Objects.requireNonNullElse(release, IgnitionRelease.NEWEST), GoProxy.NONE);
  }

  /**
   * Without a release it plans for the newest, and warns of what older ones send around the proxy.
   */
  public static FetchPlan of(
      byte[] config, SourceLocation place, @Nullable IgnitionRelease release, Problems problems)
      throws InterruptedException {
    FetchPlan plan = new FetchPlan(release, problems);
    try {
      IgnitionConfig first = IgnitionReader.read(config, place, plan.release(), problems);
      IgnitionConfig merged = ConfigChain.resolve(first, plan);
      if (problems.errors().isEmpty()) {
        Conflicts.onceMerged(merged, plan.release()).forEach(problems::add);
      }
      for (IgnitionResource file : merged.files()) {
        plan.addStep(
            file, () -> file.copy(InputStream::nullInputStream, OutputStream.nullOutputStream()));
      }
    } catch (FetchFailure e) {
      problems.add(
          new Problem(
              place,
              true,
              "ignition.config",
              String.valueOf(e.getMessage()),
              "flatten the configs"));
    }
    return plan;
  }

  public IgnitionRelease release() {
    return routes.release();
  }

  public List<Step> steps() {
    return List.copyOf(steps);
  }

  /** Whether a remote config takes part, which may fetch more or change the proxy. */
  public boolean isPartial() {
    return partial;
  }

  @Override
  public void apply(IgnitionConfig config) throws InterruptedException {
    routes = routes.with(config.proxy());
    for (IgnitionResource authority : config.authorities()) {
      if (authorities.add(authority.url())) {
        addStep(authority, () -> PemBundle.trusted(authority.bytes(InputStream::nullInputStream)));
      }
    }
  }

  @Override
  public IgnitionConfig follow(IgnitionResource reference) throws InterruptedException {
    partial |= !reference.isInline();
    if (reference.isEmpty()) {
      problems.add(
          reference.problem(
              true,
              "the source is empty, so Ignition drops every config and boots with none",
              "give it a URL, or remove it"));
      return IgnitionConfig.EMPTY;
    }
    List<IgnitionConfig> read = new ArrayList<>();
    addStep(reference, () -> read.add(inlineConfig(reference)));
    return read.isEmpty() ? IgnitionConfig.EMPTY : read.get(0);
  }

  private IgnitionConfig inlineConfig(IgnitionResource reference)
      throws FetchFailure, InterruptedException {
    Problems inner = new Problems();
    IgnitionConfig config =
        IgnitionReader.read(
            reference.bytes(InputStream::nullInputStream), reference.place(), release(), inner);
    for (Problem found : inner.all()) {
      String field = reference.field() + (found.field().isEmpty() ? "" : " > " + found.field());
      problems.add(
          new Problem(reference.place(), found.fatal(), field, found.cause(), found.remedy()));
    }
    return config;
  }

  /** What can be done with a resource that stands in the config itself. */
  private interface InlineCheck {
    void run() throws FetchFailure, InterruptedException;
  }

  private void addStep(IgnitionResource resource, InlineCheck inline) throws InterruptedException {
    try {
      if (resource.isInline()) {
        inline.run();
        return;
      }
      FetchRoutes.Way way = way(resource.url(), routes);
      steps.add(new Step(resource, way));
      warnOfBypass(resource);
      checkFetchable(resource);
    } catch (FetchFailure | IOException e) {
      problems.add(
          resource.problem(
              true,
              String.valueOf(e.getMessage()),
              "encode the content again, and make its hash and compression match"));
    }
  }

  /** What passes Ignition's validation, and fails once it is fetched. */
  private void checkFetchable(IgnitionResource resource) {
    String header = resource.valuelessHeader();
    if (header != null) {
      // Files and CAs are merged before they are fetched, and this config may be another's child.
      boolean isConfig = resource.field().startsWith("ignition.config.");
      problems.add(
          resource.problem(
              isConfig,
              "the header '"
                  + header
                  + "' has no value, so the fetch fails"
                  + (isConfig ? "" : ", unless it is there to remove a parent config's header"),
              "give it a value, or remove it"));
    }
    if (resource.isCompressedInS3()) {
      problems.add(
          resource.problem(
              false,
              resource.url()
                  + " cannot be fetched: Ignition's S3 client does not support compression",
              "store it uncompressed, or use a presigned https URL"));
    }
  }

  private void warnOfBypass(IgnitionResource resource) throws IOException {
    Set<String> reasons = new HashSet<>();
    for (IgnitionRelease release : anyRelease ? ROUTING_RELEASES : List.of(release())) {
      FetchRoutes under =
          new FetchRoutes(release, GoProxy.NONE, routes.configured(), routes.dropped());
      FetchRoutes.Way way = way(resource.url(), under);
      if (way.proxy() != null && release.hasAzureClient() && resource.isAzureBlob()) {
        way = under.azureBlob(resource.url());
      }
      if (way.surprising() && reasons.add(way.why())) {
        problems.add(
            resource.problem(
                false, resource.url() + " would go around the proxy: " + way.why(), way.remedy()));
      }
    }
  }

  private static FetchRoutes.Way way(GoUrl url, FetchRoutes routes) throws IOException {
    return switch (url.scheme()) {
      case "s3", "arn" -> routes.s3Object(S3Address.of(url).object(routes.release(), "us-east-1"));
      case "gs" -> routes.cloudStorage(GoUrl.https("storage.googleapis.com", "", ""));
      case "tftp" -> routes.tftp();
      default -> routes.http(url);
    };
  }
}
