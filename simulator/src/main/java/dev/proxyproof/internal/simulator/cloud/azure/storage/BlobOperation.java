package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The operations that are served, each with its request and the SAS permission that it needs. */
enum BlobOperation {
  LIST_CONTAINERS('s', "GET", "list", "l"),
  GET_USER_DELEGATION_KEY('s', "POST", "userdelegationkey", ""),
  CREATE_CONTAINER('c', "PUT", "", "cw"),
  GET_CONTAINER_PROPERTIES('c', "GET|HEAD", "", "r"),
  DELETE_CONTAINER('c', "DELETE", "", "d"),
  LIST_BLOBS('c', "GET", "list", "l"),
  GET_BLOB('o', "GET", "", "r"),
  GET_BLOB_PROPERTIES('o', "HEAD", "", "r"),
  PUT_BLOB('o', "PUT", "", "cw"),
  PUT_BLOCK('o', "PUT", "block", "w"),
  PUT_BLOCK_LIST('o', "PUT", "blocklist", "w"),
  DELETE_BLOB('o', "DELETE", "", "d");

  /** Headers that ask for something that it would be wrong to ignore. */
  private static final Pattern UNSERVED =
      Pattern.compile(
          "(?i)x-ms-(?:copy-source|lease-id|tags|if-tags|encryption-(?:key|scope)|content-crc64"
              + "|structured-body|range-get-content-(?:md5|crc64)|legal-hold|immutability-.*)");

  /** As an account SAS spells it: service, container or object. */
  final char resourceType;

  /** Any one of these letters allows it. */
  final String permissions;

  private final String methods;
  private final String comp;

  BlobOperation(char resourceType, String methods, String comp, String permissions) {
    this.resourceType = resourceType;
    this.methods = methods;
    this.comp = comp;
    this.permissions = permissions;
  }

  static BlobOperation of(BlobRequest request) {
    char type = request.container().isEmpty() ? 's' : request.blob().isEmpty() ? 'c' : 'o';
    String restype = request.parameter("restype");
    if (type == 'c' && restype.isEmpty()) {
      throw new ServiceError(400, "InvalidUri", "Name a blob, or add restype=container.");
    }
    refuseUnserved(request);
    String method = request.http().method();
    String comp = request.parameter("comp");
    return Stream.of(values())
        .filter(each -> each.resourceType == type && method.matches(each.methods))
        .filter(each -> each.comp.equals(comp))
        .findFirst()
        .orElseThrow(
            () ->
                ServiceError.notImplemented(
                    comp.isEmpty()
                        ? method + " here"
                        : method + " with comp=" + Secrets.masked(comp)));
  }

  /** Its name in Azure's documentation, without the spaces. */
  String title() {
    return Stream.of(name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(Collectors.joining());
  }

  private static void refuseUnserved(BlobRequest request) {
    for (Map.Entry<String, String> header : request.http().headers().fields()) {
      if (UNSERVED.matcher(header.getKey()).matches() && !header.getValue().matches("|false")) {
        throw ServiceError.notImplemented(header.getKey());
      }
    }
    for (String parameter : List.of("snapshot", "versionid", "startFrom", "endBefore")) {
      if (!request.parameter(parameter).isEmpty()) {
        throw ServiceError.notImplemented(parameter);
      }
    }
    if (request.http().header("x-ms-access-tier", "").equalsIgnoreCase("Archive")) {
      throw ServiceError.notImplemented("the Archive tier");
    }
  }
}
