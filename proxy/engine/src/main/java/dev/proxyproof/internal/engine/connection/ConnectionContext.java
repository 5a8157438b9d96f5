package dev.proxyproof.internal.engine.connection;

import dev.proxyproof.internal.engine.fault.FaultSchedule;
import dev.proxyproof.internal.engine.transport.Workers;
import dev.proxyproof.internal.engine.upstream.UpstreamContext;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.UpstreamTap;
import dev.proxyproof.internal.policy.auth.LoginHistory;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the client connections of one engine share. */
public final class ConnectionContext {
  final ConnectionRegistry connections;
  final Workers workers;
  final CertificateCache certificates = new CertificateCache();
  final LoginHistory logins = new LoginHistory();
  volatile FaultSchedule faults;
  volatile UpstreamContext upstream;
  volatile @Nullable UpstreamTap tap;
  volatile UnaryOperator<Request> observer = UnaryOperator.identity();
  private final Set<Integer> ownPorts;
  private volatile EngineSettings settings;

  public ConnectionContext(
      EngineSettings settings,
      ConnectionRegistry connections,
      Workers workers,
      Set<Integer> ownPorts) {
    this.settings = settings;
    this.connections = connections;
    this.workers = workers;
    this.ownPorts = ownPorts;
    faults = new FaultSchedule(settings.faults());
    upstream = new UpstreamContext(settings.proxy(), settings.expand(), workers, ownPorts);
  }

  public EngineSettings settings() {
    return settings;
  }

  public void observe(UnaryOperator<Request> next) {
    observer = next;
  }

  public void tap(UpstreamTap next) {
    tap = next;
  }

  public synchronized void configure(EngineSettings next, boolean restartFaults) {
    faults = restartFaults ? new FaultSchedule(next.faults()) : faults.followedBy(next.faults());
    upstream = new UpstreamContext(next.proxy(), next.expand(), workers, ownPorts);
    settings = next;
  }
}
