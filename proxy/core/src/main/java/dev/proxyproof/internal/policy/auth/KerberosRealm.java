package dev.proxyproof.internal.policy.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.policy.ProxySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;

/**
 * Issues and checks the tickets of the lab's realm (RFC 4120). It holds no state: its keys follow
 * from the user's password, so a ticket outlives a restart of the lab, but not a new password.
 */
final class KerberosRealm {
  private static final int TICKET = 1;
  private static final int AUTHENTICATOR = 2;
  private static final int TICKET_SECRETS = 3;
  private static final int AP_REQ = 14;

  static final int FORWARDABLE = 0x4000_0000;
  static final int RENEWABLE = 0x0080_0000;
  static final int INITIAL = 0x0040_0000;
  static final int PREAUTHENTICATED = 0x0020_0000;

  /** Long enough for any lab, so that no workload has to renew. */
  static final Duration LIFETIME = Duration.ofDays(365);

  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final int USAGE_TICKET = 2;
  private static final int USAGE_TGS_AUTHENTICATOR = 7;
  private static final int USAGE_AUTHENTICATOR = 11;

  /** What a ticket grants. */
  record Grant(List<String> service, KerberosKey key, int flags, Instant start, Instant end) {}

  /** A ticket, and the authenticator that shows that the client has its session key. */
  record Proof(Der ticket, KerberosKey key, Der authenticator) {}

  private final Account account;

  KerberosRealm(ProxySettings.Auth auth) {
    account = new Account(auth);
  }

  String name() {
    return account.realm();
  }

  List<String> user() {
    return List.of(account.auth().user());
  }

  List<String> ticketGrantingService() {
    return List.of("krbtgt", name());
  }

  static Der principal(List<String> name) {
    return Der.fields(nameType(name), name);
  }

  /** A user is of type 1, and a service of type 2. */
  static int nameType(List<String> name) {
    return name.size() == 1 ? 1 : 2;
  }

  static boolean isNow(Instant time) {
    return Duration.between(time, Instant.now()).abs().compareTo(CLOCK_SKEW) <= 0;
  }

  Der ticket(Grant grant) {
    Der noOtherRealms = Der.fields(1, new byte[0]);
    Der secrets =
        Der.fields(
            Der.ofFlags(grant.flags()),
            grant.key().der(),
            name(),
            principal(user()),
            noOtherRealms,
            grant.start(),
            null,
            grant.end());
    KerberosKey key = key(grant.service().get(0));
    return Der.fields(
            5,
            name(),
            principal(grant.service()),
            key.encrypt(secrets.application(TICKET_SECRETS), USAGE_TICKET))
        .application(TICKET);
  }

  /** Checks an AP-REQ that was sent to the proxy. */
  void logIn(byte[] request, LoginHistory history) throws LoginRefused {
    Der authenticator = verify(request, "HTTP", USAGE_AUTHENTICATOR).authenticator();
    byte[] hash = Digests.hash(Digests.SHA_256, authenticator.encoded());
    if (!history.isFirstUse(HexFormat.of().formatHex(hash))) {
      throw new LoginRefused(Login.BAD_TICKET, "the same token was sent before");
    }
  }

  /** Checks the AP-REQ with which a client asks for another ticket. */
  Proof verifyForKdc(byte[] request) throws LoginRefused {
    return verify(request, "krbtgt", USAGE_TGS_AUTHENTICATOR);
  }

  /** Whether an AP-REQ holds a ticket for the proxy, whether or not that is still valid. */
  boolean isForProxy(byte[] request) throws LoginRefused {
    Der ticket = Der.read(request).untag(AP_REQ).get(3).untag(TICKET);
    return key("HTTP").decrypt(ticket.get(3), USAGE_TICKET) != null;
  }

  private Proof verify(byte[] request, String service, int usage) throws LoginRefused {
    Der message = Der.read(request).untag(AP_REQ);
    Der opened = key(service).decrypt(message.get(3).untag(TICKET).get(3), USAGE_TICKET);
    if (opened == null) {
      throw new LoginRefused(
          Login.BAD_TICKET, "it is for another service or realm, or from before a new password");
    }
    Der ticket = opened.untag(TICKET_SECRETS);
    KerberosKey key = KerberosKey.read(ticket.get(1));
    Der authenticator = key.decrypt(message.get(4), usage);
    if (authenticator == null) {
      throw new LoginRefused(Login.BAD_TICKET, "the client does not have its session key");
    }
    if (ticket.get(7).time().plus(CLOCK_SKEW).isBefore(Instant.now())) {
      throw new LoginRefused(Login.BAD_TICKET, "it has expired");
    }
    if (!isNow(authenticator.untag(AUTHENTICATOR).get(5).time())) {
      throw new LoginRefused(Login.CLOCK_SKEW);
    }
    return new Proof(ticket, key, authenticator.untag(AUTHENTICATOR));
  }

  private KerberosKey key(String service) {
    String seed =
        String.join("\0", service, name(), account.auth().user(), account.auth().password());
    return new KerberosKey(
        KerberosKey.AES_256, Digests.hash(Digests.SHA_256, seed.getBytes(UTF_8)));
  }
}
