package dev.proxyproof.internal.engine.connection;

import io.netty.buffer.ByteBuf;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The alerts with which a TLS handshake is refused, by their names in RFC 8446. */
final class TlsAlerts {
  private static final Map<Integer, String> NAMES =
      Map.of(
          40, "handshake_failure",
          42, "bad_certificate",
          43, "unsupported_certificate",
          45, "certificate_expired",
          46, "certificate_unknown",
          48, "unknown_ca",
          51, "decrypt_error",
          70, "protocol_version",
          112, "unrecognized_name",
          120, "no_application_protocol");

  private static final Pattern RECEIVED = Pattern.compile("Received fatal alert: (\\w+)");
  private static final int RECORD_LENGTH = 7;

  private TlsAlerts() {}

  static String name(int code) {
    return NAMES.getOrDefault(code, Integer.toString(code));
  }

  /** The fatal alert that these bytes end with. OpenSSL sends it in the clear even in TLS 1.3. */
  static @Nullable String inClear(ByteBuf bytes) {
    int at = bytes.writerIndex() - RECORD_LENGTH;
    boolean fatalAlert =
        at >= bytes.readerIndex()
            && bytes.getShort(at) == 0x1503
            && bytes.getMedium(at + 3) == 0x000202;
    return fatalAlert ? name(bytes.getUnsignedByte(at + 6)) : null;
  }

  /** The alert that the JDK could read, which it tells only in its message. */
  static @Nullable String behind(Throwable failure) {
    Matcher alert = RECEIVED.matcher(String.valueOf(failure.getMessage()));
    return alert.find() ? alert.group(1) : null;
  }
}
