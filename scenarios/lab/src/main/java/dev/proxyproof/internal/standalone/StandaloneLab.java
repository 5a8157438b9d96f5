package dev.proxyproof.internal.standalone;

import dev.proxyproof.internal.config.Json;
import dev.proxyproof.internal.config.Node;
import dev.proxyproof.internal.control.Controlled;
import dev.proxyproof.internal.control.Token;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.lab.CannotRun;
import dev.proxyproof.internal.lab.Folder;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.report.Outputs;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.InstallSettings;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.state.Disk;
import dev.proxyproof.internal.state.StateFolder;
import dev.proxyproof.internal.state.StoredJournal;
import dev.proxyproof.internal.verdict.Scope;
import dev.proxyproof.internal.verdict.Verdict;
import dev.proxyproof.internal.workload.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A lab that runs until it is stopped, or until it can no longer record. */
public final class StandaloneLab implements Controlled, AutoCloseable {
  private final String title;
  private final Definition first;
  private final ServeOptions options;
  private final StateFolder state;
  private final Token token;
  private final LabCore core;
  private final Listeners listeners;
  private final ClientFiles clientFiles;
  private final Parts parts;
  private final Runnable onFailure;
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private volatile Recording recording;
  private volatile List<String> blindSpots = List.of();
  private @Nullable Outputs outputs;
  private boolean ended;

  private StandaloneLab(
      String title, Definition definition, ServeOptions options, Runnable onFailure, Parts parts) {
    this.title = title;
    this.options = options;
    this.onFailure = onFailure;
    this.parts = parts;
    first = definition;
    Path folder = options.state() == null ? parts.add(Folder.temporary()).get() : options.state();
    state = parts.add(StateFolder.open(folder));
    recording = new Recording(state.journal(), definition.scenario());
    String given = Token.fromEnvironment();
    token = parts.add(new Token(given == null ? state.token() : given));
    if (given == null) {
      token.publish();
    }
    // Until the start entry is written, the lab has a journal that nobody reads.
    core =
        parts.add(
            new LabCore(
                definition, new Journal(), state.authorities(), Folder.keptAt(state.simulators())));
    state.names().replay(core.addresses()::addressesOf);
    core.addresses().onNew(this::keepName);
    clientFiles =
        new ClientFiles(
            core, Objects.requireNonNullElse(options.clientFiles(), folder.resolve("client")));
    listeners = new Listeners(core, options, token, clientFiles.folder(), parts);
  }

  /**
   * Starts a lab, or throws and leaves what was stored as it was.
   *
   * @param title names the scenario in reports
   * @param onFailure called when the lab has lost an entry, and should be finished
   */
  public static StandaloneLab start(
      String title, Definition definition, ServeOptions options, Runnable onFailure) {
    Parts parts = new Parts();
    try {
      StandaloneLab lab = new StandaloneLab(title, definition, options, onFailure, parts);
      parts.add(() -> lab.recording.close());
      lab.begin(definition);
      lab.listeners.open(lab);
      return lab;
    } catch (RuntimeException e) {
      try (parts) {
        throw e;
      }
    }
  }

  private synchronized void begin(Definition definition) {
    clientFiles.write();
    clientFiles.writeWork(options.mode() == ServeOptions.Mode.CONTAINER);
    Path out = options.out();
    if (out != null) {
      outputs = Outputs.reportsOnly(out);
      outputs.writeCa(core);
      recording.copyTo(out.resolve(Outputs.JOURNAL));
    }
    Journal journal = recording.journal();
    journal.subscribe(entry -> fail(journal.failure()));
    List<String> spots = new ArrayList<>(listeners.blindSpots());
    if (journal.lastSeq() > 0) {
      spots.add("what clients did while the lab was stopped");
    }
    blindSpots = List.copyOf(spots);
    Map<String, String> settings = clientFiles.environment().settings(List.of());
    journal.append(
        (seq, time) -> new Entry.Start(seq, time, placement(), capturing(), blindSpots, settings));
    core.reset(definition, journal);
    InstallSettings install = definition.scenario().installConfig();
    if (install != null) {
      install.preflight(journal);
    }
    requireSound();
  }

