package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.Authenticator;
import dev.proxyproof.internal.policy.auth.Login;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.stream.Collectors;

/** Checks and records the login of one request to the proxy. */
final class ProxyLogin {
  private ProxyLogin() {}

  /** False means that the client has been answered with 407. */
  static boolean passes(Exchange exchange, ProxySettings.Auth auth) {
    RequestHead head = exchange.head;
    Authenticator.Result result =
        exchange
            .connection
            .authenticator(auth)
            .authenticate(
                head.header(HttpHeaderNames.PROXY_AUTHORIZATION),
                head.method(),
                head.request().uri());
    AttemptDraft draft =
        exchange
            .recorder
            .draft
            .detail(Detail.AUTH, EnumNames.of(result.login()))
            .detail(Detail.AUTH_SCHEME, result.scheme())
            .detail(Detail.AUTH_MECHANISM, result.mechanism());
    if (result.login() == Login.OK) {
      exchange.user = auth.user();
      draft.detail(Detail.USER, auth.user());
      return true;
    }
    draft.detail(
        Detail.AUTH_OFFERED,
        auth.schemes().stream().map(EnumNames::of).collect(Collectors.joining(",")));
    if (result.login() == Login.BEGUN) {
      exchange.keepAliveIfAsked();
    }
    exchange.refuse(result.rejection(), result.offers());
    return false;
  }
}
