package dev.proxyproof.internal.journal;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An attempt while its facts are being gathered. One thread at a time uses it. */
public final class AttemptDraft implements Journal.Stamper<Attempt> {
  /** Longer client text is cut, so that no client can bloat the journal. */
  private static final int MAX_TEXT = 1024;

  private final Route route;
  private final Map<Detail, String> details = new EnumMap<>(Detail.class);
  private final Attempt.Kind kind;
  private @Nullable Endpoint target;
  private @Nullable String scheme;
  private @Nullable String method;
  private @Nullable String path;
  private int status;
  private Outcome outcome = Outcome.ABORTED;
  private @Nullable String reason;
  private @Nullable String service;
  private @Nullable String clientAddress;
  private @Nullable String connectionId;
  private @Nullable String userAgent;
  private List<String> stack = List.of();
  private @Nullable ClientProcess process;

  public AttemptDraft(Attempt.Kind kind, Route route) {
    this.kind = kind;
    this.route = route;
  }

  public AttemptDraft target(@Nullable Endpoint value) {
    target = value;
    return this;
  }

  /** Sets the target, with its address and aliases. */
  public AttemptDraft destination(@Nullable Destination value) {
    if (value == null) {
      return this;
    }
    List<String> aliases = value.aliases();
    if (route == Route.PROXY && value.certain().size() > 1) {
      // This tells it from an address that the proxy chose, which no rule judges.
      aliases = List.of(value.dialled().host());
    }
    details.remove(Detail.ALIASES);
    return target(value.target())
        .detail(Detail.ADDRESS, value.address())
        .detail(Detail.ALIASES, aliases.isEmpty() ? null : String.join(",", aliases));
  }

  public AttemptDraft scheme(@Nullable String value) {
    scheme = value;
    return this;
  }

  public AttemptDraft method(@Nullable String value) {
    method = cut(value);
    return this;
  }

  /** The path without its query. */
  public AttemptDraft path(@Nullable String value) {
    path = value;
    return this;
  }

  public AttemptDraft status(int value) {
    status = value;
    return this;
  }

  public AttemptDraft outcome(Outcome value) {
    outcome = value;
    return this;
  }

  public AttemptDraft reason(@Nullable String value) {
    reason = cut(value);
    return this;
  }

  public AttemptDraft service(@Nullable String value) {
    service = value;
    return this;
  }

  public AttemptDraft clientAddress(@Nullable String value) {
    clientAddress = value;
    return this;
  }

  public AttemptDraft connectionId(@Nullable String value) {
    connectionId = value;
    return this;
  }

  public AttemptDraft userAgent(@Nullable String value) {
    userAgent = cut(value);
    return this;
  }

  public AttemptDraft stack(List<String> frames) {
    stack = frames;
    return this;
  }

  public AttemptDraft process(@Nullable ClientProcess value) {
    process = value;
    return this;
  }

  public AttemptDraft detail(Detail detail, @Nullable String value) {
    if (value != null) {
      // Aliases come from the scenario, and a rule must see every one.
      details.put(detail, detail == Detail.ALIASES ? value : cut(value));
    }
    return this;
  }

  /** Null takes an earlier cause back. */
  public AttemptDraft cause(@Nullable Cause cause) {
    details.compute(Detail.CAUSE, (key, old) -> cause == null ? null : EnumNames.of(cause));
    return this;
  }

  @Override
  public Attempt stamp(long seq, Instant time) {
    return new Attempt(
        seq,
        time,
        kind,
        route,
        target == null ? null : target.host(),
        target == null ? 0 : target.port(),
        scheme,
        method,
        path,
        status,
        outcome,
        reason,
        service,
        clientAddress,
        connectionId,
        userAgent,
        details.isEmpty() ? Map.of() : Collections.unmodifiableMap(new EnumMap<>(details)),
        stack,
        process);
  }

  private static @Nullable String cut(@Nullable String text) {
    return text == null || text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "…";
  }
}
