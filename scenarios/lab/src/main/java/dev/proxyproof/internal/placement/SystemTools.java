package dev.proxyproof.internal.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.CannotRun;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds and runs the system's own tools. */
public final class SystemTools {
  /** Ordinary users' paths often lack the folders that ip and nft are in. */
  private static final String SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin";

  private SystemTools() {}

  public static @Nullable String find(String name) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "") + ":" + SYSTEM_PATH;
    for (String folder : path.split(":")) {
      File file = new File(folder, name);
      if (file.isAbsolute() && file.isFile() && file.canExecute()) {
        return file.getPath();
      }
    }
    return null;
  }

  public static String require(String name) {
    String found = find(name);
    if (found == null) {
      String source =
          switch (name) {
            case "ip" -> "iproute2";
            case "nft" -> "nftables";
            case "unshare", "nsenter", "setpriv", "setsid", "mount" -> "util-linux";
            case "dnsmasq" -> "dnsmasq-base";
            case "sh" -> "dash";
            default -> "coreutils";
          };
      throw new CannotRun(
          "the program '" + name + "' is missing; install it, as with: sudo apt install " + source);
    }
    return found;
  }

  /** The part of a tool's failure that fits into a message. */
  public static String firstLine(Exception failure) {
    return String.valueOf(failure.getMessage()).split("\n", 2)[0];
  }

  /**
   * Runs a short-lived program to its end, even in an interrupted thread, and gives its output.
   *
   * @throws IOException with that output as its message, when the program fails
   */
  public static String run(List<String> prefix, String input, String program, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.add(require(program));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String unread = "";
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      unread = " before it read its input";
    }
    try (InputStream out = process.getInputStream()) {
      String output = new String(out.readAllBytes(), UTF_8).strip();
      int exit = process.onExit().join().exitValue();
      if (exit != 0) {
        throw new IOException(output.isEmpty() ? "exit status " + exit + unread : output);
      }
      return output;
    }
  }
}
