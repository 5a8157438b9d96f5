package dev.proxyproof.internal.placement.sandbox;

import dev.proxyproof.internal.base.Printable;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The two names in a command line that may be recorded. Any other argument may be a secret.
 *
 * @param script null unless the program is an interpreter that was given one
 */
record CommandLine(String program, @Nullable String script) {
  private static final Pattern SHELL = Pattern.compile("(ba|da|a|k|z)?sh");
  private static final Pattern INTERPRETER =
      Pattern.compile(SHELL + "|(node|nodejs|python|pypy|perl|ruby|php|lua|tclsh|java)[\\d.]*");

  /** After these the program's text follows, and all that is left are its arguments. */
  private static final Pattern INLINE_CODE =
      Pattern.compile("-[a-zA-Z]{0,3}[ce]|-E|-s|-|--eval|--print");

  private static final Set<String> TAKE_A_VALUE =
      Set.of(
          "-o",
          "-euo",
          "-eo",
          "-euxo",
          "-r",
          "--require",
          "--import",
          "--loader",
          "-W",
          "-X",
          "-I",
          "-cp",
          "-classpath",
          "--class-path",
          "--module-path",
          "--add-opens",
          "--add-exports",
          "--add-modules",
          "--source");
  private static final int MAX_NAME = 80;

  /**
   * @param isFile whether a path names a file, as the process would read it
   */
  static CommandLine of(List<String> words, Predicate<String> isFile) {
    // A program may rewrite its command line as one title, as in "npm install".
    String first = words.get(0);
    String program =
        baseName(first.contains(" ") && !isFile.test(first) ? first.split(" ", 2)[0] : first)
            .replaceFirst("^-|:$", "");
    return new CommandLine(
        program, INTERPRETER.matcher(program).matches() ? script(program, words, isFile) : null);
  }

  private static @Nullable String script(
      String program, List<String> words, Predicate<String> isFile) {
    boolean shell = SHELL.matcher(program).matches();
    for (int i = 1; i < words.size(); i++) {
      String word = words.get(i);
      if (TAKE_A_VALUE.contains(word)) {
        i++;
      } else if (shell
          ? word.matches("-[a-zA-Z]*[cs][a-zA-Z]*")
          : INLINE_CODE.matcher(word).matches()) {
        return null;
      } else if (!word.startsWith("-")) {
        boolean module = words.get(i - 1).equals("-m") && word.matches("[\\w.]+");
        boolean mainClass = program.equals("java") && word.matches("([a-z]\\w*\\.)+[A-Z][\\w$]*");
        return module || mainClass || isFile.test(word) ? baseName(word) : null;
      }
    }
    return null;
  }

  private static String baseName(String path) {
    return Printable.of(path.substring(path.lastIndexOf('/') + 1), MAX_NAME);
  }

  /** A shell that only starts the next program, as {@code sh -c} does. */
  boolean isBareShell() {
    return script == null && SHELL.matcher(program).matches();
  }

  /** What people call it as a parent. */
  String label() {
    return script == null ? program : script;
  }
}
