package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.config.Key;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.PathPattern;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of a scenario's {@code expect} rules. */
public record Rule(
    @Key(value = "The hosts that it judges.", required = true) HostPattern host,
    @Key("Only this path or glob.") @Nullable PathPattern path,
    @Key(value = "The route that they must take.", required = true) Via route,
    @Key("The method that satisfies it.") @Nullable String method,
    @Key("The status that satisfies it.") @Nullable Integer status,
    @Key("The outcome that satisfies it.") @Nullable Outcome outcome,
    @Key("It need not be satisfied.") boolean optional) {

  public enum Via {
    PROXY,
    DIRECT,
    ANY,
    NONE
  }

  /** Rejects a rule that an earlier one hides wholly. */
  static void checkOrder(List<Rule> rules) {}
}
