package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.ClientProcess;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.PlacementKind;
import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a journal says around its attempts, kept for remedies. Its size is bounded. */
public final class Evidence implements Consumer<Entry> {
  /** The kind of entry in which a workload of our own says why it takes a route. */
  private static final String ADVICE = "advice";

  private static final int MAX_HOSTS = 2000;
  private static final int MAX_PORTS = 8;
  private static final int MAX_USER_AGENTS = 16;
  private static final int MAX_LOOKUP_NOTES = 20;

  private final Map<String, Facts> hosts = new LinkedHashMap<>();
  private final Set<String> userAgents = new LinkedHashSet<>();
  private Map<String, String> settings = Map.of();
  private @Nullable String proxyUrl;
  private @Nullable Attempt latest;
  private @Nullable Attempt wrongRegion;
  private @Nullable Attempt withoutTarget;
  private @Nullable Attempt kdcRefusal;
  private boolean sawProxied;
  private boolean guest;

  /** What is known of one host. Unless it says otherwise, each attempt is the first of its sort. */
  static final class Facts {
    @Nullable Attempt proxied;
    @Nullable Attempt direct;
    @Nullable Attempt last;
    @Nullable Attempt proxyFailure;

    /** The latest that failed, unless one has worked since. */
    @Nullable Attempt failure;

    /** By port, the first answer that pointed here. */
    final Map<Integer, Referral> referrals = new HashMap<>();

    Entry.@Nullable Dns lookup;
    final Map<String, String> adviceByRoute = new HashMap<>();
    boolean servedByProxy;
  }

  @Override
  public void accept(Entry entry) {
    if (entry instanceof Entry.Start start) {
      settings = start.coverage().placement().appliesSettings() ? start.settings() : Map.of();
      proxyUrl = start.settings().get("proxy");
      guest = start.coverage().placement().equals(PlacementKind.VM);
    } else if (entry instanceof Entry.Dns dns && dns.type().matches("A|AAAA|ANY")) {
      Facts facts = kept(dns.host());
      facts.lookup = facts.lookup == null ? dns : facts.lookup;
    } else if (entry instanceof Attempt attempt) {
      attempt(attempt);
    } else if (entry instanceof Entry.Event event && event.kind().equals(ADVICE)) {
      advice(event.fields());
    }
  }

  private void advice(Map<String, String> fields) {
    String host = fields.get("host");
    String route = fields.get("whenRouted");
    String remedy = fields.get("remedy");
    if (host != null
        && route != null
        && remedy != null
        && EnumNames.find(Route.class, route) != null) {
      kept(Hosts.normalize(host)).adviceByRoute.putIfAbsent(route, remedy);
    }
  }

  private void attempt(Attempt attempt) {
    if (attempt.isPacLookup()) {
      return;
    }
    if (attempt.host() == null) {
      if (LoginRemedy.isFromKdc(attempt)) {
        kdcRefusal = attempt;
      }
      withoutTarget =
          withoutTarget == null || withoutTarget.has(Cause.SILENT) ? attempt : withoutTarget;
      return;
    }
    Facts facts = kept(attempt.host());
    facts.last = attempt;
    latest = attempt;
    if (!attempt.isAnswered() || attempt.status() >= 400) {
      facts.failure = attempt;
    } else if (attempt.kind() == Attempt.Kind.REQUEST || attempt.outcome() == Outcome.FORWARDED) {
      facts.failure = null;
    }
    if (attempt.route() == Route.PROXY && facts.proxied == null) {
      facts.proxied = attempt;
      sawProxied = true;
    } else if (attempt.route() == Route.DIRECT && facts.direct == null) {
      facts.direct = attempt;
    }
    if (attempt.route() == Route.PROXY && isFailure(attempt) && facts.proxyFailure == null) {
      facts.proxyFailure = attempt;
    }
    facts.servedByProxy |=
        attempt.route() == Route.PROXY
            && attempt.kind() == Attempt.Kind.REQUEST
            && attempt.outcome() == Outcome.SERVED
            && attempt.status() < 400;

    if (attempt.userAgent() != null && userAgents.size() < MAX_USER_AGENTS) {
      userAgents.add(attempt.userAgent());
    }
    Referral referral = Referral.in(attempt);
    if (referral != null) {
      Map<Integer, Referral> known = kept(referral.to().host()).referrals;
      if (known.size() < MAX_PORTS) {
        known.putIfAbsent(referral.to().port(), referral);
      }
    } else if (attempt.status() == 301 && "s3".equals(attempt.service()) && wrongRegion == null) {
      wrongRegion = attempt;
    }
  }

  /** The answer that pointed here before this entry. A port of 0 stands for any. */
  @Nullable Referral referralTo(String host, int port, long seq) {
    Referral found =
        of(host).referrals.values().stream()
            .filter(each -> each.from().seq() < seq && (port == 0 || each.to().port() == port))
            .findFirst()
            .orElse(null);
    // S3's answer for the wrong region names no host.
    return found == null
            && wrongRegion != null
            && wrongRegion.seq() < seq
            && !host.equals(wrongRegion.host())
            && AwsPartition.domainOf(host) != null
            && host.matches("(.*\\.)?s3[.-].+")
        ? new Referral(wrongRegion, new Endpoint(host, port))
        : found;
  }

