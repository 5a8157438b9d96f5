package dev.proxyproof.internal.simulator.s3;

/** What S3 accepts as the name of a bucket or a region. */
final class S3Names {
  static final String FIRST_REGION = "us-east-1";
  static final String REGION = "[a-z][a-z-]{0,40}-\\d{1,3}";

  private S3Names() {}

  /** Such a name is also safe as a folder's name. */
  static boolean isBucket(String name) {
    return name.matches("[a-z0-9]([a-z0-9.-]{0,61}[a-z0-9])?") && !name.contains("..");
  }

  static String badBucket(String name) {
    return "'"
        + name
        + "' cannot name a bucket; use up to 63 lower-case letters, digits, dots"
        + " and dashes, with a letter or digit at each end";
  }

  static boolean isRegion(String name) {
    return name.matches(REGION);
  }
}
