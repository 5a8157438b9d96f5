package dev.proxyproof.internal.serve;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.Closer;
import dev.proxyproof.internal.base.LazyFolder;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.journal.Coverage;
import dev.proxyproof.internal.journal.Entry;
import dev.proxyproof.internal.journal.EntryWriter;
import dev.proxyproof.internal.journal.Journal;
import dev.proxyproof.internal.journal.store.StateFormat;
import dev.proxyproof.internal.journal.store.StoredJournal;
import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.Session;
import dev.proxyproof.internal.net.Urls;
import dev.proxyproof.internal.placement.sidecar.PodSidecar;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.report.OutFolder;
import dev.proxyproof.internal.report.Outputs;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.scenario.Scenario;
import dev.proxyproof.internal.serve.control.ControlledLab;
import dev.proxyproof.internal.serve.control.Token;
import dev.proxyproof.internal.serve.state.StateFolder;
import dev.proxyproof.internal.verdict.Scope;
import dev.proxyproof.internal.verdict.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;

/** A lab that runs until it is stopped, or until it can no longer record. */
public final class StandaloneLab implements ControlledLab, AutoCloseable {
  private final String title;
  private final Definition first;
  private final ServeOptions options;
  private final StateFolder state;
  private final Token token;
  private final LabCore core;
  private final ServeListeners listeners;
  private final ClientFiles clientFiles;
  private final Closer closer;
  private final Runnable onFailure;
  private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
  private volatile JudgedJournal judged;
  private volatile Session session;
  private final @Nullable Outputs outputs;
  private boolean ended;

  private StandaloneLab(
      String title,
      Definition definition,
      ServeOptions options,
      Runnable onFailure,
      Closer closer) {
    this.title = title;
    this.options = options;
    this.onFailure = onFailure;
    this.closer = closer;
    first = definition;
    Path kept = options.state();
    state =
        closer.add(
            kept == null
                ? StateFolder.scratch(closer.add(LazyFolder.temporary()).get())
                : StateFolder.open(kept));
    judged = new JudgedJournal(state.journal(), definition.scenario(), this::fail);
    String given = Token.fromEnvironment();
    token = closer.add(new Token(given == null ? state.token() : given));
    if (given == null) {
      token.publish();
    }
    // Until the start entry is written, the lab has a journal that nobody reads.
    core =
        closer.add(
            new LabCore(
                definition,
                new Journal(),
                state.authorities(),
                LazyFolder.keptAt(state.simulators())));
    if (options.state() != null) {
      checkObjects();
    }
    state.names().replay(core.addresses()::addressesOf);
    core.addresses().onNew(this::keepName);
    clientFiles =
        new ClientFiles(
            core,
            Objects.requireNonNullElse(options.clientFiles(), state.folder().resolve("client")),
            options.mode());
    listeners =
        new ServeListeners(core, options, token, clientFiles.folder(), state.dhcp(), closer);
    Path out = options.out();
    if (out != null) {
      closer.add(OutFolder.lock(out)).clear(List.of());
    }
    outputs = out == null ? null : new Outputs(out);
    openOutputs();
    session = begin(judged);
  }

  /**
   * Starts a lab, or throws and leaves what was stored as it was.
   *
   * @param title names the scenario in reports
   * @param onFailure called when the lab has lost an entry, and should be finished
   */
  public static StandaloneLab start(
      String title, Definition definition, ServeOptions options, Runnable onFailure) {
    Closer closer = new Closer();
    try {
      StandaloneLab lab = new StandaloneLab(title, definition, options, onFailure, closer);

      lab.listeners.open(lab);
      loadCryptoPolicy();
      if (lab.core.scenario().proxy().offers(ProxyProtocol.SOCKS5)) {
        // Its port is known only now.
        lab.clientFiles.write();
      }
      return lab;
    } catch (RuntimeException e) {
      try (closer) {
        throw e;
      }
    }
  }

