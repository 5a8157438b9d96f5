package dev.proxyproof.internal.check;

import dev.proxyproof.internal.base.SourceLocation;
import java.util.List;
import java.util.regex.Pattern;

/** Notices the placeholders of Jinja, Go, ERB, Terraform and the shell in a file. */
public final class Templates {
  static final String CAUSE = "this line has a template's placeholder, which is not filled in";

  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\{\\{[- ]*+[.$\\w]|\\{%[- ]|<%[-= ]|\\$\\{[\\w.:/-]++}");
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'");

  private Templates() {}

  public static boolean hasPlaceholder(String text) {
    return PLACEHOLDER.matcher(text).find();
  }

  /**
   * Whether this line has one outside quotes and comments, where it breaks the syntax. In YAML, one
   * with a dollar sign may be a scenario's own, which only wants quotes.
   */
  static boolean breaksSyntax(String line, boolean json) {
    String bare = withoutComment(QUOTED.matcher(line).replaceAll(""));
    return hasPlaceholder(json ? bare : bare.replace("${", ""));
  }

  /** Warns of each line of a YAML file that has a placeholder. */
  public static void warn(String text, SourceLocation file, Problems problems) {
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      if (hasPlaceholder(withoutComment(lines.get(i)))) {
        problems.add(
            new Problem(
                file.atLine(i + 1),
                false,
                "",
                CAUSE,
                "render the template, and check what comes out"));
      }
    }
  }

  private static String withoutComment(String line) {
    return line.replaceFirst("(^|\\s)#.*", "");
  }
}
