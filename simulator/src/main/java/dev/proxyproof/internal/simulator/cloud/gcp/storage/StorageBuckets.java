package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.KeyPage;
import dev.proxyproof.internal.simulator.cloud.common.GcpSettings;
import dev.proxyproof.internal.simulator.cloud.common.Tree;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Times;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The operations on buckets, and the listing of their objects. */
record StorageBuckets(BucketStore store, StorageRequest request) {
  private static final int MAX_PAGE = 1000;

  Response list() throws IOException {
    List<Map<String, Object>> items =
        store.all().stream()
            .filter(bucket -> bucket.name().startsWith(request.parameter("prefix")))
            .map(StorageBuckets::resource)
            .toList();
    return Response.json(200, Tree.of("kind", "storage#buckets", "items", unlessEmpty(items)));
  }

  Response get() throws IOException {
    return Response.json(200, resource(store.require(request.bucket())));
  }

  Response insert() throws IOException {
    String name = request.document().text("name");
    if (!name.matches(GcpSettings.BUCKET_NAME)) {
      throw StorageRequest.invalid("A bucket's name is " + GcpSettings.BUCKET_RULE + ".");
    }
    if (!store.create(name, null, false)) {
      throw new ServiceError(409, "BucketAlreadyOwnedByYou", "You already own this bucket.");
    }
    return Response.json(200, resource(store.require(name)));
  }

  Response objects() throws IOException {
    String after =
        request.json()
            ? KeyPage.position(request.parameter("pageToken"))
            : request.parameter("marker");
    String size = request.http().parameter(request.json() ? "maxResults" : "max-keys", "1000");
    if (after == null) {
      throw StorageRequest.invalid("pageToken is not one that a listing gave.");
    }
    if (!size.matches("\\d{1,10}")) {
      throw StorageRequest.invalid("The size of a page is a whole number.");
    }
    KeyPage page =
        new KeyPage(
            request.parameter("prefix"),
            request.parameter("delimiter"),
            after,
            (int) Math.min(Long.parseLong(size), MAX_PAGE));
    return store.in(
        request.bucket(),
        bucket -> {
          List<StorageObject> objects =
              page.fill(bucket).stream()
                  .map(each -> new StorageObject(bucket.name(), each))
                  .toList();
          return request.json() ? json(page, objects) : xml(page, objects);
        });
  }

  private static Response json(KeyPage page, List<StorageObject> objects) throws IOException {
    List<Object> items = new ArrayList<>();
    for (StorageObject object : objects) {
      items.add(object.resource());
    }
    return Response.json(
        200,
        Tree.of(
            "kind", "storage#objects",
            "nextPageToken", page.nextToken(),
            "prefixes", unlessEmpty(page.commonPrefixes()),
            "items", unlessEmpty(items)));
  }

  private Response xml(KeyPage page, List<StorageObject> objects) {
    Xml result =
        new Xml("ListBucketResult")
            .attribute("xmlns", "http://doc.s3.amazonaws.com/2006-03-01")
            .add("Name", request.bucket())
            .add("Prefix", request.parameter("prefix"))
            .add("Marker", request.parameter("marker"))
            .add("NextMarker", page.isTruncated() ? page.last() : null)
            .add("IsTruncated", page.isTruncated());
    for (StorageObject object : objects) {
      result.add(
          new Xml("Contents")
              .add("Key", object.stored().key())
              .add("Generation", object.generation())
              .add("MetaGeneration", 1)
              .add("LastModified", Times.isoMillis(object.stored().modified()))
              .add("ETag", object.stored().etag())
              .add("Size", object.stored().size()));
    }
    page.commonPrefixes()
        .forEach(name -> result.add(new Xml("CommonPrefixes").add("Prefix", name)));
    return StorageRequest.xml(200, result);
  }

  private static Map<String, Object> resource(Bucket bucket) {
    return Tree.of(
        "kind", "storage#bucket",
        "id", bucket.name(),
        "name", bucket.name(),
        "metageneration", "1",
        "location", "US",
        "storageClass", "STANDARD",
        "timeCreated", Times.isoMillis(bucket.created()));
  }

  /** Google leaves an empty list out, and a client has to cope with that. */
  private static @Nullable List<?> unlessEmpty(List<?> list) {
    return list.isEmpty() ? null : list;
  }
}
