package dev.proxyproof.internal.simulator.sts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.HostPattern;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.iam.Principal;
import dev.proxyproof.internal.simulator.iam.SigV4;
import dev.proxyproof.internal.simulator.shared.NamedService;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.SimulatorContext;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** STS under its global, regional, FIPS and dual-stack names. */
public final class StsService extends NamedService {
  private static final String NAMESPACE = "https://sts.amazonaws.com/doc/2011-06-15/";
  private static final int MAX_BODY = 64 << 10;
  private static final Pattern HOST = Pattern.compile("sts(?:-fips)?\\.([a-z-]+-\\d+)\\.(.+)");

  private final Iam iam;
  private final Clock clock;

  public StsService(Iam iam, SimulatorContext context) {
    super("sts");
    this.iam = iam;
    clock = context.clock();
  }

  @Override
  public boolean serves(Endpoint target) {
    return target.port() == 443 && region(target.host()) != null;
  }

  /** No scenario declares STS, so a site such as {@code *.amazonaws.com} is meant to replace it. */
  @Override
  public boolean yieldsToSite(HostPattern site, Endpoint target) {
    return !site.isCatchAll();
  }

  @Override
  public Response handle(Request request) throws IOException {
    byte[] body = request.readBody(MAX_BODY);
    if (request.query().isEmpty() && !request.method().equals("POST")) {
      return Response.of(302).with("Location", "https://aws.amazon.com/iam");
    }
    String id = UUID.randomUUID().toString();
    return answer(request, body, id).with("x-amzn-RequestId", id);
  }

  private Response answer(Request request, byte[] body, String id) {
    Map<String, String> form = new HashMap<>();
    Request.form(request.query() + "&" + new String(body, UTF_8))
        .forEach(pair -> form.putIfAbsent(pair.getKey(), pair.getValue()));
    String action = form.getOrDefault("Action", "");
    try {
      Actions actions =
          new Actions(
              iam,
              AwsPartition.of(Objects.requireNonNull(region(request.host()))),
              form,
              clock.instant());
      Xml result = actions.perform(action, () -> caller(request, body));
      return new Xml(action + "Response")
          .add(result)
          .add(new Xml("ResponseMetadata").add("RequestId", id))
          .response(200, "text/xml", NAMESPACE)
          .because(action);
    } catch (ServiceError e) {
      return new Xml("ErrorResponse")
          .add(
              new Xml("Error")
                  .add("Type", "Sender")
                  .add("Code", e.code())
                  .add("Message", e.getMessage()))
          .add("RequestId", id)
          .response(e.status(), "text/xml", NAMESPACE)
          .because(e.code() + ": " + e.getMessage());
    }
  }

  private Principal caller(Request request, byte[] body) {
    try {
      SigV4 signature = SigV4.of(request);
      if (signature != null) {
        String region = Objects.requireNonNull(region(request.host()));
        return signature.verify(iam, "sts", region, Digests.sha256Hex(body)).principal();
      }
    } catch (ServiceError e) {
      throw inStsTerms(e);
    }
    throw new ServiceError(403, "MissingAuthenticationToken", "The request is not signed.");
  }

  /** STS has its own codes for what S3 refuses too. */
  private static ServiceError inStsTerms(ServiceError e) {
    return switch (e.code()) {
      case "NotImplemented", "SignatureDoesNotMatch" -> e;
      case "InvalidAccessKeyId", "InvalidToken" ->
          new ServiceError(403, "InvalidClientTokenId", e.getMessage());
      case "ExpiredToken" -> new ServiceError(403, e.code(), e.getMessage());
      default ->
          e.code().equals("RequestTimeTooSkewed") || e.details().containsKey("Region")
              ? new ServiceError(403, "SignatureDoesNotMatch", e.getMessage())
              : new ServiceError(400, "IncompleteSignature", e.getMessage());
    };
  }

  private static @Nullable String region(String host) {
    Matcher name = HOST.matcher(host);
    if (!name.matches()) {
      return host.equals("sts.amazonaws.com") ? "us-east-1" : null;
    }
    AwsPartition partition = AwsPartition.of(name.group(1));
    return List.of(partition.domain(), partition.dualStackDomain()).contains(name.group(2))
        ? name.group(1)
        : null;
  }
}
