package dev.proxyproof.internal.serve.control;

import dev.proxyproof.internal.report.html.LiveReport;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.verdict.Scope;
import dev.proxyproof.internal.verdict.ScopeFinder;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** Verdicts on the lab as it stands. */
final class VerdictOperations {
  private static final List<String> PARAMETERS = List.of("since", "client");

  private final ControlledLab lab;
  private final LiveReport live = new LiveReport();

  VerdictOperations(ControlledLab lab) {
    this.lab = lab;
  }

  List<Operation> all() {
    return List.of(
        new Operation("GET", "/v1/report", this::report),
        new Operation("GET", "/v1/verdict", PARAMETERS, call -> judge(call, lab.core().scenario())),
        new Operation(
            "POST",
            "/v1/verdict",
            PARAMETERS,
            call -> judge(call, lab.core().definition().with(call.keys()).scenario())));
  }

  private void judge(ControlRequest call, Scenario scenario) throws IOException {
    Scope scope =
        ScopeFinder.find(
            call.text("since"),
            call.text("client"),
            sink -> lab.settle().replay(sink),
            Instant::now);
    call.json(lab.verdict(scenario, scope).json());
  }

  /** What the live page shows. */
  private void report(ControlRequest call) throws IOException {
    byte[] json;
    synchronized (live) {
      ControlledLab.Settled settled = lab.settle();
      Definition definition = lab.core().definition();
      Verdict verdict = lab.verdict(definition.scenario(), Scope.ALL);
      json =
          live.json(
              lab.title(), definition, verdict, settled.id(), settled.journal(), settled.last());
    }
    call.send("application/json", json);
  }
}
