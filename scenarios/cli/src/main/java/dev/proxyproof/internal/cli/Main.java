package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Durations;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.engine.Preload;
import dev.proxyproof.internal.report.OutFolder;
import dev.proxyproof.internal.report.VerifyOutputs;
import dev.proxyproof.internal.tls.FastCurves;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the subcommand, and turns each failure into a short message and an exit status. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments)));
  }

  static int run(List<String> arguments) {
    try {
      return dispatch(arguments);
    } catch (InvalidPathException e) {
      return fail(Exit.BAD_INPUT, SourceLocation.beyondLocale("a path"), e);
    } catch (BadInput e) {
      return fail(Exit.BAD_INPUT, String.valueOf(e.getMessage()), e);
    } catch (ParameterException e) {
      return fail(Exit.BAD_INPUT, misuse(e), e);
    } catch (CannotRun e) {
      return fail(Exit.CANNOT_RUN, String.valueOf(e.getMessage()), e);
    } catch (IOException | UncheckedIOException e) {
      return fail(Exit.CANNOT_RUN, "input or output failed: " + e, e);
    } catch (Exception | LinkageError | VirtualMachineError e) {
      if (SourceLocation.isWorkingFolderMisread()) {
        // Parts of the JDK itself fail to load there.
        return fail(Exit.CANNOT_RUN, SourceLocation.beyondLocale("the working folder's path"), e);
      }
      // Status 1 would read as a verdict.
      return fail(Exit.CANNOT_RUN, "internal error: " + e + "; PROXYPROOF_DEBUG=1 shows where", e);
    }
  }

  private static int dispatch(List<String> arguments) throws Exception {
    if (arguments.isEmpty()) {
      usage(System.err);
      return Exit.BAD_INPUT;
    }
    List<String> rest = arguments.subList(1, arguments.size());
    switch (arguments.get(0)) {
      case "--version", "-V", "version" -> System.out.println("proxyproof " + version());
      case "--help", "-h", "help" -> {
        if (!rest.isEmpty()) {
          return execute(Subcommand.named(rest.get(0)), List.of("--help"));
        }
        usage(System.out);
      }
      default -> {
        return execute(Subcommand.named(arguments.get(0)), rest);
      }
    }
    return Exit.PASSED;
  }

  private static int execute(Subcommand subcommand, List<String> arguments) throws Exception {
    if (subcommand.startsLab()) {
      Preload.begin();
    }
    if (subcommand == Subcommand.SERVE) {
      // Only serve sees enough handshakes to repay loading these classes.
      FastCurves.install();
    }
    Object command = subcommand.create();
    int dashes = command instanceof TakesCommand ? arguments.indexOf("--") : -1;
    List<String> options = dashes < 0 ? arguments : arguments.subList(0, dashes);
    Path out = null;
    try {
      // 'run -- COMMAND' has nothing to parse, and picocli would take a tenth of its time.
      if (subcommand != Subcommand.RUN || !options.isEmpty()) {
        CommandLine parser = parser(subcommand, command);
        // An --out that follows the mistake must be read too.
        parser.getCommandSpec().parser().collectErrors(true);
        ParseResult result = parser.parseArgs(options.toArray(String[]::new));
        out = result.matchedOptionValue("--out", null);
        if (!result.errors().isEmpty()) {
          throw result.errors().get(0);
        }
        if (result.isUsageHelpRequested()) {
          parser.usage(System.out);
          return Exit.PASSED;
        }
        refuseOptionsInLists(parser, result);
      }
      if (dashes >= 0 && command instanceof TakesCommand taker) {
        taker.command(workload(arguments.subList(dashes + 1, arguments.size())));
      }
    } catch (BadInput | ParameterException e) {
      if (out != null) {
        withdrawVerdicts(subcommand, out);
      }
      throw e;
    }
    return (Integer) ((Callable<?>) command).call();
  }

  private static List<String> workload(List<String> words) {
    if (words.isEmpty()) {
      throw new BadInput("no command follows '--'; write it like: -- curl https://example.com/");
    }
    return RawArguments.restore(words);
  }

  /** So that no earlier run's pass outlives a mistake in the options. */
  private static void withdrawVerdicts(Subcommand subcommand, Path out) {
    switch (subcommand) {
      case RUN, MATRIX, SERVE -> OutFolder.withdrawVerdicts(out);
      case VERIFY -> VerifyOutputs.withdrawVerdict(out);
      default -> {}
    }
  }

  /** An option that takes a list, like {@code --journal}, also takes a mistyped option after it. */
  private static void refuseOptionsInLists(CommandLine parser, ParseResult result) {
    List<String> mistyped =
        result.matchedOptions().stream()
            .filter(option -> option.arity().max() > 1)
            .flatMap(option -> option.originalStringValues().stream())
            .filter(word -> word.startsWith("--") && !new File(word).exists())
            .toList();
    if (!mistyped.isEmpty()) {
      throw new UnmatchedArgumentException(parser, mistyped);
    }
  }

  static CommandLine parser(Subcommand subcommand, Object command) {
    // Without these, picocli loads SQL and time classes for converters that no command uses.
    System.setProperty("picocli.converters.excludes", "java.sql.*");
    System.setProperty("picocli.disable.closures", "true");
    CommandLine parser =
        new CommandLine(command)
            .setCommandName("proxyproof " + EnumNames.of(subcommand))
            .setExpandAtFiles(false)
            .setInterpolateVariables(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100)
            .registerConverter(Path.class, SourceLocation::path)
            .registerConverter(Duration.class, Durations::parse);
    if (parser.getCommandSpec().findOption("--help") == null) {
      parser
          .getCommandSpec()
          .addOption(
              OptionSpec.builder("-h", "--help")
                  .usageHelp(true)
                  .description("Show this help.")
                  .build());
    }
    return parser;
  }

  private static String misuse(ParameterException e) {
    String message = String.valueOf(e.getMessage());
    if (e.getCause() instanceof BadInput bad && e.getArgSpec() != null) {
      String name =
          e.getArgSpec() instanceof OptionSpec option
              ? option.longestName()
              : e.getArgSpec().paramLabel();
      message = name + ": " + bad.getMessage();
    } else if (e instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().get(0);
      List<String> known =
          e.getCommandLine().getCommandSpec().options().stream()
              .map(OptionSpec::longestName)
              .toList();
      String name = word.split("=", 2)[0];
      message =
          word.startsWith("--")
              ? "unknown option '" + name + "'; " + Spelling.suggest(name, known)
              : "'" + (Secrets.isName(word) ? word : Secrets.masked(word)) + "' was not expected";
    }
    boolean takesCommand = e.getCommandLine().getCommand() instanceof TakesCommand;
    if (takesCommand && e instanceof UnmatchedArgumentException) {
      message += "; a program and its arguments go after '--'";
    }
    return message + "; see '" + e.getCommandLine().getCommandName() + " --help'";
  }

  private static int fail(int status, String message, Throwable cause) {
    // Messages quote users' text, which must not drive the terminal.
    System.err.println("proxyproof: " + message.replaceAll("[\\p{Cc}&&[^\\n]]", "?"));
    if (System.getenv("PROXYPROOF_DEBUG") != null) {
      cause.printStackTrace(System.err);
    }
    return status;
  }

  static String version() {
    return Objects.requireNonNullElse(
        Main.class.getPackage().getImplementationVersion(), "(not packaged)");
  }

  private static void usage(PrintStream out) {
    out.println("Shows whether each fetch went through the proxy or around it.\n");
    out.println("Usage: proxyproof COMMAND [OPTIONS]\n");
    for (Subcommand each : Subcommand.values()) {
      out.printf("  %-12s%s%n", EnumNames.of(each), each.summary());
    }
    out.print(
        """

        Start with:
          proxyproof demo
          proxyproof run -- curl https://example.com/

        'proxyproof COMMAND --help' has a command's options, and --version the version.
        Exit status: 0 passed, 1 failed, 2 bad usage or a bad scenario, 3 the lab cannot run here.
        """);
  }
}
