package dev.proxyproof.internal.workload.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.simulator.cloud.common.StorageAccount;
import dev.proxyproof.internal.simulator.registry.RegistrySettings;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hides in a console line the scenario's secrets, and all that has the form of one that the lab
 * issues.
 */
final class ConsoleSecrets {
  private static final String BASE64 = "[A-Za-z0-9+/]";

  /** The first group of each is kept. */
  private static final List<Pattern> FORMS =
      Stream.of(
              "(://)[^/\\s]+(?=@)",
              "(?i)(\\b(?:X-Amz-Security-Token|Signature|sig)(?:=|%3D))[^&\\s\"']+",
              "(?i)(authorization\\W{1,4}(?:Basic|Bearer|NTLM|Negotiate) )[^\\s\"']+",
              // A JWT, the tokens of IMDSv2 and Google, and a registry's.
              "()\\beyJ[\\w-]++\\.[\\w-]++\\.[\\w-]*+",
              "()[\\w-]{54}==",
              "()\\b[0-9a-f]{64}(?:\\.[0-9a-f]{64})++",
              // AWS's secret keys, then its session tokens and encoded user data.
              "()(?<!B)(?=B{0,39}[A-Z])B{40}(?!B)".replace("B", BASE64),
              "()(?<!B)B{88,}+=*".replace("B", BASE64))
          .map(Pattern::compile)
          .toList();

  private final List<Pattern> variables;
  private final List<String> known;

  ConsoleSecrets(Scenario scenario) {
    List<String> secrets = new ArrayList<>();
    ProxySettings.Auth proxy = scenario.proxy().auth();
    if (proxy != null) {
      addLogin(secrets, proxy.user(), proxy.password());
    }
    for (RegistrySettings registry : scenario.registry().values()) {
      if (registry.auth() != null) {
        addLogin(secrets, registry.auth().user(), registry.auth().password());
      }
    }
    if (scenario.ironic() != null) {
      scenario.ironic().users().forEach((user, password) -> addLogin(secrets, user, password));
    }
    if (scenario.kubernetes() != null) {
      secrets.addAll(scenario.kubernetes().tokens().keySet());
    }
    // The kernel prints its command line, which has the guest's variables.
    variables =
        scenario.run().env().keySet().stream()
            .map(name -> Pattern.compile("(\\b" + Pattern.quote(name) + "=\"?)[^\"]+"))
            .toList();
    scenario.iam().keys().forEach(key -> secrets.add(key.secretAccessKey()));
    scenario.cloud().azure().storageAccounts().values().stream()
        .map(StorageAccount::key)
        .filter(Objects::nonNull)
        .forEach(secrets::add);
    known =
        secrets.stream()
            .filter(secret -> !secret.isEmpty())
            .flatMap(secret -> Stream.of(secret, Urls.encode(secret)))
            .sorted(Comparator.comparing(String::length).reversed())
            .toList();
  }

  private static void addLogin(List<String> secrets, String user, String password) {
    secrets.add(password);
    secrets.add(Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
  }

  String hiddenIn(String line) {
    String hidden = line;
    // The forms come first, as a short password may stand within one and break it.
    for (Pattern form : FORMS) {
      hidden = form.matcher(hidden).replaceAll("$1***");
    }
    for (Pattern variable : variables) {
      hidden = variable.matcher(hidden).replaceAll("$1***");
    }
    for (String secret : known) {
      hidden = hidden.replace(secret, "***");
    }
    return hidden;
  }
}
