package dev.proxyproof.internal.simulator.cloud.common;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.simulator.blob.DeclaredBucket;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.ObjectSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of a scenario's {@code cloud.azure.storageAccounts}. */
public record StorageAccount(
    @Key("The account key in Base64, for Shared Key and SAS. Default: one that only the lab knows.")
        @Nullable String key,
    @Key("Containers by name.") Map<String, BlobContainer> containers) {
  public static final String BAD_NAME =
      "a storage account's name is 3 to 24 lower-case letters and digits";
  public static final String BAD_CONTAINER =
      "a container's name is 3 to 63 lower-case letters and digits, with single dashes between";

  /** A container that exists from the start. */
  public record BlobContainer(
      @Key(value = "Whether anyone may read and list it.", name = "public") boolean isPublic,
      @Key(value = "Blobs by name.", name = "blobs") Map<String, ObjectSettings> objects)
      implements DeclaredBucket {
    public BlobContainer {
      ObjectSettings.check("blobs", objects, ObjectHeaders.AZURE);
      objects.forEach(
          (name, blob) -> {
            if (!blob.headers().keySet().stream().allMatch(StorageAccount::isHeaderName)) {
              throw BadInput.under(
                  List.of("blobs", name, "headers"),
                  "a name after x-ms-meta- has letters, digits and _, and no digit first");
            }
          });
    }
  }

  public StorageAccount {
    key = key == null ? null : key.strip();
    if (key != null && !(key.length() % 4 == 0 && key.matches("[A-Za-z0-9+/]+={0,2}"))) {
      throw BadInput.under("key", "this is not Base64; make one with: openssl rand -base64 32");
    }
    for (String name : containers.keySet()) {
      if (!isContainer(name)) {
        throw BadInput.under(List.of("containers", name), BAD_CONTAINER);
      }
    }
  }

  public static boolean isName(String name) {
    return name.matches("[a-z0-9]{3,24}");
  }

  public static boolean isContainer(String name) {
    return name.matches("[a-z0-9][a-z0-9-]{1,61}[a-z0-9]") && !name.contains("--");
  }

  /** False for metadata whose name is no identifier. A listing makes an element of that name. */
  public static boolean isHeaderName(String header) {
    return !header.matches("(?i)x-ms-meta-(?![a-z_]\\w*$).*");
  }
}
