package dev.proxyproof.internal.workload.vm;

import io.netty.util.NetUtil;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Builds the Ethernet frames that the lab itself sends on a guest's link. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer is one whole array.
final class Frames {
  static final int IPV4 = 0x0800;
  static final int ARP = 0x0806;
  static final int IPV6 = 0x86dd;
  static final int ICMP = 1;
  static final int TCP = 6;
  static final int UDP = 17;
  static final int HEADER = 14;

  /** The router's, which stands for every address on the link. */
  static final byte[] ROUTER_MAC = {0x52, 0x55, (byte) 198, 18, 0, (byte) 130};

  private static final int MIN_LENGTH = 60;

  private Frames() {}

  static byte[] sourceMac(byte[] frame) {
    return Arrays.copyOfRange(frame, 6, 12);
  }

  static int address(String text) {
    return ByteBuffer.wrap(NetUtil.createByteArrayFromIpAddressString(text)).getInt();
  }

  /** Tells a machine that an address is at a MAC. */
  static byte[] arpReply(byte[] mac, int address, byte[] toMac, int toAddress) {
    ByteBuffer frame = ethernet(mac, toMac, ARP, 28);
    frame
        .putShort((short) 1)
        .putShort((short) IPV4)
        .put((byte) 6)
        .put((byte) 4)
        .putShort((short) 2);
    return frame.put(mac).putInt(address).put(toMac).putInt(toAddress).array();
  }

  /** Without a checksum, which IPv4 allows. */
  static byte[] udp(byte[] toMac, int from, int fromPort, int to, int toPort, byte[] payload) {
    ByteBuffer datagram = ByteBuffer.allocate(8 + payload.length);
    datagram
        .putShort((short) fromPort)
        .putShort((short) toPort)
        .putShort((short) datagram.capacity());
    return ipv4(toMac, from, to, UDP, datagram.putShort((short) 0).put(payload).array());
  }

  /** The answer of a closed port to the datagram in this frame. */
  static byte[] portUnreachable(byte[] frame, int ipHeaderLength) {
    ByteBuffer message = ByteBuffer.allocate(8 + ipHeaderLength + 8);
    message.put((byte) 3).put((byte) 3).put(8, frame, HEADER, ipHeaderLength + 8);
    message.putShort(2, checksum(message, 0, message.capacity()));
    ByteBuffer sent = ByteBuffer.wrap(frame);
    return ipv4(
        sourceMac(frame),
        sent.getInt(HEADER + 16),
        sent.getInt(HEADER + 12),
        ICMP,
        message.array());
  }

  private static byte[] ipv4(byte[] toMac, int from, int to, int protocol, byte[] payload) {
    ByteBuffer frame = ethernet(ROUTER_MAC, toMac, IPV4, 20 + payload.length);
    frame.putShort((short) 0x4500).putShort((short) (20 + payload.length)).putInt(0);
    frame.put((byte) 64).put((byte) protocol).putShort((short) 0).putInt(from).putInt(to);
    return frame.putShort(HEADER + 10, checksum(frame, HEADER, 20)).put(payload).array();
  }

  private static ByteBuffer ethernet(byte[] fromMac, byte[] toMac, int type, int length) {
    return ByteBuffer.allocate(Math.max(MIN_LENGTH, HEADER + length))
        .put(toMac)
        .put(fromMac)
        .putShort((short) type);
  }

  private static short checksum(ByteBuffer bytes, int start, int length) {
    int sum = 0;
    for (int i = start; i < start + length; i += 2) {
      sum += bytes.getChar(i);
      sum = (sum & 0xffff) + (sum >>> 16);
    }
    return (short) ~sum;
  }
}
