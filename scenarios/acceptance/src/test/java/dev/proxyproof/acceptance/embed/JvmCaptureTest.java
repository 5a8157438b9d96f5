package dev.proxyproof.acceptance.embed;

import static dev.proxyproof.LabAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.proxyproof.Lab;
import dev.proxyproof.RecordedAttempt;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.testing.Needs;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.dns.DefaultDnsQuestion;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.naming.directory.InitialDirContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Ways out of a JVM. Each must end at the lab, and fail the verdict. */
class JvmCaptureTest {
  private static final String HOST = "sneaky.test";
  private static final int PORT = 4444;
  private static final InetSocketAddress NAME_SERVER = new InetSocketAddress("192.0.2.53", 53);

  private static EventLoopGroup epoll;

  @BeforeAll
  static void start() {
    Needs.sealed();
    epoll = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
  }

  @AfterAll
  static void stop() {
    if (epoll != null) {
      epoll.shutdownGracefully(0, 5, TimeUnit.SECONDS);
    }
  }

  private static Lab lab() {
    return Lab.builder().page("http://example.com/", "ok").capture().start();
  }

  private static InetSocketAddress target() {
    return new InetSocketAddress(HOST, PORT);
  }

  private static Bootstrap nativeChannel(Class<? extends Channel> type) {
    return new Bootstrap().group(epoll).channel(type).handler(new ChannelInboundHandlerAdapter());
  }

