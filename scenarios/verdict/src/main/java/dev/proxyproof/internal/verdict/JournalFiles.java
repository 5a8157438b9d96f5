package dev.proxyproof.internal.verdict;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryReader;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.journal.store.StoredJournal;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads journal files: several labs' together, and the rotated segments of one, in any order. */
public final class JournalFiles {
  /** In characters. The lab writes far shorter lines. */
  static final int MAX_LINE = 1 << 20;

  /** A file that begins with this many unreadable lines is no journal, and is not read on. */
  private static final int MAX_FALSE_STARTS = 3;

  private final Consumer<Entry> sink;
  private final Consumer<String> nextJournal;
  private final Consumer<String> damage;
  private long last;

  /** A sidecar prints its verdict beside its journal. A lost entry still shows, as a gap. */
  private boolean inPodLog;

  private record Segment(Path file, long firstSeq, Instant firstTime) {}

  private JournalFiles(
      Consumer<Entry> sink, Consumer<String> nextJournal, Consumer<String> damage) {
    this.sink = sink;
    this.nextJournal = nextJournal;
    this.damage = damage;
  }

  /**
   * Gives the files to an evaluator, whose verdict a damaged line then fails. A folder is a state
   * folder, or one that {@code --out} filled.
   */
  public static void evaluate(List<Path> files, Evaluator evaluator) {
    evaluate(files, evaluator, entry -> {});
  }

  /** Like {@link #evaluate(List, Evaluator)}, with a second reader of the same entries. */
  public static void evaluate(List<Path> files, Evaluator evaluator, Consumer<Entry> also) {
    String remedy = "restore the file from an intact copy, or run again";
    new JournalFiles(
            evaluator.andThen(also),
            evaluator::nextJournal,
            what -> evaluator.damaged(what, remedy))
        .read(files);
  }

  /** Gives each readable entry to the sink, for a report on a run that has its verdict. */
  public static void replay(List<Path> files, Consumer<Entry> sink) {
    new JournalFiles(sink, name -> {}, what -> {}).read(files);
  }

