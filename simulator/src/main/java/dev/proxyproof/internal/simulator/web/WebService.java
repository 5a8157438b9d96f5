package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.ForwardUrl;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.shared.NamedService;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the sites of a scenario. A key without a port answers on 80 and 443. */
public final class WebService extends NamedService {
  private static final Comparator<HostPattern> NARROWEST_FIRST =
      Comparator.comparing((HostPattern key) -> !key.isExact())
          .thenComparing(HostPattern::isCatchAll)
          .thenComparing(key -> key.host().startsWith("*") ? -key.host().length() : 0)
          .thenComparing(key -> key.port() == 0);

  private final List<Map.Entry<HostPattern, Site>> sites;
  private final List<Service> simulators;
  private final SequenceCounts counts;
  private final SimulatorContext context;

  /** A site with a wildcard or a range is a fall-back behind the simulators. */
  public WebService(
      Map<String, Site> sites,
      List<Service> simulators,
      SequenceCounts counts,
      SimulatorContext context) {
    super("web");
    this.simulators = simulators;
    this.counts = counts;
    this.context = context;
    if (sites.values().stream()
        .flatMap(site -> site.pages().values().stream())
        .anyMatch(page -> page.git() != null)) {
      GitRepository.requireGit();
    }
    this.sites =
        sites.entrySet().stream()
            .map(site -> Map.entry(HostPattern.parse(site.getKey()), site.getValue()))
            .sorted(Map.Entry.comparingByKey(NARROWEST_FIRST))
            .toList();
  }

  @Override
  public boolean serves(Endpoint target) {
    Map.Entry<HostPattern, Site> site = site(target);
    return site != null
        && (site.getKey().isExact()
            || simulators.stream()
                .noneMatch(
                    other ->
                        other.serves(target)
                            && (leavesTo(other, site)
                                || !other.yieldsToSite(site.getKey(), target))));
  }

  /** A forward for AWS at large is meant for the services that the lab does not simulate. */
  private static boolean leavesTo(Service simulator, Map.Entry<HostPattern, Site> site) {
    return site.getValue().forward() != null
        && Set.of("s3", "sts").contains(simulator.name())
        && !site.getKey().isCatchAll()
        && !site.getKey().host().contains(".s3");
  }

  /** The narrower of the two wins. */
  @Override
  public boolean yieldsToUpstream(HostPattern entry, Endpoint target) {
    HostPattern key = Objects.requireNonNull(site(target)).getKey();
    return !key.isExact() && key.matchesHost(entry.host()) && !key.host().equals(entry.host());
  }

  @Override
  public @Nullable ServerUrl forward(Endpoint target) {
    Map.Entry<HostPattern, Site> site = site(target);
    ForwardUrl url = site == null ? null : site.getValue().forward();
    return url == null ? null : url.server();
  }

  @Override
  public boolean speaksHttp2() {
    return true;
  }

  @Override
  public Set<Integer> ports() {
    Set<Integer> ports = new TreeSet<>(super.ports());
    sites.forEach(site -> ports.add(site.getKey().port()));
    ports.remove(0);
    return ports;
  }

  @Override
  public Response handle(Request request) throws IOException, InterruptedException {
    Map.Entry<HostPattern, Site> site = Objects.requireNonNull(site(request.target()));
    Response response = answer(site.getKey(), site.getValue().pages(), request);
    request.body().transferTo(OutputStream.nullOutputStream());
    return response;
  }

  private Response answer(HostPattern site, Map<String, WebPage> pages, Request request)
      throws IOException, InterruptedException {
    String key = keyOf(pages, request.path());
    WebPage page = key == null ? null : pages.get(key);
    if (key == null || page == null) {
      return Response.text(
          404,
          "proxyproof: " + request.host() + " has no such page. It has " + pages.keySet() + "\n");
    }
    Response refusal = page.demands().refusal(request);
    if (refusal != null) {
      return refusal;
    }
    if (page.websocket()) {
      return Response.webSocketEcho();
    }
    if (page.dir() != null) {
      return page.withHeaders(new ServedFolder(page.dir()).answer(request, below(key, request)));
    }
    if (page.git() != null) {
      return page.withHeaders(new GitRepository(page.git()).answer(request, below(key, request)));
    }
    return page.answer(counts.next(site, key, page.sequence()), context.expand());
  }

  /** The key of the page at this path. A folder answers without its last slash too. */
  private static @Nullable String keyOf(Map<String, WebPage> pages, String path) {
    if (pages.containsKey(path)) {
      return path;
    }
    for (Map.Entry<String, WebPage> page : pages.entrySet()) {
      PathPattern pattern = new PathPattern(page.getKey());
      if (pattern.matches(path) || (page.getValue().dir() != null && pattern.matches(path + "/"))) {
        return page.getKey();
      }
    }
    return null;
  }

  /** The decoded names that the star at a key's end stands for. */
  private static List<String> below(String key, Request request) {
    return names(request.path()).skip(names(key).count() - 1).toList();
  }

  private static Stream<String> names(String path) {
    return Stream.of(Urls.decode(path).split("/")).filter(name -> !name.isEmpty());
  }

  private Map.@Nullable Entry<HostPattern, Site> site(Endpoint target) {
    boolean usualPort = target.port() == 80 || target.port() == 443;
    for (Map.Entry<HostPattern, Site> site : sites) {
      HostPattern key = site.getKey();
      if ((usualPort || key.port() != 0) && key.matches(target.host(), target.port())) {
        return site;
      }
    }
    return null;
  }
}
