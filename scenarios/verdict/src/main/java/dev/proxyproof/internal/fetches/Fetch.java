package dev.proxyproof.internal.fetches;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.Rule;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An attempt, with what the journal later said of it.
 *
 * @param replied whether the far end of a forwarded tunnel sent anything
 * @param ended null while it is open
 * @param sending whether a running lab is still sending its response, which may yet be cut
 * @param handshakeFailure why TLS failed inside a forwarded tunnel, if it visibly did
 */
public record Fetch(
    Attempt attempt,
    boolean replied,
    Entry.@Nullable Ending ended,
    boolean sending,
    @Nullable String handshakeFailure) {
  private static final int SWITCHING_PROTOCOLS = 101;
  private static final int NOT_MODIFIED = 304;
  private static final Rule ANYTHING = Rule.of(HostPattern.parse("*"), Rule.Via.ANY);

  /** An attempt on its own, taken to end well. */
  public static Fetch of(Attempt attempt) {
    return new Fetch(attempt, true, null, false, null);
  }

  /** An open fetch as it stands while the lab runs. */
  Fetch soFar() {
    boolean responding =
        ended == null
            && attempt.kind() == Attempt.Kind.REQUEST
            && attempt.isAnswered()
            && attempt.status() != SWITCHING_PROTOCOLS;
    return new Fetch(attempt, replied, ended, responding, handshakeFailure);
  }

  /** This with what a later entry says of it. */
  Fetch after(Entry later) {
    if (later instanceof Entry.Close close) {
      return new Fetch(
          attempt, replied || close.bytesOut() > 0, close.ended(), false, handshakeFailure);
    }
    return later instanceof Entry.Event failure
        ? new Fetch(attempt, replied, ended, false, failure.fields().getOrDefault("reason", ""))
        : new Fetch(attempt, true, ended, false, handshakeFailure);
  }

  /** Whether it is what the rule asks for. Host, path and route are the caller's to check. */
  public boolean satisfies(Rule rule) {
    Integer status = rule.status();
    if (sending || !rule.matchesAnswer(attempt)) {
      return false;
    }
    if (!attempt.isAnswered()) {
      return rule.outcome() != null || (status != null && status >= 400);
    }
    if (attempt.gotTime()) {
      return status == null;
    }
    if (attempt.kind() != Attempt.Kind.REQUEST) {
      // A CONNECT's 200 comes from the proxy, not from the origin.
      return attempt.outcome() == Outcome.FORWARDED
          && replied
          && !isCut()
          && (status == null || "CONNECT".equals(rule.method()));
    }
    boolean anyStatus = status != null || rule.outcome() != null;
    return !isCut() && (anyStatus || (attempt.status() > 0 && attempt.status() < 400));
  }

  /** Whether it satisfies a rule that asks for nothing special. */
  public boolean isCompleted() {
    return satisfies(ANYTHING);
  }

  /** Whether the client got what it asked for, as far as the lab can tell. */
  public boolean worked() {
    return isCompleted() && handshakeFailure == null;
  }

  /** Whether the client can have had no use of it. */
  public boolean isFailure() {
    return !attempt.isAnswered() || attempt.status() >= 400 || isCut();
  }

  public boolean isRedirect() {
    return attempt.status() / 100 == 3 && attempt.status() != NOT_MODIFIED;
  }

  /** Whether it asks for the icon that a browser looks for by itself. */
  public boolean isBrowserIcon() {
    return "/favicon.ico".equals(attempt.path())
        && String.valueOf(attempt.userAgent()).startsWith("Mozilla/");
  }

  /** How it ended, if that was before it was whole. */
  public Entry.@Nullable Ending cut() {
    return isCut() ? ended : null;
  }

  /** Whether it ended before it was whole. */
  public boolean isCut() {
    if (ended == null || attempt.status() == SWITCHING_PROTOCOLS) {
      return false;
    }
    // Pools keep a tunnel open after its last fetch, so the way that it is left proves nothing.
    return attempt.kind() == Attempt.Kind.REQUEST
        ? ended != Entry.Ending.COMPLETE
        : ended == Entry.Ending.TRUNCATED || ended == Entry.Ending.IDLE;
  }

  /** The host and port, as far as known. */
  public String target() {
    String host = attempt.host();
    if (host == null) {
      return attempt.route() == Route.PROXY ? "(no target named)" : "an unnamed address";
    }
    return attempt.port() == 0 ? host : new Endpoint(host, attempt.port()).toString();
  }

  /** What was tried, such as {@code GET https://example.com/a} or {@code udp 192.0.2.1:123}. */
  public String what() {
    String host = attempt.host();
    if (attempt.kind() != Attempt.Kind.REQUEST || host == null) {

      String how = attempt.outcome() == Outcome.TLS_FAILED ? "TLS to" : attempt.protocol();
      return (attempt.kind() == Attempt.Kind.TUNNEL ? "CONNECT" : how) + " " + target();
    }
    String scheme = Objects.requireNonNullElse(attempt.scheme(), "http");
    return Objects.requireNonNullElse(attempt.method(), "?")
        + " "
        + scheme
        + "://"
        + (attempt.port() == 0 ? host : new Endpoint(host, attempt.port()).authority(scheme))
        + Objects.requireNonNullElse(attempt.path(), "")
        + (attempt.detail(Detail.OPERATION) == null
            ? ""
            : " (" + attempt.detail(Detail.OPERATION) + ")");
  }

  /** What came of it, such as {@code 200}, {@code 403 denied} or {@code 200, truncated}. */
  public String result() {
    String outcome = attempt.has(Cause.SILENT) ? "silent" : EnumNames.of(attempt.outcome());
    if (!attempt.isAnswered()) {
      return attempt.outcome() == Outcome.BLOCKED
          ? "blocked"
          : (attempt.status() == 0 ? "" : attempt.status() + " ") + outcome;
    }
    String cut = ended != null && isCut() ? ", " + EnumNames.of(ended) : "";
    if (attempt.kind() == Attempt.Kind.REQUEST) {
      return attempt.status() + (sending ? ", still being sent" : cut);
    }
    if (attempt.outcome() == Outcome.SERVED) {
      return attempt.gotTime() ? "answered" : "no request";
    }
    return (handshakeFailure != null ? "forwarded, TLS failed" : replied ? "forwarded" : "no reply")
        + cut;
  }
}
