package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.journal.AttemptDraft;
import dev.proxyproof.internal.journal.Cause;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Destination;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.tls.Authority;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** The server's side of one TLS handshake: picks the certificate and ALPN, and keeps the facts. */
public final class TlsHandshake extends X509ExtendedKeyManager {
  private static final String ALIAS = "server";

  /**
   * The launcher runs the JVM so. AES then gets no CPU instructions; ChaCha20 is three times as
   * fast.
   */
  private static final boolean C1_COMPILER_ONLY =
      System.getProperty("java.vm.info", "").contains("emulated-client");

  final boolean intercepting;
  private final ClientConnection connection;

  private final EngineSettings settings;
  private final Authority issuer;
  private final List<String> names;
  private final Set<Authority.Trait> traits;
  private Authority.@Nullable Identity shown;
  private @Nullable String sni;
  private @Nullable List<String> offered;
  private @Nullable String chosen;
  private @Nullable String clearAlert;
  private boolean done;

  TlsHandshake(ClientConnection connection, EngineSettings settings) {
    this.connection = connection;
    Destination destination = connection.destination();
    Endpoint target = connection.target();
    intercepting =
        destination != null
            && connection.route == Route.PROXY
            && settings.proxy().intercept().covers(destination);
    traits = EnumSet.noneOf(Authority.Trait.class);
    if (intercepting && settings.proxy().intercept().isSloppy()) {
      traits.add(Authority.Trait.NO_KEY_IDENTIFIERS);
    }
    if (destination != null && settings.proxy().revocation()) {
      traits.add(Authority.Trait.REVOCATION_ADDRESSES);
    }
    this.settings = settings;
    issuer = intercepting ? settings.authorities().corporate() : settings.authorities().lab();
    // Inside a tunnel the client checks the certificate against what it asked the proxy for.
    names =
        destination == null
            ? settings.proxyNames()
            : connection.route == Route.PROXY && !destination.dialled().equals(target)
                ? List.of(destination.target().host(), destination.dialled().host())
                : List.of(destination.target().host());
  }

  /** Does the slow part, off the event loop. */
  SSLEngine prepare() throws GeneralSecurityException {
    connection.context.certificates.of(issuer, names, traits);
    // A context of its own resumes no session, so every connection shows its SNI and ALPN.
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[] {this}, new TrustManager[0], null);
    SSLEngine engine = context.createSSLEngine();
    engine.setUseClientMode(false);
    if (C1_COMPILER_ONLY) {
      String[] suites = engine.getEnabledCipherSuites();
      Arrays.sort(suites, Comparator.comparing(suite -> !suite.contains("CHACHA20")));
      engine.setEnabledCipherSuites(suites);
    }
    engine.setHandshakeApplicationProtocolSelector(this::negotiate);
    return engine;
  }

  /** Makes the CA and loads the TLS classes, so that the first handshake need not wait. */
  public static SSLEngine warmUp(Authority issuer) throws GeneralSecurityException {
    issuer.prepare();
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(new KeyManager[0], new TrustManager[0], null);
    return context.createSSLEngine();
  }

  SslHandler start(SSLEngine engine) {
    connection.startTls(this);
    SslHandler handler =
        new SslHandler(engine) {
          @Override
          public void channelRead(ChannelHandlerContext context, Object message) throws Exception {
            if (!done && message instanceof ByteBuf bytes) {
              clearAlert = TlsAlerts.inClear(bytes);
            }
            super.channelRead(context, message);
          }
        };
    handler.setHandshakeTimeoutMillis(Limits.HANDSHAKE.toMillis());
    handler
        .handshakeFuture()
        .addListener(
            result -> {
              done = result.isSuccess();
              if (!done) {
                String alert = clearAlert == null ? TlsAlerts.behind(result.cause()) : clearAlert;
                connection.record(failure(result.cause()).detail(Detail.ALERT, alert));
              }
            });
    return handler;
  }

  private AttemptDraft failure(Throwable cause) {
    String detail =
        cause.getMessage() == null
            ? ""
            : ": " + cause.getMessage().replaceFirst(": \\p{XDigit}{16,}.*", "");
    // TLS 1.3 clients refuse a certificate with an alert, with one that cannot be decrypted, or by
    // leaving.
    if (shown != null && !(cause instanceof SslHandshakeTimeoutException)) {
      return connection
          .draft(Outcome.TLS_FAILED, "the client left the handshake after seeing the certificate")
          .cause(
              lacksProtocol() && !detail.matches(".*(certificate|unknown_ca).*")
                  ? Cause.ALPN_MISMATCH
                  : Cause.UNTRUSTED_CA);
    }
    return connection.draft(Outcome.TLS_FAILED, "the TLS handshake failed" + detail);
  }

  /** The empty string goes on without ALPN, as a proxy that knows only HTTP/1.1 would. */
  private String negotiate(SSLEngine engine, List<String> protocols) {
    readServerName(engine);
    Destination destination = connection.destination();
    boolean http2 =
        destination != null
            && settings.proxy().http2()
            && (intercepting || settings.policy().simulated(destination).service().speaksHttp2());
    offered = protocols;
    chosen =
        http2 && protocols.contains("h2")
            ? "h2"
            : protocols.contains("http/1.1") ? "http/1.1" : null;
    return chosen == null ? "" : chosen;
  }

  /** TLS 1.3 asks for the protocol first, and TLS 1.2 for the certificate. Both need the name. */
  private void readServerName(SSLEngine engine) {
    for (SNIServerName name :
        ((ExtendedSSLSession) engine.getHandshakeSession()).getRequestedServerNames()) {
      sni = Hosts.normalize(new String(name.getEncoded(), US_ASCII));
      connection.name(sni);
    }
  }

  boolean isHttp2() {
    return "h2".equals(chosen);
  }

  private boolean lacksProtocol() {
    return offered != null && chosen == null;
  }

  void describe(AttemptDraft draft) {
    Endpoint target = connection.target();
    if (target != null) {
      draft
          .scheme("https")
          .detail(Detail.CA, intercepting ? "corporate" : "lab")
          .detail(Detail.SNI, target.host().equals(sni) ? null : sni)
          .detail(Detail.ALPN_OFFERED, offered == null ? null : String.join(",", offered))
          .detail(Detail.ALPN, chosen);
    }
  }

  /** Adds what the handshake says about a connection that carried no request. */
  AttemptDraft explainSilence(AttemptDraft draft) {
    if (!done) {
      return draft.reason("its TLS handshake had not ended");
    }
    return lacksProtocol()
        ? draft
            .reason("none of the protocols that it offered was negotiated")
            .cause(Cause.ALPN_MISMATCH)
        : draft;
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal[] issuers, SSLEngine engine) {
    if (!keyType.equals("EC")) {
      return null;
    }
    readServerName(engine);
    List<String> all = new ArrayList<>(names);
    if (sni != null && !all.contains(sni) && Hosts.isValid(sni)) {
      all.add(sni);
    }
    shown = connection.context.certificates.of(issuer, all, traits);
    return ALIAS;
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return Stream.concat(
            Stream.of(Objects.requireNonNull(shown).certificate()), issuer.chain().stream())
        .toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return Objects.requireNonNull(shown).key();
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return null;
  }
}
