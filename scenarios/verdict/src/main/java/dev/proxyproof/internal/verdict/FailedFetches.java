package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.fetches.Fetch;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The permitted fetches that failed or were redirected, and that their client never made good. */
final class FailedFetches {
  /** Of each kind. Further failures share one group, and nothing makes those good. */
  private static final int MAX_KEPT = 2000;

  /** By user agent, the paths that a healthy client asks for although most servers lack them. */
  private static final Map<Pattern, Pattern> OPTIONAL_PATHS =
      Map.of(
          Pattern.compile("APT-HTTP|APT-CURL"), Pattern.compile("(?<!\\.deb)$"),
          Pattern.compile("^git/"), Pattern.compile("/objects/"),
          Pattern.compile("^npm/"), Pattern.compile("/npm$|/-/npm/v1/"),
          Pattern.compile("^(Apache-Maven|Gradle)/"),
              Pattern.compile("\\.(sha\\d+|md5|module)$|maven-metadata\\.xml$"));

  /** What a retry has in common with the fetch that it repeats. */
  private record Call(
      Route route,
      String target,
      @Nullable String method,
      @Nullable String path,
      @Nullable String address,
      @Nullable String userAgent) {
    static Call of(Fetch fetch) {
      Attempt it = fetch.attempt();
      return new Call(
          it.route(),
          fetch.target(),
          it.path() == null ? null : it.method(),
          it.path(),
          it.clientAddress(),
          it.userAgent());
    }

    /** This call as it would look had it failed before its request was sent. */
    Call unsent(@Nullable String agent) {
      return new Call(route, target, null, null, address, agent);
    }
  }

  /** Where a redirect leads. S3's answer for the wrong region names no host. */
  private record Destination(@Nullable String host, String path) {}

  private final Map<Call, FetchGroup> failures = new LinkedHashMap<>();
  private final Map<Destination, FetchGroup> redirects = new LinkedHashMap<>();

  /** Failures that are normal where the target also served their client something. */
  private final Map<Call, FetchGroup> probes = new LinkedHashMap<>();

  private final Set<Call> served = new HashSet<>();
  private @Nullable FetchGroup overflow;

  FailedFetches copy() {
    FailedFetches copy = new FailedFetches();
    failures.forEach((call, group) -> copy.failures.put(call, group.copy()));
    redirects.forEach((to, group) -> copy.redirects.put(to, group.copy()));
    probes.forEach((call, group) -> copy.probes.put(call, group.copy()));
    copy.served.addAll(served);
    copy.overflow = overflow == null ? null : overflow.copy();
    return copy;
  }

  /** Takes a completed fetch, which may be the retry of one failure and the end of one redirect. */
  void completed(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    Call call = Call.of(fetch);
    if (served.size() < MAX_KEPT * 10) {
      served.add(call.unsent(call.userAgent()));
      served.add(call.unsent(null));
    }
    retried(fetch);
    followed(attempt);
  }

  private void retried(Fetch fetch) {
    Attempt attempt = fetch.attempt();
    Call call = Call.of(fetch);
    if (!failures.isEmpty()) {
      // A connection that failed early has sent no user agent.
      for (Call earlier : List.of(call, call.unsent(call.userAgent()), call.unsent(null))) {
        failures.computeIfPresent(
            earlier, (key, group) -> group.last().attempt().seq() < attempt.seq() ? null : group);
      }
    }
  }

  private void followed(Attempt attempt) {
    if (!redirects.isEmpty()) {
      String path = attempt.path() == null ? null : normalized(attempt.path());
      redirects
          .entrySet()
          .removeIf(
              each ->
                  each.getValue().last().attempt().seq() < attempt.seq()
                      && (each.getKey().host() == null
                          || each.getKey().host().equals(attempt.host()))
                      && (path == null
                          ? each.getKey().host() != null
                          : path.equals(each.getKey().path())));
    }
  }

  /** Takes any request that its origin answered, even with an error, as a redirect's end. */
  void answered(Attempt attempt) {
    if (attempt.kind() == Attempt.Kind.REQUEST && attempt.isAnswered()) {
      followed(attempt);
    }
  }

  void redirected(Fetch fetch) {
    keep(redirects, destination(fetch.attempt()), fetch);
  }

