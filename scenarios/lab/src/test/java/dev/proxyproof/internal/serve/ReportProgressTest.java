package dev.proxyproof.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.journal.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ReportProgressTest {
  @Test
  void saysNothingAtFirstAndThenOneLineInTwoSeconds() {
    AtomicLong nanos = new AtomicLong();
    List<String> lines = new ArrayList<>();
    Journal journal = new Journal();
    journal.subscribe(new ReportProgress(5, nanos::get, lines::add));

    for (int i = 0; i < 5; i++) {
      nanos.addAndGet(1_000_000_000);
      journal.event("checkpoint", Map.of());
    }

    assertThat(lines)
        .containsExactly(
            "proxyproof: writing the reports, at entry 2 of 5",
            "proxyproof: writing the reports, at entry 4 of 5");
  }
}
