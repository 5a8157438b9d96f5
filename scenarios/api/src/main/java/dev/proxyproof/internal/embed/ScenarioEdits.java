package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.scenario.Definition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls of the builder that are more than one key with one value. */
public final class ScenarioEdits {
  private ScenarioEdits() {}

  /** Serves a page with these keys, in place of any at that URL. */
  public static ScenarioLayers page(ScenarioLayers layers, String url, Object keys) {
    List<String> place = pageKeys(url);
    return layers.set(place, null, "page(...)").set(place, keys, "page(...)");
  }

  /** The keys of {@code proxy.auth}. A user may come with a domain, as {@code CORP\alice}. */
  public static Map<String, @Nullable Object> login(String user, String password, List<?> schemes) {
    int slash = user.indexOf('\\');
    return Json.object(
        "user",
        user.substring(slash + 1),
        "password",
        password,
        "domain",
        slash < 0 ? null : user.substring(0, slash),
        "schemes",
        schemes);
  }

  static List<String> pageKeys(String url) {
    if (!url.matches("(?i)https?://[^/?#@]+(/[^?#]*)?")) {
      throw new BadInput(
          "page(...) takes a URL without a query or credentials, such as https://example.com/a");
    }
    ServerUrl parsed = ServerUrl.parse(url);
    String path =
        parsed.path().isEmpty() || url.endsWith("/") ? parsed.path() + "/" : parsed.path();
    return List.of("web", parsed.endpoint().authority(parsed.scheme()), path);
  }

  /** Makes hosts reachable, exempts them from the proxy, and permits them no other route. */
  public static ScenarioLayers direct(ScenarioLayers layers, String hosts) {
    String source = "direct(...)";
    List<String> entries = noProxyEntries(HostPattern.parse(hosts));
    Map<String, Object> rule = Map.of("host", hosts, "route", "direct", "optional", true);
    // The default list depends on the cloud, which a later call may still choose.
    ScenarioLayers.FinalStep exempt =
        document -> {
          Set<String> list =
              new LinkedHashSet<>(Environment.noProxy(Definition.of(null, document).scenario()));
          list.addAll(entries);
          return Node.of(Map.of("run", Map.of("noProxy", list)), SourceLocation.named(source));
        };
    return layers
        .append("network.reachable", List.of(hosts), source)
        .append("expect", List.of(rule), source)
        .with(List.of(exempt));
  }

  /** Without the port, which the JDK does not match. Clients spell a domain in two ways. */
  private static List<String> noProxyEntries(HostPattern hosts) {
    String text = hosts.toString();
    List<String> entries = new ArrayList<>();
    entries.add(hosts.host() + (text.contains("/") ? text.replaceFirst(".*(/\\d+).*", "$1") : ""));
    if (hosts.host().startsWith("*.")) {
      entries.add(hosts.host().substring(1));
    }
    return entries;
  }
}
