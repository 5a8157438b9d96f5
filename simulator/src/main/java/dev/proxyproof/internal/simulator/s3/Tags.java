package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.simulator.blob.Bucket;
import dev.proxyproof.internal.simulator.blob.BucketStore;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import dev.proxyproof.internal.simulator.shared.XmlInput;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tags, and the operations on those of an object, which keeps them as a form in a header. */
final class Tags {
  private static final int MAX_OF_OBJECT = 10;
  private static final int MAX_OF_BUCKET = 50;

  private Tags() {}

  static List<Map.Entry<String, String>> of(StoredObject object) {
    return Request.form(object.headers().getOrDefault(Attributes.TAGS, ""));
  }

  static Response get(BucketStore store, S3Request request) throws IOException {
    return S3Xml.ok(document(of(store.in(request.bucket(), bucket -> object(bucket, request)))));
  }

  static Response put(BucketStore store, S3Request request) throws IOException {
    List<XmlInput> sets = tagSet(S3Xml.parse(new Payload(request).document(true), "Tagging"));
    set(store, request, checked(read(sets), MAX_OF_OBJECT));
    return Response.of(200);
  }

  static Response delete(BucketStore store, S3Request request) throws IOException {
    set(store, request, List.of());
    return Response.of(204);
  }

  static void checkHeader(String form) {
    checked(Request.form(form), MAX_OF_OBJECT);
  }

  static List<XmlInput> tagSet(XmlInput tagging) {
    if (tagging.children("TagSet").size() != 1) {
      throw S3Xml.malformed();
    }
    return tagging.children("TagSet");
  }

  /** The document that a bucket keeps for the tags under these elements; null for no tags. */
  static byte @Nullable [] ofBucket(List<XmlInput> sets) {
    List<Map.Entry<String, String>> tags = checked(read(sets), MAX_OF_BUCKET);
    return tags.isEmpty() ? null : S3Xml.bytes(document(tags));
  }

  private static void set(
      BucketStore store, S3Request request, List<Map.Entry<String, String>> tags)
      throws IOException {
    String form =
        tags.stream()
            .map(tag -> Urls.encode(tag.getKey()) + "=" + Urls.encode(tag.getValue()))
            .collect(Collectors.joining("&"));
    synchronized (store) {
      Bucket bucket = store.require(request.bucket());
      bucket.objects().setHeader(object(bucket, request).key(), Attributes.TAGS, form);
    }
  }

  private static StoredObject object(Bucket bucket, S3Request request) throws IOException {
    S3Request.checkVersion(request.parameter("versionId"));
    return Reads.require(bucket, request.key());
  }

  private static List<Map.Entry<String, String>> read(List<XmlInput> sets) {
    return sets.stream()
        .flatMap(set -> set.children("Tag").stream())
        .map(
            tag ->
                Map.entry(
                    Objects.toString(tag.text("Key"), ""), Objects.toString(tag.text("Value"), "")))
        .toList();
  }

  private static List<Map.Entry<String, String>> checked(
      List<Map.Entry<String, String>> tags, int most) {
    if (tags.size() > most) {
      throw new ServiceError(400, "BadRequest", "There can be at most " + most + " tags.");
    }
    Set<String> keys = new HashSet<>();
    for (Map.Entry<String, String> tag : tags) {
      String key = tag.getKey();
      if (key.isEmpty() || key.length() > 128 || tag.getValue().length() > 256) {
        throw new ServiceError(
            400, "InvalidTag", "A tag's key has 1 to 128 characters, and its value up to 256.");
      }
      if (key.startsWith("aws:") || !keys.add(key)) {
        throw new ServiceError(
            400, "InvalidTag", "A tag's key may not be repeated, or start with aws:.");
      }
    }
    return tags;
  }

  private static Xml document(List<Map.Entry<String, String>> tags) {
    Xml set = new Xml("TagSet");
    tags.forEach(
        tag -> set.add(new Xml("Tag").add("Key", tag.getKey()).add("Value", tag.getValue())));
    return new Xml("Tagging").add(set);
  }
}
