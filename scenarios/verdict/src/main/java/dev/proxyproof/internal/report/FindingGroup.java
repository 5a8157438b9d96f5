package dev.proxyproof.internal.report;

import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.scenario.FindingCode;
import dev.proxyproof.internal.verdict.Finding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The findings that have one cause, and so one remedy.
 *
 * @param alike the same fault of the same client, at other hosts
 * @param consequences what followed from any of those
 */
record FindingGroup(Finding cause, List<Finding> alike, List<Finding> consequences) {
  private static final int MAX_LINES = 4;

  /** These cite attempts, but say nothing of why one failed. */
  private static final Set<FindingCode> NO_CAUSE =
      EnumSet.of(
          FindingCode.ASSISTED,
          FindingCode.OTHER_METHOD,
          FindingCode.PROXIED_PRIVATE,
          FindingCode.CREDENTIAL_LEAK);

  /** In the order of each group's first finding, so those with an error come first. */
  static List<FindingGroup> of(List<Finding> findings) {
    Map<Long, Finding> byEntry = new HashMap<>();
    findings.stream()
        .filter(
            each -> !NO_CAUSE.contains(each.code()) && each.severity() != Finding.Severity.KNOWN)
        .sorted(Comparator.comparing(each -> each.code() == FindingCode.NOT_COMPLETED))
        .forEach(each -> each.entries().forEach(seq -> byEntry.putIfAbsent(seq, each)));
    Map<List<@Nullable Object>, FindingGroup> groups = new LinkedHashMap<>();
    for (Finding finding : findings) {
      Finding cause = rootOf(finding, byEntry);
      FindingGroup group =
          groups.computeIfAbsent(
              likeness(cause),
              key -> new FindingGroup(cause, new ArrayList<>(), new ArrayList<>()));
      if (!finding.equals(cause)) {
        group.consequences.add(finding);
      } else if (!finding.equals(group.cause)) {
        group.alike.add(finding);
      }
    }
    return List.copyOf(groups.values());
  }

  private static Finding rootOf(Finding finding, Map<Long, Finding> byEntry) {
    List<Finding> chain = new ArrayList<>(List.of(finding));
    for (Finding next = byEntry.get(finding.dueTo());
        next != null && !chain.contains(next);
        next = byEntry.get(next.dueTo())) {
      chain.add(next);
    }
    return chain.get(chain.size() - 1);
  }

  /** Equal for findings that differ only in their host. */
  private static List<@Nullable Object> likeness(Finding it) {
    return it.host() == null
        ? Arrays.asList(it)
        : Arrays.asList(
            it.label(), it.expected(), it.from(), it.clients(), it.remedy().replace(it.host(), ""));
  }

  List<Finding> all() {
    return Stream.of(List.of(cause), alike, consequences).flatMap(List::stream).toList();
  }

  boolean hasError() {
    return all().stream().anyMatch(Finding::isError);
  }

  /** Whether it has an error that is more than a note under {@code strict}. */
  boolean breaksARule() {
    return all().stream().anyMatch(each -> each.isError() && each.code().isError());
  }

  /** Stands for findings that there is no room for. */
  static String count(List<Finding> more) {
    String hosts =
        more.stream()
            .map(Finding::host)
            .filter(Objects::nonNull)
            .distinct()
            .collect(Collectors.joining(", "));
    return more.size() + " more: " + Printable.of(hosts, 600);
  }

  /** The lines that follow the cause's own, each after a line break. */
  String furtherLines() {
    return lines("also", alike, alike.stream().map(Finding::message))
        // What follows a semicolon repeats the cause.
        + lines(
            "then",
            consequences,
            consequences.stream().map(it -> it.label() + "  " + it.message().split("; ", 2)[0]));
  }

  private static String lines(String name, List<Finding> findings, Stream<String> texts) {
    StringBuilder lines = new StringBuilder();
    texts.limit(MAX_LINES).forEach(text -> lines.append(Finding.line(name, text)));
    if (findings.size() > MAX_LINES) {
      lines.append(Finding.line(name, count(findings.subList(MAX_LINES, findings.size()))));
    }
    return lines.toString();
  }
}
