package dev.proxyproof.internal.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.verdict.JournalFiles;
import dev.proxyproof.internal.verdict.Scope;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills {@code verify --out} as a run would, without ever replacing a journal that is no copy. */
public final class VerifyOutputs {
  private static final String COPIED = "journalIsCopy";

  /** A state folder keeps the private key in the same file, so nothing but these is taken. */
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  private final Path folder;
  private final Path journal;
  private final boolean inPlace;
  private final Outputs outputs;

  /** Clears the folder for a verdict on these journals, or on a running lab when there is none. */
  public VerifyOutputs(OutFolder out, List<Path> journals) {
    folder = out.path();
    journal = folder.resolve(Outputs.JOURNAL);
    long own =
        journals.stream().filter(each -> isSame(each, journal) || isSame(each, folder)).count();
    inPlace = own > 0 && own == journals.size() && Files.exists(journal);
    if (!inPlace && Files.exists(journal) && (own > 0 || !holdsCopy(folder))) {
      throw new BadInput(
          "--out "
              + folder
              + " holds a journal that this verdict would replace; name another folder");
    }
    outputs = new Outputs(folder);
    if (inPlace) {
      Outputs.removeReports(folder);
    } else {
      Outputs.clear(folder);
    }
  }

  /** For a {@code verify} that did not start: leaves the journal, and no earlier verdict on it. */
  public static void withdrawVerdict(Path folder) {
    OutFolder.ifFree(
        folder,
        held -> {
          if (holdsCopy(folder)) {
            // Only a verdict can tell the next verify that it may replace this journal.
            new Outputs(folder).writeNotRun("verify", Definition.empty(), Map.of(COPIED, true));
          } else {
            Outputs.removeReports(folder);
          }
        });
  }

  private static boolean holdsCopy(Path folder) {
    Path verdict = folder.resolve(Outputs.VERDICT);
    try {
      return Files.exists(verdict)
          && Files.readString(verdict, ISO_8859_1)
              .matches("(?s).*\"" + COPIED + "\" ?: true\\s*}\\s*");
    } catch (IOException e) {
      throw Outputs.unusable(folder, e);
    }
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      return false;
    }
  }

  /** Copies the judged journals, and the CA: the one given, or else what is stored with them. */
  public void keep(List<Path> journals, @Nullable String ca) throws IOException {
    if (inPlace) {
      return;
    }
    try (OutputStream out = new BufferedOutputStream(new FileOutputStream(journal.toFile()))) {
      if (journals.size() == 1 && Files.isRegularFile(journals.get(0))) {
        Files.copy(journals.get(0), out);
      } else {
        JournalFiles.copy(journals, out);
      }
    }
    String pem = ca == null ? certificatesWith(journals) : ca;
    if (!pem.isEmpty()) {
      outputs.write(Outputs.CA, pem);
    }
  }

  private static String certificatesWith(List<Path> journals) throws IOException {
    Set<String> found = new LinkedHashSet<>();
    for (Path path : journals) {
      List<Path> places =
          Files.isDirectory(path)
              ? List.of(path.resolve(Outputs.CA), path.resolve("keys/lab-ca.pem"))
              : List.of(path.resolveSibling(Outputs.CA));
      for (Path file : places) {
        if (Files.isRegularFile(file) && Files.isReadable(file)) {
          CERTIFICATE
              .matcher(Files.readString(file, ISO_8859_1))
              .results()
              .forEach(each -> found.add(each.group() + "\n"));
        }
      }
    }
    return String.join("", found);
  }

  /** Writes the reports on the part of the kept journal that was judged. */
  public void writeReports(String title, Definition definition, Verdict verdict, Scope scope) {
    outputs.writeReports(
        title,
        definition,
        verdict,
        sink -> JournalFiles.replay(List.of(journal), scope.filter(sink)),
        inPlace ? Map.of() : Map.of(COPIED, true));
  }
}
