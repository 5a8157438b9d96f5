package dev.proxyproof.internal.explain;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.binding.Key;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is known of one HTTP client, as {@code clients.yaml} has it. */
public record Client(
    @Key(value = "As it is named in a sentence.", required = true) String name,
    @Key("Its column in the measured tables.") @Nullable String column,
    @Key("A pattern for the whole name of programs or scripts that use it.")
        @Nullable String command,
    @Key("A pattern that is found in its chain of processes, where the name does not tell.")
        @Nullable String process,
    @Key("It is a program of its own, so the process counts for more than a user agent.")
        boolean program,
    @Key("It starts no other program that dials.") boolean childless,
    @Key("A pattern for the whole name of programs that may use it, among other clients.")
        @Nullable String runtime,
    @Key("A pattern that is found in its user agent.") @Nullable String userAgent,
    @Key("A pattern for the user agent that its library puts on a CONNECT.")
        @Nullable String tunnelAgent,
    @Key("It applies only where that user agent was seen.") boolean needsUserAgent,
    @Key("How its stack frames start.") List<String> frames,
    @Key("A pattern for the only hosts that it dials.") @Nullable String hosts,
    @Key("It applies only to a process in which this variable is 1.") @Nullable String switchedOnBy,
    @Key("The variables that it reads for an http URL, first to last.") List<String> http,
    @Key("The same for an https URL.") List<String> https,
    @Key("The variables that it takes its no-proxy list from.") List<String> noProxy,
    @Key("An empty variable hides its upper-case twin.") boolean emptyCancels,
    @Key("It reads the variables only when it is told to, which the lab cannot see.") boolean optIn,
    @Key("It ignores a proxy's URL that does not start with http://.") boolean httpUrlOnly,
    @Key("It reads the JVM's properties, ahead of any variables.") boolean properties,
    @Key("The one of http.proxyHost and https.proxyHost that it takes for both schemes.")
        @Nullable String proxyProperty,
    @Key("The variable from which its launcher takes JVM options.") @Nullable String jvmOptions,
    @Key("How it is best given those properties.") @Nullable String propertiesIn,
    @Key("The setting of its own that holds its no-proxy list.") @Nullable String list,
    @Key("How it is made to go direct, if it has no such list.") @Nullable String withoutList,
    @Key("The no-proxy forms that it obeys.") List<NoProxyForm> forms,
    @Key("The first version that obeys a form.") Map<String, String> since,
    @Key("The first version that no longer does.") Map<String, String> until,
    @Key(value = "Why it goes direct although the settings are right.", required = true)
        String direct,
    @Key("How it comes to trust a CA.") @Nullable String trust,
    @Key("The same, when the lab's trust settings did not reach it.") @Nullable String ownRoots,
    @Key("The variables that it takes its roots from.") List<String> caVariables,
    @Key("It reads the system's CA bundle unless it is told otherwise.") boolean systemRoots,
    @Key("It refuses an unknown CA with the alert unknown_ca, and no other.")
        boolean namesUnknownCa,
    @Key("It cannot be told to speak TLS to a proxy.") boolean plainProxyOnly,
    @Key("What to do, if it cannot open a tunnel.") @Nullable String withoutTunnel,
    @Key("How it comes to answer a 407.") @Nullable String auth,
    @Key("It sends no Basic login on a CONNECT unless the JDK is told to.")
        boolean basicOffInTunnels,
    @Key("How it is kept from resolving a target itself.") @Nullable String dns) {

  private static final Pattern VERSION = Pattern.compile("^[^/]+/(\\d{1,6}(\\.\\d{1,6})*)");

  /** Whether any proxy variable or property affects it. */
  boolean readsSettings() {
    return properties || !http.isEmpty();
  }

  boolean sends(@Nullable String agent) {
    return userAgent != null && agent != null && Pattern.compile(userAgent).matcher(agent).find();
  }

  /**
   * How the version in this user agent reads a no-proxy list.
   *
   * @param inDoubt whether a form counts that only some versions obey, if none is known
   */
  NoProxyDialect dialect(@Nullable String agent, boolean inDoubt) {
    Matcher found = VERSION.matcher(agent != null && sends(agent) ? agent : "");
    String version = found.find() ? found.group(1) : null;
    return new NoProxyDialect(
        forms.stream().filter(form -> obeys(EnumNames.of(form), version, inDoubt)).toList());
  }

  private boolean obeys(String form, @Nullable String version, boolean inDoubt) {
    String first = since.get(form);
    String end = until.get(form);
    if (version == null) {
      return inDoubt || end == null;
    }
    return (first == null || compare(version, first) >= 0)
        && (end == null || compare(version, end) < 0);
  }

  private static int compare(String version, String other) {
    return Arrays.compare(numbers(version), numbers(other));
  }

  private static int[] numbers(String version) {
    return Stream.of(version.split("\\.")).mapToInt(Integer::parseInt).toArray();
  }

  List<String> proxyVariables(boolean secure) {
    return secure ? https : http;
  }

  /** The first of these variables that it finds a value in. */
  @Nullable String chosen(List<String> names, Map<String, String> variables) {
    for (String name : names) {
      boolean cancelled = emptyCancels && "".equals(variables.get(name.toLowerCase(Locale.ROOT)));
      if (!cancelled && !variables.getOrDefault(name, "").isEmpty()) {
        return name;
      }
    }
    return null;
  }
}
