package dev.proxyproof.internal.placement.jvm;

import dev.proxyproof.internal.placement.jvm.Patch.Call;
import dev.proxyproof.internal.placement.jvm.Patch.Kind;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Every place that in-JVM capture patches, and what happens there. */
final class Patches {
  private static final String NAME = "Ljava/lang/String;";
  private static final String ADDRESS = "Ljava/net/InetAddress;";
  private static final String SOCKET = "Ljava/io/FileDescriptor;";
  private static final String TARGET = "Ljava/net/SocketAddress;";
  private static final String INET = "java/net/InetAddress";
  private static final String UDP = "sun/nio/ch/DatagramChannelImpl";

  private static final String PROCESS = "java/lang/ProcessImpl";
  private static final String VARIABLES = "java/lang/ProcessEnvironment";

  /** Patched before capture starts, whether or not anything has loaded them. */
  static final List<String> CORE = List.of(INET, "sun/nio/ch/Net", UDP, PROCESS, VARIABLES);

  private final List<Patch> all = new ArrayList<>();

  private Patches() {}

  static List<Patch> all() {
    Patches patches = new Patches();
    patches.names();
    patches.sockets();
    patches.netty();
    patches.nativeClients();
    patches.mentions();
    patches.authentication();
    patches.processes();
    patches.clients();
    return List.copyOf(patches.all);
  }

  private void names() {
    // Every look-up passes one of these, ahead of the JDK's cache. The canary proves that it does.
    for (String rest : List.of(ADDRESS, "Z")) {
      String member = "getAllByName0(" + NAME + rest;
      optional(INET, member, Kind.INSTEAD, (capture, call) -> capture.lookUp(text(call, 1)));
    }
    required(
        INET,
        "getHostFromNameService(" + ADDRESS,
        Kind.INSTEAD,
        (capture, call) -> capture.nameOf(call.get(1, InetAddress.class)));
    required(
        INET,
        "isReachable(Ljava/net/NetworkInterface;",
        Kind.INSTEAD,
        (capture, call) -> capture.ping(call.get(0, InetAddress.class)));
  }

  private void sockets() {
    String connect = "connect(Ljava/net/ProtocolFamily;" + SOCKET + ADDRESS + "I";
    before(
        "sun/nio/ch/Net",
        connect,
        (capture, call) -> {
          InetSocketAddress to =
              capture.connect(
                  new InetSocketAddress(
                      call.get(3, InetAddress.class), call.get(4, Integer.class)));
          call.set(3, to.getAddress());
          call.set(4, to.getPort());
        });
    // On Windows, asynchronous channels connect natively and not through Net.connect.
    before(
        "sun/nio/ch/WindowsAsynchronousSocketChannelImpl",
        "implConnect(" + TARGET,
        (capture, call) -> redirect(call, 1, capture::connect));
    before(
        UDP,
        "send(" + SOCKET + "Ljava/nio/ByteBuffer;",
        (capture, call) -> redirect(call, 3, capture.datagrams()::send));
    required(
        UDP,
        "beginWrite(",
        Kind.RESULT,
        returningNull((capture, call) -> capture.datagrams().write(call.get(1))));
    required(
        UDP,
        "sourceSocketAddress(",
        Kind.RESULT,
        returningNull((capture, call) -> redirect(call, 1, capture.datagrams()::source)));
  }

  /** Netty's native transports and its resolver never reach the JDK's connect and look-up. */
  private void netty() {
    for (String transport :
        List.of("epoll/Epoll", "kqueue/KQueue", "uring/IoUring", "uring/IOUring")) {
      String[] parts = transport.split("/");
      String folder = "/channel/" + parts[0] + "/";
      String unsafe = parts[0].equals("uring") ? "Uring" : parts[1];
      before(
          folder + "Abstract" + parts[1] + "Channel$Abstract" + unsafe + "Unsafe",
          "connect(" + TARGET,
          (capture, call) -> {
            boolean udp = call.get(0, Object.class).getClass().getName().contains("Datagram");
            redirect(call, 1, udp ? capture.datagrams()::connectNatively : capture::connect);
          });
      before(
          folder + parts[1] + "DatagramChannel",
          "filterOutboundMessage(",
          (capture, call) -> capture.datagrams().sendNatively(call.get(1, Object.class)));
    }
    // Answering as the hosts file keeps this machine's search domains out of the name.
    String resolver = "/resolver/dns/DnsNameResolver";
    optional(
        resolver,
        "resolveHostsFileEntry(" + NAME,
        Kind.INSTEAD,
        (capture, call) -> {
          InetAddress[] found = capture.lookUp(text(call, 1));
          return found == null ? null : found[0];
        });
    optional(
        resolver,
        "resolveHostsFileEntries(" + NAME,
        Kind.INSTEAD,
        (capture, call) -> {
          InetAddress[] found = capture.lookUp(text(call, 1));
          return found == null ? null : List.of(found);
        });
  }

