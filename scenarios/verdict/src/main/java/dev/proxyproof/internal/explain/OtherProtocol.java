package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.journal.Attempt;
import dev.proxyproof.internal.journal.ClientProcess;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something other than HTTP, which the proxy variables do not govern.
 *
 * @param programs a pattern for the names of programs that speak nothing else
 */
record OtherProtocol(String name, String programs, Set<Integer> ports, String advice) {
  private static final String NO_PROXY_SUPPORT =
      "its clients seldom use an HTTP proxy, so it needs a server that the network reaches, or a tunnel";

  private static final List<OtherProtocol> TCP =
      List.of(
          new OtherProtocol(
              "ssh",
              "ssh|ssh-keyscan",
              Set.of(22),
              "it reads no proxy variable; use an https:// URL where there is one, as for git, or give ssh"
                  + " ProxyCommand nc -X connect -x ${proxy.host}:${proxy.port} %h %p"),
          new OtherProtocol(
              "git's own protocol",
              "",
              Set.of(9418),
              "a git:// URL ignores the proxy variables; use the https:// URL, or rewrite it with"
                  + " git config url.https://.insteadOf git://"),
          new OtherProtocol(
              "Subversion's own protocol",
              "",
              Set.of(3690),
              "an svn:// URL uses no proxy; use the https:// URL"),
          new OtherProtocol(
              "SOCKS",
              "",
              Set.of(1080, 9050),
              "the client seems to have a SOCKS proxy of its own; give it ${proxy.url} in its place"),
          new OtherProtocol(
              "rsync",
              "rsync",
              Set.of(873),
              "it reads only RSYNC_PROXY; set that to ${proxy.host}:${proxy.port}"),
          new OtherProtocol("FTP", "ftp", Set.of(21), "fetch the file from an https:// URL"),
          new OtherProtocol("DNS", "dig|nslookup", Set.of(53, 853), "use the system's resolver"),
          server("PostgreSQL", "psql|pg_dump|pg_isready", 5432),
          server("MySQL", "mysql|mariadb", 3306),
          server("SQL Server", "sqlcmd", 1433),
          server("Oracle Database", "sqlplus", 1521),
          server("MongoDB", "mongosh", 27017),
          server("Redis", "(redis|valkey)-cli", 6379),
          server("Cassandra", "", 9042),
          server("Memcached", "", 11211),
          server("Kafka", "kcat|kafkacat", 9092, 9093),
          server("AMQP", "", 5671, 5672),
          server("MQTT", "mosquitto_[ps]ub", 1883, 8883),
          server("NATS", "", 4222),
          server("SMTP", "", 25, 465, 587),
          server("IMAP", "", 143, 993),
          server("LDAP", "ldapsearch", 389, 636));

  private static final List<OtherProtocol> UDP =
      List.of(
          new OtherProtocol("QUIC", "", Set.of(443), "turn off HTTP/3 in the client"),
          new OtherProtocol("DNS", "", Set.of(53), "use the system's resolver"),
          new OtherProtocol("NTP", "", Set.of(123), "use a time server inside the network"),
          new OtherProtocol("syslog", "", Set.of(514), "use a log server inside the network"),
          new OtherProtocol("StatsD", "", Set.of(8125), "use a collector inside the network"),
          new OtherProtocol("STUN", "", Set.of(3478, 19302), "use a TURN server over TLS"));

  private static OtherProtocol server(String name, String programs, Integer... ports) {
    return new OtherProtocol(name, programs, Set.of(ports), NO_PROXY_SUPPORT);
  }

  /** By its program, or else by its port; null for what is or may well be HTTP. */
  static @Nullable OtherProtocol of(Attempt attempt) {
    if (attempt.kind() == Attempt.Kind.REQUEST) {
      return null;
    }
    List<OtherProtocol> known =
        switch (attempt.protocol()) {
          case "tcp" -> TCP;
          case "udp" -> UDP;
          default -> List.of();
        };
    return known.stream()
        .filter(each -> each.isSpokenBy(attempt.process()))
        .findFirst()
        .or(() -> known.stream().filter(each -> each.ports.contains(attempt.port())).findFirst())
        .orElse(null);
  }

  private boolean isSpokenBy(@Nullable ClientProcess process) {
    if (process == null || process.probable()) {
      return false;
    }
    // What ssh starts to dial for it is its ProxyCommand.
    return process.name().matches(programs)
        || (name.equals("ssh") && process.parents().indexOf("ssh") == 0);
  }

  /** Names it, as a fact only where the program tells. */
  String identify(Attempt attempt) {
    return isSpokenBy(attempt.process())
        ? "this is " + name
        : "port " + attempt.port() + " is usually " + name;
  }

  /** Whether its advice is to ask the proxy for a tunnel to the same port. */
  boolean isTunnelled() {
    return name.equals("ssh") || name.equals("rsync");
  }

  /** Whether sites commonly open a direct route for it. */
  boolean isOftenDirect() {
    return advice.equals(NO_PROXY_SUPPORT);
  }

  /** What to do about a direct attempt that is not TCP. */
  static String notTcp(Attempt attempt) {
    OtherProtocol known = of(attempt);
    return (known == null ? "" : known.identify(attempt) + ", and ")
        + "an HTTP proxy carries no "
        + attempt.protocol().toUpperCase(Locale.ROOT)
        + "; "
        + (known == null ? "stop sending it" : known.advice);
  }
}
