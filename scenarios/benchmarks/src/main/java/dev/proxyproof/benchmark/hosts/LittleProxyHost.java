package dev.proxyproof.benchmark.hosts;

import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.littleshoot.proxy.ActivityTrackerAdapter;
import org.littleshoot.proxy.FlowContext;
import org.littleshoot.proxy.HttpProxyServer;
import org.littleshoot.proxy.impl.DefaultHttpProxyServer;

/** LittleProxy with its defaults, and one buffered log line a request. */
public final class LittleProxyHost extends Host {
  private final PrintWriter log;
  private @Nullable HttpProxyServer server;

  private LittleProxyHost(Path folder) throws IOException {
    log = new PrintWriter(Files.newBufferedWriter(folder.resolve("access.log")));
  }

  public static void main(String[] arguments) throws IOException {
    new LittleProxyHost(Path.of(arguments[1])).run(arguments);
  }

  @Override
  int start(int port) {
    ActivityTrackerAdapter tracker =
        new ActivityTrackerAdapter() {
          @Override
          public void requestReceivedFromClient(FlowContext flow, HttpRequest request) {
            log.println(System.currentTimeMillis() + " " + request.method() + " " + request.uri());
          }
        };
    server = DefaultHttpProxyServer.bootstrap().withPort(port).plusActivityTracker(tracker).start();
    return server.getListenAddress().getPort();
  }

  /** Its {@code stop()} would wait two seconds. */
  @Override
  void stop() {
    Objects.requireNonNull(server).abort();
  }
}
