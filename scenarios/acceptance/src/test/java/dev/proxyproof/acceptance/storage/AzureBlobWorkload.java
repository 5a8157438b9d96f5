package dev.proxyproof.acceptance.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.identity.DefaultAzureCredentialBuilder;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.BlobContainerItem;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.blob.models.ParallelTransferOptions;
import com.azure.storage.blob.models.UserDelegationKey;
import com.azure.storage.blob.options.BlobParallelUploadOptions;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.sas.AccountSasPermission;
import com.azure.storage.common.sas.AccountSasResourceType;
import com.azure.storage.common.sas.AccountSasService;
import com.azure.storage.common.sas.AccountSasSignatureValues;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Random;

/** Azure's SDK on the account's real URL, with each kind of credential. */
public final class AzureBlobWorkload {
  private static final String NAME = "dir/a b+ü%.txt";

  private AzureBlobWorkload() {}

  public static void main(String[] arguments) throws Exception {
    BlobServiceClient identity =
        builder().credential(new DefaultAzureCredentialBuilder().build()).buildClient();
    read(identity.getBlobContainerClient("boot"));
    write(identity);
    BlobServiceClient keyed = withKey(arguments[0]);
    write(keyed);
    refused(() -> blob(withKey("b3RoZXI=")).downloadContent(), "AuthenticationFailed");
    serviceSas(keyed);
    accountSas(keyed);
    delegatedSas(identity);
    System.out.println("done");
    System.exit(0);
  }

  private static void read(BlobContainerClient boot) throws Exception {
    BlobClient blob = boot.getBlobClient(NAME);
    assertThat(blob.downloadContent().toString()).isEqualTo("0123456789");
    assertThat(blob.openInputStream(new BlobRange(2, 3L), null)).hasContent("234");
    assertThat(boot.getBlobClient("absent").exists()).isFalse();
    assertThat(boot.getBlobClient("empty").openInputStream()).isEmpty();
    assertThat(boot.listBlobs(new ListBlobsOptions().setMaxResultsPerPage(1), null))
        .extracting(BlobItem::getName)
        .containsExactly(NAME, "empty");
    assertThat(boot.listBlobsByHierarchy(""))
        .extracting(BlobItem::getName)
        .containsExactlyInAnyOrder("dir/", "empty");
  }

  private static void write(BlobServiceClient account) {
    BlobContainerClient made = account.createBlobContainerIfNotExists("made");
    BlobClient small = made.getBlobClient(NAME);
    Map<String, String> metadata = Map.of("a_b", "1", "a1", "2", "Ab", "3");
    small.uploadWithResponse(
        new BlobParallelUploadOptions(BinaryData.fromString("up"))
            .setMetadata(metadata)
            .setHeaders(new BlobHttpHeaders().setContentType("text/x-up")),
        null,
        Context.NONE);
    assertThat(small.getProperties().getMetadata()).isEqualTo(metadata);
    assertThat(small.getProperties().getContentType()).isEqualTo("text/x-up");
    refused(() -> small.upload(BinaryData.fromString("again")), "BlobAlreadyExists");

    byte[] bytes = new byte[250_000];
    new Random(1).nextBytes(bytes);
    BlobClient large = made.getBlobClient("large");
    ParallelTransferOptions blocks =
        new ParallelTransferOptions()
            .setBlockSizeLong(100_000L)
            .setMaxSingleUploadSizeLong(100_000L);
    large.uploadWithResponse(
        new BlobParallelUploadOptions(BinaryData.fromBytes(bytes))
            .setParallelTransferOptions(blocks),
        null,
        Context.NONE);
    assertThat(large.downloadContent().toBytes()).isEqualTo(bytes);

    small.delete();
    assertThat(made.listBlobs())
        .extracting(item -> item.getProperties().getContentLength())
        .containsExactly(250_000L);
    assertThat(account.listBlobContainers())
        .extracting(BlobContainerItem::getName)
        .containsExactly("boot", "made");
    made.delete();
    assertThat(made.exists()).isFalse();
  }

  private static void serviceSas(BlobServiceClient keyed) {
    BlobSasPermission read = BlobSasPermission.parse("r");
    BlobServiceClient one =
        withSas(
            blob(keyed)
                .generateSas(
                    new BlobServiceSasSignatureValues(later(), read).setContentType("a/b")));
    assertThat(blob(one).getProperties().getContentType()).isEqualTo("a/b");
    refused(() -> blob(one).delete(), "AuthorizationPermissionMismatch");
    refused(
        () -> one.getBlobContainerClient("boot").getBlobClient("empty").downloadContent(),
        "AuthenticationFailed");
    String expired =
        blob(keyed).generateSas(new BlobServiceSasSignatureValues(later().minusHours(2), read));
    refused(() -> blob(withSas(expired)).downloadContent(), "AuthenticationFailed");

    String creates =
        keyed
            .getBlobContainerClient("boot")
            .generateSas(
                new BlobServiceSasSignatureValues(later(), BlobContainerSasPermission.parse("cl")));
    BlobContainerClient boot = withSas(creates).getBlobContainerClient("boot");
    boot.getBlobClient("new").upload(BinaryData.fromString("1"), true);
    refused(
        () -> boot.getBlobClient("new").upload(BinaryData.fromString("2"), true),
        "AuthorizationPermissionMismatch");
    assertThat(boot.listBlobs()).hasSize(3);
  }

  private static void accountSas(BlobServiceClient keyed) {
    BlobServiceClient objects =
        withSas(
            keyed.generateAccountSas(
                new AccountSasSignatureValues(
                    later(),
                    AccountSasPermission.parse("rl"),
                    AccountSasService.parse("b"),
                    AccountSasResourceType.parse("o"))));
    assertThat(blob(objects).downloadContent().toString()).isEqualTo("0123456789");
    refused(
        () -> objects.listBlobContainers().forEach(item -> {}),
        "AuthorizationResourceTypeMismatch");
  }

  private static void delegatedSas(BlobServiceClient identity) {
    UserDelegationKey key = identity.getUserDelegationKey(null, later());
    BlobServiceSasSignatureValues read =
        new BlobServiceSasSignatureValues(later(), BlobSasPermission.parse("r"));
    String sas = blob(identity).generateUserDelegationSas(read, key);
    assertThat(blob(withSas(sas)).downloadContent().toString()).isEqualTo("0123456789");
    String stretched =
        blob(identity).generateUserDelegationSas(read, key.setSignedExpiry(later().plusDays(1)));
    refused(() -> blob(withSas(stretched)).downloadContent(), "AuthenticationFailed");
  }

  private static OffsetDateTime later() {
    return OffsetDateTime.now(ZoneOffset.UTC).plusHours(1);
  }

  private static BlobServiceClientBuilder builder() {
    return new BlobServiceClientBuilder().endpoint("https://infra.blob.core.windows.net");
  }

  private static BlobServiceClient withKey(String key) {
    return builder().credential(new StorageSharedKeyCredential("infra", key)).buildClient();
  }

  private static BlobServiceClient withSas(String sas) {
    return builder().sasToken(sas).buildClient();
  }

  private static BlobClient blob(BlobServiceClient account) {
    return account.getBlobContainerClient("boot").getBlobClient(NAME);
  }

  private static void refused(Runnable call, String code) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            BlobStorageException.class, e -> assertThat(e.getErrorCode()).hasToString(code));
  }
}
