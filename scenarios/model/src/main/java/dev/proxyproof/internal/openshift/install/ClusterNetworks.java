package dev.proxyproof.internal.openshift.install;

import java.util.List;

/**
 * A cluster's address ranges, with the installer's defaults filled in.
 *
 * @param join OVN's join subnet, if the file gives one
 * @param usesDefaultJoin whether OVN runs on {@link #DEFAULT_JOIN}
 * @param machineGiven whether the file names a machine network, sound or not
 */
public record ClusterNetworks(
    List<String> machine,
    List<String> service,
    List<String> cluster,
    List<String> join,
    boolean usesDefaultJoin,
    boolean machineGiven) {
  static final String DEFAULT_JOIN = "100.64.0.0/16";

  /** Whether there are services on both IPv4 and IPv6. */
  boolean isDualStack() {
    return service.stream().map(ClusterNetworks::isV6).distinct().count() == 2;
  }

  static boolean isV6(String addressOrRange) {
    return addressOrRange.contains(":");
  }
}
