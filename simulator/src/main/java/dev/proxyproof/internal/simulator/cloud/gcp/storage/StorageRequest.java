package dev.proxyproof.internal.simulator.cloud.gcp.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * A request in Cloud Storage's terms.
 *
 * @param json whether it is for the JSON API, and not the XML API
 * @param collection in the JSON API, whether its path goes on to the bucket's objects
 * @param bucket empty for a request to the project
 * @param name empty for a request to a bucket
 */
record StorageRequest(Request http, boolean json, boolean collection, String bucket, String name) {
  /** The operation of a request to the URL of a resumable upload. */
  static final String RESUME = "objects.resume";

  static final int MAX_DOCUMENT = 64 << 10;

  private static final Pattern JSON_API =
      Pattern.compile("(/download|/upload|/resumable/upload|/batch)?/storage/v1(/.*)?");
  private static final Pattern JSON_PATH =
      Pattern.compile("[a-z/]*?/storage/v1/b(?:/([^/]+)(/o(?:/(.+))?)?)?");

  /** Parameters that are obeyed, or that change nothing here. */
  private static final Pattern UNDERSTOOD =
      Pattern.compile(
          "alt|fields|generation|prettyPrint|projection|project|userProject|name|uploadType"
              + "|upload_id|contentEncoding|if(Generation|Metageneration)(Not)?Match|prefix"
              + "|delimiter|pageToken|maxResults|marker|max-keys|includeFoldersAsPrefixes");

  /** Headers that ask for something that it would be wrong to ignore. */
  private static final Pattern UNSERVED =
      Pattern.compile("(?i)x-goog-(copy-source|encryption-key|acl|resumable)");

  static boolean isJson(Request http) {
    return http.host().equals(CloudStorage.HOST) && JSON_API.matcher(http.path()).matches();
  }

  static StorageRequest of(Request http) {
    if (isJson(http)) {
      Matcher path = JSON_PATH.matcher(http.path());
      if (!path.matches()) {
        throw unserved(http);
      }
      return new StorageRequest(
          http,
          true,
          path.group(2) != null,
          Objects.toString(path.group(1), ""),
          Urls.decode(Objects.toString(path.group(3), "")));
    }
    String inHost =
        http.host().equals(CloudStorage.HOST)
            ? ""
            : "/" + http.host().replace("." + CloudStorage.HOST, "");
    String[] names = (inHost + http.path()).replaceFirst("^/", "").split("/", 2);
    return new StorageRequest(
        http, false, true, names[0], names.length > 1 ? Urls.decode(names[1]) : "");
  }

  static Response xml(int status, Xml document) {
    return document.response(status, "application/xml; charset=UTF-8", "");
  }

  static ServiceError invalid(String why) {
    return new ServiceError(400, "InvalidArgument", why);
  }

  /** A JSON object, or an empty one for no bytes. */
  static Node document(byte[] bytes) {
    if (bytes.length > MAX_DOCUMENT) {
      throw invalid("The JSON is above the limit of 64 KiB.");
    }
    try {
      return bytes.length == 0 ? Node.object() : Json.parse(new String(bytes, UTF_8), "body");
    } catch (BadInput e) {
      throw invalid("The body is not JSON.");
    }
  }

  /** The JSON API's name for what is asked, in either API. */
  String operation() {
    refuseUnserved();
    String verb = http.isRead() ? "GET" : http.method();
    boolean uploads = json && collection && http.path().matches("(/resumable)?/upload/.*");
    if (uploads && !parameter("upload_id").isEmpty()) {
      return RESUME;
    }
    String subject =
        bucket.isEmpty()
            ? "project"
            : !collection ? "bucket" : name.isEmpty() ? "objects" : "object";
    return switch ((uploads ? "upload " : json ? "json " : "xml ") + verb + " " + subject) {
      case "json GET project" -> "buckets.list";
      case "json POST project" -> "buckets.insert";
      case "json GET bucket" -> "buckets.get";
      case "json GET objects", "xml GET objects" -> "objects.list";
      case "json GET object", "xml GET object" -> "objects.get";
      case "upload POST objects", "xml PUT object" -> "objects.insert";
      case "json DELETE object", "xml DELETE object" -> "objects.delete";
      default -> throw unserved(http);
    };
  }

  /** Empty when it is not there. */
  String parameter(String key) {
    return http.parameter(key, "");
  }

  /** Google's Java client compresses what it sends. In the XML API, the header is the object's. */
  InputStream body() throws IOException {
    return json && "gzip".equalsIgnoreCase(http.header("Content-Encoding"))
        ? new GZIPInputStream(http.body())
        : http.body();
  }

  Node document() throws IOException {
    return document(body().readNBytes(MAX_DOCUMENT + 1));
  }

  private void refuseUnserved() {
    for (Map.Entry<String, String> parameter : http.parameters()) {
      // Google's Go client spells out the options that it leaves off.
      boolean off = json && parameter.getValue().matches("(?i)|false");
      if (!off && !UNDERSTOOD.matcher(parameter.getKey()).matches()) {
        throw ServiceError.notImplemented(parameter.getKey());
      }
    }
    for (Map.Entry<String, String> header : http.headers().fields()) {
      if (UNSERVED.matcher(header.getKey()).matches()) {
        throw ServiceError.notImplemented(header.getKey());
      }
    }
  }

  private static ServiceError unserved(Request http) {
    return ServiceError.notImplemented(http.method() + " " + http.path());
  }
}
