package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.base.TextFiles;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code ${…}} forms of templates and of {@code run}. */
public final class Placeholders {
  public static final String PRESIGN = "presign:";
  public static final String SAS = "sas:";

  private static final List<String> KNOWN =
      List.of(
          "proxy.url",
          "proxy.address",
          "proxy.socksUrl",
          "proxy.pacUrl",
          "ca.file",
          "ca.dataUrl",
          "corporateCa.file",
          "corporateCa.dataUrl",
          "kerberos.config",
          "kerberos.cache",
          "caBundle.file",
          "trustStore.file",
          "workdir",
          PRESIGN + "BUCKET/KEY",
          SAS + "ACCOUNT/CONTAINER/BLOB");

  private static final Pattern FORM = Pattern.compile("\\$\\$\\{|\\$\\{([^}\\n]*)(}?)");

  /** The second group is a default value, which may be a secret. */
  private static final Pattern SHELL_VARIABLE =
      Pattern.compile("([A-Z_][A-Z0-9_]*+(?:[:#%-]\\W{0,3}|$))(.*)");

  private Placeholders() {}

  /** Replaces each placeholder with the value of its name. Values are not expanded again. */
  public static String expand(String text, UnaryOperator<String> values) {
    if (!text.contains("${")) {
      return text;
    }
    return FORM.matcher(text)
        .replaceAll(form -> Matcher.quoteReplacement(replacement(form, values)));
  }

  private static String replacement(MatchResult form, UnaryOperator<String> values) {
    if (form.group(1) == null) {
      return "${";
    }
    String name = form.group(1).strip();
    boolean known =
        name.startsWith(PRESIGN)
            ? name.matches("[^/]+[^:]/.+")
            : name.startsWith(SAS) ? name.matches("[^/]+[^:]/[^/]+/.+") : KNOWN.contains(name);
    if (form.group(2).isEmpty()) {
      throw new BadInput("a placeholder is not closed; add the }, or write $${ for a literal ${");
    }
    if (!known) {
      throw unknown(name);
    }
    return values.apply(name);
  }

  private static BadInput unknown(String name) {
    Matcher variable = SHELL_VARIABLE.matcher(name);
    if (variable.matches()) {
      String form = "${" + variable.group(1) + (variable.group(2).isEmpty() ? "" : "...") + "}";
      return new BadInput(
          "unknown placeholder '" + form + "'; to leave a variable to the shell, write $" + form);
    }
    return new BadInput(
        "unknown placeholder '${"
            + Secrets.masked(name)
            + "}'; write $${ for a literal ${, or "
            + Spelling.suggest(name, KNOWN));
  }

  /** Finds unknown placeholders when the scenario is read, not halfway through its run. */
  static void check(Node document, Scenario scenario) {
    UnaryOperator<String> values =
        name -> {
          if (name.startsWith("proxy.") && !scenario.proxy().enabled()) {
            throw new BadInput(
                "${" + name + "} has no value under 'proxy: none'; remove one of them");
          }
          ProxySettings.Auth auth = scenario.proxy().auth();
          if (name.startsWith("kerberos.") && (auth == null || !auth.offersKerberos())) {
            throw new BadInput(
                "${" + name + "} needs a realm; add negotiate to proxy.auth.schemes");
          }
          if (name.equals("proxy.socksUrl") && !scenario.proxy().offers(ProxyProtocol.SOCKS5)) {
            throw new BadInput(
                "${proxy.socksUrl} has no value without a SOCKS proxy; set proxy.socks: true");
          }
          if (name.equals("proxy.pacUrl") && !scenario.proxy().pac().enabled()) {
            throw new BadInput(
                "${proxy.pacUrl} has no value without a PAC file; set proxy.pac: true");
          }
          return name;
        };
    document.values().forEach((key, node) -> check(key, node, key.equals("run"), values));
  }

  private static void check(String key, Node node, boolean inRun, UnaryOperator<String> values) {
    node.values().forEach((name, child) -> check(name, child, inRun, values));
    node.items().forEach(item -> check("", item, inRun, values));
    if (node instanceof Node.Scalar scalar) {
      if (key.equals("template") && scalar.place().folder() != null) {
        checkTemplate(scalar.place().resolve(scalar.text()), values);
      } else if (inRun || key.equals("templateText")) {
        checkText(scalar.text(), scalar.place(), values);
      }
    }
  }

  private static void checkTemplate(Path file, UnaryOperator<String> values) {
    // A free-form map may have a key of this name that means no file.
    if (Files.isRegularFile(file)) {
      int number = 0;
      for (String line : TextFiles.read(file, file.toString()).split("\n")) {
        checkText(line, SourceLocation.named(file.toString()).atLine(++number), values);
      }
    }
  }

  private static void checkText(String text, SourceLocation place, UnaryOperator<String> values) {
    try {
      expand(text, values);
    } catch (BadInput e) {
      throw new BadInput(place, e.getMessage());
    }
  }
}
