package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.policy.AuthScheme;
import dev.proxyproof.internal.policy.auth.Login;
import dev.proxyproof.journal.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What to do about a 407: what the proxy offered, what the client sent, and the next step. */
final class LoginRemedy {
  private static final String SET_CLOCK = "correct the client's clock";

  private final Attempt attempt;
  private final List<String> offered;

  /** How this client comes to answer a challenge, where that is known. */
  private final @Nullable String clientAdvice;

  LoginRemedy(Attempt attempt, @Nullable String clientAdvice) {
    this.attempt = attempt;
    this.clientAdvice = clientAdvice;
    offered = List.of(detail(Detail.AUTH_OFFERED, "basic").split(","));
  }

  static boolean isFromKdc(Attempt attempt) {
    return attempt.kind() == Attempt.Kind.CONNECTION
        && attempt.outcome() == Outcome.AUTH_REQUIRED
        && "kerberos".equals(attempt.detail(Detail.AUTH_MECHANISM));
  }

  /** The refusal and its remedy, for a finding whose message does not name it. */
  static String ofKdcRefusal(Attempt refusal) {
    return refusal.reason() + "; " + new LoginRemedy(refusal, null).text();
  }

  String text() {
    Login login =
        Objects.requireNonNullElse(
            EnumNames.find(Login.class, detail(Detail.AUTH, "absent")), Login.ABSENT);
    if (isFromKdc(attempt)) {
      return fromKdc(login);
    }
    String offers = offered.stream().map(LoginRemedy::name).collect(Collectors.joining(", "));
    return "the proxy offered " + offers + ", and the client sent " + sent(login);
  }

  private String sent(Login login) {
    String mechanism = attempt.detail(Detail.AUTH_MECHANISM);
    String scheme =
        name(detail(Detail.AUTH_SCHEME, "basic"))
            + (mechanism == null ? "" : " (" + name(mechanism) + ")");
    return switch (login) {
      case OK, ABSENT ->
          "no credentials, and never answered the 407; " + howToAnswer() + md5Advice();
      case OTHER_SCHEME -> scheme + ", so its password was not checked; " + howToChoose();
      case WRONG ->
          scheme
              + " credentials that were wrong; use those of proxy.auth, percent-encoded once in a"
              + " URL, as ${proxy.url} has them";
      case PERCENT_ENCODED ->
          scheme
              + " credentials that were still percent-encoded; decode the proxy URL's user and"
              + " password before they go into Proxy-Authorization";
      case WRONG_DOMAIN ->
          scheme + " with the right password and another domain; give it that of proxy.auth.domain";
      case BEGUN ->
          "the first message of "
              + scheme
              + ", but never answered the challenge; make it repeat the request with its answer,"
              + " on the same connection";
      case OTHER_CONNECTION ->
          "its "
              + scheme
              + " answer on a connection that had no challenge open; NTLM logs in a connection, so"
              + " keep that alive from the first message to the last, and log in anew on each";
      case NTLM_V1 -> "NTLMv1, which is refused; make it use NTLMv2";
      case STALE ->
          scheme
              + " with the right password and a nonce that is used up or unknown; make it count nc"
              + " up, and answer a challenge that says stale=true";
      case BAD_TICKET ->
          scheme + "; " + reason() + "; make a new token for each connection, for the proxy's host";
      case CLOCK_SKEW -> scheme + " with a time that is more than 5 minutes off; " + SET_CLOCK;
      case MALFORMED ->
          scheme + "; " + reason() + "; correct the Proxy-Authorization that it builds";
    };
  }

  private String howToAnswer() {
    if (offered.contains("basic")) {
      return Objects.requireNonNullElse(
          clientAdvice, "put them in the proxy's URL, as ${proxy.url} has them");
    }
    String advice =
        Objects.requireNonNullElse(schemeAdvice(), "it must speak a scheme that the 407 offers");
    return offered.contains("negotiate")
        ? advice + "; for Negotiate it needs the files in KRB5_CONFIG and KRB5CCNAME"
        : advice;
  }

  /** HttpURLConnection reads only the last Digest challenge, which is the one for MD5. */
  private String md5Advice() {
    boolean mayRefuse = String.valueOf(attempt.userAgent()).matches("Java/(19|[2-9]\\d).*");
    return mayRefuse && (offered.contains("digest") || offered.contains("digest-md5"))
        ? "; for Digest, this JDK also needs -Dhttp.auth.digest.reEnabledAlgorithms=MD5"
        : "";
  }

  private String howToChoose() {
    String advice = schemeAdvice();
    return "make it use a scheme that the 407 offers" + (advice == null ? "" : "; " + advice);
  }

  /** For the clients that were tried against each scheme. */
  private @Nullable String schemeAdvice() {
    String product = String.valueOf(attempt.userAgent()).replaceFirst("(?s)/.*", "");
    return switch (product) {
      case "curl" ->
          offered.equals(List.of("negotiate"))
              ? "with curl, give --proxy-user : beside --proxy-anyauth, as it uses its ticket only if it has a user, even an empty one"
              : "with curl, choose --proxy-anyauth, and put the user in the proxy's URL";
      case "git" ->
          "with git, leave http.proxyAuthMethod at anyauth, and put the user in the proxy's URL";
      case "Java-http-client" ->
          offered.contains("basic")
              ? null
              : "java.net.http.HttpClient speaks only Basic, and HttpURLConnection speaks all four";
      case "Java" ->
          offered.equals(List.of("negotiate"))
              ? "with HttpURLConnection, set java.security.krb5.conf to ${kerberos.config}, and"
                  + " give it a ticket or an Authenticator"
              : "with HttpURLConnection, give it an Authenticator";
      default -> null;
    };
  }

  private String fromKdc(Login login) {
    return switch (login) {
      case WRONG -> "give Kerberos the user and the password of proxy.auth";
      case BAD_TICKET ->
          "ask for the ticket by the host name in the proxy's URL, with the cache in"
              + " ${kerberos.cache} or a new one";
      case CLOCK_SKEW -> SET_CLOCK;
      default -> "give the client the Kerberos configuration in ${kerberos.config}";
    };
  }

  private String reason() {
    return String.valueOf(attempt.reason()).replace(" (proxy.auth)", "");
  }

  private String detail(Detail detail, String otherwise) {
    return Objects.requireNonNullElse(attempt.detail(detail), otherwise);
  }

  /** A scheme or a mechanism, as its standard writes it. */
  private static String name(String word) {
    AuthScheme scheme = EnumNames.find(AuthScheme.class, word);
    return switch (word) {
      case "digest-sha256" -> "Digest (SHA-256)";
      case "digest-md5" -> "Digest (MD5)";
      case "kerberos" -> "Kerberos";
      case "bearer" -> "Bearer";
      case "unknown" -> "an unknown scheme";
      default -> scheme == null ? word.toUpperCase(Locale.ROOT) : scheme.token();
    };
  }
}
