package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.simulator.shared.ServiceError;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** Names the operation that a request asks for, as S3's API does, served or not. */
final class Operations {
  /** What follows Get, Put or Delete in the name of an operation on a bucket's subresource. */
  private static final Map<String, String> OF_BUCKET =
      table(
          """
          abac=BucketAbac accelerate=BucketAccelerateConfiguration acl=BucketAcl
          analytics=BucketAnalyticsConfiguration cors=BucketCors encryption=BucketEncryption
          intelligent-tiering=BucketIntelligentTieringConfiguration
          inventory=BucketInventoryConfiguration lifecycle=BucketLifecycleConfiguration
          location=BucketLocation logging=BucketLogging metrics=BucketMetricsConfiguration
          metadataConfiguration=BucketMetadataConfiguration
          metadataInventoryTable=BucketMetadataInventoryTableConfiguration
          metadataJournalTable=BucketMetadataJournalTableConfiguration
          metadataTable=BucketMetadataTableConfiguration
          notification=BucketNotificationConfiguration object-lock=ObjectLockConfiguration
          ownershipControls=BucketOwnershipControls policy=BucketPolicy
          policyStatus=BucketPolicyStatus publicAccessBlock=PublicAccessBlock
          replication=BucketReplication requestPayment=BucketRequestPayment session=Session
          tagging=BucketTagging versioning=BucketVersioning website=BucketWebsite
          delete=Objects uploads=MultipartUploads versions=ObjectVersions""");

  private static final Map<String, String> OF_OBJECT =
      table(
          """
          acl=ObjectAcl annotation=ObjectAnnotation attributes=ObjectAttributes
          encryption=ObjectEncryption legal-hold=ObjectLegalHold renameObject=ObjectName
          restore=ObjectRestore retention=ObjectRetention select=ObjectSelect
          tagging=ObjectTagging torrent=ObjectTorrent uploadId=Upload uploads=Uploads""");

  /** The names that do not follow from their method and subresource. */
  private static final Map<String, String> IRREGULAR =
      table(
          """
          GetService=ListBuckets PutBucket=CreateBucket GetBucket=ListObjects PostBucket=PostObject
          PostObjects=DeleteObjects GetMultipartUploads=ListMultipartUploads
          GetObjectVersions=ListObjectVersions GetSession=CreateSession
          DeleteBucketLifecycleConfiguration=DeleteBucketLifecycle
          PostUploads=CreateMultipartUpload PutUpload=UploadPart GetUpload=ListParts
          PostUpload=CompleteMultipartUpload DeleteUpload=AbortMultipartUpload
          PostObjectRestore=RestoreObject PostObjectSelect=SelectObjectContent
          PutObjectName=RenameObject PutObjectEncryption=UpdateObjectEncryption""");

  private static final Map<String, String> VERBS =
      table("GET=Get HEAD=Head PUT=Put POST=Post DELETE=Delete ");

  private Operations() {}

  static String name(S3Request request) {
    String verb = VERBS.get(request.http().method());
    String plain = verb + subject(request);
    if (verb == null || plain.matches("PostObject|DeleteObjects|(?!Get).*Service")) {
      throw new ServiceError(405, "MethodNotAllowed", "This resource does not take the method.");
    }
    String name = IRREGULAR.getOrDefault(plain, plain);
    boolean copies = request.header(CopySource.HEADER) != null;
    return switch (name) {
      case "ListObjects" -> "2".equals(request.parameter("list-type")) ? "ListObjectsV2" : name;
      case "UploadPart" -> copies ? "UploadPartCopy" : name;
      case "PutObject" -> put(request, copies);
      default -> name;
    };
  }

  /** A part that has lost its upload's id must not replace the object. */
  private static String put(S3Request request, boolean copies) {
    if (request.parameter("partNumber") != null) {
      throw S3Request.invalid("partNumber", "needs an uploadId");
    }
    return copies ? "CopyObject" : "PutObject";
  }

  private static String subject(S3Request request) {
    if (request.bucket().isEmpty()) {
      return "Service";
    }
    boolean object = !request.key().isEmpty();
    for (String parameter : new TreeSet<>(request.parameterNames())) {
      String subject = (object ? OF_OBJECT : OF_BUCKET).get(parameter);
      if (subject != null) {
        return subject;
      }
    }
    // Read as a plain request, it could delete or replace the object or the bucket.
    for (String parameter : request.parameterNames()) {
      if ((object ? OF_BUCKET : OF_OBJECT).containsKey(parameter)) {
        throw S3Request.invalid(parameter, object ? "is for a bucket, not a key" : "needs a key");
      }
    }
    return object ? "Object" : "Bucket";
  }

  private static Map<String, String> table(String pairs) {
    Map<String, String> table = new HashMap<>();
    for (String pair : pairs.replace('\n', ' ').split(" ")) {
      table.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    return table;
  }
}
