package dev.proxyproof.internal.journal;

import java.util.stream.Stream;

/**
 * What a verdict must know of a placement. It is no enum, since a journal may name one that this
 * version does not have.
 *
 * @param name as the journal spells it
 * @param alwaysCaptures what holds where a start entry does not say
 * @param howToCapture the remedy for a lab that was not capturing
 */
public record PlacementKind(String name, boolean alwaysCaptures, String howToCapture) {
  private static final String USE_RUN =
      "run the workload where it is captured, as under proxyproof run";

  public static final PlacementKind SANDBOX = new PlacementKind("sandbox", true, USE_RUN);
  public static final PlacementKind IN_JVM = new PlacementKind("in-jvm", true, USE_RUN);
  public static final PlacementKind CONTAINER = new PlacementKind("container", true, USE_RUN);
  public static final PlacementKind POD = new PlacementKind("pod", true, USE_RUN);
  public static final PlacementKind VM = new PlacementKind("vm", true, USE_RUN);
  public static final PlacementKind FETCH_STAGE = new PlacementKind("fetch-stage", false, USE_RUN);
  public static final PlacementKind STANDALONE =
      new PlacementKind(
          "standalone", false, "start it with serve --gateway, as its clients' gateway");
  public static final PlacementKind EMBEDDED =
      new PlacementKind(
          "embedded", false, "start it with Lab.builder().capture(), or use @ProxyLab");

  public static PlacementKind named(String name) {
    return Stream.of(SANDBOX, IN_JVM, CONTAINER, POD, VM, FETCH_STAGE, STANDALONE, EMBEDDED)
        .filter(known -> known.name.equals(name))
        .findFirst()
        .orElse(new PlacementKind(name, false, USE_RUN));
  }

  /** A standalone lab only suggests settings, and cannot know that its clients took them. */
  public boolean appliesSettings() {
    return !equals(STANDALONE);
  }

  /** Whether the workload's loopback is also the proxy's, so that either route reaches it. */
  public boolean sharesLoopback() {
    return equals(IN_JVM);
  }
}
