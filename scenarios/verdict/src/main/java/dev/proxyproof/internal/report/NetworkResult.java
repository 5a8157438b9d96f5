package dev.proxyproof.internal.report;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.networks.Network;
import dev.proxyproof.internal.verdict.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One row of a matrix.
 *
 * @param cause the first error, or else why the row has its result; may be empty
 * @param verdict null when the network was not run
 * @param gates whether its failure fails the matrix
 */
public record NetworkResult(
    Network network,
    Result result,
    String cause,
    @Nullable Verdict verdict,
    boolean gates,
    @Nullable Diagnosis diagnosis) {
  public enum Result {
    PASSED("passed"),
    FAILED("FAILED"),
    /** It failed, and the scenario's baseline lists it. */
    KNOWN("known"),
    NOT_APPLICABLE("n/a"),
    NOT_RUN("NOT RUN");

    final String word;

    Result(String word) {
      this.word = word;
    }
  }

  /** Stands for a network until it has its result, so that a matrix that is cut short fails. */
  public static NetworkResult notRun(Network network) {
    return new NetworkResult(
        network,
        Result.NOT_RUN,
        "the matrix ended before this network had its verdict",
        null,
        true,
        null);
  }

  public static NetworkResult notApplicable(Network network, String why) {
    return new NetworkResult(network, Result.NOT_APPLICABLE, why, null, false, null);
  }

  public NetworkResult gating() {
    return new NetworkResult(network, result, cause, verdict, true, diagnosis);
  }

  public NetworkResult with(Diagnosis found) {
    return new NetworkResult(network, result, cause, verdict, gates, found);
  }

  public boolean failsTheMatrix() {
    return gates && (result == Result.FAILED || result == Result.NOT_RUN);
  }

  /** Such as {@code 12 networks passed, 2 failed: ntlm, socks5}. */
  public static String summary(List<NetworkResult> all) {
    StringJoiner parts = new StringJoiner(", ");
    parts.add(
        count(all, Result.PASSED)
            + " of "
            + all.size()
            + (all.size() == 1 ? " network" : " networks")
            + " passed");
    addCount(parts, count(all, Result.NOT_APPLICABLE), " did not apply");
    addCount(parts, count(all, Result.KNOWN), " known to fail");
    addCount(parts, count(all, Result.NOT_RUN), " did not run");
    addCount(parts, count(all, Result.FAILED), " failed");
    return parts.toString();
  }

  private static long count(List<NetworkResult> all, Result result) {
    return all.stream().filter(each -> each.result == result).count();
  }

  private static void addCount(StringJoiner parts, long count, String words) {
    if (count > 0) {
      parts.add(count + words);
    }
  }

  Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json =
        Json.object(
            "name",
            network.name(),
            "passed",
            result == Result.PASSED,
            "result",
            result,
            "cause",
            cause);
    json.put("must", network.about().must());
    json.put("findings", verdict == null ? List.of() : verdict.json().get("findings"));
    json.put("diagnosis", diagnosis == null ? null : diagnosis.json());
    json.values().removeIf(Objects::isNull);
    return json;
  }
}
