package dev.proxyproof.internal.simulator.cloud.azure.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.simulator.cloud.CloudTestBase;
import java.io.InputStream;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The signatures that Azure's own SDK makes are tested in the acceptance module. */
class AzureBlobServiceTest extends CloudTestBase {
  /** The tests share one folder, so each has an account of its own. */
  private final String account = "a" + UUID.randomUUID().toString().substring(0, 8);

  private final String host = "https://" + account + ".blob.core.windows.net";
  private final String digits = host + "/closed/digits";
  private String token = "";

  @BeforeEach
  void withAnAccountAndAToken() throws Exception {
    set(
        """
        provider: azure
        azure:
          storageAccounts:
            %s:
              containers:
                open: {public: true, blobs: {motd: hello}}
                closed: {blobs: {digits: "0123456789", dir/1: x, dir/2: y, "z<\\x01": z}}
        """
            .formatted(account));
    token = token("https://storage.azure.com/");
  }

  @Test
  void onlyAnAccountThatExistsIsServed() throws Exception {
    String other = "b" + account + ".blob.core.windows.net";
    assertThat(servers(other, 443)).isEmpty();

    clouds
        .azureBlobs()
        .put(AzureBlobService.bucket("b" + account, "made"), "a", InputStream.nullInputStream());

    assertThat(servers(other, 443)).containsExactly("azure-blob");
    assertThat(call("GET", host + "/?comp=list", "").text())
        .contains("<Name>open</Name>")
        .doesNotContain("made");
  }

  @Test
  void aTokenMustBeOursForStorageAndAlive() throws Exception {
    String good = token;
    assertThat(call("GET", digits, "").text()).isEqualTo("0123456789");
    assertThat(result(get(digits, "Authorization", "Bearer " + good)))
        .isEqualTo("403 AuthenticationFailed");
    String vault = token("https://vault.azure.net");
    String forged =
        good.substring(0, good.lastIndexOf('.')) + vault.substring(vault.lastIndexOf('.'));
    for (String bad : List.of(vault, forged, "x", token("https://other.blob.core.windows.net"))) {
      token = bad;
      assertThat(result(call("GET", digits, ""))).isEqualTo("401 InvalidAuthenticationInfo");
    }
    token = good;
    pass(24 * 3600);
    assertThat(call("GET", digits, "").reason()).endsWith("The token has expired.");
    assertThat(call("GET", digits, "").header("WWW-Authenticate")).contains("/22222222-");
  }

  @Test
  void aSasReadsItsOwnBlobUntilItExpires() throws Exception {
    String url = clouds.azureBlobs().sasUrl(account, "closed", "digits");
    assertThat(get(url).text()).isEqualTo("0123456789");
    for (String changed :
        List.of(
            url.replace("/digits", "/dir/1"),
            url.replace("sp=r", "sp=rw"),
            url.replace("sr=b", "sr=c"),
            url.replace("se=2030", "se=2031"),
            url + "&rsct=text/html",
            url + "&ss=b&srt=o")) {
      assertThat(result(get(changed))).as(changed).isEqualTo("403 AuthenticationFailed");
    }
    assertThat(result(send(Request.of("DELETE", url))))
        .isEqualTo("403 AuthorizationPermissionMismatch");
    pass(7 * 24 * 3600);
    assertThat(get(url).reason()).contains("has expired");
  }

  @Test
  void anyoneMayOnlyReadWhatIsPublic() throws Exception {
    call("PUT", host + "/half?restype=container", "", "x-ms-blob-public-access", "blob");
    call("PUT", host + "/half/a", "a", "x-ms-blob-type", "BlockBlob");

    assertThat(get(host + "/open/motd").text()).isEqualTo("hello");
    assertThat(get(host + "/open?restype=container&comp=list").text()).contains("motd");
    assertThat(get(host + "/half/a").text()).isEqualTo("a");
    assertThat(result(get(host + "/half?restype=container&comp=list")))
        .isEqualTo("404 ResourceNotFound");
    assertThat(result(get(digits, "x-ms-version", "2022-11-02")))
        .isEqualTo("401 NoAuthenticationInformation");
    assertThat(result(send(Request.of("DELETE", host + "/open/motd"))))
        .isEqualTo("404 ResourceNotFound");
    assertThat(result(get(host.replace("https", "http") + "/open/motd")))
        .isEqualTo("400 AccountRequiresHttps");
  }

