package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.cloud.CloudTestBase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageWritesTest extends CloudTestBase {
  private static final String HOST = "https://storage.googleapis.com";
  private static final String PIECE = "x".repeat(256 << 10);

  /** The tests share one folder, so each has a bucket of its own. */
  private final String bucket = "b" + UUID.randomUUID();

  private final String objects = HOST + "/storage/v1/b/" + bucket + "/o";
  private final String upload = HOST + "/upload/storage/v1/b/" + bucket + "/o?uploadType=";
  private final String xml = HOST + "/" + bucket + "/";
  private String bearer = "";

  @BeforeEach
  void withABucketAndAToken() throws Exception {
    withScope("cloud-platform");
    String url = IP + "/computeMetadata/v1/instance/service-accounts/default/token";
    bearer = "Bearer " + get(url, "Metadata-Flavor", "Google").at("access_token");
  }

  @Test
  void aListingFoldsPrefixesAndPages() throws Exception {
    Reply first = call("GET", objects + "?delimiter=/&maxResults=2&matchGlob=&versions=false", "");
    Reply second = call("GET", objects + "?delimiter=/&pageToken=" + first.at("nextPageToken"), "");

    assertThat(first.at("items/0/name")).isEqualTo("a");
    assertThat(first.at("prefixes")).isEqualTo(List.of("dir/"));
    assertThat(second.at("items/0/contentType")).isEqualTo("text/x-z");
    assertThat(second.text()).doesNotContain("nextPageToken", "prefixes");
    assertThat(get(xml + "?prefix=dir/&marker=dir/1").text())
        .contains("<Key>dir/2</Key>")
        .doesNotContain("<Key>dir/1");
    assertThat(call("GET", objects + "?pageToken=zz", "").status()).isEqualTo(400);
  }

  @Test
  void aWriteNeedsATokenWithAScopeThatWrites() throws Exception {
    assertThat(send(Request.of("PUT", xml + "new")).status()).isEqualTo(403);
    assertThat(send(Request.of("DELETE", objects + "/a")).status()).isEqualTo(401);
    withScope("devstorage.read_only");
    assertThat(call("PUT", xml + "new", "x").status()).isEqualTo(403);
    assertThat(call("GET", xml + "a", "").text()).isEqualTo("one");
    assertThat(keys()).containsExactly("a", "dir/1", "dir/2", "z");
  }

  @Test
  void writesAndDeletionsOutliveARestart() throws Exception {
    call("PUT", xml + "new", "bytes", "x-goog-meta-k", "v", "Content-Type", "a/b");
    call("DELETE", objects + "/a", "");
    clouds = newClouds();

    assertThat(keys()).containsExactly("dir/1", "dir/2", "new", "z");
    assertThat(get(objects + "/new").at("metadata/k")).isEqualTo("v");
    assertThat(get(xml + "new").header("Content-Type")).isEqualTo("a/b");
  }

  @Test
  void aGenerationGuardsAWriteEvenWithinOneInstant() throws Exception {
    String guarded = upload + "media&name=lock&ifGenerationMatch=";
    Object first = call("POST", guarded + 0, "1").at("generation");

    assertThat(call("POST", guarded + 0, "2").status()).isEqualTo(412);
    assertThat(call("POST", guarded + first, "3").status()).isEqualTo(200);
    assertThat(call("POST", guarded + first, "4").at("error/errors/0/reason"))
        .isEqualTo("conditionNotMet");
    assertThat(call("DELETE", xml + "lock", "", "x-goog-if-generation-match", "" + first).status())
        .isEqualTo(412);
    assertThat(get(xml + "lock").text()).isEqualTo("3");
    assertThat(get(xml + "lock", "If-None-Match", get(xml + "lock").header("ETag")).status())
        .isEqualTo(304);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 65_530, 65_536, 65_540})
  void multipartContentEndsAtItsBoundaryWhereverThatFalls(int size) throws Exception {
    String content = "\r\n--edge-".repeat(10_000).substring(0, size / 9 * 9) + "x".repeat(size % 9);

    assertThat(multipart("{\"name\":\"m\"}", content + "\r\n--edge--\r\n").at("contentType"))
        .isEqualTo("a/b");
    assertThat(get(xml + "m").text()).isEqualTo(content);
  }

  @Test
  void aRefusedUploadStoresNothing() throws Exception {
    String end = "x\r\n--edge--";
    List<Reply> replies =
        List.of(
            multipart("{\"name\":\"m\"}", "cut short"),
            multipart("{\"name\":", end),
            multipart("{\"name\":\"m\",\"crc32c\":\"AAAAAA==\"}", end),
            multipart("{\"name\":\"m\",\"contentType\":\"a\\r\\nb: c\"}", end),
            call("POST", upload + "media", "no name"),
            call("POST", upload + "media&name=m", "plain", "Content-Encoding", "gzip"),
            call("POST", upload + "media&name=m", "", "Content-Encoding", "gzip"),
            call("PUT", xml + "m", "x", "x-goog-hash", "crc32c=AAAAAA=="),
            call("PUT", xml + "m", "x", "Content-MD5", "JfnnlDI7RTiF9RgfG2JNCw=="));

    assertThat(replies).extracting(Reply::status).containsOnly(400);
    assertThat(keys()).doesNotContain("m");
    assertThat(folder.resolve("gcs/incoming")).isEmptyDirectory();
  }

  @Test
  void aResumableUploadTakesRepeatsButNoGap() throws Exception {
    String url = call("POST", upload + "resumable", "{\"name\":\"r\"}").header("Location");

    assertThat(piece(url, "*/*", "").header("Range")).isNull();
    assertThat(piece(url, "0-0/*", "x").status()).isEqualTo(400);
    assertThat(piece(url, "0-262143/*", PIECE).status()).isEqualTo(308);
    assertThat(piece(url, "0-262143/*", PIECE).header("Range")).isEqualTo("bytes=0-262143");
    assertThat(piece(url, "262145-262145/262146", "!").status()).isEqualTo(400);
    assertThat(piece(url, "262100-262145/262146", "short").status()).isEqualTo(400);
    assertThat(keys()).doesNotContain("r");
    Object generation = piece(url, "262143-262145/262146", "xyz").at("generation");
    assertThat(piece(url, "*/262146", "").at("generation")).isEqualTo(generation);
    assertThat(get(xml + "r").text()).isEqualTo(PIECE + "yz");
    assertThat(piece(url + "0", "*/*", "").status()).isEqualTo(404);
  }

  @Test
  void aResumableUploadsConditionHoldsAtItsEndToo() throws Exception {
    String url =
        call("POST", upload + "resumable&name=r&ifGenerationMatch=0", "").header("Location");
    call("PUT", xml + "r", "first");

    assertThat(piece(url, "0-0/1", "x").status()).isEqualTo(412);
    assertThat(get(xml + "r").text()).isEqualTo("first");
  }

  @Test
  void aGzippedObjectIsUnzippedForAClientThatDoesNotTakeGzip() throws Exception {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write("plain".getBytes(UTF_8));
    }
    send(
        Request.of("PUT", xml + "g", "Authorization", bearer, "Content-Encoding", "gzip")
            .withBody(zipped.toByteArray()));

    assertThat(get(xml + "g").text()).isEqualTo("plain");
    assertThat(get(xml + "g", "Accept-Encoding", "gzip").bytes()).isEqualTo(zipped.toByteArray());
  }

  private void withScope(String scope) {
    set(
        """
        provider: gcp
        gcp:
          scopes: [https://www.googleapis.com/auth/%s]
          buckets:
            %s:
              public: true
              objects: {a: one, dir/1: x, dir/2: y, z: {text: z, headers: {Content-Type: text/x-z}}}
        """
            .formatted(scope, bucket));
  }

  private List<String> keys() throws IOException {
    return clouds.cloudStorage().keys(bucket);
  }

  private Reply multipart(String description, String rest) throws Exception {
    String body =
        "--edge\r\nContent-Type: application/json\r\n\r\n"
            + description
            + "\r\n--edge\r\nContent-Type: a/b\r\n\r\n"
            + rest;
    return call(
        "POST", upload + "multipart", body, "Content-Type", "multipart/related; boundary=edge");
  }

  private Reply piece(String url, String range, String body) throws Exception {
    return send(
        Request.of("PUT", url, "Content-Range", "bytes " + range).withBody(body.getBytes(UTF_8)));
  }

  private Reply call(String method, String url, String body, String... headers) throws Exception {
    String[] all =
        Stream.concat(Stream.of(headers), Stream.of("Authorization", bearer))
            .toArray(String[]::new);
    return send(Request.of(method, url, all).withBody(body.getBytes(UTF_8)));
  }
}
