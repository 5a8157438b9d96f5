package dev.proxyproof;

import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.embed.ApiAccess;
import dev.proxyproof.internal.embed.CaptureScope;
import dev.proxyproof.internal.embed.EmbeddedLab;
import dev.proxyproof.internal.embed.HandlerService;
import dev.proxyproof.internal.embed.ScenarioEdits;
import dev.proxyproof.internal.embed.ScenarioLayers;
import dev.proxyproof.internal.embed.Snapshot;
import dev.proxyproof.internal.embed.StoredObjects;
import dev.proxyproof.internal.engine.Preload;
import dev.proxyproof.internal.lab.Simulators;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.scenario.ScenarioFile;
import dev.proxyproof.journal.Route;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A proxy, S3, cloud metadata and web sites under their real names, inside this JVM. Under JUnit,
 * {@code @ProxyLab} passes one to each test. Elsewhere, start one with {@link #builder} and close
 * it. {@link LabAssertions} asserts on its traffic.
 *
 * <p>It is safe for use by several threads. A bad scenario or pattern is a {@link
 * dev.proxyproof.error.BadInputException}, and a machine that cannot run it an {@link
 * IllegalStateException}.
 */
public final class Lab implements Observed, AutoCloseable {
  private static @Nullable Lab shared;

  static {
    ApiAccess.provide(
        new ApiAccess.Provider() {
          @Override
          public ScenarioLayers layers(Builder builder) {
            return builder.layers;
          }

          @Override
          public Recording recording(Snapshot snapshot, Runnable onSilence) {
            return new Recording(snapshot, onSilence);
          }

          @Override
          public ScenarioLayers changes(Consumer<Builder> changes) {
            return Lab.changes(changes);
          }

          @Override
          public S3Objects s3(StoredObjects objects, BinaryOperator<String> presign) {
            return new S3Objects(objects, presign);
          }
        });
  }

  private final EmbeddedLab embedded;
  private final boolean plain;
  private final @Nullable CaptureScope scope;

  private Lab(EmbeddedLab embedded, boolean plain, @Nullable CaptureScope scope) {
    this.embedded = embedded;
    this.plain = plain;
    this.scope = scope;
  }

  /** {@return a builder whose scenario has every default} */
  public static Builder builder() {
    Preload.begin();
    return new Builder(true);
  }

  /**
   * Gives the lab that {@code @ProxyLab} passes to tests, and starts it if need be. Its CAs, proxy
   * port and addresses last as long as the JVM, so a cached application context may keep them. This
   * call does not start capture, and closing the result does nothing.
   *
   * @return the same lab each time
   */
  public static synchronized Lab shared() {
    if (shared == null) {
      shared = new Lab(CaptureScope.sharedLab(), false, null);
    }
    return shared;
  }

  /**
   * {@return the proxy's URL, with encoded credentials if it demands any}
   *
   * @throws IllegalStateException under {@code proxy: none}
   */
  public URI proxyUri() {
    return open().proxyUri();
  }

  /** {@return the proxy's address, for clients that take no URL} */
  public InetSocketAddress proxyAddress() {
    URI uri = proxyUri();
    return new InetSocketAddress(uri.getHost(), uri.getPort());
  }

  /** {@return a new context that trusts the lab's two CAs and no other} */
  public SSLContext sslContext() {
    return open().trusted().context();
  }

  /** {@return a trust manager for the lab's two CAs, which OkHttp wants beside the context} */
  public X509TrustManager trustManager() {
    return open().trusted().manager();
  }

  /** {@return a new store with the CA of the simulated hosts and that of the intercepting proxy} */
  public KeyStore trustStore() {
    return open().trusted().store();
  }

  /** {@return the lab's S3, to fill it and to see what was uploaded} */
  public S3Objects s3() {
    return new S3Objects(
        new StoredObjects.Embedded(this::open, Simulators::s3),
        (bucket, key) -> open().core().simulators().s3().presign(bucket, key));
  }

  /**
   * Gives the blobs of an Azure storage account. The account is served once it has a container.
   *
   * @param account the first label of {@code ACCOUNT.blob.core.windows.net}
   * @return its blobs, to fill it and to see what was uploaded
   */
  public CloudObjects azureBlobs(String account) {
    return CloudObjects.ofAzure(this::open, account);
  }

  /** {@return the lab's Google Cloud Storage, to fill it and to see what was uploaded} */
  public CloudObjects cloudStorage() {
    return CloudObjects.ofGoogle(this::open);
  }

  /**
   * {@return the text with a scenario's placeholders filled in}
   *
   * @param text such as {@code ${ca.file}}
   */
  public String expand(String text) {
    return open().core().expand(text, embedded.jvmView());
  }

  /**
   * Changes the running scenario until the next reset, as in {@code lab.update(s ->
   * s.deny("*.example.com"))}. The journal stays, and is judged by the new rules.
   *
   * @param changes sets any keys but {@code s3}, {@code machineConfig}, {@code kubernetes} and
   *     {@code ironic}, which are read once; it may not choose a file, a case or capture
   * @return this
   * @throws AssertionError if the new rules would excuse the violations so far
   */
  public Lab update(Consumer<Builder> changes) {
    open().update(changes(changes));
    return this;
  }

  private static ScenarioLayers changes(Consumer<Builder> changes) {
    Builder builder = new Builder(false);
    changes.accept(builder);
    if (builder.capture) {
      throw new IllegalArgumentException("ask for capture before start()");
    }
    return builder.layers;
  }

  /**
   * Runs a program to its end in the sandbox, a network whose only neighbour is this lab. It gets
   * the scenario's {@code run} settings and no input, and its attempts join this journal. Runs take
   * turns. It needs Linux with user namespaces.
   *
   * @param command the program and its arguments, which no shell reads
   * @return its exit status and output, for the caller to check
   * @throws AssertionError if it is still running at {@code run.timeout}, by default 60 seconds
   * @throws IllegalStateException if the sandbox cannot be made here
   */
  public RunResult run(String... command) {
    return RunResult.of(open(), List.of(command));
  }

  /**
   * Goes back to how the lab started: cuts its connections, empties its journal, and undoes updates
   * and uploads. Under JUnit, a violation from before the reset still fails the test.
   */
  public void reset() {
    EmbeddedLab lab = open();
    if (plain) {
      lab.reset();
    } else {
      CaptureScope.resetShared();
    }
  }

  /** {@return the attempts so far, as {@link Recording#attempts} lists them} */
  public List<RecordedAttempt> attempts() {
    return recording().attempts();
  }

  /**
   * Lists what the lab's hosts have received since the last reset. A request that the proxy
   * refused, or that a fault answered, never reached its host.
   *
   * @param hosts a host pattern
   * @return the requests in the order of their arrival
   * @throws IllegalStateException if one of these hosts was forwarded to a real server
   */
  public List<ReceivedRequest> requests(String hosts) {
    return recording().snapshot().requests(HostPattern.parse(hosts)).stream()
        .map(ReceivedRequest::new)
        .toList();
  }

  /**
   * Takes all that this JVM has sent outside its {@code @ProxyLab} tests, such as by a Spring
   * context as it started, whichever class started it. The traffic of other tests is in it too.
   *
   * @return a copy for {@link LabAssertions#assertThat}, under the present scenario's rules
   * @throws IllegalStateException unless {@code junit-platform.properties} sets {@code
   *     proxyproof.session.enabled=true}
   */
  public Recording startup() {
    return new Recording(CaptureScope.startup());
  }

  /** {@inheritDoc} A closed lab keeps its last journal. */
  @Override
  public Recording recording() {
    return new Recording(scope == null ? embedded.snapshot() : scope.snapshot(true));
  }

  /** Stops a plain lab, or ends capture and restores the JVM's settings. It asserts nothing. */
  @Override
  public void close() {
    if (plain) {
      embedded.close();
    } else if (scope != null) {
      scope.close();
    }
  }

  Snapshot peek() {
    return scope == null ? embedded.peek() : scope.snapshot(false);
  }

  void expectSilence() {
    if (scope == null) {
      embedded.expectSilence();
    }
  }

  private EmbeddedLab open() {
    if (scope != null && !scope.isOpen()) {
      throw new IllegalStateException(EmbeddedLab.CLOSED);
    }
    return embedded;
  }

  /**
   * Makes a scenario in code. Each call is laid over the scenario file, if there is one, and over
   * the calls before it: maps merge. {@link #set} and {@link #yaml} reach every key of the file
   * format, and replace a list whole. A builder is not safe for use by several threads.
   */
  public static final class Builder {
    private final boolean mayStart;
    private ScenarioLayers layers = ScenarioLayers.EMPTY;
    private boolean capture;

    private Builder(boolean mayStart) {
      this.mayStart = mayStart;
    }

    /**
     * Starts from a scenario file. Its workload, {@code run.command}, is not run.
     *
     * @param file YAML or JSON
     * @return this
     */
    public Builder scenario(Path file) {
      return with(layers.withFile(ScenarioFile.read(file)));
    }

    /**
     * Chooses one of the scenario file's cases.
     *
     * @param name a key under {@code cases}
     * @return this
     */
    public Builder scenarioCase(String name) {
      return with(layers.withCase(Objects.requireNonNull(name, "name")));
    }

    /**
     * Sets keys as a scenario file would. Relative paths start at the working directory.
     *
     * @param text YAML or JSON, without {@code cases}
     * @return this
     */
    public Builder yaml(String text) {
      return with(layers.withYaml(text, SourceLocation.named("yaml(...)").atLine(1)));
    }

    /**
     * Sets one key, as in {@code set("cloud.region", "eu-west-1")}.
     *
     * @param key its names joined by dots; a name that has dots itself goes into a map value
     * @param value text, a number, a boolean, an enum, a duration, a path, bytes for content, or a
     *     list or map of those; null restores the default
     * @return this
     */
    public Builder set(String key, @Nullable Object value) {
      String shown = Secrets.isName(key) ? key : Secrets.masked(key);
      return with(layers.set(List.of(key.split("\\.", -1)), value, "set(\"" + shown + "\", ...)"));
    }

    /**
     * Serves text at a URL, over both http and https.
     *
     * @param url such as {@code https://mirror.corp.test/release.txt}; its path may be a glob
     * @param text the body
     * @return this
     */
    public Builder page(String url, String text) {
      return with(layers.withPage(url, text));
    }

    /**
     * Serves a reply at a URL, over both http and https, in place of any page there.
     *
     * @param url such as {@code https://mirror.corp.test/agent.tgz}; its path may be a glob
     * @param reply its status, headers and body
     * @return this
     */
    public Builder page(String url, Reply reply) {
      return with(ScenarioEdits.page(layers, url, reply.keys()));
    }

    /**
     * Answers for these hosts with your code, by either route and ahead of pages, simulators and
     * earlier handlers. Under capture, its own connections are recorded like any others. A lab in a
     * container cannot run one.
     *
     * @param hosts a host pattern
     * @param handler fails the verdict if it throws
     * @return this
     */
    public Builder handle(String hosts, RequestHandler handler) {
      Objects.requireNonNull(handler, "handler");
      HandlerService.Code code =
          request ->
              Objects.requireNonNull(handler.handle(new ReceivedRequest(request)), "the reply")
                  .response();
      return with(layers.withHandler(new HandlerService.Handler(HostPattern.parse(hosts), code)));
    }

    /**
     * Lets a server of your own answer for a host, by either route: {@code forward}.
     *
     * @param host such as {@code api.example.com} or {@code db.corp.test:5432}
     * @param url the server's, with the scheme {@code http}, {@code https} or {@code tcp}
     * @return this
     */
    public Builder forward(String host, String url) {
      return with(layers.set(List.of("web", host), Map.of("forward", url), "forward(...)"));
    }

    /**
     * Sets the instance's user data: {@code cloud.userData}.
     *
     * @param text served as it is
     * @return this
     */
    public Builder userData(String text) {
      return set("cloud.userData", Map.of("text", text));
    }

    /**
     * Adds one to the scenario's faults. Of those that match a request and are not used up, the
     * first strikes.
     *
     * @param fault what fails, where and how often
     * @return this
     */
    public Builder fault(NetworkFault fault) {
      return with(layers.append("faults", List.of(fault.keys()), "fault(...)"));
    }

    /**
     * Makes the proxy demand Basic credentials: {@code proxy.auth}.
     *
     * @param user the user name
     * @param password not percent-encoded
     * @return this
     */
    public Builder proxyAuth(String user, String password) {
      return set("proxy.auth", Map.of("user", user, "password", password));
    }

    /**
     * Makes the proxy demand a login by one of these schemes: {@code proxy.auth}.
     *
     * @param user such as {@code alice}, or {@code CORP\alice} with a Windows domain
     * @param password not percent-encoded
     * @param schemes in the order that they are offered
     * @return this
     */
    public Builder proxyAuth(String user, String password, LoginScheme... schemes) {
      return set("proxy.auth", ScenarioEdits.login(user, password, List.of(schemes)));
    }

    /**
     * Adds to {@code proxy.allow}. Once that is set, the proxy refuses all other hosts.
     *
     * @param hosts host patterns
     * @return this
     */
    public Builder allow(String... hosts) {
      return add("proxy.allow", (Object[]) hosts);
    }

    /**
     * Adds to {@code proxy.deny}, the hosts that the proxy refuses.
     *
     * @param hosts host patterns
     * @return this
     */
    public Builder deny(String... hosts) {
      return add("proxy.deny", (Object[]) hosts);
    }

    /**
     * Makes the proxy re-sign TLS with the corporate CA: {@code proxy.intercept}.
     *
     * @return this
     */
    public Builder intercept() {
      return set("proxy.intercept.enabled", true);
    }

    /**
     * Adds to {@code network.reachable}: served directly too, like a VPC endpoint. A direct attempt
     * is still a bypass unless {@link #expect} allows it.
     *
     * @param hosts host patterns
     * @return this
     */
    public Builder reachable(String... hosts) {
      return add("network.reachable", (Object[]) hosts);
    }

    /**
     * Says that these hosts go direct: they are {@linkplain #reachable reachable}, they join the
     * no-proxy list, and a request for them through the proxy is an error. No fetch is demanded.
     *
     * @param hosts a host pattern; the JDK's clients ignore a range in the no-proxy list
     * @return this
     */
    public Builder direct(String hosts) {
      return with(ScenarioEdits.direct(layers, hosts));
    }

    /**
     * Replaces the no-proxy list, whose default is loopback and metadata: {@code run.noProxy}. A
     * captured JVM gets it as {@code http.nonProxyHosts}.
     *
     * @param entries passed on as they are
     * @return this
     */
    public Builder noProxy(String... entries) {
      return set("run.noProxy", entries);
    }

    /**
     * Gives the proxy in {@code HTTPS_PROXY} and its kin alone, as Kubernetes does: {@code
     * run.proxyEnv: variables}. A captured JVM sees them in place of the developer's.
     *
     * @return this
     */
    public Builder proxyVariables() {
      return set("run.proxyEnv", "variables");
    }

    /**
     * Runs the programs that a captured JVM starts in the sandbox, into the same journal: {@code
     * run.children.sandbox}. It needs Linux with user namespaces.
     *
     * @return this
     */
    public Builder sandboxChildren() {
      return set("run.children.sandbox", true);
    }

    /**
     * Adds a rule to {@code expect}: these hosts must be fetched, and by this route alone.
     *
     * @param hosts a host pattern
     * @param route the route that they must take
     * @return this
     */
    public Builder expect(String hosts, Route route) {
      return add("expect", Map.of("host", hosts, "route", route));
    }

    /**
     * Adds a rule to {@code expect}.
     *
     * @param rule such as {@code RouteRule.viaProxy("example.com").withPath("/a").optional()}
     * @return this
     */
    public Builder expect(RouteRule rule) {
      return add("expect", rule.keys());
    }

    /**
     * Adds a rule to {@code expect}: these hosts must not be contacted.
     *
     * @param hosts a host pattern; {@code *} also lets a run without any attempt pass
     * @return this
     */
    public Builder expectNoContact(String hosts) {
      return add("expect", Map.of("host", hosts, "route", "none"));
    }

    /**
     * Judges what the lab saw although it could not see everything: {@code allowBlindSpots}.
     *
     * @return this
     */
    public Builder allowBlindSpots() {
      return set("allowBlindSpots", true);
    }

    /**
     * Brings this JVM's look-ups and direct connections to the lab, and gives the JVM the lab's
     * proxy properties and trust, until the lab is closed. One lab at a time can capture, and it
     * has the port and CAs of {@link Lab#shared}. Without this the lab is a plain server, which
     * sees only what is sent to its proxy.
     *
     * @return this
     */
    public Builder capture() {
      capture = true;
      return this;
    }

    /**
     * Checks the scenario and starts a lab. The builder can be used again.
     *
     * @return a running lab, for the caller to close
     * @throws IllegalArgumentException if the scenario has a mistake
     * @throws IllegalStateException if capture was asked for and cannot start, or inside {@link
     *     Lab#update}
     */
    public Lab start() {
      if (!mayStart) {
        throw new IllegalStateException(
            "update(...) changes a lab that is running; remove start()");
      }
      return capture
          ? new Lab(CaptureScope.sharedLab(), false, CaptureScope.open(layers))
          : new Lab(new EmbeddedLab(layers), true, null);
    }

    private Builder add(String key, Object... items) {
      return with(layers.append(key, List.of(items), key.replaceAll(".*\\.", "") + "(...)"));
    }

    private Builder with(ScenarioLayers next) {
      layers = next;
      return this;
    }
  }
}
