package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.simulator.cloud.common.AzureSettings;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Answers a guest's DHCP with the address, the router and the resolver of its metadata. */
final class GuestLease {
  static final int SERVER_PORT = 67;
  static final int CLIENT_PORT = 68;

  private static final int OPTIONS = 240;
  private static final int SUBNET_MASK = 1;
  private static final int ROUTER = 3;
  private static final int DNS = 6;
  private static final int REQUESTED_ADDRESS = 50;
  private static final int LEASE_TIME = 51;
  private static final int MESSAGE_TYPE = 53;
  private static final int SERVER_ID = 54;
  private static final int AZURE_WIRE_SERVER = 245;
  private static final int END = 255;
  private static final byte DISCOVER = 1;
  private static final byte OFFER = 2;
  private static final byte REQUEST = 3;
  private static final byte ACK = 5;
  private static final byte NAK = 6;

  private GuestLease() {}

  /** Null for a message that needs no answer. */
  static byte @Nullable [] answer(ByteBuffer message, CloudIdentity cloud) {
    ByteBuffer type = option(message, MESSAGE_TYPE);
    if (type == null || (type.get(0) != DISCOVER && type.get(0) != REQUEST)) {
      return null;
    }
    int address = Frames.address(cloud.address());
    int router = Frames.address(cloud.instance().gateway());
    ByteBuffer wanted = option(message, REQUESTED_ADDRESS);
    // An image may remember a lease from the network where it was built.
    byte answer =
        type.get(0) == DISCOVER ? OFFER : wanted == null || wanted.getInt(0) == address ? ACK : NAK;

    // The request's fixed part has the transaction, the client's MAC and the magic cookie.
    ByteBuffer reply = ByteBuffer.allocate(300).put(message.slice(0, OPTIONS)).put(0, (byte) 2);
    reply.put((byte) MESSAGE_TYPE).put((byte) 1).put(answer);
    put(reply, SERVER_ID, router);
    if (answer != NAK) {
      reply.putInt(16, address);
      put(reply, LEASE_TIME, (int) Duration.ofDays(1).toSeconds());
      put(reply, SUBNET_MASK, Frames.address(cloud.instance().netmask()));
      put(reply, ROUTER, router);
      put(reply, DNS, Frames.address(cloud.dns()));
      if (cloud.provider() == CloudSettings.Provider.AZURE) {
        put(reply, AZURE_WIRE_SERVER, Frames.address(AzureSettings.WIRE_SERVER));
      }
    }
    return reply.put((byte) END).array();
  }

  private static void put(ByteBuffer reply, int code, int value) {
    reply.put((byte) code).put((byte) 4).putInt(value);
  }

  private static @Nullable ByteBuffer option(ByteBuffer message, int wanted) {
    int at = OPTIONS;
    while (at + 1 < message.limit() && message.get(at) != (byte) END) {
      int code = message.get(at) & 0xff;
      int length = message.get(at + 1) & 0xff;
      if (code == wanted) {
        return message.slice(at + 2, length);
      }
      at += code == 0 ? 1 : 2 + length;
    }
    return null;
  }
}
