package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.net.Hosts;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers with a test's own code. Of the handlers that match a host, the last one answers. */
public final class HandlerService implements Service {
  /** A test's code for some hosts. */
  public record Handler(HostPattern hosts, Code code) {
    /** As in a rule, only its own name matches a metadata host. */
    boolean serves(Endpoint target) {
      return hosts.matches(target.host(), target.port())
          && (hosts.isExact() || !Hosts.isMetadata(target.host()));
    }
  }

  @FunctionalInterface
  public interface Code {
    Response answer(KeptRequest request) throws Exception;
  }

  private final BiConsumer<Map<String, String>, Throwable> failures;
  private volatile List<Handler> handlers = List.of();

  /** Each failure is told with the fields of its event. */
  HandlerService(BiConsumer<Map<String, String>, Throwable> failures) {
    this.failures = failures;
  }

  void use(List<Handler> next) {
    handlers = next;
  }

  @Override
  public String name() {
    return "handler";
  }

  @Override
  public boolean serves(Endpoint target) {
    return handlerOf(target) != null;
  }

  private @Nullable Handler handlerOf(Endpoint target) {
    Handler last = null;
    for (Handler handler : handlers) {
      last = handler.serves(target) ? handler : last;
    }
    return last;
  }

  @Override
  public boolean speaksHttp2() {
    return true;
  }

  @Override
  public Set<Integer> ports() {
    Set<Integer> ports = new TreeSet<>(Service.super.ports());
    handlers.forEach(handler -> ports.add(handler.hosts().port()));
    ports.remove(0);
    return ports;
  }

  @Override
  public Response handle(Request request) throws IOException, InterruptedException {
    Handler handler = handlerOf(request.target());
    if (handler == null) {
      return Response.text(503, "proxyproof: the lab was reset\n");
    }
    KeptRequest kept = new KeptRequest(request, new AtomicLong(KeptRequest.MAX_BODY));
    kept.copying(request.body()).body().transferTo(OutputStream.nullOutputStream());

    // Capture ignores the lab's own threads, and must see the handler's connections.
    FutureTask<Response> task = new FutureTask<>(() -> answer(handler, kept));
    Thread thread = new Thread(task, "proxyproof-handler");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw new IOException("the handler was interrupted", e);
    } finally {
      task.cancel(true);
    }
  }

  private Response answer(Handler handler, KeptRequest request) throws InterruptedException {
    try {
      return handler.code().answer(request);
    } catch (InterruptedException clientLeft) {
      throw clientLeft;
    } catch (Exception | Error e) {
      Map<String, String> fields = new TreeMap<>();
      fields.put("host", request.head().host());
      fields.put("exception", e.getClass().getName());
      Stream.of(e.getStackTrace())
          .takeWhile(frame -> !frame.getClassName().equals("dev.proxyproof.Lab$Builder"))
          .forEach(frame -> fields.put("from", frame.toString()));
      failures.accept(fields, e);
      return Response.text(500, "proxyproof: the handler threw " + e.getClass().getName() + "\n");
    }
  }
}
