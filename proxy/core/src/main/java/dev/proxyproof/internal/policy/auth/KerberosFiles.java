package dev.proxyproof.internal.policy.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.ProxySettings;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;

/** What a machine in the lab's realm has once its user has logged on. */
public final class KerberosFiles {
  private KerberosFiles() {}

  /** A krb5.conf. The KDC shares the proxy's port, and so is reached wherever the proxy is. */
  public static String config(ProxySettings.Auth auth, Endpoint proxy) {
    return """
        [libdefaults]
          default_realm = %1$s
          udp_preference_limit = 1
          dns_lookup_kdc = false
          dns_lookup_realm = false
          dns_canonicalize_hostname = false
          rdns = false
          qualify_shortname = ""

        [realms]
          %1$s = {
            kdc = %2$s
          }
        """
        .formatted(new Account(auth).realm(), proxy);
  }

  /** A credential cache in MIT's format 4, with the user's ticket-granting ticket. */
  public static byte[] ticketCache(ProxySettings.Auth auth) {
    KerberosRealm realm = new KerberosRealm(auth);
    Instant now = Instant.now();
    KerberosRealm.Grant grant =
        new KerberosRealm.Grant(
            realm.ticketGrantingService(),
            KerberosKey.random(KerberosKey.AES_256),
            KerberosRealm.FORWARDABLE | KerberosRealm.INITIAL | KerberosRealm.PREAUTHENTICATED,
            now,
            now.plus(KerberosRealm.LIFETIME));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeShort(0x0504);
      out.writeShort(0); // No header fields.
      principal(out, realm, realm.user()); // The cache's owner.
      principal(out, realm, realm.user());
      principal(out, realm, grant.service());
      out.writeShort(grant.key().type());
      counted(out, grant.key().bytes());
      for (Instant time : List.of(now, now, grant.end(), Instant.EPOCH)) {
        out.writeInt((int) time.getEpochSecond());
      }
      out.writeBoolean(false); // Not a user-to-user ticket.
      out.writeInt(grant.flags());
      out.writeInt(0); // No addresses.
      out.writeInt(0); // No authorization data.
      counted(out, realm.ticket(grant).encoded());
      out.writeInt(0); // No second ticket.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void principal(DataOutputStream out, KerberosRealm realm, List<String> name)
      throws IOException {
    out.writeInt(KerberosRealm.nameType(name));
    out.writeInt(name.size());
    counted(out, realm.name().getBytes(UTF_8));
    for (String part : name) {
      counted(out, part.getBytes(UTF_8));
    }
  }

  private static void counted(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }
}
