package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.DeclaredBucket;
import dev.proxyproof.internal.simulator.blob.StoreService;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.StorageAccount;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Azure Blob Storage, for the accounts that the scenario gives or that the lab was asked to fill.
 */
public final class AzureBlobService extends StoreService {
  private static final Pattern HOST =
      Pattern.compile(
          "([a-z0-9]{3,24})\\.blob\\.core\\.(?:windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn)");

  private final CloudContext cloud;
  private final AccountKeys keys;

  public AzureBlobService(CloudContext cloud) {
    super(
        "azure-blob",
        new BucketStore(
            "azure-blob",
            () -> containers(cloud),
            () -> "",
            name ->
                new ServiceError(
                    404,
                    "ContainerNotFound",
                    "The container does not exist. Add it under cloud.azure.storageAccounts."),
            cloud.context()));
    this.cloud = cloud;
    keys = new AccountKeys(cloud);
  }

  /** A container's name in the store. Neither part can hold a dot. */
  public static String bucket(String account, String container) {
    return account + "." + container;
  }

  @Override
  public boolean serves(Endpoint target) {
    String account = account(target.host());
    return account != null
        && ports().contains(target.port())
        && (cloud.settings().azure().storageAccounts().containsKey(account)
            || store.names().anyMatch(name -> name.startsWith(bucket(account, ""))));
  }

  @Override
  public Response handle(Request http) throws IOException {
    String id = UUID.randomUUID().toString();
    Response response;
    try {
      response = answer(BlobRequest.of(http, Objects.requireNonNull(account(http.host()))));
    } catch (ServiceError e) {
      response = e.status() == 401 ? withChallenge(refusal(e)) : refusal(e);
    }
    for (String echoed : List.of("x-ms-version", "x-ms-client-request-id")) {
      String value = http.header(echoed);
      response = value == null ? response : response.with(echoed, value);
    }
    return response.with("x-ms-request-id", id).with("Server", "Windows-Azure-Blob/1.0");
  }

  /** An https URL that reads the blob for seven days. The blob need not exist yet. */
  public String sasUrl(String account, String container, String blob) {
    checkNames(bucket(account, container), blob);
    Instant expiry = cloud.now().plus(Duration.ofDays(7));
    return "https://%s.blob.core.windows.net/%s/%s?%s"
        .formatted(
            account,
            container,
            Urls.encodePath(blob),
            SharedAccessSignature.forReading(keys, account, container, blob, expiry));
  }

  @Override
  protected void checkBucketName(String bucket) {
    String[] names = bucket.split("\\.", 2);
    if (!StorageAccount.isName(names[0])) {
      throw new BadInput(StorageAccount.BAD_NAME);
    }
    if (!StorageAccount.isContainer(names[1])) {
      throw new BadInput(StorageAccount.BAD_CONTAINER);
    }
  }

  private Response answer(BlobRequest request) throws IOException {
    BlobOperation operation = BlobOperation.of(request);
    boolean mayReplace = new BlobAccess(cloud, keys, store, request).check(operation);
    BlobContainers containers = new BlobContainers(store, request);
    BlobWrites writes = new BlobWrites(store, request, mayReplace);
    Response response =
        switch (operation) {
          case GET_USER_DELEGATION_KEY -> keys.delegate(request);
          case LIST_CONTAINERS -> containers.list();
          case CREATE_CONTAINER -> containers.create();
          case GET_CONTAINER_PROPERTIES -> containers.properties();
          case DELETE_CONTAINER -> containers.delete();
          case LIST_BLOBS -> BlobReads.list(store, request);
          case GET_BLOB, GET_BLOB_PROPERTIES -> BlobReads.blob(store, request);
          case PUT_BLOB -> writes.put();
          case PUT_BLOCK -> writes.putBlock();
          case PUT_BLOCK_LIST -> writes.putBlockList();
          case DELETE_BLOB -> writes.delete();
        };
    return response.because(operation.title());
  }

  static Response refusal(ServiceError error) {
    Xml xml = new Xml("Error").add("Code", error.code()).add("Message", error.getMessage());
    error.details().forEach(xml::add);
    return BlobRequest.xml(error.status(), xml)
        .with("x-ms-error-code", error.code())
        .because(error.code() + ": " + error.getMessage());
  }

  /** The SDKs find the tenant from this header. */
  private Response withChallenge(Response response) {
    return response.with(
        "WWW-Authenticate",
        "Bearer authorization_uri=https://login.microsoftonline.com/%s/oauth2/authorize resource_id=%s"
            .formatted(cloud.settings().azure().tenantId(), BlobAccess.AUDIENCE));
  }

  private static @Nullable String account(String host) {
    Matcher name = HOST.matcher(host);
    return name.matches() ? name.group(1) : null;
  }

  private static Map<String, DeclaredBucket> containers(CloudContext cloud) {
    Map<String, DeclaredBucket> all = new HashMap<>();
    cloud
        .settings()
        .azure()
        .storageAccounts()
        .forEach(
            (account, given) ->
                given.containers().forEach((name, each) -> all.put(bucket(account, name), each)));
    return all;
  }
}
