package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.engine.fault.FaultSchedule;
import dev.proxyproof.internal.engine.upstream.NextHop;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.http.UpstreamTap;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.ServerUrl;
import dev.proxyproof.internal.policy.Decision;
import dev.proxyproof.internal.policy.NetworkSettings;
import dev.proxyproof.internal.policy.Policy;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.Rejection;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a request through the login, the {@link Policy} and the faults to whoever answers it. */
final class Dispatcher {
  private final Exchange exchange;
  private final RequestHead head;
  private final ClientConnection connection;
  private final ProxySettings proxy;
  private final Destination destination;

  private Dispatcher(Exchange exchange, Destination destination) {
    this.exchange = exchange;
    this.destination = destination;
    head = exchange.head;
    connection = exchange.connection;
    proxy = exchange.settings.proxy();
  }

  static void dispatch(Exchange exchange) {
    Rejection problem = exchange.head.problem();
    if (problem != null) {
      exchange.refuse(problem);
    } else {
      new Dispatcher(exchange, Objects.requireNonNull(exchange.destination)).start();
    }
  }

  private void start() {
    if (connection.isSilenced()) {
      exchange.recorder.draft.detail(Detail.FAULT, "idleCut");
      exchange.hang("it was sent on a connection that had been forgotten");
    } else if (connection.target() == null) {
      afterFaults(FaultSchedule.Moment.ARRIVAL, this::askProxy);
    } else if (connection.refusal != null) {
      act(connection.refusal);
    } else if (!blockByName()) {
      act(exchange.settings.policy().destination(destination, connection.route));
    }
  }

  /** A connection to a shared address was let in for any of its names. Each request means one. */
  private boolean blockByName() {
    if (connection.route == Route.PROXY
        || head.isBare()
        || Objects.requireNonNull(connection.destination()).aliases().isEmpty()) {
      return false;
    }
    NetworkSettings.Direct treatment = exchange.settings.network().treatment(destination);
    if (treatment == NetworkSettings.Direct.OPEN) {
      return false;
    }
    exchange.hang(Outcome.BLOCKED, exchange.settings.network().whyBlocked(destination));
    if (treatment == NetworkSettings.Direct.BLOCKED) {
      connection.drop(Entry.Ending.ABORTED);
    }
    return true;
  }

  private void askProxy() {
    Decision pacFile =
        exchange
            .settings
            .policy()
            .pacFile(destination.target(), head.path(), connection.listener());
    if (pacFile != null) {
      act(pacFile);
    } else if (connection.bySocks) {
      exchange.user = connection.user();
      exchange.recorder.draft.detail(
          Detail.AUTH, exchange.user == null ? null : EnumNames.of(Login.OK));
      decide(Policy.Access.SOCKS);
    } else if (proxy.tls() && connection.handshake() == null) {
      exchange.refuse(
          Rejection.malformed(
                  400,
                  "this proxy listens on TLS, and was sent plain text; use an https:// proxy URL")
              .because(Cause.PLAIN_TO_TLS_PROXY));
    } else if (proxy.auth() == null || ProxyLogin.passes(exchange, proxy.auth())) {
      decide(
          head.isConnect()
              ? Policy.Access.TUNNEL
              : head.scheme().equals("https") ? Policy.Access.HTTPS_URL : Policy.Access.HTTP_URL);
    }
  }

  private void decide(Policy.Access access) {

    act(
        exchange
            .settings
            .policy()
            .decide(destination, exchange.user, access, connection.listener()));
  }

  private void act(Decision decision) {
    if (decision instanceof Decision.Refuse refuse) {
      exchange.refuse(refuse.rejection());
    } else if (decision instanceof Decision.RefuseWithReply refuse) {
      exchange.recorder.draft.detail(Detail.RULE, refuse.rule());
      SimulatorResponder.reply(exchange, refuse.reply(), Outcome.DENIED, refuse.reason());
    } else if (decision instanceof Decision.RefuseInTunnel refuse) {
      connection.refusal = refuse.refusal();
      exchange.recorder.draft.detail(Detail.RULE, refuse.refusal().rule());
      Tunnel.open(exchange, null);
    } else {

      FaultSchedule.Moment tunnel =
          head.isBare() || (relayHop(decision) != null && !proxy.intercept().covers(destination))
              ? FaultSchedule.Moment.OPAQUE_TUNNEL
              : FaultSchedule.Moment.READABLE_TUNNEL;
      afterFaults(head.isConnect() ? tunnel : FaultSchedule.Moment.REQUEST, () -> passOn(decision));
    }
  }

  /** Goes on at once, unless a fault applies. Then the fault decides whether and when. */
  private void afterFaults(FaultSchedule.Moment moment, Runnable next) {
    FaultSchedule.Strike strike =
        connection.context.faults.pick(
            moment, connection.route, destination, head.isBare() ? "" : head.method(), head.path());
    if (strike == null) {
      next.run();
    } else {
      exchange.recorder.draft.detail(Detail.FAULT, strike.fault().name());
      exchange.recorder.draft.detail(Detail.FAULT_RULE, Integer.toString(strike.rule() + 1));
      strike.fault().apply(new FaultedExchange(exchange, next));
    }
  }

  /** The real server that gets the client's own bytes, or null if a tunnel ends in the lab. */
  private @Nullable NextHop relayHop(Decision decision) {
    if (decision instanceof Decision.Serve serve) {
      ServerUrl forward = serve.service().forward(serve.host());
      return forward != null && forward.isTcp()
          ? NextHop.asSite(forward, serve.host(), head.scheme())
          : null;
    }
    return NextHop.upstream(((Decision.Dial) decision).host(), head.scheme(), proxy);
  }

  private void passOn(Decision decision) {
    Service service = decision instanceof Decision.Serve serve ? serve.service() : null;
    Endpoint target =
        decision instanceof Decision.Serve serve ? serve.host() : ((Decision.Dial) decision).host();
    ServerUrl forward = service == null ? null : service.forward(target);
    exchange.recorder.draft.service(service == null ? null : service.name());
    NextHop hop = relayHop(decision);
    UpstreamTap tap = service == null ? connection.context.tap : null;
    if (head.isConnect()) {
      // A tapped tunnel ends in the lab, so that none of its requests is relayed unseen.
      Tunnel.open(exchange, tap == null ? hop : null);
    } else if (connection.isReadByProxy() && HopByHop.maxForwards(head.request()) == 0) {
      String reason = "Max-Forwards is 0, so the proxy answers";
      exchange.refuse(new Rejection(200, Outcome.DENIED, "proxy_internal_response", reason));
    } else if (hop != null) {
      ForwardingResponder.relay(exchange, hop, tap);
    } else if (forward != null) {
      ForwardingResponder.forward(exchange, forward);
    } else {
      SimulatorResponder.start(
          exchange,
          target,
          Outcome.SERVED,
          request ->
              Objects.requireNonNull(service).handle(connection.context.observer.apply(request)));
    }
  }
}