  /** The attempt or look-up that failed where this answer pointed, if one did. */
  public @Nullable Entry failureAfter(Attempt answer) {
    Referral referral = Referral.in(answer);
    if (referral == null) {
      return null;
    }
    Facts there = of(referral.to().host());
    if (there.failure != null && there.failure.port() == referral.to().port()) {
      return there.failure.seq() > answer.seq() ? there.failure : null;
    }
    return there.last == null && there.lookup != null && there.lookup.refused()
        ? there.lookup
        : null;
  }

  /** The look-up that gave a client the address which it asked the proxy for. */
  public Entry.@Nullable Dns lookupBehind(Attempt attempt) {
    return attempt.route() == Route.PROXY
            && attempt.outcome() == Outcome.DENIED
            && attempt.detail(Detail.ADDRESS) != null
        ? of(attempt.host()).lookup
        : null;
  }

  /** The first look-up that failed, of a host that matches and that nothing else was heard of. */
  public Entry.@Nullable Dns deadEnd(Predicate<String> host) {
    return localLookups().stream()
        .filter(
            lookup ->
                lookup.refused() && of(lookup.host()).last == null && host.test(lookup.host()))
        .findFirst()
        .orElse(null);
  }

  /** What kept the workload from such a host: a look-up of it, or a last attempt that failed. */
  public @Nullable Entry stoppedShortOf(Predicate<String> host) {
    Entry lookup = deadEnd(host);
    if (lookup == null && latest == null) {
      return withoutTarget;
    }
    return lookup == null
            && latest != null
            && latest.equals(of(latest.host()).failure)
            && !latest.isUnserved()
        ? latest
        : lookup;
  }

  private static boolean isFailure(Attempt attempt) {
    return switch (attempt.outcome()) {
      case FAULT, DENIED, UNREACHABLE, TLS_FAILED -> true;
      default -> false;
    };
  }

  private Facts kept(String host) {
    return hosts.size() < MAX_HOSTS ? hosts.computeIfAbsent(host, name -> new Facts()) : of(host);
  }

  Facts of(@Nullable String host) {
    Facts facts = hosts.get(host);
    return facts == null ? new Facts() : facts;
  }

  /** Look-ups that failed, or that a client of the proxy had no need to make. */
  public List<Entry.Dns> localLookups() {
    List<Entry.Dns> found = new ArrayList<>();
    for (Facts facts : hosts.values()) {
      Entry.Dns lookup = facts.lookup;
      if (lookup != null
          && (lookup.refused() || (facts.proxied != null && facts.direct == null))
          && !isSearchFor(lookup)
          && found.size() < MAX_LOOKUP_NOTES) {
        found.add(lookup);
      }
    }
    return found;
  }

  /** The first look-up of what may be a real host, which the lab took for a step of a search. */
  public Entry.@Nullable Dns mistakenForSearch(Scenario scenario) {
    return hosts.values().stream()
        .map(facts -> facts.lookup)
        .filter(
            lookup ->
                lookup != null
                    && LookupRemedy.isTakenForSearch(scenario, lookup)
                    && !isSearchFor(lookup))
        .findFirst()
        .orElse(null);
  }

  /** Whether a resolver only tried its search domain on a name that it also asked for as it is. */
  private boolean isSearchFor(Entry.Dns lookup) {
    String suffix = "." + lookup.search();
    return lookup.search() != null
        && lookup.host().endsWith(suffix)
        && of(lookup.host().substring(0, lookup.host().length() - suffix.length())).lookup != null;
  }

  /** The hosts that were attempted. */
  List<String> attempted() {
    return hosts.entrySet().stream()
        .filter(host -> host.getValue().proxied != null || host.getValue().direct != null)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether further hosts may have been left out. */
  boolean isFull() {
    return hosts.size() >= MAX_HOSTS;
  }

  Set<String> userAgents() {
    return userAgents;
  }

  /** What the workload was given, from the {@code start} entry. */
  Map<String, String> settings() {
    return settings;
  }

  /** The lab's proxy as clients are told it, without a login. Older journals do not have it. */
  @Nullable String proxyUrl() {
    return proxyUrl;
  }

  /** A connection to the proxy that never named a target. */
  @Nullable Attempt withoutTarget() {
    return withoutTarget;
  }

  /** The KDC's last refusal, if it may be why this attempt came without credentials. */
  @Nullable Attempt kdcRefusalBehind(Attempt attempt) {
    if (kdcRefusal == null
        || attempt.outcome() != Outcome.AUTH_REQUIRED
        || !"absent".equals(attempt.detail(Detail.AUTH))) {
      return null;
    }
    ClientProcess refused = kdcRefusal.process();
    ClientProcess asking = attempt.process();
    return refused == null
            || asking == null
            || refused.name().equals(asking.name())
            || refused.name().equals("kinit")
        ? kdcRefusal
        : null;
  }

  /** Whether the workload is a virtual machine. */
  boolean isGuest() {
    return guest;
  }

  boolean sawProxied() {
    return sawProxied;
  }

  /** The workload's own account of why it took this attempt's route. */
  @Nullable String advice(Attempt attempt) {
    return of(attempt.host()).adviceByRoute.get(EnumNames.of(attempt.route()));
  }
}
