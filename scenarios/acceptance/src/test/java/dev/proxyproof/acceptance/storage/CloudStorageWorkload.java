package dev.proxyproof.acceptance.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.ReadChannel;
import com.google.cloud.WriteChannel;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Bucket;
import com.google.cloud.storage.BucketInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.Storage.BlobListOption;
import com.google.cloud.storage.Storage.BlobTargetOption;
import com.google.cloud.storage.StorageException;
import com.google.cloud.storage.StorageOptions;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;

/** Google's SDK with nothing configured. */
public final class CloudStorageWorkload {
  private static final String NAME = "dir/a b+ü%.txt";

  private CloudStorageWorkload() {}

  public static void main(String[] arguments) throws Exception {
    Storage storage = StorageOptions.getDefaultInstance().getService();
    read(storage);
    write(storage);
    System.out.println("done");
    System.exit(0);
  }

  private static void read(Storage storage) throws IOException {
    assertThat(storage.readAllBytes("boot", NAME)).asString(UTF_8).isEqualTo("0123456789");
    try (ReadChannel part = storage.reader("boot", NAME)) {
      part.seek(2);
      assertThat(Channels.newInputStream(part.limit(5))).hasContent("234");
    }
    assertThat(storage.get("boot", "absent")).isNull();
    assertThat(storage.list("boot", BlobListOption.pageSize(1)).iterateAll())
        .extracting(Blob::getName)
        .containsExactly(NAME, "empty");
    assertThat(storage.list("boot", BlobListOption.currentDirectory()).iterateAll())
        .extracting(Blob::getName)
        .containsExactlyInAnyOrder("dir/", "empty");
  }

  private static void write(Storage storage) throws IOException {
    storage.create(BucketInfo.of("made"));
    assertThat(storage.list().iterateAll())
        .extracting(Bucket::getName)
        .containsExactly("boot", "made");
    BlobInfo small =
        BlobInfo.newBuilder("made", NAME)
            .setContentType("text/x-up")
            .setMetadata(Map.of("Key", "é"))
            .build();
    storage.create(small, "up".getBytes(UTF_8), BlobTargetOption.doesNotExist());
    Blob stored = storage.get("made", NAME);
    assertThat(stored.getContent()).asString(UTF_8).isEqualTo("up");
    assertThat(stored.getMetadata()).isEqualTo(small.getMetadata());
    assertThat(stored.getContentType()).isEqualTo("text/x-up");
    assertThatThrownBy(() -> storage.create(small, new byte[1], BlobTargetOption.doesNotExist()))
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.getCode()).isEqualTo(412));

    byte[] bytes = new byte[600_000];
    new Random(1).nextBytes(bytes);
    try (WriteChannel pieces = storage.writer(BlobInfo.newBuilder("made", "pieces").build())) {
      pieces.setChunkSize(256 << 10);
      Channels.newOutputStream(pieces).write(bytes);
    }
    assertThat(storage.readAllBytes("made", "pieces")).isEqualTo(bytes);
    storage.createFrom(
        BlobInfo.newBuilder("made", "file").build(), Files.write(Path.of("upload"), bytes));
    assertThat(storage.readAllBytes("made", "file")).isEqualTo(bytes);

    assertThat(stored.delete()).isTrue();
    assertThat(storage.list("made").iterateAll())
        .extracting(Blob::getName)
        .containsExactly("file", "pieces");
  }
}
