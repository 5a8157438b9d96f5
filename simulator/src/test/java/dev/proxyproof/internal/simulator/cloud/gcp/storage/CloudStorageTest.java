package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.cloud.CloudTestBase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CloudStorageTest extends CloudTestBase {
  private static final String HOST = "https://storage.googleapis.com";
  private static final String BUCKETS =
      "buckets: {open: {public: true, objects: {'a b/ü+': '123456789'}}, closed: {objects: {key: secret}}}";
  private static final String NAME = "a%20b%2F%C3%BC+";

  @BeforeEach
  void withBuckets() {
    set("{provider: gcp, gcp: {" + BUCKETS + "}}");
  }

  @Test
  void anObjectIsReadUnderEachOfItsUrls() throws Exception {
    Reply resource = get(HOST + "/storage/v1/b/open/o/" + NAME);
    // The check value that CRC-32C is published with, E3069283.
    assertThat(resource.at("crc32c")).isEqualTo("4waSgw==");
    for (String url :
        List.of(
            HOST + "/open/a%20b/%C3%BC+",
            "https://open.storage.googleapis.com/" + NAME,
            HOST
                + "/storage/v1/b/open/o/"
                + NAME
                + "?alt=media&generation="
                + resource.at("generation"),
            String.valueOf(resource.at("mediaLink")))) {
      assertThat(get(url).text()).as(url).isEqualTo("123456789");
      assertThat(get(url).header("x-goog-hash"))
          .isEqualTo("crc32c=4waSgw==,md5=JfnnlDI7RTiF9RgfG2JNCw==");
    }
  }

  @Test
  void rangesSelectBytesOfTextAndOfFiles() throws Exception {
    Path file = Files.writeString(folder.resolve("object"), "123456789");
    for (String content : List.of("'123456789'", "{file: '" + file + "'}")) {
      set("gcp: {buckets: {open: {public: true, objects: {key: " + content + "}}}}");
      Reply part = get(HOST + "/open/key", "Range", "bytes=2-4");
      assertThat(part.text()).isEqualTo("345");
      assertThat(part.header("Content-Range")).isEqualTo("bytes 2-4/9");
      assertThat(get(HOST + "/open/key", "Range", "bytes=9-").status()).isEqualTo(416);
    }
  }

  @Test
  void aPrivateObjectNeedsALiveTokenWithAStorageScope() throws Exception {
    String url = HOST + "/closed/key";
    String bearer =
        "Bearer "
            + get(
                    IP + "/computeMetadata/v1/instance/service-accounts/default/token",
                    "Metadata-Flavor",
                    "Google")
                .at("access_token");
    assertThat(get(url, "Authorization", bearer).text()).isEqualTo("secret");
    assertThat(get(url).text()).contains("<Code>AccessDenied</Code>");
    assertThat(get(HOST + "/storage/v1/b/closed/o/key").at("error/code")).isEqualTo(401L);
    assertThat(get(url, "Authorization", "Bearer ya29.c.made-up").status()).isEqualTo(401);
    set(
        "{provider: gcp, gcp: {scopes: [https://www.googleapis.com/auth/compute], "
            + BUCKETS
            + "}}");
    assertThat(get(url, "Authorization", bearer).status()).isEqualTo(403);
    pass(3600);
    assertThat(get(url, "Authorization", bearer).status()).isEqualTo(401);
  }

  @Test
  void whatIsMissingOrNotServedIsNeverA200() throws Exception {
    assertThat(get(HOST + "/absent/key").reason()).isEqualTo("NoSuchBucket");
    assertThat(get(HOST + "/open/../closed/key").reason()).isEqualTo("NoSuchKey");
    assertThat(get(HOST + "/open/" + NAME + "?generation=1").reason()).isEqualTo("NoSuchKey");
    assertThat(get(HOST + "/open/%3Cb%3E").text()).contains("open/&lt;b&gt;");
    for (String path :
        List.of(
            "/open/?cors",
            "/storage/v1/b/open/iam",
            "/storage/v1/b/open/o?matchGlob=a",
            "/open/" + NAME + "?acl")) {
      assertThat(get(HOST + path).status()).as(path).isEqualTo(501);
    }
    assertThat(send(Request.of("PATCH", HOST + "/open/" + NAME)).status()).isEqualTo(501);
  }
}
