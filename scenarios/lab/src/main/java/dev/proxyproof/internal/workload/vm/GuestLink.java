package dev.proxyproof.internal.workload.vm;

import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.placement.DirectAttempts;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Puts a {@link GuestRouter} between the guest's network card and QEMU's NAT. */
final class GuestLink implements GuestRouter.Ports, AutoCloseable {
  static final String FROM_GUEST = "link";
  static final String TO_GUEST = "link-in";
  static final String TO_NAT = "link-out";

  /** The NAT's own addresses, from those that the lab keeps for itself. The guest meets none. */
  static final String NAT_NETWORK = "198.18.0.128/25";

  private static final int MAX_WAITING = 4096;
  private static final byte[] LAST = {};

  // QEMU does not read while it writes, so the thread that reads from it must never wait for it.
  private final BlockingQueue<byte[]> forGuest = new LinkedBlockingQueue<>();
  private final BlockingQueue<byte[]> forNat = new LinkedBlockingQueue<>();
  private final DirectAttempts attempts;
  private final Closer closer = new Closer();

  GuestLink(LabCore lab) {
    attempts = new DirectAttempts(lab, LabView.IN_NAMESPACE);
  }

  void listen(Path folder, CloudIdentity cloud, boolean silent) throws IOException {
    closer.add(new QemuSocket(folder.resolve(TO_GUEST), qemu -> write(forGuest, qemu)));
    closer.add(() -> forGuest.add(LAST));
    closer.add(new QemuSocket(folder.resolve(TO_NAT), qemu -> write(forNat, qemu)));
    closer.add(() -> forNat.add(LAST));
    GuestRouter router = new GuestRouter(cloud, silent, this);
    closer.add(new QemuSocket(folder.resolve(FROM_GUEST), qemu -> read(qemu, router)));
  }

  /** Each frame follows its length. */
  private static void read(SocketChannel qemu, GuestRouter router) throws IOException {
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(qemu)));
    try {
      while (true) {
        router.accept(in.readNBytes(in.readInt()));
      }
    } catch (EOFException qemuHasGone) {
      // Every frame has been read.
    }
  }

  private static void write(BlockingQueue<byte[]> frames, SocketChannel qemu)
      throws InterruptedException {
    try {
      for (byte[] frame = frames.take(); frame.length > 0; frame = frames.take()) {
        qemu.write(ByteBuffer.allocate(4 + frame.length).putInt(frame.length).put(frame).flip());
      }
    } catch (IOException qemuHasGone) {
      // Nobody is left to take them.
    }
  }

  @Override
  public void toGuest(byte[] frame) {
    send(forGuest, frame);
  }

  @Override
  public void toNat(byte[] frame) {
    send(forNat, frame);
  }

  /** A full queue drops, as a router's does, and the guest sends again. */
  private static void send(BlockingQueue<byte[]> queue, byte[] frame) {
    if (queue.size() < MAX_WAITING) {
      queue.add(frame);
    }
  }

  @Override
  public void record(InetSocketAddress target, String protocol, String client) {
    attempts.record(target, protocol, client);
  }

  @Override
  public void overflowed() {
    attempts.blindSpot(
        "the guest sent packets other than TCP to more targets than the lab records",
        "stop the scan or flood that the journal shows");
  }

  /** Once QEMU has gone. All that the guest sent is then recorded. */
  @Override
  public void close() {
    closer.close();
  }
}
