package dev.proxyproof.internal.simulator.cloud.azure.storage;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.Blob;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.ByteRange;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.MultipartUpload;
import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.cloud.common.StorageAccount;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The operations that write and delete block blobs. A blob's uncommitted blocks are the parts of an
 * upload, by their ids.
 *
 * @param mayReplace false under a SAS that may only create
 */
record BlobWrites(BucketStore store, BlobRequest request, boolean mayReplace) {
  private static final int MAX_METADATA = 8192;
  private static final int MAX_BLOCKS = 50_000;

  /** Among a blob's headers: the ids of its blocks, with commas between. */
  private static final String BLOCK_IDS = "block-ids";

  private record Block(String id, Blob blob, ByteRange range) {}

  Response put() throws IOException {
    String type = request.http().header("x-ms-blob-type");
    if (type == null) {
      throw BlobRequest.missingHeader("x-ms-blob-type");
    }
    if (!type.equals("BlockBlob")) {
      throw ServiceError.notImplemented("blobs other than a BlockBlob");
    }
    Map<String, String> headers = headers(true);
    try (IncomingObject incoming = receive()) {
      checkMd5(BlobReads.STATED_MD5, incoming);
      return commit(incoming.object(request.blob(), store.now(), headers))
          .with("Content-MD5", Digests.base64(incoming.md5()));
    }
  }

  Response putBlock() throws IOException {
    String id = request.parameter("blockid");
    if (id.length() % 4 != 0 || !id.matches("[A-Za-z0-9+/]{2,86}={0,2}")) {
      throw BlobRequest.invalidParameter("blockid", "must be up to 64 bytes in Base64");
    }
    try (IncomingObject incoming = receive()) {
      synchronized (store) {
        Bucket container = store.require(request.bucket());
        MultipartUpload upload = uncommitted(container);
        if (upload == null) {
          long now = store.now().toEpochMilli();
          upload = container.begin(new MultipartUpload.Saved(request.blob(), now, Map.of()));
        }
        if (upload.parts().keys().stream()
            .limit(1)
            .anyMatch(other -> other.length() != id.length())) {
          throw new ServiceError(400, "InvalidBlobOrBlock", "A blob's block ids have one length.");
        }
        upload.parts().put(incoming.object(id, store.now(), Map.of()));
      }
      return created().with("Content-MD5", Digests.base64(incoming.md5()));
    }
  }

  Response putBlockList() throws IOException {
    Map<String, String> headers = headers(false);
    List<XmlInput> listed = request.document("BlockList").children();
    if (listed.size() > MAX_BLOCKS) {
      throw new ServiceError(400, "BlockListTooLong", "A blob has at most 50,000 blocks.");
    }
    List<Block> blocks = store.in(request.bucket(), container -> chosen(container, listed));
    headers.put(BLOCK_IDS, blocks.stream().map(Block::id).collect(Collectors.joining(",")));
    try (IncomingObject joined = store.receive(null)) {
      for (Block block : blocks) {
        append(block, joined);
      }
      joined.finish();
      String etag = StoredObject.etag(joined.md5(), blocks.size());
      List<Long> sizes = blocks.stream().map(block -> block.range().length()).toList();
      return commit(
          new StoredObject(request.blob(), joined.blob(), etag, store.now(), headers, sizes));
    }
  }

  Response delete() throws IOException {
    return store.in(
        request.bucket(),
        container -> {
          checkConditions(BlobReads.require(container, request));
          // A blob has no snapshots here, so to delete only those leaves it as it is.
          if (!"only".equals(request.http().header("x-ms-delete-snapshots"))) {
            container.objects().remove(request.blob());
            dropUncommitted(container);
          }
          return Response.of(202);
        });
  }

  private IncomingObject receive() throws IOException {
    store.require(request.bucket());
    if (request.http().header("Content-Length") == null) {
      throw new ServiceError(411, "MissingContentLengthHeader", "An upload needs Content-Length.");
    }
    IncomingObject incoming = store.receiveAll(request.http().body());
    try {
      checkMd5("Content-MD5", incoming);
      return incoming;
    } catch (ServiceError e) {
      incoming.close();
      throw e;
    }
  }

  private void checkMd5(String header, IncomingObject incoming) {
    String stated = request.http().header(header);
    if (stated != null && !stated.equals(Digests.base64(incoming.md5()))) {
      throw new ServiceError(400, "Md5Mismatch", header + " is not the MD5 of the body.");
    }
  }

