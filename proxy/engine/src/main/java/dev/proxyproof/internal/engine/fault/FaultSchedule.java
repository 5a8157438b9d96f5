package dev.proxyproof.internal.engine.fault;

import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.policy.FaultRule;
import dev.proxyproof.journal.Route;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario's faults, with how often each has matched. Any thread may ask. */
public final class FaultSchedule {
  /** The moment at which the engine asks. */
  public enum Moment {
    /** A request has reached the proxy, which has not looked at it yet. */
    ARRIVAL,
    /** A tunnel is about to open, and the lab will read the requests inside. */
    READABLE_TUNNEL,
    /** A tunnel is about to open, and the lab will only relay its bytes. */
    OPAQUE_TUNNEL,
    REQUEST
  }

  private final List<FaultRule> rules;
  private final List<AtomicLong> matches;

  /** A fault that applies, and the index of its rule. */
  public record Strike(Fault fault, int rule) {}

  public FaultSchedule(List<FaultRule> rules) {
    this(rules, List.of());
  }

  private FaultSchedule(List<FaultRule> rules, List<AtomicLong> kept) {
    this.rules = rules;
    matches =
        Stream.concat(kept.stream(), Stream.generate(AtomicLong::new)).limit(rules.size()).toList();
  }

  /** A schedule of these rules. If they only add to the present ones, those keep their counts. */
  public FaultSchedule followedBy(List<FaultRule> next) {
    boolean added = next.size() >= rules.size() && next.subList(0, rules.size()).equals(rules);
    return new FaultSchedule(next, added ? matches : List.of());
  }

  /** The first fault that matches and is within its {@code after} and {@code times}, or null. */
  public @Nullable Strike pick(
      Moment moment, Route route, Destination destination, String method, @Nullable String path) {
    for (int i = 0; i < rules.size(); i++) {
      FaultRule rule = rules.get(i);
      if (appliesAt(rule, moment)
          && destination.certain().stream()
              .anyMatch(each -> rule.host().matches(each.host(), each.port()))
          && (rule.route() == null || rule.route() == route)
          && (rule.method() == null || rule.method().equalsIgnoreCase(method))
          && (rule.path() == null || (path != null && rule.path().matches(path)))) {
        long count = matches.get(i).incrementAndGet() - rule.after();
        if (count > 0 && (rule.times() == null || count <= rule.times())) {
          return new Strike(effect(rule), i);
        }
      }
    }
    return null;
  }

  private static boolean appliesAt(FaultRule rule, Moment moment) {
    return switch (moment) {
      case ARRIVAL -> rule.down();
      case READABLE_TUNNEL -> !rule.down() && rule.method() != null;
      case OPAQUE_TUNNEL, REQUEST -> !rule.down();
    };
  }

  private static Fault effect(FaultRule rule) {
    if (rule.respond() != null) {
      return new Respond(rule.respond());
    } else if (rule.delay() != null) {
      return new Delay(rule.delay());
    } else if (rule.throttle() != null) {
      return new Throttle(rule.throttle());
    } else if (rule.truncate() != null) {
      return new Truncate(rule.truncate());
    } else if (rule.idleCut() != null) {
      return new IdleCut(rule.idleCut());
    }
    return rule.reset() ? new Reset() : rule.hang() ? new Hang() : new Down();
  }
}
