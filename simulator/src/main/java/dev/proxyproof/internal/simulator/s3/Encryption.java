package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Response;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The headers of server-side encryption. They are checked and given back; nothing is encrypted. */
final class Encryption {
  private static final String METHOD = "x-amz-server-side-encryption";
  private static final String KMS_KEY = METHOD + "-aws-kms-key-id";
  static final String BUCKET_KEY = METHOD + "-bucket-key-enabled";
  private static final String CUSTOMER = METHOD + "-customer-";

  /** Only the answer to the request that stated it has this one. */
  private static final String CONTEXT = METHOD + "-context";

  /** What every answer about the object has. */
  static final List<String> SERVED = List.of(METHOD, KMS_KEY, BUCKET_KEY);

  /** The operations that choose an object's encryption, and those that must leave that alone. */
  private static final Set<String> CHOOSING =
      Set.of("PutObject", "CopyObject", "CreateMultipartUpload");

  private static final Set<String> INHERITING =
      Set.of("GetObject", "HeadObject", "UploadPart", "UploadPartCopy");

  private Encryption() {}

  static void check(S3Request request, String operation) {
    String method = request.header(METHOD);
    if (method != null && INHERITING.contains(operation)) {
      throw S3Request.invalid(METHOD, "is not supported for this operation");
    }
    boolean customerKey =
        request.headers().keySet().stream().anyMatch(name -> name.startsWith(CUSTOMER));
    if (customerKey && method != null) {
      throw S3Request.invalid(METHOD, "does not go with a customer-provided key");
    }
    if (customerKey && request.header(CUSTOMER + "algorithm") == null) {
      throw S3Request.invalid(CUSTOMER + "algorithm", "must come with a customer-provided key");
    }
    if (CHOOSING.contains(operation)) {
      checkMethod(
          METHOD, method, request.header(KMS_KEY) != null || request.header(CONTEXT) != null);
    }
  }

  /** The name is that of the header or element that gave the method. */
  static void checkMethod(String name, @Nullable String method, boolean hasKmsSettings) {
    if (method != null && !method.matches("AES256|aws:kms(:dsse)?")) {
      throw S3Request.invalid(name, "must be AES256, aws:kms or aws:kms:dsse");
    }
    if (hasKmsSettings && (method == null || method.equals("AES256"))) {
      throw S3Request.invalid(name, "must be aws:kms where a KMS key or context is given");
    }
  }

  /** Adds the encryption of an object or an upload to the answer to a write. */
  static Response report(S3Request request, Map<String, String> kept, Response response) {
    Map<String, String> headers = new LinkedHashMap<>(kept);
    headers.keySet().removeIf(name -> !SERVED.contains(name));
    String context = request.header(CONTEXT);
    return (context == null ? response : response.with(CONTEXT, context)).with(headers.entrySet());
  }
}
