package dev.proxyproof.internal.simulator.blob;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.http.Headers;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** An object that exists from the start. */
@Shorthand(key = "text")
public record ObjectSettings(
    @Key(value = "Its bytes.", inline = true, required = true) Content content,
    @Key(
            "Headers that it is served with: Content-Type and the like, and the cloud's user metadata.")
        Map<String, String> headers) {
  public ObjectSettings {
    Headers.check(headers);
  }

  /** Rejects the names and headers, in the map under this key, that the store would not keep. */
  public static void check(String key, Map<String, ObjectSettings> objects, ObjectHeaders kept) {
    objects.forEach(
        (name, object) -> {
          if (!ObjectKeys.isKey(name)) {
            throw BadInput.under(List.of(key, name), ObjectKeys.BAD_KEY);
          }
          for (String header : object.headers().keySet()) {
            if (!kept.includes(header.toLowerCase(Locale.ROOT))) {
              throw BadInput.under(
                  List.of(key, name, "headers", header),
                  "%s keeps no such header; use %sNAME or one of %s"
                      .formatted(kept.store(), kept.metadataPrefix(), kept.standard()));
            }
          }
        });
  }
}
