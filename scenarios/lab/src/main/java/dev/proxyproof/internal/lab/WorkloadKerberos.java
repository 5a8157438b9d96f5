package dev.proxyproof.internal.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.policy.ProxyProtocol;
import dev.proxyproof.internal.policy.ProxySettings;
import dev.proxyproof.internal.policy.auth.KerberosFiles;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a workload what a machine in the realm has, where the proxy offers Negotiate. */
final class WorkloadKerberos {
  private final LabCore lab;
  private ProxySettings.@Nullable Auth issuedTo;
  private byte[] tickets = {};

  WorkloadKerberos(LabCore lab) {
    this.lab = lab;
  }

  Map<String, String> variables(LabView from) {
    Map<String, String> variables = new LinkedHashMap<>();
    if (isOffered()) {
      variables.put("KRB5_CONFIG", config(from));
      variables.put("KRB5CCNAME", "FILE:" + cache(from));
    }
    return variables;
  }

  /** A JVM does not read KRB5_CONFIG, so this stands in for a site's /etc/krb5.conf. */
  Map<String, String> properties(LabView from) {
    return isOffered() ? Map.of("java.security.krb5.conf", config(from)) : Map.of();
  }

  /** The test's JVM and its children reach the proxy at different ports, and each has its file. */
  String config(LabView from) {
    String name =
        from.proxyAddresses().get(0).isLoopbackAddress() ? "krb5-local.conf" : "krb5.conf";
    Endpoint proxy = from.told(lab.scenario().proxy(), ProxyProtocol.HTTP);
    return lab.publish(name, KerberosFiles.config(auth(), proxy).getBytes(UTF_8), from);
  }

  synchronized String cache(LabView from) {
    if (!auth().equals(issuedTo)) {
      issuedTo = auth();
      tickets = KerberosFiles.ticketCache(issuedTo);
    }
    return lab.publish("krb5cc", tickets, from);
  }

  private boolean isOffered() {
    ProxySettings.Auth auth = lab.scenario().proxy().auth();
    return auth != null && auth.offersKerberos();
  }

  private ProxySettings.Auth auth() {
    ProxySettings.Auth auth = lab.scenario().proxy().auth();
    if (auth == null || !auth.offersKerberos()) {
      throw new BadInput("the lab has no Kerberos realm; add negotiate to proxy.auth.schemes");
    }
    return auth;
  }
}