  void failed(Fetch fetch) {
    // Google's Go library races this request against a look-up, and never reads the body.
    if (isDroppedLook(fetch)
        && String.valueOf(fetch.attempt().userAgent()).startsWith("gcloud-golang/")) {
      return;
    }
    if (isProbe(fetch)) {
      if (fetch.attempt().kind() == Attempt.Kind.REQUEST) {
        // Learning that an optional file is missing is all that a retry of it can do.
        retried(fetch);
      }
      keep(probes, prober(fetch), fetch);
    } else {
      keep(failures, Call.of(fetch), fetch);
    }
  }

  private <K> void keep(Map<K, FetchGroup> groups, K key, Fetch fetch) {
    if (groups.size() < MAX_KEPT || groups.containsKey(key)) {
      groups.computeIfAbsent(key, absent -> new FetchGroup(fetch)).add(fetch);
    } else if (!served.contains(prober(fetch)) || !isProbe(fetch)) {
      overflow = (overflow == null ? FetchGroup.overflow(fetch) : overflow).add(fetch);
    }
  }

  /** A tunnel may have another user agent than its requests, so there only the address counts. */
  private static Call prober(Fetch fetch) {
    Attempt it = fetch.attempt();
    return Call.of(fetch).unsent(it.kind() == Attempt.Kind.REQUEST ? it.userAgent() : null);
  }

  /** A spare connection, a question whether something exists, or a look for an optional file. */
  private static boolean isProbe(Fetch fetch) {
    Attempt it = fetch.attempt();
    if (it.kind() != Attempt.Kind.REQUEST) {
      return it.has(Cause.SILENT) || it.isSpareHandshake() || (it.isAnswered() && !fetch.isCut());
    }
    String path = String.valueOf(it.path());
    if (it.status() == 401 && path.equals("/v2/")) {
      // A registry's client asks here how to log in, and does not come back.
      return it.isAnswered();
    }
    if (Hosts.isMetadata(String.valueOf(it.host()))) {
      return isDroppedLook(fetch) || (it.status() == 404 && it.isAnswered());
    }
    return it.status() == 404
        && it.isAnswered()
        && ("HEAD".equals(it.method())
            || fetch.isBrowserIcon()
            || OPTIONAL_PATHS.entrySet().stream()
                .anyMatch(
                    each ->
                        each.getKey().matcher(String.valueOf(it.userAgent())).find()
                            && each.getValue().matcher(path).find()));
  }

  /** A look at the metadata service's root, which the client left by itself. */
  private static boolean isDroppedLook(Fetch fetch) {
    Attempt it = fetch.attempt();
    return Hosts.isMetadata(String.valueOf(it.host()))
        && "/".equals(it.path())
        && it.detail(Detail.FAULT) == null
        && (fetch.cut() == Entry.Ending.ABORTED || it.outcome() == Outcome.ABORTED);
  }

  private static Destination destination(Attempt redirect) {
    String location = redirect.detail(Detail.LOCATION);
    String from = String.valueOf(redirect.path());
    if (location == null) {
      return new Destination(null, normalized(from));
    }
    String[] parts = location.split("/", 4);
    Endpoint server =
        parts.length > 2 && parts[1].isEmpty() && (parts[0].isEmpty() || parts[0].endsWith(":"))
            ? Endpoint.parse(parts[2], 80)
            : null;
    if (server != null) {
      return new Destination(server.host(), normalized("/" + (parts.length > 3 ? parts[3] : "")));
    }
    String base =
        location.isEmpty()
            ? from
            : location.startsWith("/") ? "" : from.substring(0, from.lastIndexOf('/') + 1);
    return new Destination(redirect.host(), normalized(base + location));
  }

  private static String normalized(String path) {
    return Urls.decode(Urls.resolveDots(path));
  }

  /** One group for each target, client and result. */
  Collection<FetchGroup> failures() {
    Stream<FetchGroup> unserved =
        probes.values().stream().filter(group -> !served.contains(prober(group.last())));
    return Stream.concat(
            byClient(Stream.concat(failures.values().stream(), unserved)).stream(),
            Stream.ofNullable(overflow))
        .toList();
  }

  Collection<FetchGroup> redirects() {
    return byClient(redirects.values().stream());
  }

  private static Collection<FetchGroup> byClient(Stream<FetchGroup> groups) {
    Map<List<Object>, FetchGroup> merged = new LinkedHashMap<>();
    groups.forEach(
        group ->
            merged.merge(
                List.of(
                    Call.of(group.last()).unsent(group.last().attempt().userAgent()),
                    group.last().result()),
                group.copy(),
                FetchGroup::addAll));
    return merged.values();
  }
}
