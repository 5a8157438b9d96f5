package dev.proxyproof.internal.placement.jvm;

import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.scenario.RunSettings;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Notes each program that the code under test starts, or sends it into the sandbox. */
public final class ChildProcesses {
  /** These start programs for their own work, such as to find Docker or to attach an agent. */
  private static final List<String> TOOLS =
      List.of(
          """
          dev.proxyproof.internal org.testcontainers com.github.dockerjava com.sun.jna org.mockito
          net.bytebuddy io.mockk org.apache.maven.surefire
          """
              .split("\\s+"));

  /**
   * A process that is about to start.
   *
   * @param variables may be changed
   * @param from the line of the user's that starts it
   */
  public record Child(
      List<String> command, Map<String, String> variables, File folder, String from) {
    /** Without its folder. Its arguments are never shown, since they may hold secrets. */
    public String program() {
      return new File(command.get(0)).getName().replaceFirst("(?s)([\\s=]).*", "$1...");
    }
  }

  /** Where children run under {@code run.children.sandbox}. */
  public interface Launcher {
    /** The command that runs this child in the sandbox. */
    List<String> enclose(Child child) throws IOException;

    /** Records what the children have sent so far. */
    void drain();
  }

  private final LabCore lab;
  private final JvmCapture capture;
  private final Launcher launcher;

  ChildProcesses(LabCore lab, JvmCapture capture, Launcher launcher) {
    this.lab = lab;
    this.capture = capture;
    this.launcher = launcher;
  }

  /**
   * The call's arguments are the command, the variables or null to inherit them, and the folder.
   */
  void starting(Patch.Call call) throws IOException {
    Map<String, String> variables = new ProcessBuilder().environment();
    boolean inherits = call.get(2) == null;
    if (inherits) {
      capture.variables().applyTo(variables);
      call.set(2, capture.variables().areReal() ? null : variables);
    }
    String starter = CallSites.innermostBeyondTheJdk();
    if (TOOLS.stream().anyMatch(tool -> starter.startsWith(tool + "."))) {
      return;
    }
    if (!inherits) {
      // A copy, since the caller may use its builder again.
      variables.clear();
      variables.putAll(call.variables(2));
    }
    Child child =
        new Child(
            List.of(call.get(1, String[].class)),
            variables,
            new File(Objects.toString(call.get(3), ".")),
            CallSites.userLine());
    RunSettings.Children settings = lab.scenario().run().children();
    if (settings.ignore().contains(child.program())) {
      return;
    }
    if (settings.sandbox()) {
      call.set(1, launcher.enclose(child).toArray(String[]::new));
      call.set(2, variables);
    } else {
      capture.recordOnce(
          Entry.Event.CHILD_PROCESS, Map.of("program", child.program(), "from", child.from()));
    }
  }

  void drain() {
    launcher.drain();
  }
}
