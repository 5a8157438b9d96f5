package dev.proxyproof.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** The tables of clients on a page of the manual. */
public record MeasuredTable(List<List<String>> rows) {
  public static MeasuredTable read() throws IOException {
    return read("docs/reference/clients.md");
  }

  public static MeasuredTable read(String page) throws IOException {
    return new MeasuredTable(
        Files.readAllLines(Needs.root().resolve(page)).stream()
            .filter(line -> line.startsWith("|"))
            .map(
                line ->
                    Stream.of(line.replace("`", "").split("\\|", -1)).map(String::strip).toList())
            .toList());
  }

  /** The head and the rows of the table whose first heading is this. */
  public List<List<String>> startingWith(String heading) {
    List<List<String>> rest = rows.stream().dropWhile(row -> !row.get(1).equals(heading)).toList();
    return rest.stream()
        .takeWhile(row -> row.size() == rest.get(0).size())
        .filter(row -> !row.get(1).equals("---"))
        .map(row -> row.subList(1, row.size() - 1))
        .toList();
  }

  /** The cell of a client's column, in the row with this setting and URL. */
  public String cell(String column, String setting, String url) {
    List<String> head =
        rows.stream()
            .filter(row -> row.get(1).equals("Setting") && row.contains(column))
            .findFirst()
            .orElseThrow();
    return rows.stream()
        .skip(rows.indexOf(head))
        .filter(row -> row.get(1).equals(setting) && row.get(2).equals(url))
        .findFirst()
        .orElseThrow(
            () -> new AssertionError("no row for " + setting + "; run scenarios/clients/measure"))
        .get(head.indexOf(column));
  }
}
