package dev.proxyproof.internal.workload.image;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.lab.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code run.image}: a container that shares the network of a {@link RemoteLab}. */
public final class ImageWorkload implements Workload {
  private final RemoteLab remote;
  private final String image;
  private final String workload;

  private final @Nullable Path output;

  /** With a file for its output it has no input. Without one, it has the lab's own streams. */
  public ImageWorkload(RemoteLab remote, @Nullable Path output) {
    this.output = output;
    this.remote = remote;
    image = Objects.requireNonNull(remote.definition.scenario().run().image());
    workload = remote.lab.replace("-lab-", "-workload-");
  }

  @Override
  public Running start() {
    remote.follow();
    createWorkload(remote.control.environment());
    ProcessBuilder attach =
        Docker.command("start", "--attach", "--interactive", workload).inheritIO();
    if (output != null) {
      attach
          .redirectInput(ProcessBuilder.Redirect.DISCARD.file())
          .redirectErrorStream(true)
          .redirectOutput(output.toFile());
    }
    Process attached = Docker.start(attach);
    return new Running() {
      private @Nullable Integer exit;
      private boolean detached;

      @Override
      public boolean awaitEnd(Duration limit) throws InterruptedException {
        detached = attached.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        return detached;
      }

      @Override
      public @Nullable Integer exitStatus() {
        exit = detached ? inspectExit() : null;
        return exit;
      }

      @Override
      public void close() {
        if (exit == null) {
          // Unlike stopping, this also keeps a container from starting that is about to.
          Docker.run("rm", "--force", "--volumes", workload);
          remote.created.remove(workload);
          attached.onExit().completeOnTimeout(attached, 1, TimeUnit.SECONDS).join().destroy();
        }
      }
    };
  }

  private void createWorkload(Node environment) {
    ProcessBuilder create =
        Docker.command(
            "create",
            RemoteLab.LABEL,
            "--name",
            workload,
            "--interactive",
            "--volumes-from",
            remote.lab);
    // A packet socket would write to the interface behind the capture rules' back.
    create.command().addAll(List.of("--network=container:" + remote.lab, "--cap-drop=NET_RAW"));
    LabContainer.systemBundles(remote.definition.scenario(), this::sharedVolume)
        .forEach(
            (target, source) ->
                create
                    .command()
                    .add("--mount=type=bind,readonly,source=" + source + ",target=" + target));
    List<String> variables =
        LabContainer.variables(
            remote.definition.scenario(), environment, remote.docker.variables(image), List.of());
    try (LazyFolder folder = LazyFolder.temporary()) {
      CreateVariables.add(create, variables, folder);
      create.command().addAll(List.of("--", image));
      create.command().addAll(environment.texts("command"));
      remote.created.push(workload);
      Docker.run(create);
    } catch (Docker.Refused e) {
      throw unstartable(e.output);
    }
  }

  private String sharedVolume() {
    String format =
        "{{range .Mounts}}{{if eq .Destination \"%s\"}}{{.Source}}{{end}}{{end}}"
            .formatted(LabContainer.SHARED);
    return Docker.run("container", "inspect", "--format", format, remote.lab);
  }

  /** From the engine, since the client's own status may be about the client. */
  private int inspectExit() {
    String format = "{{.State.Status}} {{.State.ExitCode}} {{.State.Error}}";
    String[] state = Docker.run("container", "inspect", "--format", format, workload).split(" ", 3);
    if (state.length > 2) {
      throw unstartable(state[2]);
    }
    if (!state[0].equals("exited")) {
      throw new CannotRun("docker let go of a workload that is " + state[0] + "; run it again");
    }
    return Integer.parseInt(state[1]);
  }

  private BadInput unstartable(String cause) {
    return new BadInput(
        ("the image '" + image + "' does not start (" + cause + ");")
            + " run.command takes the place of its CMD, so check that against its ENTRYPOINT");
  }
}
