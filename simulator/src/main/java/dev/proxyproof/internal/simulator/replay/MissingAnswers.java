package dev.proxyproof.internal.simulator.replay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests that got no whole answer, less those that another answer makes up for. */
final class MissingAnswers {
  private final Set<RecordingCall> open = new LinkedHashSet<>();
  private final List<Cut> cuts = new ArrayList<>();

  /** Each stored answer's request, alone and with the answer's head. */
  private final Set<List<Object>> stored = new HashSet<>();

  private record Cut(List<Object> request, @Nullable String upload, boolean download, String what) {
    /** A call that ended before any answer may not have sent all of its upload. */
    boolean isRetriedBy(RecordedExchange retry) {
      return download
          ? retry.status() < 400 && Objects.equals(upload, retry.upload())
          : upload == null || upload.equals(retry.upload());
    }
  }

  void began(RecordingCall call) {
    open.add(call);
  }

  void answered(RecordingCall call, RecordedExchange answer) {
    open.remove(call);
    List<Object> request = request(answer);
    cuts.removeIf(cut -> cut.request().equals(request) && cut.isRetriedBy(answer));
    if (answer.status() < 400) {
      stored.add(withUpload(answer));
      stored.add(withHead(answer));
    }
  }

  void cut(RecordingCall call, RecordedExchange seen) {
    open.remove(call);
    // An earlier answer with another head is an older version of what was cut.
    if (!stored.contains(call.hasHead() ? withHead(seen) : withUpload(seen))) {
      cuts.add(new Cut(request(seen), seen.upload(), call.hasHead(), call.toString()));
    }
  }

  private static List<Object> request(RecordedExchange exchange) {
    return List.of(
        exchange.method(),
        RecordedExchange.resource(exchange.url(), null),
        StoredQuery.of(StoredQuery.queryOf(exchange.url())).guessed(),
        exchange.request());
  }

  private static List<Object> withUpload(RecordedExchange exchange) {
    return List.of(request(exchange), String.valueOf(exchange.upload()));
  }

  private static List<Object> withHead(RecordedExchange exchange) {
    return List.of(withUpload(exchange), exchange.status(), exchange.headers());
  }

  /** Null if none is missing. */
  @Nullable String describe() {
    Set<String> all = new LinkedHashSet<>();
    cuts.forEach(cut -> all.add(cut.what()));
    open.forEach(call -> all.add(call.toString()));
    return all.isEmpty()
        ? null
        : all.iterator().next()
            + (all.size() > 1 ? " and " + (all.size() - 1) + " more" : "")
            + " got no whole answer";
  }
}
