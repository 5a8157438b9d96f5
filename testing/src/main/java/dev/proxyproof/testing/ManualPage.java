package dev.proxyproof.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, whose examples the tests run. */
public record ManualPage(String text) {
  /** By its path under {@code docs}, such as {@code guide/ci}. */
  public static ManualPage named(String name) throws IOException {
    return new ManualPage(Files.readString(Needs.root().resolve("docs/" + name + ".md")));
  }

  /** The code blocks that open with exactly this, such as {@code sh} or {@code sh gateway}. */
  public List<String> blocks(String label) {
    return Pattern.compile("(?ms)^```" + Pattern.quote(label) + "\n(.*?)^```$")
        .matcher(text)
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  public String block(String label) {
    return blocks(label).get(0);
  }

  /**
   * Those blocks as a script for {@code bash -e}. A line with the comment {@code # fails} must end
   * with an error, and print whatever follows {@code # fails:}.
   */
  public String script(String label) {
    return """
        fails() {
          local said
          if said=$(eval "$1" 2>&1); then echo "this passed: $1" >&2; return 1; fi
          grep -qF -- "$2" <<<"$(tr -s ' ' <<<"$said")" || { echo "$said" >&2; return 1; }
        }
        """
        + String.join("", blocks(label))
            .replaceAll("(?m)^(.*?) +# fails:? ?(.*)$", "fails \"$1\" \"$2\"");
  }
}
