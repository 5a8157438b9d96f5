package dev.proxyproof.internal.embed;

import dev.proxyproof.internal.lab.Environment;
import dev.proxyproof.internal.lab.LabCore;
import dev.proxyproof.internal.lab.LabView;
import dev.proxyproof.internal.lab.WorkloadTrust;
import dev.proxyproof.internal.placement.jvm.JvmVariables;
import dev.proxyproof.internal.tls.TrustRoots;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gives this JVM the proxy properties, the variables and the trust of a scenario, and takes them
 * back.
 */
final class JvmSettings {
  private static final String STORE = "javax.net.ssl.trustStore";

  private static final Pattern PROXY_PROPERTY =
      Pattern.compile("(https?|ftp)\\.(proxy|nonProxy).*|socks(Non)?Proxy.*");

  private final JvmVariables variables = new JvmVariables();

  /** As they were when the lab was made. Those that the code under test sets later are its own. */
  private final Map<String, String> developersProxy = new HashMap<>();

  private final LabCore lab;
  private final LabView jvmView;
  private final Map<String, @Nullable String> replaced = new HashMap<>();
  private final Map<TrustRoots, String> files = new HashMap<>();
  private @Nullable Defaults defaults;

  /**
   * The JDK makes these once, so that the properties alone would come too late or stay for ever.
   */
  private record Defaults(SSLContext context, SSLSocketFactory sockets) {
    void install() {
      SSLContext.setDefault(context);
      HttpsURLConnection.setDefaultSSLSocketFactory(sockets);
    }
  }

  JvmSettings(LabCore lab, LabView jvmView) {
    this.lab = lab;
    this.jvmView = jvmView;
    System.getProperties().stringPropertyNames().stream()
        .filter(PROXY_PROPERTY.asMatchPredicate())
        .forEach(name -> developersProxy.put(name, System.getProperty(name)));
  }

  JvmVariables variables() {
    return variables;
  }

  /** The proxy properties as they are now, since the code under test may have changed them. */
  static Map<String, String> present() {
    Map<String, String> settings = new HashMap<>();
    for (String name :
        List.of(
            "http.proxyHost",
            "http.proxyPort",
            "https.proxyHost",
            "https.proxyPort",
            "socksProxyHost")) {
      settings.compute(name, (key, none) -> System.getProperty(key));
    }

    settings.put("http.nonProxyHosts", System.getProperty("http.nonProxyHosts", ""));
    return settings;
  }

  /** Replaces whatever was applied before. */
  void apply() {
    restore();
    Environment environment = new Environment(lab, jvmView);
    if (lab.scenario().run().givesJvmVariables()) {
      Map<String, String> given = new HashMap<>(System.getenv());
      environment.applyTo(given);
      variables.show(given);
      developersProxy.forEach(
          (name, value) -> {
            if (value.equals(System.getProperty(name))) {
              set(name, null);
            }
          });
    }
    environment.proxyProperties().forEach(this::set);
    trust(WorkloadTrust.forJvm(lab));
    // A developer's own AWS profile would come ahead of the lab's metadata in the default chain.
    String absent = lab.files().get().resolve("absent").toString();
    for (String name : List.of("aws.sharedCredentialsFile", "aws.configFile")) {
      if (System.getProperty(name) == null) {
        set(name, absent);
      }
    }
  }

  void restore() {
    variables.show(null);
    replaced.forEach(JvmSettings::write);
    replaced.clear();
    if (defaults != null) {
      defaults.install();
      defaults = null;
    }
  }

  /** The JVM's own roots stay: a client that is built now may outlive the test. */
  private void trust(List<X509Certificate> labRoots) {
    if (labRoots.isEmpty()) {
      return;
    }
    defaults =
        new Defaults(
            TrustRoots.orCannotRun(SSLContext::getDefault),
            HttpsURLConnection.getDefaultSSLSocketFactory());
    TrustRoots all = new TrustRoots(labRoots).plus(TrustRoots.byDefault().roots());
    SSLContext context = all.context();
    new Defaults(context, context.getSocketFactory()).install();
    String name = "jvm-trust-" + files.size() + ".jks";
    set(STORE, files.computeIfAbsent(all, key -> lab.files().write(name, key.file("")).toString()));
    set(STORE + "Type", "JKS");
    set(STORE + "Password", null);
    set(STORE + "Provider", null);
  }

  private void set(String name, @Nullable String value) {
    if (!replaced.containsKey(name)) {
      replaced.put(name, System.getProperty(name));
    }
    write(name, value);
  }

  private static void write(String name, @Nullable String value) {
    if (value == null) {
      System.clearProperty(name);
    } else {
      System.setProperty(name, value);
    }
  }
}
