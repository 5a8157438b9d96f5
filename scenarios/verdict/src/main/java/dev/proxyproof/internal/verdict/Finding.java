package dev.proxyproof.internal.verdict;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Printable;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientId;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.scenario.FindingCode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a verdict has to say, with its repeats folded.
 *
 * @param port 0 when it has none
 * @param protocol of the attempts, where it is about their route
 * @param expected what the rule asked for
 * @param from the processes, or else the calling frames, or else the user agents
 * @param clients the source addresses, with their names
 * @param entries the {@code seq} of its first entries, at most {@value #MAX_ENTRIES}
 * @param count how many entries it stands for
 * @param rule its rule's index in {@code expect}, or {@value #NO_RULE}
 * @param dueTo the {@code seq} of an entry whose finding, if it has one, is the cause of this; or 0
 */
public record Finding(
    FindingCode code,
    Severity severity,
    @Nullable String host,
    int port,
    @Nullable String protocol,
    String message,
    @Nullable String expected,
    @Nullable String from,
    List<ClientId> clients,
    String remedy,
    List<Long> entries,
    long count,
    int rule,
    long dueTo) {
  public static final int MAX_ENTRIES = 100;
  public static final int NO_RULE = -1;

  /** Addresses that tell nothing: all of a sandbox's or container's processes have them. */
  private static final Pattern OWN_ADDRESS =
      Pattern.compile("127\\..*|::1|198\\.18\\.0\\.10|2001:2::a");

  /** In the order in which findings are shown. */
  public enum Severity {
    ERROR,
    /** A note on something that the verdict leaves open. {@code strict} makes it an error. */
    OPEN,
    /** Any other note. */
    REMARK,
    /** The scenario's baseline lists it. */
    KNOWN
  }

  /** One that follows from no other. */
  Finding(
      FindingCode code,
      Severity severity,
      @Nullable String host,
      int port,
      @Nullable String protocol,
      String message,
      @Nullable String expected,
      @Nullable String from,
      List<ClientId> clients,
      String remedy,
      List<Long> entries,
      long count,
      int rule) {
    this(
        code, severity, host, port, protocol, message, expected, from, clients, remedy, entries,
        count, rule, 0);
  }

  /** With its code's own severity, and no port. */
  Finding(
      FindingCode code,
      @Nullable String host,
      String message,
      @Nullable String expected,
      Senders senders,
      String remedy,
      List<Long> entries,
      long count,
      int rule) {
    this(
        code,
        code.isError() ? Severity.ERROR : Severity.OPEN,
        host,
        0,
        null,
        message,
        expected,
        senders.from(),
        senders.addresses(),
        remedy,
        entries,
        count,
        rule);
  }

  /** A note on some attempts by one client. */
  static Finding note(FindingCode code, FetchGroup group, String message, String remedy) {
    Attempt attempt = group.last().attempt();
    return new Finding(
        code,
        Severity.OPEN,
        group.isOverflow() ? null : attempt.host(),
        attempt.port(),
        null,
        message + group.times(),
        null,
        group.senders().from(),
        group.senders().addresses(),
        remedy,
        group.entries(),
        group.count(),
        NO_RULE);
  }

  Finding as(Severity next) {
    return with(next, remedy, rule, dueTo);
  }

  Finding withRemedy(String next) {
    return with(severity, next, rule, dueTo);
  }

  Finding withRule(int next) {
    return with(severity, remedy, next, dueTo);
  }

  Finding dueTo(@Nullable Entry cause) {
    return with(severity, remedy, rule, cause == null ? 0 : cause.seq());
  }

  private Finding with(Severity newSeverity, String newRemedy, int newRule, long newDueTo) {
    return new Finding(
        code,
        newSeverity,
        host,
        port,
        protocol,
        message,
        expected,
        from,
        clients,
        newRemedy,
        entries,
        count,
        newRule,
        newDueTo);
  }

  /** A finding about the run as a whole. */
  static Finding ofRun(FindingCode code, String message, String remedy, List<Long> entries) {
    return new Finding(
        code, null, message, null, Senders.NONE, remedy, entries, entries.size(), NO_RULE);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** The code as it heads {@link #text}: an error's is in capitals. */
  public String label() {
    return isError()
        ? EnumNames.of(code).toUpperCase(Locale.ROOT)
        : (severity == Severity.KNOWN ? "known " : "") + EnumNames.of(code);
  }

  /** The lines that people read, safe to print and without a final line break. */
  public String text() {
    return label()
        + "  "
        + Printable.of(message)
        + line("expected", expected)
        + line("from", from)
        + line(
            "clients",
            clients.stream().map(ClientId::id).allMatch(OWN_ADDRESS.asMatchPredicate())
                ? null
                : String.join(", ", clients.stream().map(ClientId::toString).toList()))
        + line("remedy", remedy);
  }

  /** Several findings as {@link #text}, with a blank line between them. */
  public static String text(List<Finding> findings) {
    return String.join("\n\n", findings.stream().map(finding -> finding.text()).toList());
  }

  /** One of the lines under a finding's first, after a line break; empty without a value. */
  public static String line(String name, @Nullable String value) {
    return value == null || value.isEmpty()
        ? ""
        : "\n        " + name + " ".repeat(10 - name.length()) + Printable.of(value);
  }

  Map<String, @Nullable Object> json() {
    Map<String, @Nullable Object> json =
        Json.object(
            "code",
            code,
            "severity",
            isError() ? "error" : severity == Severity.KNOWN ? "known" : "note",
            "host",
            host);
    json.putAll(Json.object("message", message, "expected", expected, "from", from));
    List<String> names =
        clients.stream().map(ClientId::name).filter(Objects::nonNull).distinct().toList();
    json.put(
        "clients",
        clients.isEmpty() ? null : clients.stream().map(ClientId::address).distinct().toList());
    json.put("clientNames", names.isEmpty() ? null : names);
    json.putAll(Json.object("remedy", remedy, "entries", entries, "count", count));
    json.put("rule", rule == NO_RULE ? null : rule + 1);
    json.values().removeIf(Objects::isNull);
    return json;
  }
}
