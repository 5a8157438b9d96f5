package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.Placement;
import dev.proxyproof.internal.placement.jvm.ChildProcesses;
import dev.proxyproof.internal.placement.sandbox.Sandbox;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.workload.command.EnclosedCommand;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** The sandbox that a captured JVM's children share. The first of them opens it. */
final class SandboxedChildren implements ChildProcesses.Launcher {
  private final LabCore lab;
  private final LabView jvmView;
  private final LazyFolder mounted = LazyFolder.temporary();
  private final Set<String> started = new CopyOnWriteArraySet<>();
  private volatile ChildProcesses.@Nullable Child last;
  private @Nullable Sandbox sandbox;
  private @Nullable Placement placement;
  private int count;

  SandboxedChildren(LabCore lab, LabView jvmView) {
    this.lab = lab;
    this.jvmView = jvmView;
  }

  @Override
  public synchronized List<String> enclose(ChildProcesses.Child child) throws IOException {
    if (sandbox == null) {
      sandbox = new Sandbox();
    }
    placement = sandbox.attach(lab);

    // The child has a loopback of its own, so whatever names the proxy must name it anew.
    Map<String, String> outside = variables(jvmView);
    Map<String, String> inside = variables(LabView.IN_NAMESPACE);
    child
        .variables()
        .replaceAll(
            (name, value) ->
                value.equals(outside.get(name)) ? inside.getOrDefault(name, value) : moved(value));
    List<String> words =
        EnclosedCommand.words(
            sandbox,
            child.command().stream().map(this::moved).toList(),
            child.folder(),
            new Environment(lab, LabView.IN_NAMESPACE).trustBundle(),
            LazyFolder.keptAt(mounted.get().resolve(Integer.toString(++count))));
    started.add(child.program() + ", started at " + child.from());
    last = child;
    return words;
  }

  private Map<String, String> variables(LabView from) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    new Environment(lab, from).applyTo(variables);
    return variables;
  }

  private String moved(String text) {
    ProxySettings proxy = lab.scenario().proxy();
    String result = text;
    for (ProxyProtocol protocol : ProxyProtocol.values()) {
      result =
          result.replace(
              jvmView.told(proxy, protocol).toString(),
              LabView.IN_NAMESPACE.told(proxy, protocol).toString());
    }
    return result;
  }

  @Override
  public synchronized void drain() {
    if (placement != null) {
      placement.drain();
    }
  }

  /** The latest child of this journal. */
  ChildProcesses.@Nullable Child last() {
    return last;
  }

  synchronized List<String> blindSpots() {
    return last == null || placement == null ? List.of() : placement.coverage().blindSpots();
  }

  /** Who may be behind an attempt from the sandbox, in place of a stack. */
  List<String> senders() {
    return started.isEmpty() ? List.of() : List.of(String.join(" or ", started));
  }

  void journalChanged() {
    started.clear();
    last = null;
  }

  /** A child that is still running is left with no network. */
  synchronized void close() {
    if (sandbox != null) {
      sandbox.close();
    }
    sandbox = null;
    placement = null;
    mounted.close();
  }
}
