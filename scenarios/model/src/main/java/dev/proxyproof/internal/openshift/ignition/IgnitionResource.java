package dev.proxyproof.internal.openshift.ignition;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.check.Problem;
import dev.proxyproof.internal.net.Urls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Something that a config asks Ignition to fetch.
 *
 * @param field where it stands in its config, such as {@code ignition.config.merge[0]}
 * @param headers a null value removes a header of the parent config
 */
public record IgnitionResource(
    SourceLocation place,
    String field,
    @Nullable GoUrl source,
    @Nullable String compression,
    @Nullable String hash,
    Map<String, @Nullable String> headers) {

  /** Produces a resource's bytes as they are stored. */
  @FunctionalInterface
  public interface Download {
    InputStream open() throws IOException, InterruptedException, FetchFailure;
  }

  public GoUrl url() {
    return Objects.requireNonNull(source);
  }

  boolean isInline() {
    return isEmpty() || url().scheme().equals("data");
  }

  /** Whether its source is the empty text, which Ignition reads as no bytes. */
  boolean isEmpty() {
    return GoUrl.EMPTY.equals(source);
  }

  /** The first header without a value, which ends the fetch before it starts; else null. */
  @Nullable String valuelessHeader() {
    return headers.keySet().stream()
        .filter(name -> headers.get(name) == null)
        .findFirst()
        .orElse(null);
  }

  /** Whether it is compressed in S3, which Ignition's S3 client cannot undo. */
  public boolean isCompressedInS3() {
    return "gzip".equals(compression) && url().scheme().matches("s3|arn");
  }

  /** Whether Ignition, on Azure, tries Azure's own client: only for {@code /container/file}. */
  public boolean isAzureBlob() {
    return url().scheme().equals("https")
        && url().authority().endsWith(".blob.core.windows.net")
        && Urls.decode(url().path()).matches("/++[^/]++/[^/]++/*+");
  }

  Problem problem(boolean fatal, String cause, String remedy) {
    return new Problem(place, fatal, field, cause, remedy);
  }

  /** Copies the content, decompressed, and then holds it to the hash. */
  public void copy(Download download, OutputStream out) throws FetchFailure, InterruptedException {
    if (isEmpty()) {
      return;
    }
    if (valuelessHeader() != null) {
      throw new FetchFailure(
          "unable to parse HTTP header: '" + valuelessHeader() + "' of " + field + " has no value");
    }
    MessageDigest digest =
        hash == null ? null : Digests.named(hash.startsWith("sha256") ? "SHA-256" : "SHA-512");
    try (InputStream stored =
            isInline() ? new ByteArrayInputStream(DataUrl.decode(url())) : download.open();
        InputStream in = "gzip".equals(compression) ? new GZIPInputStream(stored) : stored) {
      in.transferTo(digest == null ? out : new DigestOutputStream(out, digest));
    } catch (ZipException e) {
      throw new FetchFailure(
          "gzip: " + e.getMessage() + ", but " + field + ".compression says gzip");
    } catch (IOException e) {
      throw new FetchFailure(Objects.requireNonNullElse(e.getMessage(), "unexpected EOF"));
    }
    if (digest != null && hash != null) {
      String calculated = Digests.hex(digest.digest());
      String expected = hash.substring(hash.indexOf('-') + 1);
      if (!calculated.equalsIgnoreCase(expected)) {
        throw new FetchFailure(
            "hash verification failed (calculated "
                + calculated
                + " but expected "
                + expected
                + ")");
      }
    }
  }

  /** The content of a config or a certificate, which is held in memory. */
  public byte[] bytes(Download download) throws FetchFailure, InterruptedException {
    ByteArrayOutputStream held = new ByteArrayOutputStream();
    copy(
        download,
        new FilterOutputStream(held) {
          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            if (held.size() + length > TextFiles.MAX_BYTES) {
              throw new IOException(
                  field
                      + " is above proxyproof's limit of "
                      + (TextFiles.MAX_BYTES >> 20)
                      + " MiB");
            }
            held.write(bytes, offset, length);
          }
        });
    return held.toByteArray();
  }

  /** Field by field, so a parent's hash outlives a child's new source, as it does in Ignition. */
  IgnitionResource merge(IgnitionResource child) {
    Map<String, @Nullable String> allHeaders = new LinkedHashMap<>(headers);
    child.headers.forEach(
        (name, value) -> {
          if (value == null && headers.containsKey(name)) {
            allHeaders.remove(name);
          } else {
            allHeaders.put(name, value);
          }
        });
    IgnitionResource named = child.source == null ? this : child;
    return new IgnitionResource(
        named.place,
        named.field,
        named.source,
        IgnitionConfig.either(child.compression, compression),
        IgnitionConfig.either(child.hash, hash),
        allHeaders);
  }
}