  @Test
  void rangesAndConditionsSelectWhatIsRead() throws Exception {
    Reply part = call("GET", digits, "", "x-ms-range", "bytes=2-4", "Range", "bytes=0-0");

    assertThat(part.text()).isEqualTo("234");
    assertThat(part.header("Content-Range")).isEqualTo("bytes 2-4/10");
    assertThat(result(call("GET", digits, "", "Range", "bytes=10-"))).isEqualTo("416 InvalidRange");
    assertThat(call("GET", digits, "", "If-None-Match", part.header("ETag")).status())
        .isEqualTo(304);
    assertThat(result(call("GET", digits, "", "If-Match", "other")))
        .isEqualTo("412 ConditionNotMet");
  }

  @Test
  void aListingKeepsAnyNameAsText() throws Exception {
    assertThat(call("GET", host + "/closed?restype=container&comp=list&delimiter=/", "").text())
        .contains("<Name Encoded=\"true\">z%3C%01</Name>", "<BlobPrefix><Name>dir/</Name>")
        .doesNotContain("dir/1");
  }

  @Test
  void aBlockListMayBeSentAgainButNamesOnlyKnownBlocks() throws Exception {
    String list = "<BlockList><Latest>Yg==</Latest><Latest>YQ==</Latest></BlockList>";
    call("PUT", digits + "?comp=block&blockid=YQ%3D%3D", "aaa");
    assertThat(result(call("PUT", digits + "?comp=blocklist", list)))
        .isEqualTo("400 InvalidBlockList");
    assertThat(result(call("PUT", digits + "?comp=block&blockid=YWFhYQ%3D%3D", "c")))
        .isEqualTo("400 InvalidBlobOrBlock");
    call("PUT", digits + "?comp=block&blockid=Yg%3D%3D", "b");
    assertThat(call("GET", digits, "").text()).isEqualTo("0123456789");

    for (int i = 0; i < 2; i++) {
      clouds = newClouds();
      assertThat(call("PUT", digits + "?comp=blocklist", list).status()).isEqualTo(201);
      assertThat(call("GET", digits, "").text()).isEqualTo("baaa");
    }
    assertThat(
            call("PUT", digits + "?comp=blocklist", list.replace("Latest", "Uncommitted")).status())
        .isEqualTo(400);
  }

  @ParameterizedTest
  @CsvSource({
    "'', If-None-Match, *, 409 BlobAlreadyExists",
    "'', If-Match, other, 412 ConditionNotMet",
    "'', Content-MD5, JfnnlDI7RTiF9RgfG2JNCw==, 400 Md5Mismatch",
    "'', x-ms-meta-a-b, c, 400 InvalidMetadata",
    "'', x-ms-blob-type, PageBlob, 501 NotImplemented",
    "'', x-ms-copy-source, https://a.test/b, 501 NotImplemented",
    "?comp=metadata, a, b, 501 NotImplemented",
    "?snapshot=1, a, b, 501 NotImplemented"
  })
  void aRefusedWriteChangesNothing(String query, String header, String value, String refusal)
      throws Exception {
    assertThat(
            result(
                call("PUT", digits + query, "new", "x-ms-blob-type", "BlockBlob", header, value)))
        .isEqualTo(refusal);
    assertThat(call("GET", digits, "").text()).isEqualTo("0123456789");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "My-Account: {} | 3 to 24 lower-case",
        "infra: {key: 'hunter2!'} | not Base64",
        "infra: {containers: {a--b: {}}} | single dashes",
        "infra: {containers: {boot: {blobs: {a: {text: a, headers: {x-amz-meta-a: b}}}}}} | x-ms-meta-NAME",
        "infra: {containers: {boot: {blobs: {a: {text: a, headers: {x-ms-meta-1: b}}}}}} | no digit first"
      })
  void whatAzureRefusesIsAScenarioError(String accounts, String message) {
    assertThatThrownBy(() -> set("azure: {storageAccounts: {" + accounts + "}}"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  private String token(String resource) throws Exception {
    String url = IP + "/metadata/identity/oauth2/token?api-version=2018-02-01&resource=" + resource;
    return String.valueOf(get(url, "Metadata", "true").at("access_token"));
  }

  private Reply call(String method, String url, String body, String... headers) throws Exception {
    String[] all =
        Stream.concat(
                Stream.of("Authorization", "Bearer " + token, "x-ms-version", "2022-11-02"),
                Stream.of(headers))
            .toArray(String[]::new);
    return send(Request.of(method, url, all).withBody(body.getBytes(UTF_8)));
  }

  private static String result(Reply reply) {
    return reply.status() + " " + reply.header("x-ms-error-code");
  }
}
