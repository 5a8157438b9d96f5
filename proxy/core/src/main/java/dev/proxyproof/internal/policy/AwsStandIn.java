package dev.proxyproof.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.net.AwsPartition;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The stand-in's 404 at a name of AWS, in the protocol that the SDK will read it in. */
public final class AwsStandIn {
  private static final String CODE = "NotSimulated";

  private static final Pattern REGION = Pattern.compile("\\.([a-z]+(?:-[a-z]+)+-\\d+)$");
  private static final Pattern EC2 = Pattern.compile("ec2(-fips)?\\..*");

  /** The REST services that answer in XML. Nothing in a request to them says so. */
  private static final Pattern REST_XML =
      Pattern.compile("(.*\\.)?(route53|cloudfront|s3-[a-z-]+)(-fips)?\\..*");

  private static final int CBOR_MAP_OF_TWO = 0xa2;
  private static final int CBOR_TEXT_WITH_SHORT_LENGTH = 0x79;

  private AwsStandIn() {}

  /** Null for a host that is not AWS's. */
  static @Nullable Response answer(Request request, String site) {
    String domain = AwsPartition.domainOf(request.host());
    if (domain == null) {
      return null;
    }
    String message =
        "proxyproof: nothing serves " + site + " in this lab. " + advice(request.host(), domain);
    String error = "<Error><Code>" + CODE + "</Code><Message>" + message + "</Message></Error>";
    String type = request.header("Content-Type", "");
    if (EC2.matcher(request.host()).matches()) {
      return Response.of(404, "text/xml", "<Response><Errors>" + error + "</Errors></Response>");
    }
    if (type.startsWith("application/x-www-form-urlencoded")
        || request.parameter("Action") != null
        || REST_XML.matcher(request.host()).matches()) {
      return Response.of(404, "text/xml", "<ErrorResponse>" + error + "</ErrorResponse>");
    }
    String protocol = request.header("Smithy-Protocol");
    Response response =
        type.contains("cbor") || protocol != null
            ? Response.of(404, "application/cbor", Body.of(cbor(message)))
            : Response.json(404, Map.of("__type", CODE, "message", message));
    response = response.with("x-amzn-ErrorType", CODE);
    return protocol == null ? response : response.with("Smithy-Protocol", "rpc-v2-cbor");
  }

  private static byte[] cbor(String message) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(CBOR_MAP_OF_TWO);
    for (String text : List.of("__type", CODE, "message", message)) {
      byte[] bytes = text.getBytes(UTF_8);
      out.write(CBOR_TEXT_WITH_SHORT_LENGTH);
      out.write(bytes.length >> 8);
      out.write(bytes.length);
      out.writeBytes(bytes);
    }
    return out.toByteArray();
  }

  public static String advice(String host, String domain) {
    Matcher region = REGION.matcher(host).region(0, host.length() - domain.length() - 1);
    if (region.find()) {
      AwsPartition own = AwsPartition.of(region.group(1));
      if (!domain.equals(own.domain()) && !domain.equals(own.dualStackDomain())) {
        return "Nor does AWS: %s is under %s. Correct the endpoint, or update the SDK."
            .formatted(region.group(1), own.domain());
      }
    }
    return "To send the AWS services that it does not simulate to a mock of your own, put this in the scenario:"
        + " web: {\"*."
        + domain
        + "\": {forward: \"http://HOST:PORT\"}}";
  }
}
