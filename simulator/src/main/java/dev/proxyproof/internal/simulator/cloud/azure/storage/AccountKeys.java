package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.StorageAccount;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import dev.proxyproof.internal.simulator.shared.TokenKey;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;

/** The keys that sign requests: each account's own, and user delegation keys. None is stored. */
final class AccountKeys {
  private final CloudContext cloud;
  private final TokenKey secret;

  AccountKeys(CloudContext cloud) {
    this.cloud = cloud;
    secret = new TokenKey(cloud.context(), "azure-blob/master-key.json");
  }

  byte[] of(String account) {
    StorageAccount given = cloud.settings().azure().storageAccounts().get(account);
    String key = given == null ? null : given.key();
    return key == null ? secret.derive("account " + account) : Base64.getDecoder().decode(key);
  }

  /** The key that {@link #delegate} gave for these terms. Other terms lead to another key. */
  byte[] delegated(String account, String objectId, String tenant, Instant start, Instant expiry) {
    return secret.derive(
        String.join(
            "\n", "delegated", account, objectId, tenant, Times.iso(start), Times.iso(expiry)));
  }

  /** Get User Delegation Key, for a request whose token has been checked. */
  Response delegate(BlobRequest request) throws IOException {
    XmlInput terms = request.document("KeyInfo");
    Instant expiry = SharedAccessSignature.time(Objects.toString(terms.text("Expiry"), ""));
    String from = Objects.toString(terms.text("Start"), "");
    Instant start = from.isEmpty() ? cloud.now() : SharedAccessSignature.time(from);
    if (start == null
        || expiry == null
        || !expiry.isAfter(start)
        || expiry.isAfter(cloud.now().plus(Duration.ofDays(7)))) {
      throw new ServiceError(
          400, "InvalidXmlNodeValue", "Expiry must be after Start, and within seven days.");
    }
    Node claims = BlobAccess.claims(cloud, request);
    byte[] key =
        delegated(request.account(), claims.text("oid"), claims.text("tid"), start, expiry);
    return BlobRequest.xml(
        200,
        new Xml("UserDelegationKey")
            .add("SignedOid", claims.text("oid"))
            .add("SignedTid", claims.text("tid"))
            .add("SignedStart", Times.iso(start))
            .add("SignedExpiry", Times.iso(expiry))
            .add("SignedService", "b")
            .add("SignedVersion", request.http().header("x-ms-version"))
            .add("Value", Digests.base64(key)));
  }

  static String sign(byte[] key, String text) {
    return Digests.base64(Digests.hmacSha256(key, text));
  }

  static void verify(byte[] key, String text, String signature) {
    if (!Digests.same(sign(key, text), signature)) {
      throw failed("The signature does not match. Sign with the account's key from the scenario.")
          .with("AuthenticationErrorDetail", "String to sign used was " + text);
    }
  }

  static ServiceError failed(String why) {
    return new ServiceError(403, "AuthenticationFailed", why);
  }
}