  private void nativeClients() {
    Action crt =
        (capture, call) ->
            capture.refuseUnseen(
                "the AWS CRT client connects from native code, which in-JVM capture cannot see",
                "use the SDK's Apache or Netty client in this test, or run it with lab.run");
    before("/awssdk/crt/http/HttpClientConnectionManager", "acquireConnection(", crt);
    before("/awssdk/crt/http/Http2StreamManager", "acquireStream(", crt);
    before("/awssdk/crt/mqtt/MqttClientConnection", "connect(", crt);
    before("/awssdk/crt/mqtt5/Mqtt5Client", "start(", crt);
    before("/awssdk/crt/s3/S3Client", "makeMetaRequest(", crt);
  }

  /** Where asynchronous clients handle a host's name while still on their caller's thread. */
  private void mentions() {
    Patch.Advice mention =
        returningNull((capture, call) -> capture.callSites().mention(call.get(1)));
    optional("java/net/URI", "getHost(", Kind.RESULT, mention);
    optional("java/net/InetSocketAddress", "createUnresolved(", Kind.BEFORE, mention);
    optional(
        "okhttp3/HttpUrl",
        "<init>(" + NAME.repeat(4),
        Kind.BEFORE,
        returningNull((capture, call) -> capture.callSites().mention(call.get(4))));
  }

  /** The JDK caches disabled schemes and credentials, which would leak between tests. */
  private void authentication() {
    Patch.Advice schemes =
        returningNull((capture, call) -> call.set(1, capture.disabledSchemes(call.get(1))));
    String http = "sun/net/www/protocol/http/";
    optional(http + "HttpURLConnection", "disabledTunnelingSchemes", Kind.READ, schemes);
    optional(
        "jdk/internal/net/http/common/Utils",
        "PROXY_AUTH_TUNNEL_DISABLED_SCHEMES",
        Kind.READ,
        schemes);
    for (String method : List.of("put(", "get(", "remove(")) {
      optional(
          http + "AuthCacheImpl",
          method + NAME,
          Kind.BEFORE,
          returningNull(
              (capture, call) -> call.set(1, text(call, 1) + "#" + capture.journalCount())));
    }
  }

  private void processes() {
    Patch.Advice variables =
        returningNull((capture, call) -> call.set(1, capture.variables().inPlaceOf(call.get(1))));
    optional(VARIABLES, "theUnmodifiableEnvironment", Kind.READ, variables);
    if (File.separatorChar != '/') {
      // Windows looks a single name up in this one.
      optional(VARIABLES, "theCaseInsensitiveEnvironment", Kind.READ, variables);
    }
    required(
        VARIABLES,
        "environment(",
        Kind.RESULT,
        returningNull((capture, call) -> capture.variables().applyTo(call.variables(1))));
    before(PROCESS, "start([" + NAME, (capture, call) -> capture.children().starting(call));
  }

  private void clients() {
    for (OlderClients.Library library : OlderClients.LIBRARIES) {
      optional(
          library.type(),
          "<init>(",
          Kind.BUILT,
          returningNull(
              (capture, call) -> capture.olderClients().built(call.get(0, Object.class))));
      optional(
          library.type(),
          library.sends() + "(",
          Kind.BEFORE,
          returningNull(
              (capture, call) -> capture.olderClients().used(call.get(0, Object.class), library)));
    }
  }

  @FunctionalInterface
  private interface Action {
    void run(JvmCapture capture, Call call) throws IOException;
  }

  @FunctionalInterface
  private interface Redirection {
    InetSocketAddress apply(InetSocketAddress address) throws IOException;
  }

  private static void redirect(Call call, int index, Redirection redirection) throws IOException {
    if (call.get(index) instanceof InetSocketAddress address && !address.isUnresolved()) {
      call.set(index, redirection.apply(address));
    }
  }

  private static String text(Call call, int index) {
    return Objects.toString(call.get(index), "");
  }

  private static Patch.Advice returningNull(Action action) {
    return (capture, call) -> {
      action.run(capture, call);
      return null;
    };
  }

  private void before(String owner, String member, Action action) {
    required(owner, member, Kind.BEFORE, returningNull(action));
  }

  private void required(String owner, String member, Kind kind, Patch.Advice advice) {
    all.add(new Patch(owner, member, kind, true, advice));
  }

  private void optional(String owner, String member, Kind kind, Patch.Advice advice) {
    all.add(new Patch(owner, member, kind, false, advice));
  }
}
