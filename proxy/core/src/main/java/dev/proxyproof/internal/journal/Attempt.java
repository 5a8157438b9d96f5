package dev.proxyproof.internal.journal;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request, a tunnel or a bare connection.
 *
 * @param host null when a connection to the proxy never named a target
 * @param port 0 when unknown
 * @param status 0 when nothing was answered
 * @param connectionId ties requests to the tunnel or connection that carried them
 * @param stack the frames that dialled, the user's first; only in-JVM capture has them
 * @param process only the sandbox can know it
 */
public record Attempt(
    long seq,
    Instant time,
    Kind kind,
    Route route,
    @Nullable String host,
    int port,
    @Nullable String scheme,
    @Nullable String method,
    @Nullable String path,
    int status,
    Outcome outcome,
    @Nullable String reason,
    @Nullable String service,
    @Nullable String clientAddress,
    @Nullable String connectionId,
    @Nullable String userAgent,
    Map<Detail, String> details,
    List<String> stack,
    @Nullable ClientProcess process)
    implements Entry {

  /** The {@code service} of the site's PAC file. */
  public static final String PAC_SERVICE = "pac";

  private static final List<String> PAC_PATHS = List.of("/wpad.dat", "/proxy.pac");

  /** The {@code service} of the site's time servers. */
  public static final String TIME_SERVICE = "ntp";

  public enum Kind {
    REQUEST,
    TUNNEL,
    CONNECTION
  }

  public @Nullable String detail(Detail detail) {
    return details.get(detail);
  }

  /** As {@link Detail#PROTOCOL} has it; requests and tunnels are {@code tcp}. */
  public String protocol() {
    return details.getOrDefault(Detail.PROTOCOL, "tcp");
  }

  public boolean has(Cause cause) {
    return EnumNames.of(cause).equals(detail(Detail.CAUSE));
  }

  /** The {@code seq} of the entry that stood in for this one while it had no answer, or 0. */
  public long replaces() {
    String seq = detail(Detail.REPLACES);
    return seq != null && seq.matches("\\d{1,18}") ? Long.parseLong(seq) : 0;
  }

  /** This as an attempt at another of its hosts. */
  public Attempt at(@Nullable String other) {
    return with(other, details, userAgent, stack, process);
  }

  /** How many attempts this entry stands for: one, except at the end of a burst of packets. */
  public long count() {
    String packets = detail(Detail.PACKETS);
    return packets != null && packets.matches("[1-9]\\d{0,14}") ? Long.parseLong(packets) : 1;
  }

  /** This with what was learnt of its sender later. */
  public Attempt sentBy(@Nullable String agent, List<String> frames) {
    return with(host, details, agent, frames, process);
  }

  public Attempt sentBy(@Nullable ClientProcess sender) {
    return with(host, details, userAgent, stack, sender);
  }

  public Attempt with(Detail detail, String value) {
    Map<Detail, String> more = new EnumMap<>(Detail.class);
    more.putAll(details);
    more.put(detail, value);
    return with(host, more, userAgent, stack, process);
  }

  private Attempt with(
      @Nullable String target,
      Map<Detail, String> known,
      @Nullable String agent,
      List<String> frames,
      @Nullable ClientProcess sender) {
    return new Attempt(
        seq,
        time,
        kind,
        route,
        target,
        port,
        scheme,
        method,
        path,
        status,
        outcome,
        reason,
        service,
        clientAddress,
        connectionId,
        agent,
        known,
        frames,
        sender);
  }

  /** Whether it asked one of the network's own time servers, and was told the time. */
  public boolean gotTime() {
    return outcome == Outcome.SERVED && TIME_SERVICE.equals(service);
  }

  /** Whether it got the 404 of a host that nothing in the scenario serves. */
  public boolean isUnserved() {
    return status == 404 && "stand-in".equals(service);
  }

  /** Whether it only asks which route to take: a read of the PAC file, or a connection for one. */
  public boolean isPacLookup() {
    if (!PAC_SERVICE.equals(service)) {
      return false;
    }
    return switch (kind) {
      case REQUEST ->
          ("GET".equals(method) || "HEAD".equals(method))
              && path != null
              && PAC_PATHS.contains(path);
      case TUNNEL -> isAnswered();
      case CONNECTION -> has(Cause.SILENT);
    };
  }

  /**
   * Go dials for each parallel request, and drops what it turns out not to need, even within the
   * handshake. When it refuses a certificate, it sends an alert.
   */
  public boolean isSpareHandshake() {
    return has(Cause.UNTRUSTED_CA)
        && detail(Detail.ALERT) == null
        && String.valueOf(userAgent).startsWith("Go-http-client/");
  }

  /** Whether a simulator or an upstream stood behind it. */
  public boolean isAnswered() {
    return outcome == Outcome.SERVED || outcome == Outcome.FORWARDED;
  }
}
