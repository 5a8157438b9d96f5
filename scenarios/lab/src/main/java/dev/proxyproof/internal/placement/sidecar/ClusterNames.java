package dev.proxyproof.internal.placement.sidecar;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.scenario.ClusterSettings;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRawRecord;
import io.netty.handler.codec.dns.DnsRecord;
import io.netty.handler.codec.dns.DnsRecordDecoder;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Splits a pod's DNS queries: the cluster answers for its own names, and the lab for all others.
 */
final class ClusterNames implements DnsRelay.Answerer {
  private static final int HEADER_BYTES = 12;
  private static final int ANSWER_COUNT_AT = 6;

  private final LabCore lab;
  private final ClusterSettings cluster;

  private final List<InetSocketAddress> clusterServers;
  private final InetSocketAddress labServer;
  private final List<String> search;

  ClusterNames(
      LabCore lab,
      ClusterSettings cluster,
      List<InetSocketAddress> clusterServers,
      InetSocketAddress labServer,
      List<String> search) {
    this.search = search;
    this.lab = lab;
    this.cluster = cluster;

    this.clusterServers = clusterServers;
    this.labServer = labServer;
  }

  @Override
  public byte[] answer(byte[] query, DnsRelay.Carrier carrier) throws Exception {
    ByteBuf message = Unpooled.wrappedBuffer(query).skipBytes(HEADER_BYTES);
    DnsQuestion question = DnsRecordDecoder.DEFAULT.decodeQuestion(message);
    byte[] head = Arrays.copyOf(query, message.readerIndex());
    String name = Hosts.normalize(question.name());
    // The lab never hears the last step of a search for such a name, and would take this for a
    // host.
    if (search.stream().anyMatch(domain -> isClusterNameIn(domain, name))) {
      return empty(head, DnsResponseCode.NXDOMAIN);
    }
    if (!cluster.hasName(name) && !cluster.hasAddress(reversed(name))) {
      return carrier.exchange(labServer, query);
    }
    for (InetSocketAddress server : clusterServers) {
      try {
        byte[] answer = carrier.exchange(server, query);
        record(name, question.type(), answer);
        return answer;
      } catch (IOException e) {
        System.getLogger("dev.proxyproof").log(System.Logger.Level.DEBUG, server + " failed", e);
      }
    }
    return empty(
        head, clusterServers.isEmpty() ? DnsResponseCode.NXDOMAIN : DnsResponseCode.SERVFAIL);
  }

  private boolean isClusterNameIn(String domain, String name) {
    return !cluster.hasName(name)
        && name.endsWith("." + domain)
        && cluster.hasName(name.substring(0, name.length() - domain.length() - 1));
  }

  /** The address that a reverse name stands for, or else an empty string. */
  private static String reversed(String name) {
    List<String> labels =
        Arrays.asList(name.replaceFirst("\\.(in-addr|ip6)\\.arpa$", "").split("\\."));
    Collections.reverse(labels);
    if (name.endsWith(".ip6.arpa")) {
      return Hosts.normalize(String.join("", labels).replaceAll("(.{4})(?!$)", "$1:"));
    }
    return name.endsWith(".in-addr.arpa") && labels.size() == 4 ? String.join(".", labels) : "";
  }

  /** Names that the cluster lacks are left out: nearly all are steps of a search. */
  private void record(String name, DnsRecordType type, byte[] answer) throws Exception {
    ByteBuf message = Unpooled.wrappedBuffer(answer).skipBytes(HEADER_BYTES);
    int count = message.getUnsignedShort(ANSWER_COUNT_AT);
    if (count == 0) {
      return;
    }
    DnsRecordDecoder.DEFAULT.decodeQuestion(message);
    List<String> addresses = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      DnsRecord record = DnsRecordDecoder.DEFAULT.decodeRecord(message);
      if (record instanceof DnsRawRecord raw
          && (raw.type().equals(DnsRecordType.A) || raw.type().equals(DnsRecordType.AAAA))) {
        InetAddress address = Hosts.address(ByteBufUtil.getBytes(raw.content()));
        addresses.add(Hosts.text(address));
        // By the record's own name, or an ExternalName service would pass for a part of the
        // cluster.
        learn(Hosts.normalize(raw.name()), address);
      }
      ReferenceCountUtil.release(record);
    }
    if (!addresses.isEmpty()) {
      lab.journal()
          .append(
              (seq, time) ->
                  new Entry.Dns(
                      seq,
                      time,
                      name,
                      type.name(),
                      addresses,
                      false,
                      Hosts.text(Hosts.LOOPBACK),
                      null));
    }
  }

  private void learn(String name, InetAddress address) {
    String text = Hosts.text(address);
    if (!Hosts.isMetadata(text)
        && lab.addresses().learn(address, name)
        && cluster.hasName(name)
        && !cluster.hasAddress(text)) {
      adviseRange(lab, name, text);
    }
  }

  /** Without this, a direct attempt on the host would be told to use the proxy. */
  static void adviseRange(LabCore lab, String host, String address) {
    String remedy = ClusterSettings.rangeRemedy(address);
    lab.journal().event("advice", Map.of("host", host, "whenRouted", "direct", "remedy", remedy));
  }

  /** An answer with no records, made of a query's header and question (RFC 1035, section 4.1.1). */
  private static byte[] empty(byte[] head, DnsResponseCode code) {
    head[2] |= (byte) 0x80;
    head[3] = (byte) (0x80 | code.intValue());
    Arrays.fill(head, ANSWER_COUNT_AT, HEADER_BYTES, (byte) 0);
    return head;
  }
}
