package dev.proxyproof.internal.scenario;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Spelling;
import dev.proxyproof.internal.binding.Content;
import dev.proxyproof.internal.binding.Key;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code run}: the workload, and the settings that it is given. */
public record RunSettings(
    @Key("The program and its arguments.") List<String> command,
    @Key("A container image to run; command then goes to it.") @Nullable String image,
    @Key("Run the built-in Ignition fetch stage.") @Nullable IgnitionRun ignition,
    @Key(
            "A virtual machine to boot. With it, proxyEnv defaults to false, trust to public and timeout to 10m.")
        @Nullable VmSettings vm,
    @Key("Files by name, written into ${workdir}.") Map<String, Content> files,
    @Key(
            value =
                "How the workload is told of the proxy: true is variables and JVM properties; variables, upper and lower are variables alone; pac is the PAC file alone.",
            otherwise = "true")
        ProxyEnv proxyEnv,
    @Key(
            value =
                "The no-proxy list, verbatim. Default: loopback and the provider's metadata hosts.",
            optional = true)
        @Nullable List<String> noProxy,
    @Key(
            value =
                "Which of the lab's CAs the workload trusts; system is all, in the system's bundle alone.",
            otherwise = "all")
        Trust trust,
    @Key("Variables to set.") Map<String, String> env,
    @Key("Variables to remove.") List<String> unset,
    @Key(value = "Reaching it fails the run.", otherwise = "60s") Duration timeout,
    @Key(value = "How long children may outlive the command in the sandbox.", otherwise = "3s")
        Duration linger,
    @Key(value = "The programs that a captured JVM starts.", otherwise = "{}") Children children,
    @Key(value = "What ends the run.", otherwise = "exit") Until until,
    @Key(value = "The workload's exit: a number, nonzero or any.", otherwise = "0") Exit exit) {

  public RunSettings {
    if (ignition != null && (image != null || !command.isEmpty())) {
      throw BadInput.under("ignition", "ignition is a workload itself; remove command and image");
    }
    if (timeout.isZero()) {
      throw BadInput.under("timeout", "a time-out is longer than 0; write it like 60s or 5m");
    }
    if (command.stream().anyMatch(word -> word.contains("\0"))) {
      throw BadInput.under("command", "a command cannot hold a NUL character; remove it");
    }
    files.keySet().forEach(name -> checkFile(name, files.keySet()));
    env.forEach(RunSettings::checkVariable);
  }

  private static void checkFile(String name, Set<String> all) {
    if (Stream.of(name.split("/", -1))
        .anyMatch(part -> part.matches("(?s)\\.{0,2}|.*[\\\\\0].*"))) {
      throw BadInput.under(
          List.of("files", name),
          "'" + name + "' is no path inside the working folder; write it like conf/app.yaml");
    }
    if (all.stream().anyMatch(other -> other.startsWith(name + "/"))) {
      throw BadInput.under(
          List.of("files", name), "'" + name + "' is both a file and a folder; rename one");
    }
  }

  private static void checkVariable(String name, String value) {
    if (name.isEmpty() || name.contains("=") || (name + value).contains("\0")) {
      throw BadInput.under(
          List.of("env", name),
          "write a variable as NAME: value, with no = in the name and no NUL");
    }
  }

  /** Whether a captured JVM gets the lab's variables in place of the developer's. */
  public boolean givesJvmVariables() {
    return children.sandbox() || (proxyEnv != ProxyEnv.TRUE && proxyEnv != ProxyEnv.FALSE);
  }

  public record Children(
      @Key("Run them in the sandbox, into the same journal. Linux only.") boolean sandbox,
      @Key("The names of programs that use no network; they run as they are, with no note.")
          List<String> ignore) {}

  public enum ProxyEnv {
    /** Variables in both cases, and JVM properties. */
    TRUE,
    FALSE,
    /** Variables in both cases. */
    VARIABLES,
    UPPER,
    LOWER,
    /** The PAC file's URL in {@code auto_proxy}, and nothing else. */
    PAC
  }

  public enum Trust {
    ALL,
    /** Both CAs, in the system's bundle alone: no CA variables, and no JVM trust store. */
    SYSTEM,
    /** Without the corporate CA. */
    PUBLIC,
    NONE
  }

  public enum Until {
    EXIT,
    /** The lab ends the workload once every rule is satisfied. */
    EXPECTATIONS
  }

  /** The exit statuses that count as success. */
  public record Exit(String text) {
    public static Exit parse(String text) {
      if (text.matches("\\d{1,3}(\\.0)?") && Double.parseDouble(text) <= 255) {
        return new Exit(Integer.toString((int) Double.parseDouble(text)));
      }
      if (text.equals("any") || text.equals("nonzero")) {
        return new Exit(text);
      }
      throw new BadInput(
          "exit is a number up to 255 or a word; "
              + Spelling.suggest(text, List.of("nonzero", "any")));
    }

    public boolean accepts(int status) {
      return text.equals("any")
          || (text.equals("nonzero") ? status != 0 : text.equals(Integer.toString(status)));
    }
  }
}
