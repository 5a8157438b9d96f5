package dev.proxyproof.internal.proxy;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.Future;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;

/**
 * Event loops whose end is awaited by joining their threads. Netty would announce it on a global
 * thread, which stays for a second afterwards and keeps the JVM alive.
 */
final class Loops extends MultiThreadIoEventLoopGroup {
  Loops(int count, ThreadFactory threads) {
    super(count, threads, Transport.loops());
  }

  @Override
  protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... unused) {
    return new SingleThreadIoEventLoop(this, executor, handlers) {
      @Override
      public Future<?> terminationFuture() {
        return newPromise();
      }
    };
  }
}
