package dev.proxyproof.internal.simulator.s3;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.blob.IncomingObject;
import dev.proxyproof.internal.simulator.blob.StoredObject;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The algorithms behind the {@code x-amz-checksum-} headers. */
enum Checksum implements IncomingObject.Algorithm {
  CRC32,
  CRC32C,
  CRC64NVME,
  MD5,
  SHA1,
  SHA256,
  SHA512;

  static final String PREFIX = "x-amz-checksum-";
  static final String ALGORITHM = PREFIX + "algorithm";
  static final String TYPE = PREFIX + "type";
  static final String MODE = PREFIX + "mode";

  /** By its name or its header's, in any case. */
  static Checksum named(String name) {
    for (Checksum checksum : values()) {
      if (name.equalsIgnoreCase(checksum.name()) || name.equalsIgnoreCase(checksum.header())) {
        return checksum;
      }
    }
    throw name.toLowerCase(Locale.ROOT).contains("xxhash")
        ? ServiceError.notImplemented("XXHash checksums")
        : new ServiceError(400, "InvalidRequest", "The checksum algorithm is not known.");
  }

  /** The algorithm of the checksum that an object has, if any. */
  static @Nullable Checksum of(StoredObject object) {
    return Stream.of(values())
        .filter(checksum -> object.headers().containsKey(checksum.header()))
        .findFirst()
        .orElse(null);
  }

  /** Adds an object's checksum to a response. */
  static Response report(StoredObject object, Response response) {
    Checksum checksum = of(object);
    return checksum == null
        ? response
        : response.with(checksum.header(), checksum.valueOf(object)).with(TYPE, typeOf(object));
  }

  /** Adds an object's checksum to a result. */
  static Xml report(StoredObject object, Xml result) {
    Checksum checksum = of(object);
    return checksum == null ? result : result.add(checksum.element(), checksum.valueOf(object));
  }

  static String typeOf(StoredObject object) {
    return object.headers().getOrDefault(TYPE, "FULL_OBJECT");
  }

  @Override
  public String header() {
    return PREFIX + name().toLowerCase(Locale.ROOT);
  }

  String element() {
    return "Checksum" + name();
  }

  String valueOf(StoredObject object) {
    return object.headers().getOrDefault(header(), "");
  }

  boolean isCrc() {
    return name().startsWith("CRC");
  }

  @Override
  public MessageDigest start() {
    return switch (this) {
      case CRC32 -> new Crc(new CRC32(), 4);
      case CRC32C -> new Crc(new CRC32C(), 4);
      case CRC64NVME -> new Crc(new Crc64Nvme(), 8);
      case MD5, SHA1, SHA256, SHA512 -> Digests.named(name().replace("SHA", "SHA-"));
    };
  }

  /** Compares what a client stated with what the bytes gave. */
  void check(String stated, String actual) {
    if (stated.length() != actual.length() || !stated.matches("[A-Za-z0-9+/]+={0,2}(-\\d+)?")) {
      throw new ServiceError(400, "InvalidRequest", "The value of " + header() + " is invalid.");
    }
    if (!stated.equals(actual)) {
      throw new ServiceError(
          400, "BadDigest", "The " + this + " does not match the bytes received.");
    }
  }

  /** A CRC as a digest of big-endian bytes. */
  private static final class Crc extends MessageDigest {
    private final java.util.zip.Checksum crc;
    private final int width;

    Crc(java.util.zip.Checksum crc, int width) {
      super("CRC");
      this.crc = crc;
      this.width = width;
    }

    @Override
    protected void engineUpdate(byte input) {
      crc.update(input);
    }

    @Override
    protected void engineUpdate(byte[] input, int offset, int length) {
      crc.update(input, offset, length);
    }

    @Override
    protected byte[] engineDigest() {
      return Arrays.copyOfRange(
          ByteBuffer.allocate(8).putLong(crc.getValue()).array(), 8 - width, 8);
    }

    @Override
    protected void engineReset() {
      crc.reset();
    }
  }
}
