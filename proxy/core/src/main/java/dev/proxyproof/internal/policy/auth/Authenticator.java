package dev.proxyproof.internal.policy.auth;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.policy.AuthScheme;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.Rejection;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Checks the credentials on one client connection. Basic and Digest log in one request. NTLM and
 * Negotiate log in the connection, and may take several requests on it to do so.
 */
public final class Authenticator {
  static final String REALM = "proxyproof";

  /**
   * The answer to one request's credentials.
   *
   * @param scheme the one that the client used, in lower case
   * @param mechanism Digest's algorithm, or what Negotiate carried
   * @param offers the values for Proxy-Authenticate
   */
  public record Result(
      Login login,
      @Nullable String scheme,
      @Nullable String mechanism,
      String reason,
      List<String> offers) {
    public Rejection rejection() {
      return Rejection.loginRequired(reason);
    }
  }

  private final Account account;
  private final LoginHistory history;

  /** NTLM's, from the request before this one. */
  private byte @Nullable [] challenge;

  /** The login that holds for the connection, and the header that made it. */
  private @Nullable Result bound;

  private @Nullable String boundBy;

  public Authenticator(ProxySettings.Auth auth, LoginHistory history) {
    account = new Account(auth);
    this.history = history;
  }

  /** Checks a name and a password that came apart and in the clear, as in SOCKS5. */
  public static Login checkPassword(ProxySettings.Auth auth, byte[] name, byte[] password) {
    return new Account(auth).plain(name, password);
  }

  public ProxySettings.Auth settings() {
    return account.auth();
  }

  /**
   * Answers the connection's next request.
   *
   * @param authorization the request's Proxy-Authorization, or null if it has none
   * @param target as the request line has it
   */
  public Result authenticate(@Nullable String authorization, String method, String target) {
    if (bound != null && (authorization == null || authorization.equals(boundBy))) {
      return bound;
    }
    bound = null;
    byte[] open = challenge;
    challenge = null;
    if (authorization == null) {
      return new Result(Login.ABSENT, null, null, Login.ABSENT.reason(), offers(false));
    }
    AuthHeader header = AuthHeader.parse(authorization);
    try {
      Result result = result(header, step(header, open, method, target));
      if (result.login() == Login.OK
          && (header.is(AuthScheme.NTLM) || header.is(AuthScheme.NEGOTIATE))) {
        bound = result;
        boundBy = authorization;
      }
      return result;
    } catch (LoginRefused e) {
      return new Result(e.login, header.schemeName(), null, e.getMessage(), offers(false));
    }
  }

  private Step step(AuthHeader header, byte @Nullable [] open, String method, String target)
      throws LoginRefused {
    AuthScheme scheme = settings().schemes().stream().filter(header::is).findFirst().orElse(null);
    if (scheme == null) {
      return new Step(Login.OTHER_SCHEME);
    }
    return switch (scheme) {
      case BASIC -> new Step(account.basic(header.token()));
      case DIGEST, DIGEST_SHA256, DIGEST_MD5 -> digest(new DigestResponse(header), method, target);
      case NTLM -> ntlm(header.token(), open);
      case NEGOTIATE -> negotiate(NegotiateToken.read(header.token()), open);
    };
  }

  private Step digest(DigestResponse response, String method, String target) throws LoginRefused {
    boolean offered =
        settings().schemes().stream()
            .anyMatch(scheme -> algorithms(scheme).contains(response.algorithm()));
    return new Step(
        offered ? response.logIn(account, history, method, target) : Login.OTHER_SCHEME,
        response.algorithm().toLowerCase(Locale.ROOT),
        null);
  }

  private Step ntlm(byte[] token, byte @Nullable [] open) throws LoginRefused {
    NtlmMessage message = new NtlmMessage(token);
    if (message.type() == NtlmMessage.NEGOTIATE) {
      byte[] fresh = LoginHistory.randomBytes(8);
      byte[] reply = message.reply(account, fresh);
      challenge = fresh;
      history.addNtlmChallenge(fresh);
      return new Step(Login.BEGUN, null, reply);
    }
    if (message.type() != NtlmMessage.AUTHENTICATE) {
      throw LoginRefused.malformed("a client's NTLM message is of type 1 or 3");
    }
    return new Step(open == null ? Login.OTHER_CONNECTION : message.check(account, open));
  }

  private Step negotiate(NegotiateToken token, byte @Nullable [] open) throws LoginRefused {
    byte[] inner = token.inner();
    if (inner == null) {
      if (token.mechanism() == null) {
        throw LoginRefused.malformed("SPNEGO carries no token");
      }
      return new Step(Login.BEGUN, null, token.reply(null));
    }
    if (NtlmMessage.isNtlm(inner)) {
      Step step = ntlm(inner, open);
      return new Step(
          step.login(), "ntlm", step.reply() == null ? null : token.reply(step.reply()));
    }
    new KerberosRealm(settings()).logIn(NegotiateToken.kerberosRequest(inner), history);
    return new Step(Login.OK, "kerberos", null);
  }

  private Result result(AuthHeader header, Step step) {
    Login login = step.login();
    List<String> offers = List.of();
    if (step.reply() != null) {
      AuthScheme scheme = header.is(AuthScheme.NTLM) ? AuthScheme.NTLM : AuthScheme.NEGOTIATE;
      offers = List.of(scheme.token() + " " + Base64.getEncoder().encodeToString(step.reply()));
    } else if (login != Login.OK) {
      offers = offers(login == Login.STALE);
    }
    return new Result(login, header.schemeName(), step.mechanism(), login.reason(), offers);
  }

  private List<String> offers(boolean stale) {
    List<String> offers = new ArrayList<>();
    for (AuthScheme scheme : settings().schemes()) {
      switch (scheme) {
        case BASIC -> offers.add("Basic realm=\"" + REALM + "\"");
        case NTLM, NEGOTIATE -> offers.add(scheme.token());
        case DIGEST, DIGEST_SHA256, DIGEST_MD5 -> {
          String nonce = history.newNonce();
          algorithms(scheme).forEach(it -> offers.add(DigestResponse.challenge(it, nonce, stale)));
        }
      }
    }
    return offers;
  }

  private static List<String> algorithms(AuthScheme scheme) {
    return switch (scheme) {
      case DIGEST -> List.of(Digests.SHA_256, Digests.MD5);
      case DIGEST_SHA256 -> List.of(Digests.SHA_256);
      case DIGEST_MD5 -> List.of(Digests.MD5);
      case BASIC, NTLM, NEGOTIATE -> List.of();
    };
  }
}
