package dev.proxyproof.acceptance.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.acceptance.Run;
import dev.proxyproof.testing.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Azure's and Google's SDKs, with their default credentials and no endpoint override. */
class StorageSdksTest {
  private static final String OBJECTS = "{\"dir/a b+ü%.txt\": \"0123456789\", empty: \"\"}";

  @TempDir Path dir;

  @Test
  void azureReadsListsAndWritesWithEachKindOfCredential() throws Exception {
    String scenario =
        """
        cloud:
          provider: azure
          azure: {storageAccounts: {infra: {key: bGFiLWtleQ==, containers: {boot: {blobs: %s}}}}}
        expect:
          - {host: 169.254.169.254, path: /metadata/identity/oauth2/token, route: direct}
          - {host: infra.blob.core.windows.net, route: proxy}
        """;

    Run run = passing(scenario, AzureBlobWorkload.class, "bGFiLWtleQ==");

    assertThat(reasons(run))
        .contains("GetBlob", "ListBlobs", "PutBlob", "PutBlockList", "GetUserDelegationKey");
    assertThat(run.folder().resolve("journal.jsonl"))
        .content()
        .doesNotContain("sig=", "eyJ", "bGFiLWtleQ");
  }

  @Test
  void googleReadsListsAndWrites() throws Exception {
    String scenario =
        """
        cloud: {provider: gcp, gcp: {buckets: {boot: {objects: %s}}}}
        expect:
          - {host: metadata.google.internal, route: direct}
          - {host: storage.googleapis.com, route: proxy}
        """;

    Run run = passing(scenario, CloudStorageWorkload.class, "");

    assertThat(reasons(run))
        .contains("objects.get", "objects.list", "objects.insert", "objects.resume");
    assertThat(run.folder().resolve("journal.jsonl")).content().doesNotContain("upload_id", "ya29");
  }

  private Run passing(String scenario, Class<?> workload, String argument) throws Exception {
    Run run =
        Run.of(
            dir,
            scenario.formatted(OBJECTS),
            "--",
            Command.java(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            workload.getName(),
            argument);
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).isEqualTo("done\n");
    return run;
  }

  private static List<String> reasons(Run run) throws IOException {
    return run.attempts().stream().map(entry -> entry.path("reason").asText()).toList();
  }
}
