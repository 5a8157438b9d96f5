package dev.proxyproof.internal.cli;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.net.Hosts;
import dev.proxyproof.internal.report.OutFolder;
import dev.proxyproof.internal.report.Terminal;
import dev.proxyproof.internal.run.RecordingGaps;
import dev.proxyproof.internal.scenario.Definition;
import dev.proxyproof.internal.serve.ServeOptions;
import dev.proxyproof.internal.serve.StandaloneLab;
import dev.proxyproof.internal.simulator.replay.Recorder;
import dev.proxyproof.internal.verdict.Verdict;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code proxyproof serve}. */
@Command(
    description = "Runs a lab for other programs and machines, until Ctrl-C or SIGTERM.",
    sortOptions = false,
    footer = {
      "",
      "Examples:",
      "  proxyproof serve --proxy-port 8080 --out out",
      "  sudo proxyproof serve scenario.yaml --gateway --interface virbr1 --state /var/lib/proxyproof"
    })
final class ServeCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "SCENARIO", description = "A file or a catalog name.")
  private @Nullable String scenario;

  @Option(names = "--case", paramLabel = "NAME", description = "Lay this case over the scenario.")
  private @Nullable String caseName;

  @Option(
      names = "--bind",
      paramLabel = "ADDR",
      description = "Where the proxy and DNS listen. Default: 127.0.0.1, or all with capture.")
  private @Nullable String bind;

  @Option(
      names = "--advertise",
      paramLabel = "ADDR",
      description = "The address that clients are told. Default: the one that is bound.")
  private @Nullable String advertise;

  @Option(names = "--proxy-port", paramLabel = "N", description = "Default: 3128. 0 picks one.")
  private int proxyPort = ServeOptions.PROXY_PORT;

  @Option(names = "--dns-port", paramLabel = "N", description = "Default: 53, or any if refused.")
  private @Nullable Integer dnsPort;

  @Option(
      names = "--control-port",
      paramLabel = "N",
      description = "Default: 3129 beside a proxy on 3128, otherwise any.")
  private @Nullable Integer controlPort;

  @Option(
      names = "--control-bind",
      paramLabel = "ADDR",
      description = "Where the control API listens. Default: 127.0.0.1.")
  private @Nullable String controlBind;

  @Option(names = "--gateway", description = "Capture what other hosts route through this one.")
  private boolean gateway;

  @Option(
      names = "--interface",
      paramLabel = "NAME",
      description = "Capture only what arrives on this interface. Can be repeated.")
  private List<String> interfaces = new ArrayList<>();

  @Option(names = "--container", description = "Capture what shares this network namespace.")
  private boolean container;

  @Option(
      names = "--pod",
      paramLabel = "NAME",
      description = "With --container: be this pod's sidecar, as inject arranges.")
  private @Nullable String pod;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description = "Keep the CAs, objects and journal here, across restarts.")
  private @Nullable Path state;

  @Option(names = "--out", paramLabel = "DIR", description = "Write the journal and reports here.")
  private @Nullable Path out;

  @Option(
      names = "--client-files",
      paramLabel = "DIR",
      description = "Write the clients' variables and trust files here.")
  private @Nullable Path clientFiles;

  @Option(names = "--fail-on-verdict", description = "Exit with 1 if the last verdict fails.")
  private boolean failOnVerdict;

  /** For the lab that {@code run --record} starts beside an image. */
  @Option(names = "--record", hidden = true)
  private @Nullable Path record;

  @Override
  public Integer call() throws InterruptedException {
    // Otherwise each small answer of the control API waits for a delayed ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    // Otherwise a call that stalls halfway keeps one of the API's few places for ever.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "300");
    String title = Objects.requireNonNullElse(scenario, "the default scenario");
    CountDownLatch stop = new CountDownLatch(1);
    CountDownLatch signal = new CountDownLatch(1);
    Signals.onStop(
        () -> {
          signal.countDown();
          stop.countDown();
        });
    StandaloneLab lab;
    try {
      ServeOptions options = options();
      lab = StandaloneLab.start(title, definition(), options, stop::countDown);
    } catch (RuntimeException e) {
      if (out != null) {
        OutFolder.withdrawVerdicts(out);
      }
      if (Interruption.explains(e, signal)) {
        return Interruption.report();
      }
      throw e;
    }
    try (lab;
        Recorder recorder = record == null ? null : new Recorder(record)) {
      RecordingGaps gaps = recorder == null ? null : RecordingGaps.tap(lab.core(), recorder);
      System.out.print(lab.banner());
      System.out.flush();
      stop.await();
      Verdict verdict = lab.finish();
      if (recorder != null) {
        Objects.requireNonNull(gaps).report();
        recorder.finish(null);
      }
      Terminal.stdout().print(verdict);
      lab.writeReports(verdict);
      return failOnVerdict ? Exit.of(verdict.passed()) : Exit.PASSED;
    }
  }

  private Definition definition() {
    if (scenario == null && caseName != null) {
      throw new BadInput("--case needs a scenario; name its file first");
    }
    return scenario == null ? Definition.empty() : Catalog.open(scenario).select(caseName);
  }

  private ServeOptions options() {
    if (gateway && container) {
      throw new BadInput("--gateway and --container are two ways to capture; give one");
    }
    checkPort("--proxy-port", proxyPort);
    checkPort("--dns-port", dnsPort);
    checkPort("--control-port", controlPort);
    ServeOptions.Mode capturing = gateway ? ServeOptions.Mode.GATEWAY : ServeOptions.Mode.CONTAINER;
    return new ServeOptions(
        gateway || container ? capturing : ServeOptions.Mode.PLAIN,
        address("--bind", bind),
        address("--advertise", advertise),
        proxyPort,
        dnsPort,
        address("--control-bind", controlBind),
        controlPort,
        interfaces,
        state,
        out,
        clientFiles,
        pod);
  }

  private static void checkPort(String option, @Nullable Integer port) {
    if (port != null && (port < 0 || port > 65535)) {
      throw new BadInput(option + ": a port is a number up to 65535, and 0 picks a free one");
    }
  }

  private static @Nullable InetAddress address(String option, @Nullable String text) {
    if (text == null) {
      return null;
    }
    String host = Hosts.normalize(text.strip());
    InetAddress address = Hosts.literal(host.equals("localhost") ? "127.0.0.1" : host);
    if (address == null) {
      throw new BadInput(option + ": '" + text + "' is no IP address; give one without a port");
    }
    return address;
  }
}
