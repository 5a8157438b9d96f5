package dev.proxyproof.internal.simulator.dns;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.policy.NameRecords;
import io.netty.handler.codec.dns.DnsRecordType;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;

/**
 * One record of a response.
 *
 * @param text as the journal has it
 * @param data as it is sent
 */
record DnsAnswer(String owner, DnsRecordType type, String text, ByteBuffer data) {
  private static final int MAX_STRING = 255;

  static DnsAnswer address(String owner, InetAddress address) {
    DnsRecordType type = address instanceof Inet4Address ? DnsRecordType.A : DnsRecordType.AAAA;
    return new DnsAnswer(owner, type, Hosts.text(address), ByteBuffer.wrap(address.getAddress()));
  }

  /** A CNAME or a PTR record. */
  static DnsAnswer name(String owner, DnsRecordType type, String target) {
    return new DnsAnswer(
        owner, type, target, withName(ByteBuffer.allocate(target.length() + 2), target));
  }

  static DnsAnswer service(String owner, NameRecords.Srv srv) {
    ByteBuffer data = ByteBuffer.allocate(srv.target().length() + 8);
    data.putShort((short) srv.priority())
        .putShort((short) srv.weight())
        .putShort((short) srv.port());
    return new DnsAnswer(
        owner, DnsRecordType.SRV, srv.target() + ":" + srv.port(), withName(data, srv.target()));
  }

  /** A long text is sent in pieces. It may be a secret, so the journal gets only its size. */
  static DnsAnswer text(String owner, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ByteBuffer data = ByteBuffer.allocate(bytes.length + bytes.length / MAX_STRING + 1);
    for (int at = 0; at == 0 || at < bytes.length; at += MAX_STRING) {
      int length = Math.min(MAX_STRING, bytes.length - at);
      data.put((byte) length).put(bytes, at, length);
    }
    return new DnsAnswer(owner, DnsRecordType.TXT, bytes.length + " bytes", data.flip());
  }

  private static ByteBuffer withName(ByteBuffer data, String name) {
    for (String label : name.split("\\.")) {
      data.put((byte) label.length()).put(label.getBytes(UTF_8));
    }
    return data.put((byte) 0).flip();
  }

  /** Netty's encoder spells out the owner in each record. */
  int size() {
    return owner.length() + 2 + 10 + data.remaining();
  }
}
