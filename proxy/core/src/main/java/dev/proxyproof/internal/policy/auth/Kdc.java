package dev.proxyproof.internal.policy.auth;

import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.policy.ProxySettings;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The realm's key distribution centre (RFC 4120). It takes the user's password for a first ticket,
 * and that for a ticket for the proxy. The numbers of fields are those of the RFC's section 5.
 */
public final class Kdc {
  /** The largest request, in bytes. */
  public static final int MAX_REQUEST = 64 * 1024;

  private static final int AS_REQ = 10;
  private static final int TGS_REQ = 12;
  private static final int AS_REP_SECRETS = 25;
  private static final int TGS_REP_SECRETS = 26;
  private static final int KRB_ERROR = 30;

  private static final int PA_TGS_REQ = 1;
  private static final int PA_TIMESTAMP = 2;
  private static final int PA_KEY_INFO = 19;

  private static final int USAGE_TIMESTAMP = 1;
  private static final int USAGE_AS_REP = 3;
  private static final int USAGE_TGS_REP = 8;
  private static final int USAGE_TGS_REP_WITH_SUBKEY = 9;

  private static final int UNKNOWN_USER = 6;
  private static final int UNKNOWN_SERVICE = 7;
  private static final int UNKNOWN_CIPHER = 14;
  private static final int WRONG_PASSWORD = 24;
  private static final int PASSWORD_NEEDED = 25;
  private static final int BAD_INTEGRITY = 31;
  private static final int CLOCK_SKEW = 37;
  private static final int GENERIC = 60;

  /** Forwardable, forwarded, proxiable and renewable. Clients check that they got them. */
  private static final int GRANTED_IF_ASKED = 0x7080_0000;

  /**
   * What the client is sent, and why.
   *
   * @param login {@link Login#OK} unless the client is refused for good
   */
  @SuppressWarnings("ArrayRecordComponent") // Replies are never compared.
  public record Reply(byte[] message, Login login, String reason) {}

  private final KerberosRealm realm;
  private final String password;
  private final List<String> proxyNames;

  public Kdc(ProxySettings.Auth auth, List<String> proxyNames) {
    realm = new KerberosRealm(auth);
    password = auth.password();
    this.proxyNames = proxyNames;
  }

  /** It takes some milliseconds where it has to make a key from the password. */
  public Reply answer(byte[] message) {
    try {
      Der request = Der.read(message);
      return request.hasTag(AS_REQ)
          ? firstTicket(request.untag(AS_REQ))
          : furtherTicket(request.untag(TGS_REQ));
    } catch (LoginRefused e) {
      int code =
          switch (e.login) {
            case MALFORMED -> GENERIC;
            case CLOCK_SKEW -> CLOCK_SKEW;
            default -> BAD_INTEGRITY;
          };
      return error(code, e.login, e.getMessage(), null);
    }
  }

  /** The answer to a request that cannot even be read. */
  public Reply malformed(String why) {
    return error(GENERIC, Login.MALFORMED, LoginRefused.malformed(why).getMessage(), null);
  }

  private Reply firstTicket(Der request) throws LoginRefused {
    Der body = request.get(4);
    String user = String.join("/", body.get(1).get(1).texts());
    if (!body.get(2).text().equals(realm.name())) {
      return error(UNKNOWN_USER, Login.WRONG_DOMAIN, "the realm is " + realm.name(), null);
    }
    if (!user.equals(realm.user().get(0))) {
      return error(UNKNOWN_USER, Login.WRONG, "the realm has no such user", null);
    }
    int cipher = cipher(body);
    if (cipher == 0) {
      return error(UNKNOWN_CIPHER, Login.MALFORMED, "the realm has only AES with SHA-1", null);
    }
    String salt = realm.name() + user;
    Der keyInfo =
        Der.fields(null, PA_KEY_INFO, Der.list(List.of(Der.fields(cipher, salt))).encoded());
    byte[] timestamp = preauthentication(request, PA_TIMESTAMP);
    if (timestamp == null) {
      Der methods = Der.list(List.of(keyInfo, Der.fields(null, PA_TIMESTAMP, new byte[0])));
      return error(PASSWORD_NEEDED, Login.OK, "the password is needed", methods.encoded());
    }
    KerberosKey key = KerberosKey.ofPassword(cipher, password, salt);
    Der time = key.decrypt(Der.read(timestamp), USAGE_TIMESTAMP);
    if (time == null) {
      return error(WRONG_PASSWORD, Login.WRONG, "the password is wrong", null);
    }
    if (!KerberosRealm.isNow(time.get(0).time())) {
      throw new LoginRefused(Login.CLOCK_SKEW);
    }
    Instant limit = Instant.now().plus(KerberosRealm.LIFETIME);
    return issue(AS_REQ, body, limit, key, USAGE_AS_REP, List.of(keyInfo));
  }

