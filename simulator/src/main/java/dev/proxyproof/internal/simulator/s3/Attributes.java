package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.simulator.blob.ObjectHeaders;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks what an object keeps from the headers that it is written with. */
final class Attributes {
  static final String ACL = "x-amz-acl";
  static final String TAGS = "x-amz-tagging";
  static final String STORAGE_CLASS = "x-amz-storage-class";

  private static final int MAX_METADATA = 2048;

  /** The classes that need no restore before a read. */
  private static final Pattern STORAGE_CLASSES =
      Pattern.compile(
          "STANDARD(_IA)?|REDUCED_REDUNDANCY|ONEZONE_IA|INTELLIGENT_TIERING|GLACIER_IR");

  private Attributes() {}

  static Map<String, String> of(S3Request request) {
    Map<String, String> kept = new LinkedHashMap<>(request.headers());
    kept.keySet().removeIf(name -> !isServed(name) && !name.equals(TAGS));
    Tags.checkHeader(kept.getOrDefault(TAGS, ""));
    ObjectHeaders.S3.checkSize(kept, MAX_METADATA);
    kept.computeIfPresent("content-encoding", (name, value) -> withoutChunking(value));
    // boto3 sends True, and reads only true.
    kept.computeIfPresent(Encryption.BUCKET_KEY, (name, value) -> value.toLowerCase(Locale.ROOT));
    if (isPublic(request)) {
      kept.put(ACL, "public-read");
    }
    String storageClass = kept.getOrDefault(STORAGE_CLASS, "STANDARD");
    if (!STORAGE_CLASSES.matcher(storageClass).matches()) {
      throw storageClass.matches("GLACIER|DEEP_ARCHIVE")
          ? ServiceError.notImplemented("the storage class " + storageClass)
          : new ServiceError(400, "InvalidStorageClass", "The storage class is not known.");
    }
    kept.remove(STORAGE_CLASS, "STANDARD");
    return kept;
  }

  /** Whether a read gives this header back. */
  static boolean isServed(String name) {
    return ObjectHeaders.S3.includes(name)
        || name.equals(STORAGE_CLASS)
        || Encryption.SERVED.contains(name)
        || name.equals("x-amz-website-redirect-location");
  }

  static String storageClass(StoredObject object) {
    return object.headers().getOrDefault(STORAGE_CLASS, "STANDARD");
  }

  static boolean isPublic(StoredObject object) {
    return "public-read".equals(object.headers().get(ACL));
  }

  static boolean isPublic(S3Request request) {
    String acl = Objects.requireNonNullElse(request.header(ACL), "private");
    return switch (acl) {
      case "public-read" -> true;
      // Every signed request may do anything, so these all come to the same.
      case "", "private", "bucket-owner-read", "bucket-owner-full-control", "authenticated-read" ->
          false;
      case "public-read-write", "aws-exec-read", "log-delivery-write" ->
          throw ServiceError.notImplemented("the ACL " + acl);
      default -> throw S3Request.invalid(ACL, "is not a canned ACL");
    };
  }

  private static @Nullable String withoutChunking(String encodings) {
    String rest =
        Stream.of(encodings.split(","))
            .filter(encoding -> !encoding.strip().equalsIgnoreCase("aws-chunked"))
            .collect(Collectors.joining(","));
    return rest.isBlank() ? null : rest.strip();
  }
}
