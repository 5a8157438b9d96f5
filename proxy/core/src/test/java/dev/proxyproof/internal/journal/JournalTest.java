package dev.proxyproof.internal.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.journal.Outcome;
import dev.proxyproof.journal.Route;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
  @Test
  void everyKindReadsBackAsItWasWritten() {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    List<Entry> written = new ArrayList<>();
    Journal journal = new Journal();
    journal.subscribe(new EntryWriter(file));
    journal.subscribe(written::add);

    journal.append(
        (seq, time) ->
            new Entry.Start(
                seq,
                time,
                new Coverage(PlacementKind.named("sandbox"), true, List.of("x")),
                Map.of("trust", "all"),
                "fixed"));
    journal.append(
        (seq, time) ->
            new Entry.Dns(seq, time, "a.test", "A", List.of("198.18.1.0"), false, null, null));
    journal.append(
        new AttemptDraft(Attempt.Kind.REQUEST, Route.DIRECT)
            .target(new Endpoint("[FD00::1]", 80))
            .path("/\"\n é")
            .outcome(Outcome.AUTH_REQUIRED)
            .detail(Detail.SNI, "b.test")
            .stack(List.of("a.B.c(B.java:1)")));
    journal.append((seq, time) -> new Entry.Reply(seq, time, 3));
    journal.append((seq, time) -> new Entry.Close(seq, time, 3, 1, 2, 3, Entry.Ending.IDLE));
    journal.event("of-a-later-release", Map.of("name", "n"));
    journal.append((seq, time) -> new Entry.End(seq, time, 7, Entry.Stop.TIMEOUT));

    List<String> lines = file.toString(UTF_8).lines().toList();
    assertThat(lines)
        .map(line -> EntryReader.parse(line, SourceLocation.named("journal")))
        .isEqualTo(written);
    assertThat(lines.get(2))
        .startsWith("{\"v\":1,\"seq\":3,")
        .contains("\"host\":\"fd00::1\"", "\"outcome\":\"auth-required\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'v':1,'seq':1,'time':'2026-01-01T00:00:00Z','kind':'requ",
        "{'v':2,'seq':1,'time':'2026-01-01T00:00:00Z','kind':'end'}",
        "{'v':1,'seq':1,'time':'2026-01-01T00:00:00Z','kind':'request','outcome':'served'}",
        "{'v':1,'seq':1,'time':'2026-01-01T00:00:00Z','kind':'request','route':'both','outcome':'served'}",
        "{'v':1,'seq':'one','time':'2026-01-01T00:00:00Z','kind':'end'}"
      })
  void aDamagedLineIsRefusedWithItsPlace(String line) {
    assertThatThrownBy(
            () -> EntryReader.parse(line.replace('\'', '"'), SourceLocation.named("j").atLine(9)))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith("j:9: ");
  }

  @Test
  void aSinkThatFailsIsRememberedAndTheOthersGoOn() {
    List<Entry> seen = new ArrayList<>();
    Journal journal = new Journal();
    journal.subscribe(
        entry -> {
          throw new UncheckedIOException(new IOException("full"));
        });
    journal.subscribe(seen::add);

    journal.event("x", Map.of());

    assertThat(journal.failure()).hasMessageContaining("full");
    assertThat(seen).hasSize(1);
  }
}