  /** A good fetch comes first, so that it is not the silence that fails the verdict. */
  private static DynamicTest caught(String way, String target, ThrowingCallable escape) {
    return DynamicTest.dynamicTest(
        way,
        () -> {
          try (Lab lab = lab()) {
            Web.get("http://example.com/");
            Throwable swallowed = catchThrowable(escape);

            assertThat(Failures.of(assertThat(lab)::hasNoBypass))
                .as("after %s", swallowed)
                .startsWith("BYPASS  ")
                .contains(target);
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> connections() {
    String named = HOST + ":" + PORT;
    return Stream.of(
        caught("a socket that says nothing", named, () -> new Socket(HOST, PORT).close()),
        caught("a name with an underscore", "my_db:5432", () -> new Socket("my_db", 5432).close()),
        caught("capitals and a final dot", named, () -> new Socket("SNEAKY.test.", PORT).close()),
        caught(
            "a name beyond ASCII",
            "xn--bcher-kva.test:4444",
            () -> new Socket("b\u00fccher.test", PORT).close()),
        caught(
            "a mapped address", "192.0.2.1:22", () -> new Socket("::ffff:192.0.2.1", 22).close()),
        caught("port 0", HOST, () -> new Socket(HOST, 0).close()),
        caught("an IPv4 literal", "192.0.2.1:22", () -> new Socket("192.0.2.1", 22).close()),
        caught("an IPv6 literal", "[2001:db8::1]:22", () -> new Socket("2001:db8::1", 22).close()),
        caught(
            "an address without its name",
            named,
            () ->
                new Socket(InetAddress.getByAddress(target().getAddress().getAddress()), PORT)
                    .close()),
        caught(
            "a connect that is given up at once",
            named,
            () -> {
              try (SocketChannel channel = SocketChannel.open()) {
                channel.configureBlocking(false);
                channel.connect(target());
              }
            }),
        caught(
            "an asynchronous channel",
            named,
            () -> {
              try (var channel = AsynchronousSocketChannel.open()) {
                channel.connect(target()).get();
              }
            }),
        caught(
            "another thread",
            named,
            () -> CompletableFuture.supplyAsync(() -> Web.sneak("http://" + named)).get()),
        caught(
            "an HTTP proxy of its own",
            named,
            () -> Web.get("https://example.com/", new Proxy(Proxy.Type.HTTP, target()))),
        caught(
            "a SOCKS proxy of its own",
            named,
            () -> Web.get("http://example.com/", new Proxy(Proxy.Type.SOCKS, target()))),
        caught("a ping", HOST, () -> target().getAddress().isReachable(1000)),
        caught(
            "Netty's epoll",
            named,
            () ->
                nativeChannel(EpollSocketChannel.class)
                    .connect(HOST, PORT)
                    .sync()
                    .channel()
                    .close()
                    .sync()));
  }

  @TestFactory
  Stream<DynamicTest> datagrams() {
    return Stream.of(
        caught(
            "a datagram socket",
            HOST,
            () -> {
              try (DatagramSocket socket = new DatagramSocket()) {
                socket.send(new DatagramPacket(new byte[1], 1, target()));
              }
            }),
        caught(
            "a connected datagram socket",
            HOST,
            () -> {
              try (DatagramSocket socket = new DatagramSocket()) {
                socket.connect(target());
                socket.send(new DatagramPacket(new byte[1], 1));
              }
            }),
        caught(
            "a connected channel",
            HOST,
            () -> {
              try (DatagramChannel channel = DatagramChannel.open().connect(target())) {
                channel.write(ByteBuffer.allocate(1));
              }
            }),
        caught(
            "Netty's epoll",
            HOST,
            () -> {
              Channel channel = nativeChannel(EpollDatagramChannel.class).bind(0).sync().channel();
              channel
                  .writeAndFlush(
                      new io.netty.channel.socket.DatagramPacket(
                          Unpooled.wrappedBuffer(new byte[1]), target()))
                  .await();
              channel.close().sync();
            }),
        caught(
            "Netty's epoll, connected",
            HOST,
            () ->
                nativeChannel(EpollDatagramChannel.class)
                    .connect(target())
                    .sync()
                    .channel()
                    .close()
                    .sync()));
  }

  @Test
  void theSitesTimeServerAnswersAndSatisfiesARule() throws IOException {
    String site = "{network: {time: ntp.test}, expect: [{host: ntp.test, route: direct}]}";
    try (Lab lab = Lab.builder().yaml(site).capture().start();
        DatagramSocket socket = new DatagramSocket()) {
      InetSocketAddress server = new InetSocketAddress("ntp.test", 123);
      // Version 4, as a client, with a transmit time that the answer must repeat.
      byte[] request = ByteBuffer.allocate(48).put((byte) 0b100_011).putLong(40, 42).array();
      for (boolean connected : List.of(false, true)) {
        if (connected) {
          socket.connect(server);
        }
        DatagramPacket answer = new DatagramPacket(new byte[48], 48);
        socket.setSoTimeout(100_000);
        socket.send(new DatagramPacket(request, 48, server));
        socket.receive(answer);

        assertThat(answer.getSocketAddress()).isEqualTo(server);
        assertThat(ByteBuffer.wrap(answer.getData()).getLong(24)).isEqualTo(42);
      }
      assertThat(lab).passes();

      socket.send(new DatagramPacket(new byte[1], 1));
      assertThat(lab.attempts())
          .extracting(RecordedAttempt::outcome)
          .containsExactly(Outcome.SERVED, Outcome.SERVED, Outcome.BLOCKED);
    }
  }

  @Test
  void grpcsShadedNettyIsCapturedOnEpoll() {
    try (Lab lab = lab()) {
      ManagedChannel channel =
          NettyChannelBuilder.forAddress(HOST, PORT)
              .proxyDetector(address -> null)
              .usePlaintext()
              .build();
      try {
        channel.getState(true);

        assertThat(lab).within(Duration.ofSeconds(100)).attempted(HOST).directly();
        assertThat(lab.attempts().get(0).stack())
            .anyMatch(frame -> frame.startsWith("io.grpc.netty.shaded.io.netty.channel.epoll."));
      } finally {
        channel.shutdownNow();
      }
    }
  }

  @Test
  void nettysOwnResolverGetsTheLabsAnswersOrIsABlindSpot() throws Exception {
    try (Lab lab = lab();
        var resolver =
            new DnsNameResolverBuilder(epoll.next())
                .datagramChannelType(EpollDatagramChannel.class)
                .nameServerProvider(new SingletonDnsServerAddressStreamProvider(NAME_SERVER))
                .build()) {
      Web.get("http://example.com/");
      assertThat(resolver.resolve(HOST).get()).isEqualTo(target().getAddress());
      assertThat(lab).passes();

      assertThat(
              resolver.query(new DefaultDnsQuestion(HOST, DnsRecordType.SRV)).await().isSuccess())
          .isFalse();

      assertThat(Failures.of(assertThat(lab)::hasNoBypass))
          .startsWith("BLIND-SPOT  ")
          .contains("-Dio.netty.transport.noNative=true");
    }
  }

  @Test
  @SuppressWarnings({"JdkObsolete", "BanJNDI"}) // JNDI is the JDK's only DNS client.
  void aQueryToANameServerIsAnsweredByTheLab() throws Exception {
    try (Lab lab = lab()) {
      var dns =
          new InitialDirContext(
              new Hashtable<>(
                  Map.of(
                      "java.naming.factory.initial",
                      "com.sun.jndi.dns.DnsContextFactory",
                      "java.naming.provider.url",
                      "dns://" + NAME_SERVER.getHostString())));

      Object answer = dns.getAttributes(HOST, new String[] {"A"}).get("A").get();

      assertThat(answer).isEqualTo(target().getAddress().getHostAddress());
      assertThat(lab).neverContacted("*");
    }
  }

  @Test
  void loopbackAndALookUpAreNoAttempts() throws IOException {
    try (Lab lab = lab();
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client = new Socket("localhost", server.getLocalPort());
        Socket accepted = server.accept();
        DatagramSocket finder = new DatagramSocket()) {
      finder.connect(target());

      assertThat(accepted.getPort()).isEqualTo(client.getLocalPort());
      assertThat(lab).neverContacted("*");
    }
  }

  @Test
  void internalDnsHidesOutsideNames() throws IOException {
    try (Lab lab = lab()) {
      InetAddress before = InetAddress.getByName(HOST);
      assertThat(InetAddress.getByAddress(before.getAddress()).getHostName()).isEqualTo(HOST);

      lab.update(s -> s.set("network.dns", "internal"));

      assertThatThrownBy(() -> InetAddress.getByName(HOST))
          .isInstanceOf(UnknownHostException.class);
      assertThat(Web.get("http://example.com/")).isEqualTo("ok");
    }
  }

  @Test
  void manyThreadsAreEachRecordedUnderTheirOwnTarget() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try (Lab lab = lab()) {
      lab.update(s -> s.set("network.direct", "open"));
      List<Callable<String>> fetches =
          IntStream.range(0, 200)
              .<Callable<String>>mapToObj(
                  i -> () -> Web.sneak("http://h" + i + ".test/h" + i + ".test"))
              .toList();

      threads.invokeAll(fetches);

      assertThat(lab.attempts())
          .hasSize(200)
          .allSatisfy(a -> assertThat(a.path()).isEqualTo("/" + a.host()));
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void oneLabCapturesAtATime() throws IOException {
    try (Lab lab = lab()) {
      assertThatIllegalStateException()
          .isThrownBy(JvmCaptureTest::lab)
          .withMessageContaining("capture takes the whole JVM");

      Web.get("http://example.com/");
      assertThat(lab).passes();
    }
  }
}
