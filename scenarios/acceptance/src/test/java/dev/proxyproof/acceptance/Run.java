package dev.proxyproof.acceptance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A finished {@code proxyproof run}, read from its files as an outside check would read them. */
public record Run(int exit, String out, String err, Path folder) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Saves the scenario in the folder and runs it there, with any further arguments. */
  public static Run of(Path dir, String scenario, Object... arguments) throws Exception {
    Needs.sealed();
    Files.writeString(dir.resolve("scenario.yaml"), scenario);
    Path out = Files.createTempDirectory(dir, "out");
    Command.Result result =
        Command.proxyproof("run", "scenario.yaml", "--out", out).and(arguments).in(dir).run();
    return new Run(result.exit(), result.out(), result.err(), out);
  }

  /** The files of one case. */
  public Run inCase(String name) {
    return new Run(exit, out, err, folder.resolve(name));
  }

  public JsonNode verdict() throws IOException {
    return JSON.readTree(folder.resolve("verdict.json").toFile());
  }

  /** Each finding of a severity, as its code and then its host, if it has one. */
  public List<String> findings(String severity) throws IOException {
    return findings(verdict(), severity);
  }

  public static List<String> findings(JsonNode verdict, String severity) {
    List<String> found = new ArrayList<>();
    for (JsonNode finding : verdict.path("findings")) {
      if (finding.path("severity").asText().equals(severity)) {
        found.add((finding.path("code").asText() + " " + finding.path("host").asText("")).strip());
      }
    }
    return found;
  }

  public List<String> errors() throws IOException {
    return findings("error");
  }

  public List<JsonNode> journal() throws IOException {
    List<JsonNode> entries = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("journal.jsonl"))) {
      entries.add(JSON.readTree(line));
    }
    return entries;
  }

  /** The entries that have a route. */
  public List<JsonNode> attempts() throws IOException {
    return journal().stream().filter(entry -> entry.has("route")).toList();
  }
}