  private Reply furtherTicket(Der request) throws LoginRefused {
    byte[] ticket = preauthentication(request, PA_TGS_REQ);
    if (ticket == null) {
      throw LoginRefused.malformed("it asks for a ticket, and shows none");
    }
    KerberosRealm.Proof proof = realm.verifyForKdc(ticket);
    Der subkey = proof.authenticator().optional(6);
    return issue(
        TGS_REQ,
        request.get(4),
        proof.ticket().get(7).time(),
        subkey == null ? proof.key() : KerberosKey.read(subkey),
        subkey == null ? USAGE_TGS_REP : USAGE_TGS_REP_WITH_SUBKEY,
        null);
  }

  private Reply issue(
      int type, Der body, Instant limit, KerberosKey key, int usage, @Nullable List<Der> hints)
      throws LoginRefused {
    List<String> service = body.get(3).get(1).texts();
    if (!service.equals(realm.ticketGrantingService()) && !isProxy(service)) {
      String reason =
          "a ticket was asked for %s, and the realm's only service is HTTP/%s"
              .formatted(Secrets.masked(String.join("/", service)), proxyNames.get(0));
      return error(UNKNOWN_SERVICE, Login.BAD_TICKET, reason, null);
    }
    int flags =
        (body.get(0).flags() & GRANTED_IF_ASKED)
            | KerberosRealm.PREAUTHENTICATED
            | (type == AS_REQ ? KerberosRealm.INITIAL : 0);
    // The start of 1970 asks for as long as is allowed.
    Instant asked = body.get(5).time();
    Instant end = asked.isAfter(Instant.EPOCH) && asked.isBefore(limit) ? asked : limit;
    KerberosKey session = KerberosKey.random(cipher(body) == 0 ? key.type() : cipher(body));
    KerberosRealm.Grant grant =
        new KerberosRealm.Grant(service, session, flags, Instant.now(), end);
    Der secrets =
        Der.fields(
                session.der(),
                List.of(Der.fields(0, grant.start())),
                body.get(7),
                null,
                Der.ofFlags(flags),
                grant.start(),
                null,
                end,
                (flags & KerberosRealm.RENEWABLE) == 0 ? null : end,
                realm.name(),
                body.get(3))
            .application(type == AS_REQ ? AS_REP_SECRETS : TGS_REP_SECRETS);
    int replyType = type + 1;
    Der reply =
        Der.fields(
            5,
            replyType,
            hints,
            realm.name(),
            KerberosRealm.principal(realm.user()),
            realm.ticket(grant),
            key.encrypt(secrets, usage));
    return new Reply(reply.application(replyType).encoded(), Login.OK, "a ticket was issued");
  }

  private boolean isProxy(List<String> service) {
    return service.size() == 2
        && service.get(0).equals("HTTP")
        && proxyNames.stream().anyMatch(service.get(1)::equalsIgnoreCase);
  }

  /** The first of the client's ciphers that the realm has, or 0. */
  private static int cipher(Der body) throws LoginRefused {
    for (Der offered : body.get(8).items()) {
      if (KerberosKey.TYPES.contains(offered.number())) {
        return offered.number();
      }
    }
    return 0;
  }

  private static byte @Nullable [] preauthentication(Der request, int type) throws LoginRefused {
    Der all = request.optional(3);
    for (Der each : all == null ? List.<Der>of() : all.items()) {
      if (each.get(1).number() == type) {
        return each.get(2).bytes();
      }
    }
    return null;
  }

  private Reply error(int code, Login login, String reason, byte @Nullable [] data) {
    Der service = KerberosRealm.principal(realm.ticketGrantingService());
    Der error =
        Der.fields(
            5,
            KRB_ERROR,
            null,
            null,
            Instant.now(),
            0,
            code,
            null,
            null,
            realm.name(),
            service,
            null,
            data);
    return new Reply(error.application(KRB_ERROR).encoded(), login, reason);
  }
}
