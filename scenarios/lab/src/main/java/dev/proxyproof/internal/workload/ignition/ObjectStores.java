package dev.proxyproof.internal.workload.ignition;

import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.openshift.ignition.FetchFailure;
import dev.proxyproof.internal.openshift.ignition.FetchRoutes;
import dev.proxyproof.internal.openshift.ignition.GoUrl;
import dev.proxyproof.internal.openshift.ignition.IgnitionResource;
import dev.proxyproof.internal.openshift.ignition.S3Address;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.iam.Credentials;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.workload.ignition.RetryingClient.Profile;
import dev.proxyproof.journal.Route;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The clouds' storage clients, as Ignition drives them. */
record ObjectStores(Downloader downloader, MetadataClient metadata) {
  private static final int PART_BYTES = 5 << 20;
  private static final int STORAGE_TRIES = 4;

  /** Finds the bucket's region, then reads the object in ranges. */
  InputStream s3(IgnitionResource resource) throws IOException, FetchFailure, InterruptedException {
    if (resource.isCompressedInS3()) {
      throw new FetchFailure("compression is not supported with that scheme");
    }
    S3Address address = S3Address.of(resource.url());
    String region =
        address.accessPointRegion() != null ? address.accessPointRegion() : region(address);
    return new RangeStream(
        address.object(downloader.release(), region), region, metadata.awsCredentials());
  }

  InputStream google(GoUrl url) throws IOException, FetchFailure, InterruptedException {
    Headers identity =
        metadata.isOn(CloudSettings.Provider.GCP) ? metadata.storageAuthorization() : null;
    GoUrl object = GoUrl.https("storage.googleapis.com", "/" + url.authority() + url.path(), "");
    return fromStorage(
        object,
        Objects.requireNonNullElse(identity, Headers.NONE),
        downloader.routes()::cloudStorage);
  }

  /** Null when Azure's client does not apply or fails, and Ignition's own takes over. */
  @Nullable InputStream azure(IgnitionResource resource) throws IOException, InterruptedException {
    GoUrl url = resource.url();
    if (!metadata.isOn(CloudSettings.Provider.AZURE)
        || !downloader.release().hasAzureClient()
        || !resource.isAzureBlob()) {
      return null;
    }
    Headers identity = metadata.storageAuthorization();
    try {
      return identity == null
          ? null
          : fromStorage(
              GoUrl.https(url.authority(), url.path(), ""),
              identity,
              downloader.routes()::azureBlob);
    } catch (FetchFailure e) {
      return null;
    }
  }

  private InputStream fromStorage(
      GoUrl url, Headers headers, Function<GoUrl, FetchRoutes.Way> routing)
      throws IOException, FetchFailure, InterruptedException {
    Profile profile = downloader.sdkProfile(routing, STORAGE_TRIES);
    return Downloader.body(downloader.send(profile, "GET", url, headers), url);
  }

  private String region(S3Address address) throws IOException, FetchFailure, InterruptedException {
    GoUrl url = address.regionLookUp(downloader.release(), metadata.awsRegion());
    try (ReplyStream reply =
        downloader.send(
            downloader.s3Profile(downloader.routes()::s3Region), "HEAD", url, sdkHeaders())) {
      String region = reply.header("X-Amz-Bucket-Region");
      if (region == null) {
        throw new FetchFailure("couldn't determine the region for bucket " + address.bucket());
      }
      return region;
    }
  }

  private Headers sdkHeaders() {
    return Headers.of(
        "User-Agent",
        "aws-sdk-go"
            + (downloader.release().sharesClientWithS3() ? "-v2" : "")
            + " (Ignition/"
            + downloader.release()
            + ")");
  }

  /** An object's ranges, each asked for when the one before it has been read. */
  private final class RangeStream extends FilterInputStream {
    private final GoUrl url;
    private final String region;
    private final @Nullable Credentials credentials;
    private long next;
    private long size = 1;

    RangeStream(GoUrl url, String region, @Nullable Credentials credentials) {
      super(InputStream.nullInputStream());
      this.url = url;
      this.region = region;
      this.credentials = credentials;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count;
      while ((count = in.read(bytes, offset, length)) < 0 && next < size) {
        in.close();
        try {
          in = nextPart();
        } catch (FetchFailure e) {
          throw new IOException(e.getMessage(), e);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException();
        }
      }
      return count;
    }

    private InputStream nextPart() throws IOException, FetchFailure, InterruptedException {
      Headers headers =
          sdkHeaders()
              .with("Host", url.authority())
              .with("Range", "bytes=" + next + "-" + (next + PART_BYTES - 1));
      if (credentials != null) {
        Request request =
            new Request(
                Route.DIRECT,
                "GET",
                "https",
                GoTransport.endpoint(url),
                url.path(),
                url.query(),
                headers,
                InputStream.nullInputStream());
        headers = SigV4.sign(request, credentials, region, Instant.now());
      }
      ReplyStream reply =
          downloader.send(downloader.s3Profile(downloader.routes()::s3Object), "GET", url, headers);
      Matcher total =
          Pattern.compile(".*/(\\d{1,18})").matcher(String.valueOf(reply.header("Content-Range")));
      next += PART_BYTES;
      size = total.matches() ? Long.parseLong(total.group(1)) : 0;
      return reply.status() == 206 ? reply : Downloader.body(reply, url);
    }
  }
}
