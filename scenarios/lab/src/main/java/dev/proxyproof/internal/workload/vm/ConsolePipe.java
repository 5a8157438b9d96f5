package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.placement.SystemTools;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * The named pipe that QEMU writes the console to, and the thread that reads it. A socket would be
 * full after a few hundred one-byte writes, and a serial port drops what it cannot send.
 */
final class ConsolePipe implements AutoCloseable {
  static final String NAME = "console";
  private static final int PATIENCE_SECONDS = 10;

  /** While this is open, the reader sees no end, even before QEMU has started. */
  private final RandomAccessFile held;

  private final CompletableFuture<Boolean> read;

  ConsolePipe(Path folder, GuestConsole console, Writer saved) throws IOException {
    String path = folder.resolve(NAME).toString();
    SystemTools.run(List.of(), "", "mkfifo", path);
    held = new RandomAccessFile(path, "rw");
    InputStream pipe = new FileInputStream(path);
    read = LabThread.supply("vm", () -> drain(pipe, console, saved));
  }

  private static boolean drain(InputStream pipe, GuestConsole console, Writer saved) {
    try (pipe) {
      console.read(pipe, saved);
      return true;
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  boolean hasFailed() {
    return read.isCompletedExceptionally();
  }

  /** Once QEMU has gone: waits for the reader, and throws unless that got to the end. */
  @Override
  public void close() throws IOException {
    held.close();
    try {
      read.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new IOException("the lab lost the guest's console (" + e.getCause() + ")", e);
    }
  }
}
