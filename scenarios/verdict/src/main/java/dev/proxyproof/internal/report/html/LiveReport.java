package dev.proxyproof.internal.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.store.StoredJournal;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Finding;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The live page's data: the routes of the whole journal, its latest rows, and the older ones that
 * findings cite. A call reads only the new entries, unless the verdict on the old ones has changed.
 * One thread at a time uses it.
 */
public final class LiveReport {
  static final int LATEST_ROWS = 2_500;

  /** Shared among the findings. */
  private static final int CITED_ROWS = 10_000;

  private @Nullable Follower follower;

  /**
   * The data as JSON.
   *
   * @param id of the journal, which changes with each restart and reset
   * @param last the entry up to which to read; the verdict must have seen it
   */
  public byte[] json(
      String title,
      Definition definition,
      Verdict verdict,
      String id,
      StoredJournal journal,
      long last)
      throws IOException {
    Citations citations = new Citations(verdict.findings());
    Cited cited = Cited.by(verdict.findings());
    Follower current = follower;
    if (current == null || !current.canGoOn(id, definition, cited)) {
      current = new Follower(id, definition, citations, cited);
    }
    // A read that fails midway must not be continued.
    follower = null;
    current.read(journal, last, citations, cited);
    follower = current;

    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(
        ("{\"title\":" + Json.write(title) + ",\"journal\":" + Json.write(id) + ",\"runs\":[")
            .getBytes(UTF_8));
    RunData data = new RunData(citations, Integer.MAX_VALUE, out);
    current.held().forEach(data::add);
    data.finish(definition, verdict, current.reader.peek(data::add), current.dropped);
    out.write("]}".getBytes(UTF_8));
    return out.toByteArray();
  }

  /** The entries to keep however old they are, and the error that each cited entry is. */
  private record Cited(Set<Long> kept, Map<Long, FindingCode> errors) {
    static Cited by(List<Finding> findings) {
      Cited cited = new Cited(new HashSet<>(), new HashMap<>());
      for (Finding finding : findings) {
        finding.entries().stream()
            .limit(Math.max(1, CITED_ROWS / findings.size()))
            .forEach(cited.kept::add);
        if (finding.isError()) {
          finding.entries().forEach(seq -> cited.errors.putIfAbsent(seq, finding.code()));
        }
      }
      return cited;
    }
  }

  /** One pass over one journal. */
  private static final class Follower {
    private final String id;
    private final Definition definition;
    private final RowReader reader;
    private final Deque<Row> latest = new ArrayDeque<>();
    private final List<Row> older = new ArrayList<>();
    private Cited cited;
    private long position;
    private long dropped;

    Follower(String id, Definition definition, Citations citations, Cited cited) {
      this.id = id;
      this.definition = definition;
      this.cited = cited;
      reader = new RowReader(definition.scenario(), citations, this::add);
    }

    /** Whether the rows and totals so far are also those of the next verdict. */
    boolean canGoOn(String nextId, Definition nextDefinition, Cited next) {
      if (!id.equals(nextId) || !definition.scenario().equals(nextDefinition.scenario())) {
        return false;
      }
      Set<Long> open = new HashSet<>();
      reader.peek(row -> open.add(row.entry().seq()));
      Set<Long> held = held().map(row -> row.entry().seq()).collect(Collectors.toSet());
      return Stream.of(cited.errors.keySet(), next.errors.keySet(), next.kept)
          .flatMap(Set::stream)
          .filter(seq -> seq <= position && !open.contains(seq))
          .allMatch(
              seq ->
                  cited.errors.get(seq) == next.errors.get(seq)
                      && (!next.kept.contains(seq)
                          || cited.kept.contains(seq)
                          || held.contains(seq)));
    }

    void read(StoredJournal journal, long last, Citations citations, Cited next) {
      cited = next;
      reader.use(citations);
      journal.replay(position, last, reader);
      position = last;
      int before = older.size();
      older.removeIf(row -> !cited.kept.contains(row.entry().seq()));
      dropped += before - older.size();
    }

    Stream<Row> held() {
      return Stream.concat(older.stream(), latest.stream());
    }

    private void add(Row row) {
      latest.add(row);
      if (latest.size() > LATEST_ROWS) {
        Row oldest = latest.remove();
        if (cited.kept.contains(oldest.entry().seq())) {
          older.add(oldest);
        } else {
          dropped++;
        }
      }
    }
  }
}
