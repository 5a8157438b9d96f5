package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.internal.scenario.Scenario;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The remedy for each kind of finding. */
public final class Remedies {
  private final Scenario scenario;
  private final Evidence evidence;

  public Remedies(Scenario scenario, Evidence evidence) {
    this.scenario = scenario;
    this.evidence = evidence;
  }

  /** The calling frame, or else the user agent. */
  public static @Nullable String caller(Attempt attempt) {
    return attempt.stack().isEmpty() ? attempt.userAgent() : attempt.stack().get(0);
  }

  public String bypass(Attempt attempt) {
    return scenario.run().proxyEnv()
        ? "give the proxy to the client that dialled " + attempt.host()
        : "set run.proxyEnv: true";
  }

  public String proxied(Attempt attempt, @Nullable Rule rule) {
    return "add " + attempt.host() + " to the no-proxy list";
  }

  public String contact(Attempt attempt, @Nullable Rule rule) {
    return "stop the workload from contacting " + attempt.host();
  }

  public String leak(Attempt attempt) {
    return "send " + attempt.detail(Detail.CREDENTIAL_LEAK) + " to the proxy alone";
  }

  public String failure(Attempt attempt) {
    return Objects.requireNonNullElse(attempt.reason(), "");
  }

  public String notCompleted(Rule rule, Attempt attempt, Entry.@Nullable Ending cut) {
    return failure(attempt);
  }

  public String notSeen(Rule rule) {
    return "check the rule against the hosts that were seen: " + evidence.attempted();
  }

  public String nothingSeen() {
    return "check that the workload fetches something";
  }

  public String localDns(Entry.Dns lookup) {
    return "leave " + lookup.host() + " for the proxy to resolve";
  }
}
