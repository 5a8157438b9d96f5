package dev.proxyproof.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A program that a test runs to its end. */
public final class Command {
  private final ProcessBuilder builder;

  /** What a program left: its exit status, standard output and standard error. */
  public record Result(int exit, String out, String err) {}

  private Command(List<String> words) {
    builder = new ProcessBuilder(words);
    builder.environment().keySet().removeIf(name -> name.matches("(?i)[a-z]+_proxy"));
  }

  public static Command of(Object... words) {
    return new Command(new ArrayList<>()).and(words);
  }

  /** The packaged jar, run by this JVM's own {@code java}. */
  public static Command proxyproof(Object... arguments) {
    return of(java()).and(ClassArchive.flags().toArray()).and("-jar", jar()).and(arguments);
  }

  /** Defines {@code proxyproof} for a script that follows it. */
  public static String shellFunction() {
    return "proxyproof() { '"
        + String.join("' '", proxyproof().builder().command())
        + "' \"$@\"; }\n";
  }

  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  public static String jar() {
    return System.getProperty("proxyproof.jar");
  }

  public Command and(Object... words) {
    Stream.of(words).map(String::valueOf).forEach(builder.command()::add);
    return this;
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Command env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  /** For a test that talks to the program while it runs, and ends it itself. */
  public ProcessBuilder builder() {
    return builder;
  }

  /** Runs it with empty input. The test's time limit ends it, and its children. */
  public Result run() throws IOException, InterruptedException {
    Path out = Files.createTempFile("command", ".out");
    Path err = Files.createTempFile("command", ".err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      return new Result(process.waitFor(), text(out), text(err));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  /** The standard output of a program that must succeed. */
  public String output() throws IOException, InterruptedException {
    Result result = run();
    if (result.exit() != 0) {
      throw new AssertionError(
          builder.command() + " exited with " + result.exit() + "\n" + result.out() + result.err());
    }
    return result.out();
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