  private String placement() {
    return options.mode() == ServeOptions.Mode.CONTAINER ? "container" : "standalone";
  }

  private boolean capturing() {
    return options.mode() != ServeOptions.Mode.PLAIN;
  }

  private void keepName(String name) {
    try {
      state.names().add(name);
    } catch (IOException e) {
      fail(Disk.unwritable(state.folder(), e));
    }
  }

  private void fail(@Nullable RuntimeException cause) {
    if (cause != null && failure.compareAndSet(null, cause)) {
      onFailure.run();
    }
  }

  private void requireSound() {
    RuntimeException cause = failure.get();
    if (cause != null) {
      throw new CannotRun("the lab stops, as it cannot record: " + cause.getMessage(), cause);
    }
  }

  /** Where the lab listens, and what its clients must set. */
  public String banner() {
    String control = "http://" + listeners.control();
    String file = state.tokenFile().toString();
    boolean given = Token.fromEnvironment() != null;
    String secret = given ? "$" + Token.VARIABLE : "$(cat " + ClientFiles.quoted(file) + ")";
    return new Banner()
        .fact("serving", title)
        .fact("proxy", proxyUrl())
        .fact("dns", listeners.dns())
        .fact("control", control)
        .fact("token", given ? "from " + Token.VARIABLE : file)
        .fact("live", control + "/#token=" + secret)
        .fact("capture", listeners.captureSummary())
        .clients(clientFiles, listeners.clientCommands())
        .text();
  }

  private @Nullable String proxyUrl() {
    return core.scenario().proxy().enabled() ? Urls.redact(core.proxyUrl(core.vantage())) : null;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public LabCore core() {
    return core;
  }

  @Override
  public StoredJournal journal() {
    return recording.stored();
  }

  @Override
  public synchronized Settled settle() {
    if (ended) {
      throw new CannotRun("the lab is stopping; judge its journal with verify --journal");
    }
    listeners.drain();
    requireSound();
    return new Settled(journalId(), journal(), journal().lastSeq());
  }

  private String journalId() {
    return token.labId() + "-" + journal().name();
  }

  @Override
  public Verdict verdict(Scenario scenario, Scope scope) {
    Recording settled;
    synchronized (this) {
      settle();
      settled = recording;
    }
    return settled.evaluator(scenario, scope).verdictSoFar();
  }

  @Override
  public Map<String, @Nullable Object> status() {
    requireSound();
    Map<String, @Nullable Object> status = new LinkedHashMap<>();
    status.put("placement", placement());
    status.put("capturing", capturing());
    status.put("blindSpots", blindSpots);
    status.put("proxy", proxyUrl());
    status.put("dns", listeners.dns());
    status.put("journal", journalId());
    status.put("last", journal().lastSeq());
    return status;
  }

  @Override
  public Map<String, @Nullable Object> environment() {
    Map<String, String> files = new TreeMap<>();
    clientFiles
        .write()
        .forEach((path, content) -> files.put(path, Base64.getEncoder().encodeToString(content)));
    Environment given = clientFiles.environment();
    return Json.object("variables", given.variables(), "command", given.command(), "files", files);
  }

  @Override
  public synchronized void reset(Node keys) {
    Definition next = first.with(keys);
    settle();
    try {
      core.end(null, Entry.Stop.FINISHED);
      core.reset(next, new Journal());
      recording.retire();
      state.reset();
      recording = new Recording(state.journal(), next.scenario());
      begin(next);
    } catch (RuntimeException e) {
      // Half a reset leaves a lab that records nothing.
      fail(e);
      throw e;
    }
  }

  /** Stops listening, ends the journal, writes the reports and gives the verdict on all of it. */
  public synchronized Verdict finish() {
    ended = true;
    listeners.drain();
    listeners.close();
    core.end(null, Entry.Stop.FINISHED);
    Verdict verdict = recording.evaluator(core.scenario(), Scope.ALL).verdict();
    requireSound();
    if (outputs != null) {
      recording.close();
      outputs.finish(title, core, verdict);
    }
    return verdict;
  }

  @Override
  public void close() {
    parts.close();
  }
}
