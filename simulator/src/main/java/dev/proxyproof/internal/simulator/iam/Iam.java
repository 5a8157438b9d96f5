package dev.proxyproof.internal.simulator.iam;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.simulator.shared.TokenKey;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Issues the credentials that S3 and STS accept. It stores none: each secret is derived from one
 * master key, and a session token carries its role and expiry, signed with that key.
 */
public final class Iam {
  static final String ACCOUNT = "123456789012";

  private static final int MAC_LENGTH = 64;

  private final Supplier<IamSettings> settings;
  private final SimulatorContext context;
  private final TokenKey master;

  /** The secret and the owner of an access key. */
  record KnownKey(String secret, Principal principal) {}

  public Iam(Supplier<IamSettings> settings, SimulatorContext context) {
    this.settings = settings;
    this.context = context;
    master = new TokenKey(context, "iam/master-key.json");
  }

  /** New credentials for a session of a role. */
  public Credentials issue(String accountId, String role, String session, Duration life) {
    String id = identifier("ASIA", master.derive("id " + UUID.randomUUID()), 16);
    Instant expiration = now().plus(life).truncatedTo(ChronoUnit.SECONDS);
    String claims =
        Stream.of(Long.toString(expiration.getEpochSecond()), accountId, role, session)
            .map(Urls::encode)
            .collect(Collectors.joining(" "));
    String token = Digests.base64((mac(id, claims) + claims).getBytes(UTF_8));
    return new Credentials(id, secret(id), token, expiration);
  }

  public boolean hasRole(String name) {
    List<String> roles = settings.get().roles();
    return roles == null || roles.contains(name);
  }

  /** The query that lets anyone make this S3 request for a while, by the lab's own key. */
  public String presign(String method, String host, String path, String region, Duration life) {
    String id = ownKeyId();
    return SigV4.presign(
        Request.of(method, "https://" + host + path), id, secret(id), region, now(), life);
  }

  /** Reads the master key, or makes it. Otherwise that waits for its first use. */
  public void load() {
    ownKeyId();
  }

  Instant now() {
    return context.clock().instant();
  }

  KnownKey lookUp(String id, @Nullable String token) {
    if (token != null) {
      return sessionKey(id, token);
    }
    for (IamSettings.AccessKey key : settings.get().keys()) {
      if (key.accessKeyId().equals(id)) {
        return new KnownKey(key.secretAccessKey(), Principal.user(key.accountId(), key.user()));
      }
    }
    if (id.equals(ownKeyId())) {
      return new KnownKey(secret(id), Principal.user(ACCOUNT, "proxyproof"));
    }
    throw new ServiceError(
            403,
            "InvalidAccessKeyId",
            "The access key is unknown. List it under iam.keys, or send its session token.")
        .with("AWSAccessKeyId", id);
  }

  private KnownKey sessionKey(String id, String token) {
    String text = unbase64(token);
    String claims = text.substring(Math.min(MAC_LENGTH, text.length()));
    if (!Digests.same(mac(id, claims) + claims, text)) {
      throw new ServiceError(400, "InvalidToken", "The lab did not issue this token for this key.");
    }
    String[] fields = Stream.of(claims.split(" ", -1)).map(Urls::decode).toArray(String[]::new);
    if (!now().isBefore(Instant.ofEpochSecond(Long.parseLong(fields[0])))) {
      throw new ServiceError(400, "ExpiredToken", "The provided token has expired.");
    }
    return new KnownKey(secret(id), Principal.session(fields[1], fields[2], fields[3]));
  }

  /** An id in AWS's alphabet, with a character for each of the first bytes. */
  static String identifier(String prefix, byte[] bytes, int length) {
    StringBuilder id = new StringBuilder(prefix);
    for (int i = 0; i < length; i++) {
      id.append("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".charAt(bytes[i] & 31));
    }
    return id.toString();
  }

  private String ownKeyId() {
    return identifier("AKIA", master.derive("own key"), 16);
  }

  private String secret(String id) {
    return Digests.base64(master.derive("secret " + id)).substring(0, 40);
  }

  private String mac(String id, String claims) {
    return Digests.hex(master.derive("token " + Urls.encode(id) + " " + claims));
  }

  private static String unbase64(String token) {
    try {
      return new String(Base64.getDecoder().decode(token), UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }
}
