package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.engine.transport.Defects;
import dev.proxyproof.internal.engine.transport.Limits;
import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.http.Headers;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.ResponseException;
import dev.proxyproof.internal.journal.Detail;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.Rejection;
import dev.proxyproof.journal.Outcome;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Runs a simulator on a worker thread, where it may block, and carries its answer to the loop. */
final class SimulatorResponder implements Responder {
  @FunctionalInterface
  interface Simulator {
    Response answer(Request request) throws IOException, InterruptedException;
  }

  private final Exchange exchange;
  private final Outcome outcome;
  private final RequestBodyStream upload;
  private final String host;
  private @Nullable Future<?> work;
  private boolean bodyBegan;

  private SimulatorResponder(Exchange exchange, String host, Outcome outcome) {
    this.host = host;
    this.exchange = exchange;
    this.outcome = outcome;
    upload = new RequestBodyStream(exchange);
  }

  static void start(Exchange exchange, Endpoint host, Outcome outcome, Simulator simulator) {
    SimulatorResponder responder = new SimulatorResponder(exchange, host.host(), outcome);
    exchange.recorder.draft.detail(
        Detail.OPERATION, AwsOperation.inHead(exchange.head, host.host()));
    Request request = responder.request(host);
    try {
      responder.work =
          exchange.connection.context.workers.simulate(() -> responder.run(simulator, request));
    } catch (RejectedExecutionException e) {
      String reason =
          "the lab is at its limit of " + Limits.SIMULATOR_CALLS + " simulated requests at once";
      exchange.refuse(new Rejection(503, Outcome.UNREACHABLE, "connection_limit_reached", reason));
      return;
    }
    exchange.attach(responder);
    exchange.readUpload(true);
  }

  static void reply(Exchange exchange, CannedReply reply, Outcome outcome, String reason) {
    start(
        exchange,
        Objects.requireNonNull(exchange.destination).target(),
        outcome,
        request -> reply.response(exchange.settings.expand()).because(reason));
  }

  private Request request(Endpoint host) {
    RequestHead head = exchange.head;
    HttpHeaders headers =
        exchange.connection.isReadByProxy()
            ? HopByHop.forNextHop(exchange)
            : head.request().headers();
    return new Request(
        exchange.connection.route,
        head.method(),
        head.scheme(),
        host,
        Objects.requireNonNullElse(head.path(), "/"),
        head.query().isEmpty() ? "" : head.query().substring(1),
        new Headers(headers.entries()),
        upload);
  }

  private void run(Simulator simulator, Request request) {
    try {
      try {
        deliver(simulator.answer(request));
      } catch (ResponseException refusal) {
        deliver(refusal.response());
      }
    } catch (InterruptedException e) {
      // The exchange has ended, and was recorded when it did.
      Thread.currentThread().interrupt();
    } catch (IOException | RuntimeException | Error e) {
      exchange.loop().execute(() -> fail(e));
    }
  }

  private void fail(Throwable cause) {
    if (!exchange.isEnded()) {
      boolean expected =
          cause instanceof BadInput
              || cause instanceof IOException
              || cause instanceof UncheckedIOException;
      if (!expected) {
        Defects.report(cause);
      }
      String reason =
          "the simulator failed: " + (expected ? cause.getMessage() : cause.getClass().getName());
      exchange.refuse(new Rejection(500, Outcome.UNREACHABLE, "proxy_internal_error", reason));
    }
  }

  private void deliver(Response response) throws IOException, InterruptedException {
    if (response.isSilence()) {
      exchange
          .loop()
          .execute(
              () -> {
                exchange.recorder.draft.cause(response.cause());
                exchange.hang(String.valueOf(response.reason()));
              });
      return;
    }
    if (response.status() == 101) {
      exchange.loop().execute(() -> WebSocketEcho.accept(exchange));
      return;
    }
    Body body = response.body();
    HttpResponse head = ResponseFraming.newResponse(response.status());
    response.headers().fields().forEach(field -> head.headers().remove(field.getKey()));
    response
        .headers()
        .fields()
        .forEach(field -> head.headers().add(field.getKey(), field.getValue()));
    head.headers().remove(HttpHeaderNames.TRANSFER_ENCODING);
    boolean hasBody = ResponseFraming.hasBody(exchange.head.request(), response.status());
    if (body.length() >= 0
        && (hasBody
            || (!HttpUtil.isContentLengthSet(head)
                && response.status() != 304
                && response.status() != 204))) {
      head.headers().set("Content-Length", body.length());
    }
    ResponseBodyStream out =
        new ResponseBodyStream(
            exchange,
            hasBody ? body.length() : 0,
            () -> {
              exchange.recorder.draft.reason(response.reason()).cause(response.cause());
              exchange.respond(head, outcome);
            });
    if (hasBody) {
      if (body.length() < 0) {
        out.flush();
      }
      body.source().writeTo(out);
    }
    out.finish();
  }

  @Override
  public void upload(HttpContent content) {
    if (!bodyBegan && content.content().isReadable()) {
      bodyBegan = true;
      exchange.recorder.draft.detail(
          Detail.OPERATION, AwsOperation.inForm(exchange.head, host, content.content()));
    }
    upload.add(content);
  }

  @Override
  public void ended(boolean whole) {
    upload.abandon();
    if (!whole && work != null) {
      work.cancel(true);
    }
  }
}
