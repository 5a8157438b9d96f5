package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.net.HostPattern;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One entry of a scenario's {@code known}: a finding that is shown, and does not fail. */
public record KnownFinding(
    @Key("The finding's code. Without one, the networks that it names may fail in any way.")
        @Nullable FindingCode code,
    @Key("The hosts that it is known for.") List<HostPattern> host,
    @Key("Only attempts by this protocol, such as tcp or udp.") @Nullable String protocol,
    @Key("Only in these networks of a matrix.") List<String> network,
    @Key("Why it is accepted for now.") @Nullable String reason) {

  /** These say that the run itself cannot be trusted. */
  private static final Map<FindingCode, String> DISCREDITING =
      Map.of(
          FindingCode.JOURNAL_INCOMPLETE,
          "nothing excuses a journal with a gap",
          FindingCode.INVALID_CONFIG,
          "nothing runs with such a config; mend it, or use reproduces",
          FindingCode.BLIND_SPOT,
          "set allowBlindSpots: true in its place");

  /** These are accepted in another way, or not one by one. */
  private static final Map<FindingCode, String> ACCEPTED_OTHERWISE =
      Map.of(
          FindingCode.WORKLOAD_FAILED,
          "set run.exit in its place",
          FindingCode.NODE_MISSING,
          "take the node out of kubernetes.nodes in its place",
          FindingCode.HANDLER_FAILED,
          "mend the handler, or have it return an error's status",
          FindingCode.CHILD_PROCESS,
          "list its program under run.children.ignore in its place",
          FindingCode.REFUSAL_IGNORED,
          "name the network alone, without a code",
          FindingCode.KNOWN_FIXED,
          "remove the entry that it names");

  public KnownFinding {
    if (code == null && (network.isEmpty() || !host.isEmpty() || protocol != null)) {
      throw new BadInput(
          "a known finding needs its 'code', like {code: bypass, host: a.example.com}");
    }
    if (code != null && !canBeKnown(code)) {
      throw BadInput.under(
          "code",
          EnumNames.of(code)
              + " cannot be known; "
              + DISCREDITING.getOrDefault(code, ACCEPTED_OTHERWISE.get(code)));
    }
    if (protocol != null) {
      protocol = Expectation.protocol(protocol);
    }
    if (code != null
        && (host.isEmpty() || host.stream().anyMatch(HostPattern::isCatchAll))
        && needsHost(code)) {
      throw BadInput.under(
          "code", "name its host, or this would excuse every new " + EnumNames.of(code) + " too");
    }
  }

  /** Whether it is about such findings, on the hosts that it lists. */
  public boolean covers(FindingCode found, @Nullable String foundProtocol) {
    return code == found
        && (protocol == null || protocol.equals(Objects.requireNonNullElse(foundProtocol, "tcp")));
  }

  public static boolean canBeKnown(FindingCode code) {
    return !discreditsRun(code) && !ACCEPTED_OTHERWISE.containsKey(code);
  }

  /**
   * Whether it says that the run itself cannot be trusted, so that not even a known network excuses
   * it.
   */
  public static boolean discreditsRun(FindingCode code) {
    return DISCREDITING.containsKey(code);
  }

  /** The others are about a client or the run, whichever hosts it fetches from. */
  public static boolean needsHost(FindingCode code) {
    return code != FindingCode.ASSISTED
        && code != FindingCode.ENDED_EARLY
        && code != FindingCode.UNREADABLE_REQUEST;
  }
}
