package dev.proxyproof.internal.simulator.cloud.azure;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.simulator.cloud.common.AzureSettings;
import dev.proxyproof.internal.simulator.cloud.common.CloudContext;
import dev.proxyproof.internal.simulator.cloud.common.CloudSettings;
import dev.proxyproof.internal.simulator.cloud.common.Instance;
import dev.proxyproof.internal.simulator.cloud.common.MetadataService;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The host endpoint that gives a guest agent its goal state and takes its health report. */
public final class WireServer extends MetadataService {
  private static final List<String> VERSIONS = List.of("2015-04-05", "2012-11-30");
  private static final String INCARNATION = "1";
  private static final String SHARED = "sharedConfig";
  private static final String HOSTING = "hostingEnvironmentConfig";
  private static final int REPORT_LIMIT = 64 << 10;

  public WireServer(CloudContext cloud) {
    super(cloud, CloudSettings.Provider.AZURE, "azure-wireserver");
  }

  @Override
  protected List<String> hosts() {
    return List.of(AzureSettings.WIRE_SERVER);
  }

  @Override
  protected Response answer(Request request, Instance instance) throws IOException {
    List<String> path = request.segments();
    String comp = request.parameter("comp", "");
    if (path.isEmpty() && comp.equals("versions") && request.isRead()) {
      return xml(versions());
    }
    boolean posted = request.method().equals("POST");
    if (posted && path.equals(List.of("HealthService"))) {
      return Response.of(200);
    }
    if (!VERSIONS.contains(request.header("x-ms-version", ""))) {
      return error(400, "InvalidRequest", "x-ms-version must be one of " + VERSIONS);
    }
    boolean machine = path.equals(List.of("machine"));
    if (machine && comp.equals("health") && posted) {
      return health(HealthReport.read(request.readBody(REPORT_LIMIT)), instance);
    }
    if (machine && comp.matches("roleProperties|telemetrydata") && posted) {
      return Response.of(comp.equals("roleProperties") ? 202 : 200);
    }
    if (machine && comp.equals("goalstate") && request.isRead()) {
      return xml(goalState(instance));
    }
    String type = request.parameter("type", "");
    if (path.equals(configPath(instance))
        && List.of(SHARED, HOSTING).contains(type)
        && request.isRead()) {
      return type.equals(SHARED) ? sharedConfig(instance) : xml(hostingEnvironment(instance));
    }
    return error(
        404,
        "ResourceNotFound",
        "only versions, the goal state with its configs, and the agent's reports are served");
  }

  private static Xml versions() {
    Xml supported = new Xml("Supported");
    VERSIONS.forEach(version -> supported.add("Version", version));
    return new Xml("Versions")
        .add(new Xml("Preferred").add("Version", VERSIONS.get(0)))
        .add(supported);
  }

  private static String configUrl(Instance instance, String type) {
    return "http://%s:80/%s?comp=config&type=%s&incarnation=%s"
        .formatted(
            AzureSettings.WIRE_SERVER, String.join("/", configPath(instance)), type, INCARNATION);
  }

  private static Xml hostingEnvironment(Instance instance) {
    String name = "_" + instance.machine().name();
    return new Xml("HostingEnvironmentConfig")
        .attribute("version", "1.0.0.0")
        .attribute("goalStateIncarnation", INCARNATION)
        .add(new Xml("Deployment").attribute("name", instance.uuid("deployment").toString()))
        .add(new Xml("Incarnation").attribute("number", INCARNATION).attribute("instance", name))
        .add(new Xml("Role").attribute("name", name));
  }

  private static Xml goalState(Instance instance) {
    Xml role =
        new Xml("RoleInstance")
            .add("InstanceId", roleInstanceId(instance))
            .add("State", "Started")
            .add(
                new Xml("Configuration")
                    .add("HostingEnvironmentConfig", configUrl(instance, HOSTING))
                    .add("SharedConfig", configUrl(instance, SHARED))
                    .add("ConfigName", roleInstanceId(instance) + "." + INCARNATION + ".xml"));
    return new Xml("GoalState")
        .add("Version", "2012-11-30")
        .add("Incarnation", INCARNATION)
        .add(new Xml("Machine").add("ExpectedState", "Started"))
        .add(
            new Xml("Container")
                .add("ContainerId", containerId(instance))
                .add(new Xml("RoleInstanceList").add(role)));
  }

  /** A name and an address hold nothing that needs escaping. */
  private static Response sharedConfig(Instance instance) {
    String name = "_" + instance.machine().name();
    String document =
        """
        <?xml version="1.0" encoding="utf-8"?>
        <SharedConfig version="1.0.0.0" goalStateIncarnation="1">
          <Incarnation number="1" instance="%s"/>
          <Instances><Instance id="%s" address="%s"><InputEndpoints/></Instance></Instances>
        </SharedConfig>
        """
            .formatted(name, name, instance.machine().privateIp());
    return Response.of(200, "text/xml; charset=utf-8", document);
  }

  private static Response health(@Nullable HealthReport report, Instance instance) {
    if (report == null) {
      return error(
          400, "InvalidRequest", "the body is no health report with a state of Ready or NotReady");
    }
    if (!report.incarnation().equals(INCARNATION)
        || !report.containerId().equals(containerId(instance))
        || !report.instanceId().equals(roleInstanceId(instance))) {
      return error(410, "ResourceNotAvailable", "the report is not for the current goal state");
    }
    return Response.of(200)
        .with("x-ms-latest-goal-state-incarnation-number", INCARNATION)
        .because("the guest reported " + report.summary());
  }

  private static List<String> configPath(Instance instance) {
    return List.of("machine", containerId(instance), roleInstanceId(instance));
  }

  private static String containerId(Instance instance) {
    return instance.uuid("container/" + instance.id()).toString();
  }

  private static String roleInstanceId(Instance instance) {
    return instance.uuid("deployment") + "._" + instance.machine().name();
  }

  private static Response xml(Xml document) {
    return document.response(200, "text/xml; charset=utf-8", "");
  }

  private static Response error(int status, String code, String message) {
    return new Xml("Error")
        .add("Code", code)
        .add("Message", message)
        .response(status, "text/xml; charset=utf-8", "")
        .because(message);
  }
}
