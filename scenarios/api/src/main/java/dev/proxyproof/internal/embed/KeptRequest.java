package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.http.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A request's head, and a bounded copy of as much of its body as its host has read. */
public final class KeptRequest {
  static final int MAX_BODY = 1 << 20;

  private final Request head;
  private final AtomicLong room;
  private @Nullable ByteArrayOutputStream body = new ByteArrayOutputStream(0);
  private boolean ended;

  /** The body's bytes are taken from the room, which other requests may share. */
  KeptRequest(Request request, AtomicLong room) {
    head = withBody(request, InputStream.nullInputStream());
    this.room = room;
  }

  public Request head() {
    return head;
  }

  /** The request for its host, whose reads fill the copy. */
  Request copying(InputStream source) {
    return withBody(
        head,
        new InputStream() {
          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
          }

          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = source.read(bytes, offset, length);
            keep(bytes, offset, count);
            return count;
          }

          @Override
          public void close() throws IOException {
            source.close();
          }
        });
  }

  private synchronized void keep(byte[] bytes, int offset, int count) {
    if (count < 0) {
      ended = true;
    } else if (body != null && body.size() + count <= MAX_BODY && room.addAndGet(-count) >= 0) {
      body.write(bytes, offset, count);
    } else if (body != null) {
      room.addAndGet(body.size());
      body = null;
    }
  }

  /** The whole body. A part of one would let an assertion pass on what it never saw. */
  public synchronized byte[] body() {
    if (body == null) {
      throw new IllegalStateException(
          "the body of "
              + this
              + " was not kept: the limits are 1 MiB a request and 64 MiB a test");
    }
    boolean whole =
        ended
            || (head.header("Transfer-Encoding") == null
                && head.header("Content-Length", "0").equals(Integer.toString(body.size())));
    if (!whole) {
      throw new IllegalStateException(
          "the body of "
              + this
              + " was not read to its end: it was cut, or the host answered without it;"
              + " a page or a handler reads all of it");
    }
    return body.toByteArray();
  }

  private static Request withBody(Request it, InputStream body) {
    return new Request(
        it.route(),
        it.method(),
        it.scheme(),
        it.target(),
        it.path(),
        it.query(),
        it.headers(),
        body);
  }

  /** Without the query, which may hold secrets. */
  @Override
  public String toString() {
    return Printable.of(
        head.method()
            + " "
            + head.scheme()
            + "://"
            + head.target().authority(head.scheme())
            + head.path());
  }
}
