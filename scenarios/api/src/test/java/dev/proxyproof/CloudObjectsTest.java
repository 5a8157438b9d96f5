package dev.proxyproof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CloudObjectsTest {
  private static final String BLOB = "https://infra.blob.core.windows.net/boot/a";
  private static final String OBJECT = "https://storage.googleapis.com/boot/a";

  private final Lab lab =
      Lab.builder()
          .yaml(
              """
              cloud:
                azure: {storageAccounts: {infra: {containers: {boot: {public: true, blobs: {a: first}}}}}}
                gcp: {buckets: {boot: {public: true, objects: {a: first}}}}
              """)
          .start();

  @AfterEach
  void stop() {
    lab.close();
  }

  @Test
  void eachStoreServesWhatWasPutIntoItUntilAReset() throws Exception {
    lab.azureBlobs("infra").put("boot", "a", "azure");
    lab.azureBlobs("other").put("boot", "a", "other");
    lab.cloudStorage().put("boot", "a", "google");

    assertThat(ProxiedClient.get(lab, BLOB)).isEqualTo("200 azure");
    assertThat(ProxiedClient.get(lab, OBJECT)).isEqualTo("200 google");
    assertThat(lab.s3().keys("boot")).isEmpty();
    lab.reset();
    assertThat(ProxiedClient.get(lab, BLOB)).isEqualTo("200 first");
    assertThat(lab.cloudStorage().get("boot", "a")).contains("first".getBytes(UTF_8));
    assertThat(lab.azureBlobs("other").keys("boot")).isEmpty();
  }

  @Test
  void aNameThatTheCloudRefusesIsAnError() {
    assertThatThrownBy(() -> lab.azureBlobs("in.fra")).hasMessageContaining("account's name");
    assertThatThrownBy(() -> lab.azureBlobs("infra").put("../up", "a", ""))
        .hasMessageContaining("container's name");
    assertThatThrownBy(() -> lab.cloudStorage().put("../up", "a", ""))
        .hasMessageContaining("bucket's name");
  }
}