  private Response commit(StoredObject blob) throws IOException {
    return store.in(
        request.bucket(),
        container -> {
          StoredObject old = container.objects().find(request.blob());
          if (old != null && !mayReplace) {
            throw SharedAccessSignature.notPermitted();
          }
          if (old != null && "*".equals(request.http().header("If-None-Match"))) {
            throw new ServiceError(409, "BlobAlreadyExists", "The specified blob already exists.");
          }
          checkConditions(old);
          container.put(blob);
          dropUncommitted(container);
          return blob.validators().addTo(created());
        });
  }

  private void checkConditions(@Nullable StoredObject old) {
    Request http = request.http();
    boolean met =
        old == null
            ? http.header("If-Match") == null
            : old.validators().failedCondition(http::header) == null
                && !old.validators().isUnchanged(http::header);
    if (!met) {
      throw BlobReads.conditionNotMet();
    }
  }

  /** Committed blocks count too, so that a block list can be sent again. */
  private List<Block> chosen(Bucket container, List<XmlInput> listed) throws IOException {
    MultipartUpload upload = uncommitted(container);
    Map<String, Block> committed = blocksOf(container.objects().find(request.blob()));
    List<Block> blocks = new ArrayList<>();
    for (XmlInput entry : listed) {
      String id = Objects.toString(entry.text(), "").strip();
      StoredObject part = upload == null ? null : upload.parts().find(id);
      Block staged = part == null ? null : new Block(id, part.blob(), part.blob().whole());
      Block block =
          switch (entry.name()) {
            case "Uncommitted" -> staged;
            case "Committed" -> committed.get(id);
            case "Latest" -> staged != null ? staged : committed.get(id);
            default -> null;
          };
      if (block == null) {
        throw invalidBlockList();
      }
      blocks.add(block);
    }
    return blocks;
  }

  private static Map<String, Block> blocksOf(@Nullable StoredObject blob) {
    Map<String, Block> blocks = new HashMap<>();
    if (blob != null) {
      String[] ids = blob.headers().getOrDefault(BLOCK_IDS, "").split(",");
      long offset = 0;
      for (int i = 0; i < Math.min(ids.length, blob.parts().size()); i++) {
        blocks.put(
            ids[i], new Block(ids[i], blob.blob(), new ByteRange(offset, blob.parts().get(i))));
        offset += blob.parts().get(i);
      }
    }
    return blocks;
  }

  private static void append(Block block, IncomingObject joined) throws IOException {
    try {
      joined.add(block.blob(), block.range());
    } catch (NoSuchFileException e) {
      // Another write has taken the block away since the list was checked.
      throw invalidBlockList();
    }
  }

  private @Nullable MultipartUpload uncommitted(Bucket container) {
    return container.uploads().stream()
        .filter(upload -> upload.key().equals(request.blob()))
        .findAny()
        .orElse(null);
  }

  private void dropUncommitted(Bucket container) throws IOException {
    MultipartUpload upload = uncommitted(container);
    if (upload != null) {
      container.end(upload);
    }
  }

  /** What the blob keeps. The request's own Content-Type counts only when its body is the blob. */
  private Map<String, String> headers(boolean bodyIsBlob) {
    Map<String, String> kept = new LinkedHashMap<>();
    String prefix = ObjectHeaders.AZURE.metadataPrefix();

    for (Map.Entry<String, String> header : request.http().headers().fields()) {
      if (!StorageAccount.isHeaderName(header.getKey())) {
        throw new ServiceError(400, "InvalidMetadata", "A metadata name must be an identifier.");
      }
      if (header.getKey().toLowerCase(Locale.ROOT).startsWith(prefix)) {
        kept.put(prefix + header.getKey().substring(prefix.length()), header.getValue());
      }
    }
    ObjectHeaders.AZURE.checkSize(kept, MAX_METADATA);
    for (String name : ObjectHeaders.AZURE.standard()) {
      String own = bodyIsBlob ? request.http().header(name, "") : "";
      kept.put(name, request.http().header("x-ms-blob-" + name, own));
    }
    kept.put(BlobReads.STATED_MD5, request.http().header(BlobReads.STATED_MD5, ""));
    kept.values().removeIf(String::isEmpty);
    return kept;
  }

  private static Response created() {
    return Response.of(201).with("x-ms-request-server-encrypted", "true");
  }

  private static ServiceError invalidBlockList() {
    return new ServiceError(400, "InvalidBlockList", "The list names a block that is not there.");
  }
}
