package dev.proxyproof.internal.lab;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks what remedies need from a workload's variables and command, and leaves out all secrets. */
final class OwnSettings {
  private static final Pattern PROXY_VARIABLE =
      Pattern.compile(
          "(?i)(https?|all|no|ftp|socks|grpc|no_grpc|pip)_proxy|npm_config_(https_|no)?proxy|NODE_USE_ENV_PROXY");
  private static final Pattern JVM_OPTIONS =
      Pattern.compile("(JAVA_TOOL|_JAVA|JDK_JAVA)_OPTIONS|(JAVA|MAVEN|GRADLE)_OPTS");
  private static final Pattern PROPERTY =
      Pattern.compile(
          "(?:^|[\\s'\"])-D(https?\\.(?:proxyHost|proxyPort|nonProxyHosts)|socks(?:Proxy(?:Host|Port)|NonProxyHosts)|jdk\\.http\\.auth\\.tunneling\\.disabledSchemes)="
              + "('[^']*'|\"[^\"]*\"|[^\\s'\"]*)");

  private OwnSettings() {}

  /**
   * The proxy variables as {@code env.NAME}, those whose login breaks their URL as {@code
   * unencoded.NAME}, and JVM properties as {@code jvm.SOURCE.NAME}.
   */
  static Map<String, String> of(Map<String, String> variables, List<String> command) {
    Map<String, String> settings = new TreeMap<>();
    variables.forEach(
        (name, value) -> {
          if (PROXY_VARIABLE.matcher(name).matches()) {
            settings.put("env." + name, withoutLogin(value));
            String login =
                value.substring(0, value.lastIndexOf('@') + 1).replaceFirst("^\\w+://", "");
            if (login.matches("(?s).*[#/?@].*@")) {
              settings.put(
                  "unencoded." + name, login.matches("(?s).*[#/?].*") ? "delimiter" : "at");
            }
          } else if (JVM_OPTIONS.matcher(name).matches()) {
            addProperties(name, value, settings);
          }
        });
    command.stream()
        .filter(word -> word.startsWith("-D"))
        .forEach(word -> addProperties("command", word, settings));
    return settings;
  }

  /** Up to the last @, as a password that was not encoded may hold anything. */
  static String withoutLogin(String url) {
    return url.replaceFirst("(?s)^(\\w+://)?.*@", "$1");
  }

  private static void addProperties(String source, String options, Map<String, String> settings) {
    for (Matcher property = PROPERTY.matcher(options); property.find(); ) {
      settings.put(
          "jvm." + source + "." + property.group(1),
          withoutLogin(property.group(2).replaceAll("['\"]", "")));
    }
  }
}
