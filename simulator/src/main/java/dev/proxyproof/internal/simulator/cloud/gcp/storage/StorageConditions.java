package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a request demands of an object's generation, by the JSON API's names. */
record StorageConditions(Map<String, String> given) {
  static StorageConditions of(StorageRequest request) {
    Map<String, String> given = new HashMap<>();
    for (String subject : List.of("Generation", "Metageneration")) {
      String match = "if" + subject + "Match";
      String notMatch = "if" + subject + "NotMatch";
      given.put(
          match,
          request.http().header("x-goog-if-" + subject + "-match", request.parameter(match)));
      given.put(notMatch, request.parameter(notMatch));
    }
    given.values().removeIf(String::isEmpty);
    return new StorageConditions(given);
  }

  static ServiceError failed() {
    return new ServiceError(
        412,
        "PreconditionFailed",
        "At least one of the pre-conditions you specified did not hold.");
  }

  /** Whether the reader's own copy is current. Throws when a condition fails. */
  boolean isUnchanged(@Nullable StorageObject object) {
    // Generation 0 stands for no object. Nothing here changes an object's metadata.
    String generation = object == null ? "0" : object.generation();
    String metageneration = object == null ? "0" : "1";
    if (!given.getOrDefault("ifGenerationMatch", generation).equals(generation)
        || !given.getOrDefault("ifMetagenerationMatch", metageneration).equals(metageneration)) {
      throw failed();
    }
    return generation.equals(given.get("ifGenerationNotMatch"))
        || metageneration.equals(given.get("ifMetagenerationNotMatch"));
  }

  /** Call this in the same step as the write. */
  void checkWrite(@Nullable StorageObject old) {
    if (isUnchanged(old)) {
      throw failed();
    }
  }
}
