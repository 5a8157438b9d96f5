package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A service, account or user delegation SAS, with the names of what it is used on. */
record SharedAccessSignature(
    Map<String, String> fields, String account, String container, String blob) {
  /** The parameters that set a header of the answer. */
  static final Map<String, String> OVERRIDES =
      Map.of(
          "rscc", "Cache-Control",
          "rscd", "Content-Disposition",
          "rsce", "Content-Encoding",
          "rscl", "Content-Language",
          "rsct", "Content-Type");

  // The lines that each kind signs. One with a version after it is signed from that version on.
  private static final String ACCOUNT_LINES =
      "account sp ss srt st se sip spr sv ses@2020-12-06 end";
  private static final String SERVICE_LINES =
      "sp st se resource si sip spr sv sr@2018-11-09 snapshot@2018-11-09 ses@2020-12-06"
          + " rscc rscd rsce rscl rsct";
  private static final String DELEGATED_LINES =
      "sp st se resource skoid sktid skt ske sks skv saoid@2020-02-10 suoid@2020-02-10"
          + " scid@2020-02-10 skdutid@2025-07-05 sduoid@2025-07-05 sip spr sv sr snapshot"
          + " ses@2020-12-06 srh@2026-04-06 srq@2026-04-06 rscc rscd rsce rscl rsct";

  /** Restrictions that the lab cannot check. To pass over one would let too much through. */
  private static final List<String> UNSERVED = List.of("sip", "ses", "sduoid", "srh", "srq", "sdd");

  static SharedAccessSignature of(BlobRequest request) {
    Map<String, String> fields = new HashMap<>();
    request.http().parameters().forEach(pair -> fields.putIfAbsent(pair.getKey(), pair.getValue()));
    return new SharedAccessSignature(
        fields, request.account(), request.container(), request.blob());
  }

  /** The query of a URL that reads one blob. */
  static String forReading(
      AccountKeys keys, String account, String container, String blob, Instant expiry) {
    Map<String, String> fields =
        new TreeMap<>(
            Map.of(
                "sv", "2022-11-02", "sr", "b", "sp", "r", "spr", "https", "se", Times.iso(expiry)));
    String text = new SharedAccessSignature(fields, account, container, blob).text(SERVICE_LINES);
    fields.put("sig", AccountKeys.sign(keys.of(account), text));
    return fields.entrySet().stream()
        .map(field -> field.getKey() + "=" + Urls.encode(field.getValue()))
        .collect(Collectors.joining("&"));
  }

  /** A date, or a date and time in ISO 8601; null for other text. */
  static @Nullable Instant time(String text) {
    try {
      return text.contains("T")
          ? OffsetDateTime.parse(text).toInstant()
          : LocalDate.parse(text).atStartOfDay().toInstant(ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  void check(AccountKeys keys, BlobOperation operation, Instant now) {
    for (String name : UNSERVED) {
      if (has(name)) {
        throw ServiceError.notImplemented("a SAS with " + name);
      }
    }
    if (!field("sv").matches("\\d{4}-\\d\\d-\\d\\d") || field("sv").compareTo("2015-04-05") < 0) {
      throw AccountKeys.failed("The SAS needs an sv of 2015-04-05 or later.");
    }
    if (has("si")) {
      throw AccountKeys.failed("The SAS names a stored access policy, and the lab keeps none.");
    }
    checkSignature(keys, now);
    checkPeriod("st", "se", now);
    checkScope(operation);
    if (operation.permissions.chars().noneMatch(letter -> field("sp").indexOf(letter) >= 0)) {
      throw notPermitted();
    }
  }

  static ServiceError notPermitted() {
    return new ServiceError(
        403, "AuthorizationPermissionMismatch", "The SAS's sp does not allow this operation.");
  }

  private void checkSignature(AccountKeys keys, Instant now) {
    if (has("skoid")) {
      checkPeriod("skt", "ske", now);
      byte[] key =
          keys.delegated(account, field("skoid"), field("sktid"), instant("skt"), instant("ske"));
      AccountKeys.verify(key, text(DELEGATED_LINES), field("sig"));
    } else {
      String lines = isForAccount() ? ACCOUNT_LINES : SERVICE_LINES;
      AccountKeys.verify(keys.of(account), text(lines), field("sig"));
    }
  }

  private void checkScope(BlobOperation operation) {
    if (!isForAccount()) {
      boolean lists = operation == BlobOperation.LIST_BLOBS && field("sr").equals("c");
      if (!field("sr").matches("[bc]") || (operation.resourceType != 'o' && !lists)) {
        throw new ServiceError(
            403, "AuthorizationFailure", "A SAS for a blob or container does not reach this far.");
      }
    } else if (!field("ss").contains("b")) {
      throw new ServiceError(403, "AuthorizationServiceMismatch", "The SAS's ss lacks b.");
    } else if (field("srt").indexOf(operation.resourceType) < 0) {
      throw new ServiceError(
          403,
          "AuthorizationResourceTypeMismatch",
          "The SAS's srt lacks " + operation.resourceType + ".");
    }
  }

  private void checkPeriod(String start, String end, Instant now) {
    if (has(start) && now.isBefore(instant(start))) {
      throw AccountKeys.failed("The SAS is not valid yet: " + start + " is in the future.");
    }
    if (!now.isBefore(instant(end))) {
      throw AccountKeys.failed("The SAS has expired: " + end + " has passed.");
    }
  }

  private Instant instant(String name) {
    Instant time = time(field(name));
    if (time == null) {
      throw AccountKeys.failed("The SAS's " + name + " is not a time in ISO 8601.");
    }
    return time;
  }

  private String text(String lines) {
    return Stream.of(lines.split(" "))
        .map(line -> line.split("@"))
        .filter(line -> line.length == 1 || field("sv").compareTo(line[1]) >= 0)
        .map(line -> value(line[0]))
        .collect(Collectors.joining("\n"));
  }

  private String value(String line) {
    return switch (line) {
      case "account" -> account;
      case "resource" ->
          "/blob/" + account + "/" + container + (field("sr").equals("c") ? "" : "/" + blob);
      case "end" -> "";
      default -> field(line);
    };
  }

  private boolean isForAccount() {
    return has("ss") && !has("skoid");
  }

  private boolean has(String name) {
    return !field(name).isEmpty();
  }

  private String field(String name) {
    return fields.getOrDefault(name, "");
  }
}
