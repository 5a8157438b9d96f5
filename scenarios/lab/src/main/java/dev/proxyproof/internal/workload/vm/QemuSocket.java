package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.LabThread;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** A Unix socket that QEMU connects to once, and the thread that serves it. */
final class QemuSocket implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 10;

  private final UnixDomainSocketAddress address;
  private final ServerSocketChannel server;
  private final CompletableFuture<Boolean> served;

  @FunctionalInterface
  interface Handler {
    void serve(SocketChannel qemu) throws IOException, InterruptedException;
  }

  QemuSocket(Path path, Handler handler) throws IOException {
    address = UnixDomainSocketAddress.of(path);
    server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      server.bind(address);
    } catch (IOException e) {
      server.close();
      throw e;
    }
    served = LabThread.supply("vm", () -> serve(handler));
  }

  private boolean serve(Handler handler) {
    try (SocketChannel qemu = server.accept()) {
      handler.serve(qemu);
      return true;
    } catch (IOException | InterruptedException e) {
      throw new CompletionException(e);
    }
  }

  /** Once QEMU has gone: waits for the handler, and throws unless that got to its end. */
  @Override
  public void close() throws IOException {
    boolean interrupted = Thread.interrupted();
    try (server) {
      // Stands in for a QEMU that never connected.
      SocketChannel.open(address).close();
      served.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new IOException(
          "the lab lost the guest's " + address.getPath().getFileName() + " (" + e.getCause() + ")",
          e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
