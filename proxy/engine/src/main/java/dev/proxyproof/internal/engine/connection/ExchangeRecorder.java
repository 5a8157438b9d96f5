package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.CredentialLeaks;
import dev.proxyproof.internal.policy.auth.LoginHistory;
import dev.proxyproof.journal.Outcome;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An exchange's entries: its attempt, written before the client has an answer, and its close. */
final class ExchangeRecorder {
  private enum State {
    /** The journal does not know of it. A drain waits. */
    UNRECORDED,
    /** A drain has written an entry that stands in until there is an answer. */
    INTERIM,
    /** The response is being sent. A drain waits for its close entry. */
    SENDING,
    /** It has its attempt, and may last for ever: a tunnel, a hang or a long response. */
    RECORDED
  }

  private static final Pattern TOKEN_REALM = Pattern.compile("(?i)\\brealm=\"(https?://[^\"]+)\"");

  final AttemptDraft draft;
  long bytesIn;
  long bytesOut;
  private final Journal journal;
  private final LoginHistory logins;
  private final ClientConnection connection;
  private final boolean bare;
  private final long began = System.nanoTime();
  private long seq;
  private long respondedAt;
  private State state = State.UNRECORDED;

  ExchangeRecorder(
      RequestReader reader,
      RequestHead head,
      @Nullable Destination destination,
      EngineSettings settings) {
    journal = settings.journal();
    logins = reader.connection.context.logins;
    connection = reader.connection;
    HttpRequest request = head.request();
    bare = head.isBare();
    if (bare) {
      draft = reader.connection.draft(Attempt.Kind.CONNECTION).detail(Detail.PROTOCOL, "tcp");
      return;
    }
    if (RequestDecoder.isUnreadable(request)) {
      draft = reader.connection.draft(Outcome.MALFORMED, "");
      return;
    }
    draft =
        reader
            .connection
            .draft(head.isConnect() ? Attempt.Kind.TUNNEL : Attempt.Kind.REQUEST)
            .destination(destination)
            .scheme(head.isConnect() ? null : head.scheme())
            .method(head.method())
            .path(head.path())
            .userAgent(text(head.header(HttpHeaderNames.USER_AGENT)))
            .detail(Detail.HTTP_VERSION, httpVersion(reader, head))
            .detail(Detail.UPGRADE, RequestHead.upgrade(request))
            .detail(Detail.HOST_HEADER, differingHost(head, destination))
            .detail(Detail.CREDENTIAL_LEAK, leak(head, reader.connection, settings.proxy().auth()));
  }

  private static @Nullable String httpVersion(RequestReader reader, RequestHead head) {
    if (reader.connection.bySocks && reader.connection.target() == null) {
      return null;
    }
    return reader.isStream() ? "HTTP/2" : head.request().protocolVersion().text();
  }

  /** Netty reads a header as Latin-1, and programs write it in UTF-8. */
  private static @Nullable String text(@Nullable String header) {
    return header == null ? null : RequestHead.asSent(header);
  }

  private static @Nullable String differingHost(
      RequestHead head, @Nullable Destination destination) {
    String host = head.requestedAuthority();
    if (host == null || destination == null || host.equals(head.authority())) {
      return null;
    }
    Endpoint named = Endpoint.parse(host, destination.target().port());
    return named != null && named.host().equals(destination.target().host())
        ? null
        : Urls.redact(host);
  }

  /** The header in which the proxy's credentials are on their way to an origin. */
  private static @Nullable String leak(
      RequestHead head, ClientConnection connection, ProxySettings.@Nullable Auth auth) {
    if (connection.target() != null && head.header(HttpHeaderNames.PROXY_AUTHORIZATION) != null) {
      return "Proxy-Authorization";
    }
    if (auth == null || head.isConnect()) {
      return null;
    }
    String sent = head.header(HttpHeaderNames.AUTHORIZATION);
    return sent != null
            && CredentialLeaks.isIn(sent, head.method(), auth, connection.context.logins)
        ? "Authorization"
        : null;
  }

  void responding(HttpResponse response, Outcome outcome) {
    describe(response);
    seq =
        connection.appendBeforeFlush(journal, connection.withProcess(draft.outcome(outcome))).seq();
    state = State.SENDING;
    respondedAt = System.nanoTime();
  }

  void answered(HttpResponse response, Outcome outcome) {
    describe(response);
    write(outcome);
  }

  private void describe(HttpResponse response) {
    if (response.status().code() == 401) {
      response
          .headers()
          .getAll(HttpHeaderNames.WWW_AUTHENTICATE)
          .forEach(challenge -> CredentialLeaks.noteChallenge(challenge, logins));
    }
    String location = text(response.headers().get(HttpHeaderNames.LOCATION));
    draft
        .status(bare ? 0 : response.status().code())
        .detail(Detail.CONTENT_TYPE, response.headers().get(HttpHeaderNames.CONTENT_TYPE))
        .detail(Detail.REALM, tokenRealm(response))
        .detail(Detail.LOCATION, location == null ? null : Urls.redact(location));
  }

  private static @Nullable String tokenRealm(HttpResponse response) {
    if (response.status().code() != 401) {
      return null;
    }
    Matcher realm =
        TOKEN_REALM.matcher(
            String.join(",", response.headers().getAll(HttpHeaderNames.WWW_AUTHENTICATE)));
    return realm.find() ? Urls.redact(realm.group(1)) : null;
  }

  void write(Outcome outcome) {
    seq = journal.append(connection.withProcess(draft.outcome(outcome))).seq();
    state = State.RECORDED;
  }

  boolean isRecorded() {
    return seq != 0;
  }

  /** Whether a drain that began at this time should wait for it. */
  boolean isAwaited(long drainBegan) {
    return (state == State.UNRECORDED || state == State.SENDING) && began - drainBegan <= 0;
  }

  /**
   * Ends a drain's wait. A request with no answer gets an interim entry, which the answer replaces.
   * A response that outlasted the whole wait may be endless, so later drains do not wait for it.
   */
  void stopAwaiting(long drainBegan) {
    if (state == State.SENDING && respondedAt - drainBegan <= 0) {
      state = State.RECORDED;
    } else if (state == State.UNRECORDED && isAwaited(drainBegan)) {
      state = State.INTERIM;
      draft.outcome(Outcome.ABORTED).reason("it was still unanswered at the verdict");
      long interim = journal.append(connection.withProcess(draft.cause(Cause.UNANSWERED))).seq();
      draft.reason(null).cause(null).detail(Detail.REPLACES, Long.toString(interim));
    }
  }

  /** Notes that the far end of a tunnel has sent something. */
  void replied() {
    journal.append((next, time) -> new Entry.Reply(next, time, seq));
  }

  void handshakeFailed(String reason) {
    journal.event(Entry.Event.HANDSHAKE_FAILED, Map.of("of", Long.toString(seq), "reason", reason));
  }

  void close(Entry.Ending ending) {
    if (state == State.INTERIM) {
      return;
    }
    if (state == State.UNRECORDED) {
      draft.reason(
          switch (ending) {
            case IDLE -> "it was quiet for too long, and was cut before any answer";
            case STOPPED -> "the lab stopped before any answer";
            default -> "the client left before any answer";
          });
      write(Outcome.ABORTED);
    }
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    connection.appendClose(
        journal,
        (next, time) -> new Entry.Close(next, time, seq, bytesIn, bytesOut, millis, ending));
  }
}