  /**
   * Writes the journals as one, in the order in which they are judged. Damage leaves a line that is
   * no entry, so that the copy fails as the originals do.
   */
  public static void copy(List<Path> files, OutputStream out) {
    Consumer<String> damage =
        what -> {
          try {
            out.write(
                (Json.write(Json.object("v", 1, "kind", "damaged", "reason", what)) + "\n")
                    .getBytes(UTF_8));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    new JournalFiles(new EntryWriter(out), name -> {}, damage).read(files);
  }

  private void read(List<Path> paths) {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      Path inside = path.resolve("journal.jsonl");
      if (!Files.isDirectory(path)) {
        files.add(path);
      } else if (Files.exists(inside)) {
        files.add(inside);
      } else if (!Files.exists(path.resolve("verdict.json"))
          && Files.exists(path.resolve("report.html"))) {
        throw new BadInput(
            path + " holds several cases; name the folder of one, such as " + path.resolve("CASE"));
      } else {
        readState(path);
      }
    }
    readFiles(files);
  }

  private void readState(Path folder) {
    nextJournal.accept(folder.toString());
    last = 0;
    try {
      StoredJournal.read(folder, this::pass);
    } catch (BadInput e) {
      if (last == 0) {
        throw e;
      }
      damage.accept(e.getMessage());
    }
    if (last == 0) {
      damage.accept(folder + " holds no journal entry");
    }
  }

  private void readFiles(List<Path> files) {
    List<Segment> left = segments(files);
    while (!left.isEmpty()) {
      Segment segment = left.get(0);
      nextJournal.accept(segment.file().toString());
      while (segment != null) {
        left.remove(segment);
        last = 0;
        lines(segment.file(), Long.MAX_VALUE);
        if (last == 0) {
          damage.accept(segment.file() + " holds no journal entry");
        }
        segment = last == 0 ? null : successor(segment, left);
      }
    }
  }

  /** Two labs may have rotated at the same number, so a file in the same folder comes first. */
  private @Nullable Segment successor(Segment segment, List<Segment> left) {
    Path folder = segment.file().getParent();
    return left.stream()
        .filter(next -> next.firstSeq() == last + 1)
        .min(Comparator.comparing(next -> !Objects.equals(next.file().getParent(), folder)))
        .orElse(null);
  }

  private static List<Segment> segments(List<Path> files) {
    List<Segment> segments = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    for (Path file : files) {
      if (!Files.isRegularFile(file)) {
        String advice = Files.exists(file) ? "not a regular file" : "no such file";
        throw new BadInput(file + ": " + advice + "; name the journal.jsonl that --out holds");
      }
      if (seen.add(file.toAbsolutePath().normalize())) {
        Entry head = head(file);
        segments.add(
            head == null
                ? new Segment(file, 1, Instant.EPOCH)
                : new Segment(file, head.seq(), head.time()));
      }
    }
    segments.sort(Comparator.comparingLong(Segment::firstSeq).thenComparing(Segment::firstTime));
    return segments;
  }

  /** A journal's first entry. Null for what is no journal, or cannot be read. */
  public static @Nullable Entry first(Path file) {
    return Files.isRegularFile(file) && Files.isReadable(file) ? head(file) : null;
  }

  private static @Nullable Entry head(Path file) {
    List<Entry> head = new ArrayList<>();
    new JournalFiles(head::add, name -> {}, what -> {}).lines(file, 1);
    return head.isEmpty() ? null : head.get(0);
  }

  private void lines(Path file, long most) {
    SourceLocation place = SourceLocation.named(file.toString());
    int number = 0;
    inPodLog = false;
    long entries = 0;
    try (Lines lines = new Lines(new YamlUnicodeReader(Files.newInputStream(file)), MAX_LINE)) {
      for (String line = lines.next(); line != null && entries < most; line = lines.next()) {
        number++;
        if (!line.isBlank() && (!inPodLog || line.startsWith("{"))) {
          entries++;
          line(line, place.atLine(number));
        }
        if (last == 0 && entries == MAX_FALSE_STARTS) {
          return;
        }
      }
    } catch (AccessDeniedException e) {
      throw new BadInput(file + ": not readable by this user; check its permissions");
    } catch (CharacterCodingException e) {
      damage.accept(place.atLine(number + 1) + ": bytes on or after this line are not UTF-8");
    } catch (IOException e) {
      damage.accept(place.atLine(number + 1) + ": " + e.getMessage());
    }
  }

  private void line(String line, SourceLocation place) {
    Entry entry;
    try {
      entry = EntryReader.parse(line, place);
    } catch (BadInput e) {
      damage.accept(e.getMessage());
      return;
    }
    pass(entry);
  }

  private void pass(Entry entry) {
    last = entry.seq();
    inPodLog |= entry instanceof Entry.Start start && start.pod() != null;
    sink.accept(entry);
  }

  /** Like a buffered reader's lines, which have no limit on their length. */
  private static final class Lines implements Closeable {
    private final Reader in;
    private final int limit;
    private final char[] buffer = new char[8192];
    private int at;
    private int end;

    Lines(Reader in, int limit) {
      this.in = in;
      this.limit = limit;
    }

    @Nullable String next() throws IOException {
      StringBuilder line = new StringBuilder(256);
      while (true) {
        if (at >= end) {
          at = 0;
          end = in.read(buffer);
          if (end < 0) {
            return line.isEmpty() ? null : line.toString();
          }
        }
        int from = at;
        while (at < end && buffer[at] != '\n') {
          at++;
        }
        line.append(buffer, from, at - from);
        if (line.length() > limit) {
          throw new IOException("the line is longer than the limit of " + limit + " characters");
        }
        if (at++ < end) {
          return line.toString();
        }
      }
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
