package dev.proxyproof.internal.simulator.cloud.common;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.simulator.blob.DeclaredBucket;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.ObjectSettings;
import java.util.List;
import java.util.Map;

/** A scenario's {@code cloud.gcp}. */
public record GcpSettings(
    @Key(value = "The project's number.", otherwise = "123456789012") long projectNumber,
    @Key("The instance's custom metadata.") Map<String, String> attributes,
    @Key("The project's custom metadata.") Map<String, String> projectAttributes,
    @Key(
            value = "The service account's scopes.",
            otherwise = "https://www.googleapis.com/auth/cloud-platform")
        List<String> scopes,
    @Key("Cloud Storage buckets by name.") Map<String, GcpBucket> buckets) {
  public static final String BUCKET_NAME = "[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]";
  public static final String BUCKET_RULE = "3 to 222 lower-case letters, digits, dots, - and _";

  public record GcpBucket(
      @Key(value = "Whether anyone may read and list it.", name = "public") boolean isPublic,
      @Key("Objects by name.") Map<String, ObjectSettings> objects)
      implements DeclaredBucket {
    public GcpBucket {
      ObjectSettings.check("objects", objects, ObjectHeaders.GOOGLE);
    }
  }

  public GcpSettings {
    if (projectNumber < 1) {
      throw BadInput.under("projectNumber", "a project's number is above 0");
    }
    checkNames("attributes", attributes, "[\\w-]{1,128}", "1 to 128 letters, digits, - and _");
    checkNames(
        "projectAttributes",
        projectAttributes,
        "[\\w-]{1,128}",
        "1 to 128 letters, digits, - and _");
    checkNames("buckets", buckets, BUCKET_NAME, BUCKET_RULE);
  }

  private static void checkNames(String key, Map<String, ?> named, String form, String rule) {
    for (String name : named.keySet()) {
      if (!name.matches(form)) {
        throw BadInput.under(
            List.of(key, name), "GCP refuses the name '" + name + "'; use " + rule);
      }
    }
  }
}