  /**
   * The JDK reads it from files, once. If no descriptor is free then, TLS stays broken for good.
   */
  private static void loadCryptoPolicy() {
    try {
      Cipher.getMaxAllowedKeyLength("AES");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private void checkObjects() {
    try {
      core.simulators().s3().load();
      core.simulators().clouds().azureBlobs().load();
      core.simulators().clouds().cloudStorage().load();
    } catch (IOException | BadInput e) {
      throw StateFormat.damaged(
          state.folder(),
          String.valueOf((e.getCause() instanceof BadInput damage ? damage : e).getMessage()));
    }
  }

  private Session begin(JudgedJournal next) {
    clientFiles.write();
    clientFiles.writeWork();
    Map<String, String> settings = clientFiles.environment().settings(List.of());
    if (options.pod() != null) {
      settings.put("pod", options.pod());
      // A pod's log is all that outlives it.
      next.copyTo(new EntryWriter(System.out));
    }
    Session begun = Session.begin(core, listeners.placement(), next.journal(), settings);
    if (options.pod() != null) {
      PodSidecar.advise(core);
    }
    requireRecording();
    return begun;
  }

  private void openOutputs() {
    if (outputs != null && options.out() != null) {
      outputs.writeCa(core.caBundle());
      journal().copyTo(options.out().resolve(Outputs.JOURNAL));
    }
  }

  /** Moves a journal's copy out of the next one's way. */
  private void retire(StoredJournal old) {
    old.close();
    Path out = options.out();
    if (out != null) {
      Path kept = out.resolve("journal-" + old.name() + ".jsonl");
      try {
        Files.move(out.resolve(Outputs.JOURNAL), kept, StandardCopyOption.REPLACE_EXISTING);
      } catch (IOException e) {
        throw CannotRun.unwritable(kept, e);
      }
    }
  }

  private void keepName(String name) {
    try {
      state.names().add(name);
    } catch (IOException e) {
      fail(CannotRun.unwritable(state.folder(), e));
    }
  }

  private void fail(RuntimeException cause) {
    if (failure.compareAndSet(null, cause)) {
      onFailure.run();
    }
  }

  private void requireRecording() {
    RuntimeException cause = failure.get();
    if (cause != null) {
      throw new CannotRun("the lab stops, as it cannot record: " + cause.getMessage(), cause);
    }
  }

  private void requireRunning() {
    if (ended) {
      throw new CannotRun("the lab is stopping; judge its journal with verify --journal");
    }
  }

  /** Where the lab listens, and what its clients must set. */
  public String banner() {
    if (options.pod() != null) {
      // Many can read a pod's log, and the banner has the live page's key.
      return "ready\n";
    }
    String control = "http://" + listeners.control();
    String file = state.tokenFile().toString();
    boolean given = Token.fromEnvironment() != null;
    return new Banner()
        .fact("serving", title)
        .fact("proxy", proxyUrl())
        .fact(
            "socks",
            core.scenario().proxy().offers(ProxyProtocol.SOCKS5)
                ? Urls.redact(core.proxyUrl(core.view(), ProxyProtocol.SOCKS5))
                : null)
        .fact("dns", listeners.dns())
        .fact("dhcp", listeners.dhcp().summary())
        .fact("control", control)
        .fact("token", given ? "from " + Token.VARIABLE : file)
        .fact("live", control + "/#token=" + token.viewKey())
        .fact("capture", listeners.captureSummary())
        .clients(clientFiles, listeners.clientCommands())
        .text();
  }

  private @Nullable String proxyUrl() {
    return core.scenario().proxy().enabled() ? Urls.redact(core.proxyUrl(core.view())) : null;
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
    return judged.stored();
  }

  @Override
  public synchronized Settled settle() {
    requireRunning();
    listeners.dhcp().drain();
    listeners.dhcp().revive();
    session.drain();
    requireRecording();
    return new Settled(journalId(), journal(), journal().lastSeq());
  }

  private String journalId() {
    return token.labId() + "-" + journal().name();
  }

  @Override
  public Verdict verdict(Scenario scenario, Scope scope) {
    JudgedJournal settled;
    synchronized (this) {
      settle();
      settled = judged;
    }
    return settled.evaluator(scenario, scope, scenario.equals(core.scenario())).verdictSoFar();
  }

  @Override
  public Map<String, @Nullable Object> status() {
    requireRecording();
    Map<String, @Nullable Object> status = new LinkedHashMap<>();
    Coverage coverage = session.coverage();
    status.put("placement", coverage.placement().name());
    status.put("capturing", coverage.capturing());
    status.put("blindSpots", coverage.blindSpots());
    status.put("proxy", proxyUrl());
    status.put("dns", listeners.dns());
    status.put("journal", journalId());
    status.put("time", Instant.now());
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
  public synchronized void update(Node keys) {
    requireRunning();
    listeners.check(core.definition().with(keys).scenario());
    listeners.dhcp().drain();
    session.update(keys);
    listeners.matchScenario();
  }

  @Override
  public synchronized void reset(Node keys) {
    Definition next = first.with(keys);
    listeners.check(next.scenario());
    requireRunning();
    requireRecording();
    listeners.dhcp().drain();
    JudgedJournal old = judged;
    try {
      AtomicReference<JudgedJournal> fresh = new AtomicReference<>(old);
      session =
          session.changeJournal(
              next,
              () -> {
                state.reset();
                return begin(
                    fresh.updateAndGet(
                        unused -> new JudgedJournal(state.journal(), next.scenario(), this::fail)));
              });
      judged = Objects.requireNonNull(fresh.get());
      retire(old.stored());
      openOutputs();
      listeners.matchScenario();
      listeners.dhcp().repeatLeases();
      listeners.dhcp().drain();
    } catch (RuntimeException e) {
      // After half a reset no verdict can be trusted.
      fail(e);
      throw e;
    }
  }

  /** Stops listening, ends the journal and gives the verdict on all of it. */
  public synchronized Verdict finish() {
    ended = true;
    listeners.dhcp().drainAtStop();
    session.drain();
    listeners.close();
    session.end(null, Entry.Stop.FINISHED);
    requireRecording();
    journal().close();
    return judged.evaluator(core.scenario(), Scope.ALL, false).verdict();
  }

  /** Fills {@code --out}, which takes a while after much traffic. */
  public void writeReports(Verdict verdict) {
    if (outputs != null) {
      ReportProgress progress =
          new ReportProgress(core.journal().lastSeq(), System::nanoTime, System.err::println);
      outputs.finish(title, core.definition(), core.caBundle(), verdict, progress);
    }
  }

  @Override
  public void close() {
    closer.close();
  }
}
