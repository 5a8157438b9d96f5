package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.serve.control.ControlClient;
import dev.proxyproof.internal.verdict.Evaluator;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The labs of {@code verify --lab}. They go on recording, so every reading is of one copy. */
final class RunningLabs {
  private record Lab(String url, ControlClient control, Path journal) {}

  private final List<Lab> labs = new ArrayList<>();

  /** Copies each lab's journal into the folder. */
  RunningLabs(List<String> urls, Path folder) throws IOException {
    for (String url : urls.stream().distinct().toList()) {
      Lab lab = new Lab(url, ControlClient.at(url, null), folder.resolve(labs.size() + ".jsonl"));
      try (EntryWriter writer =
          new EntryWriter(new BufferedOutputStream(Files.newOutputStream(lab.journal)))) {
        lab.control.journal(writer);
      }
      labs.add(lab);
    }
  }

  List<Path> journals() {
    return labs.stream().map(Lab::journal).toList();
  }

  /** By the clock that is furthest behind, so that every lab has reached it. */
  Instant time() {
    return labs.stream()
        .map(lab -> lab.control.time())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  String ca() {
    return labs.stream().map(lab -> lab.control.ca()).collect(Collectors.joining());
  }

  Verdict judge(Evaluator evaluator) {
    for (Lab lab : labs) {
      if (labs.size() > 1) {
        evaluator.nextLab("the journal at " + Urls.redact(lab.url));
      }
      JournalFiles.replay(List.of(lab.journal), evaluator);
    }
    return evaluator.verdictSoFar();
  }
}
