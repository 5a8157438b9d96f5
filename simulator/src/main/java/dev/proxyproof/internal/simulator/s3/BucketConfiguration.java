package dev.proxyproof.internal.simulator.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The documents that a client can set on a bucket. Each is kept and returned, but not enforced. */
enum BucketConfiguration {
  TAGGING("BucketTagging", 204, "NoSuchTagSet"),
  POLICY("BucketPolicy", 204, "NoSuchBucketPolicy"),
  PUBLIC_ACCESS_BLOCK("PublicAccessBlock", 200, "NoSuchPublicAccessBlockConfiguration"),
  LIFECYCLE("BucketLifecycle(Configuration)?", 200, "NoSuchLifecycleConfiguration"),
  /** Never unset: S3 gives every bucket a default. */
  ENCRYPTION("BucketEncryption", 200, "");

  private static final int MAX_POLICY = 20 << 10;
  private static final String DEFAULT_RULE = "ApplyServerSideEncryptionByDefault";

  private final String subject;
  private final int putStatus;
  private final String unsetCode;

  BucketConfiguration(String subject, int putStatus, String unsetCode) {
    this.subject = subject;
    this.putStatus = putStatus;
    this.unsetCode = unsetCode;
  }

  /** The one that an operation gets, puts or deletes. Any other operation is not served. */
  static BucketConfiguration of(String operation) {
    return Stream.of(values())
        .filter(each -> operation.matches("(Get|Put|Delete)" + each.subject))
        .findFirst()
        .orElseThrow(() -> ServiceError.notImplemented(operation));
  }

  Response answer(BucketStore store, S3Request request) throws IOException {
    if (request.http().isRead()) {
      Body document = Body.of(get(store, request.bucket()));
      return Response.of(200, this == POLICY ? "application/json" : "application/xml", document);
    }
    boolean puts = request.http().method().equals("PUT");
    set(store, request.bucket(), puts ? checked(new Payload(request)) : null);
    return Response.of(puts ? putStatus : 204);
  }

  void set(BucketStore store, String bucket, byte @Nullable [] document) throws IOException {
    synchronized (store) {
      store.require(bucket).configure(EnumNames.of(this), document);
    }
  }

  private byte[] get(BucketStore store, String bucket) throws IOException {
    synchronized (store) {
      byte[] document = store.require(bucket).configuration(EnumNames.of(this));
      if (document != null) {
        return document;
      }
    }
    if (this == ENCRYPTION) {
      Xml rule =
          new Xml("Rule")
              .add(new Xml(DEFAULT_RULE).add("SSEAlgorithm", "AES256"))
              .add("BucketKeyEnabled", false);
      return S3Xml.bytes(new Xml("ServerSideEncryptionConfiguration").add(rule));
    }
    throw new ServiceError(404, unsetCode, "The bucket has no such configuration.")
        .with("BucketName", bucket);
  }

  /** What to keep, which is null for an empty set of tags. */
  private byte @Nullable [] checked(Payload payload) throws IOException {
    byte[] document = payload.document(true);
    switch (this) {
      case TAGGING -> {
        return Tags.ofBucket(Tags.tagSet(S3Xml.parse(document, "Tagging")));
      }
      case POLICY -> checkPolicy(document);
      case PUBLIC_ACCESS_BLOCK ->
          checkFlags(S3Xml.parse(document, "PublicAccessBlockConfiguration"));
      case LIFECYCLE -> {
        payload.requireChecksum();
        checkLifecycle(rules(S3Xml.parse(document, "LifecycleConfiguration")));
      }
      case ENCRYPTION -> {
        for (XmlInput rule : rules(S3Xml.parse(document, "ServerSideEncryptionConfiguration"))) {
          boolean hasKey =
              !Objects.toString(rule.text(DEFAULT_RULE, "KMSMasterKeyID"), "").isEmpty();
          Encryption.checkMethod("SSEAlgorithm", rule.text(DEFAULT_RULE, "SSEAlgorithm"), hasKey);
        }
      }
    }
    return document;
  }

  private static void checkPolicy(byte[] document) {
    if (document.length > MAX_POLICY) {
      throw malformedPolicy("A policy is at most 20 KiB.");
    }
    Node given;
    try {
      given = Json.parse(new String(document, UTF_8), "policy").field("Statement");
    } catch (BadInput e) {
      throw malformedPolicy("A policy must be JSON.");
    }
    for (Node statement : given.items().isEmpty() ? List.of(given) : given.items()) {
      if (!statement.text("Effect").matches("Allow|Deny")
          || Stream.of("Principal", "Action", "Resource")
              .anyMatch(
                  key -> statement.field(key).isNull() && statement.field("Not" + key).isNull())) {
        throw malformedPolicy(
            "A policy needs a Statement, each with an Effect, Principal, Action and Resource.");
      }
    }
  }

  private static void checkFlags(XmlInput block) {
    if (!block.children().stream()
        .allMatch(flag -> String.valueOf(flag.text()).strip().matches("(?i)true|false"))) {
      throw S3Xml.malformed();
    }
  }

  private static void checkLifecycle(List<XmlInput> rules) {
    Set<String> ids = new HashSet<>();
    for (XmlInput rule : rules) {
      if (!S3Xml.requiredText(rule, "Status").matches("Enabled|Disabled")) {
        throw S3Xml.malformed();
      }
      String id = Objects.toString(rule.text("ID"), "");
      if (id.length() > 255 || (!id.isEmpty() && !ids.add(id))) {
        throw S3Request.invalid("ID", "must be unique, and at most 255 characters");
      }
    }
  }

  private static List<XmlInput> rules(XmlInput root) {
    List<XmlInput> rules = root.children("Rule");
    if (rules.isEmpty() || rules.size() > 1000) {
      throw S3Xml.malformed();
    }
    return rules;
  }

  private static ServiceError malformedPolicy(String why) {
    return new ServiceError(400, "MalformedPolicy", why);
  }
}
