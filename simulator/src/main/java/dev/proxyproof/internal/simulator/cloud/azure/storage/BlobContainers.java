package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.http.HttpDate;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.KeyPage;
import dev.proxyproof.internal.simulator.blob.Validators;
import dev.proxyproof.internal.simulator.cloud.common.StorageAccount;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The operations that list, create, describe and delete containers. */
record BlobContainers(BucketStore store, BlobRequest request) {
  private static final String PUBLIC_ACCESS = "x-ms-blob-public-access";

  /** Set on a container whose blobs anyone may read, but not list. */
  private static final String PUBLIC_BLOBS = "public-blobs";

  /** {@code container}, {@code blob}, or null for a private one. */
  static @Nullable String publicAccess(Bucket container) throws IOException {
    if (container.isPublic()) {
      return "container";
    }
    return container.configuration(PUBLIC_BLOBS) == null ? null : "blob";
  }

  Response list() throws IOException {
    KeyPage page = request.page();
    String account = AzureBlobService.bucket(request.account(), "");
    Xml entries = new Xml("Containers");
    for (Bucket container : store.all()) {
      if (container.name().startsWith(account + request.parameter("prefix"))
          && container.name().compareTo(account + request.after()) > 0) {
        String name = container.name().substring(account.length());
        if (page.admit(name)) {
          Xml properties =
              new Xml("Properties")
                  .add("Last-Modified", HttpDate.of(container.created()))
                  .add("Etag", validators(container).etag())
                  .add("PublicAccess", publicAccess(container));
          entries.add(new Xml("Container").add("Name", name).add(properties));
        }
      }
    }
    return request.listing(page, entries);
  }

  Response create() throws IOException {
    if (!StorageAccount.isContainer(request.container())) {
      throw new ServiceError(400, "InvalidResourceName", StorageAccount.BAD_CONTAINER);
    }
    String access = request.http().header(PUBLIC_ACCESS, "");
    if (!access.matches("|blob|container")) {
      throw new ServiceError(400, "InvalidHeaderValue", PUBLIC_ACCESS + " is blob or container.");
    }
    synchronized (store) {
      if (!store.create(request.bucket(), null, access.equals("container"))) {
        throw new ServiceError(409, "ContainerAlreadyExists", "The container already exists.");
      }
      Bucket container = store.require(request.bucket());
      if (access.equals("blob")) {
        container.configure(PUBLIC_BLOBS, new byte[0]);
      }
      return validators(container).addTo(Response.of(201));
    }
  }

  Response properties() throws IOException {
    Bucket container = store.require(request.bucket());
    Response response =
        validators(container)
            .addTo(Response.of(200))
            .with(BlobReads.NOT_LEASED.entrySet())
            .with("x-ms-has-immutability-policy", "false")
            .with("x-ms-has-legal-hold", "false");
    String access = publicAccess(container);
    return access == null ? response : response.with(PUBLIC_ACCESS, access);
  }

  /** Unlike a bucket, a container goes with all that it holds. */
  Response delete() throws IOException {
    synchronized (store) {
      store.require(request.bucket()).objects().clear();
      store.delete(request.bucket());
    }
    return Response.of(202);
  }

  private static Validators validators(Bucket container) {
    String etag = "\"0x" + Long.toHexString(container.created().getEpochSecond()) + '"';
    return new Validators(etag, container.created());
  }
}
