package dev.proxyproof.internal.placement.sidecar;

import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.net.Hosts;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lab's resolv.conf. Docker and the kubelet give the same one to all that share a namespace.
 */
record ResolvConf(List<InetAddress> nameservers, List<String> search, List<String> options) {
  private static final String SERVICES = "svc.";

  static ResolvConf read() {
    Path file = Path.of("/etc/resolv.conf");
    try {
      return parse(Files.exists(file) ? Files.readString(file) : "");
    } catch (IOException e) {
      throw new CannotRun(file + " cannot be read (" + e + "); check its permissions", e);
    }
  }

  static ResolvConf parse(String text) {
    return new ResolvConf(
        values(text, "nameserver").map(Hosts::literal).filter(Objects::nonNull).toList(),
        values(text, "search").map(Hosts::normalize).toList(),
        values(text, "options").toList());
  }

  private static Stream<String> values(String text, String key) {
    return text.lines()
        .map(line -> line.strip().split("\\s+"))
        .filter(words -> words[0].equals(key))
        .flatMap(words -> Stream.of(words).skip(1));
  }

  /** The domain in which the kubelet has pods search for services; null if they do not. */
  @Nullable String clusterDomain() {
    return search.stream()
        .filter(domain -> domain.startsWith(SERVICES))
        .map(domain -> domain.substring(SERVICES.length()))
        .filter(search::contains)
        .findFirst()
        .orElse(null);
  }

  /** The search domains, if resolvers try them first even on a name with dots, as in a pod. */
  List<String> eagerSearch() {
    return options.stream().anyMatch(option -> option.matches("ndots:([2-9]|[1-9]\\d)"))
        ? search
        : List.of();
  }
}
