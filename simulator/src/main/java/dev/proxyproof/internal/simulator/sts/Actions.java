package dev.proxyproof.internal.simulator.sts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.internal.net.AwsPartition;
import dev.proxyproof.internal.simulator.iam.Credentials;
import dev.proxyproof.internal.simulator.iam.Iam;
import dev.proxyproof.internal.simulator.iam.Principal;
import dev.proxyproof.internal.simulator.shared.ServiceError;
import dev.proxyproof.internal.simulator.shared.Xml;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one STS request asks for. */
final class Actions {
  private static final Pattern ROLE_ARN =
      Pattern.compile("arn:aws[a-z-]*:iam::(\\d{12}):role/(?:[!-~]{0,512}/)?([\\w+=,.@-]{1,64})");
  private static final int HOUR = 3600;

  private final Iam iam;
  private final AwsPartition partition;
  private final Map<String, String> form;
  private final Instant now;

  Actions(Iam iam, AwsPartition partition, Map<String, String> form, Instant now) {
    this.iam = iam;
    this.partition = partition;
    this.form = form;
    this.now = now;
  }

  /** The action's result element. The caller is asked for only where a signature is needed. */
  Xml perform(String action, Supplier<Principal> caller) {
    if (!action.matches("[A-Za-z]{1,64}")) {
      throw new ServiceError(
          400, action.isEmpty() ? "MissingAction" : "InvalidAction", "Name an STS Action.");
    }
    Xml result = new Xml(action + "Result");
    return switch (action) {
      case "GetCallerIdentity" -> identity(result, caller.get());
      case "AssumeRole" -> assume(result, caller.get().isRoleSession() ? HOUR : 12 * HOUR);
      case "AssumeRoleWithWebIdentity" -> assume(webIdentity(result), 12 * HOUR);
      default -> throw ServiceError.notImplemented(action);
    };
  }

  private Xml identity(Xml result, Principal caller) {
    return result
        .add("Arn", caller.arnIn(partition))
        .add("UserId", caller.userId())
        .add("Account", caller.accountId());
  }

  private Xml assume(Xml result, int longest) {
    Matcher arn = ROLE_ARN.matcher(form.getOrDefault("RoleArn", ""));
    if (!arn.matches()) {
      throw invalid("RoleArn must read arn:aws:iam::ACCOUNT:role/NAME.");
    }
    String session = form.getOrDefault("RoleSessionName", "");
    if (!session.matches("[\\w+=,.@-]{2,64}")) {
      throw invalid("RoleSessionName must be 2 to 64 letters, digits or signs of _+=,.@-");
    }
    Duration life = life(longest);
    if (!arn.group().startsWith("arn:" + partition.id() + ":")) {
      throw new ServiceError(
          403, "AccessDenied", "In this region, RoleArn starts with arn:" + partition.id() + ":.");
    }
    if (!iam.hasRole(arn.group(2))) {
      throw new ServiceError(
          403, "AccessDenied", "The role " + arn.group(2) + " is not in iam.roles.");
    }
    Credentials credentials = iam.issue(arn.group(1), arn.group(2), session, life);
    Principal user = Principal.session(arn.group(1), arn.group(2), session);
    return result
        .add(
            new Xml("AssumedRoleUser")
                .add("AssumedRoleId", user.userId())
                .add("Arn", user.arnIn(partition)))
        .add(
            new Xml("Credentials")
                .add("AccessKeyId", credentials.accessKeyId())
                .add("SecretAccessKey", credentials.secretAccessKey())
                .add("SessionToken", credentials.sessionToken())
                .add("Expiration", credentials.expiration()))
        .add("SourceIdentity", form.get("SourceIdentity"));
  }

  private Duration life(int longest) {
    String text = form.getOrDefault("DurationSeconds", Integer.toString(HOUR));
    int seconds = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (seconds < 900 || seconds > longest) {
      String why = longest == HOUR ? " when one role assumes another." : ".";
      throw invalid("DurationSeconds must be from 900 to " + longest + why);
    }
    return Duration.ofSeconds(seconds);
  }

  /** The lab knows no identity provider, so it takes any token that has not expired. */
  private Xml webIdentity(Xml result) {
    String token = form.getOrDefault("WebIdentityToken", "").strip();
    if (token.length() < 4 || token.length() > 20_000) {
      throw invalid("WebIdentityToken must be 4 to 20000 characters.");
    }
    Node claims = claims(token);
    if (claims.at("exp").plain() instanceof Number expiry
        && expiry.longValue() <= now.getEpochSecond()) {
      throw new ServiceError(400, "ExpiredTokenException", "The web identity token has expired.");
    }
    Object audience = claims.at("aud").plain();
    return result
        .add("SubjectFromWebIdentityToken", Objects.toString(claims.at("sub").plain(), "unknown"))
        .add("Audience", audience instanceof List<?> all && !all.isEmpty() ? all.get(0) : audience)
        .add("Provider", claims.at("iss").plain());
  }

  /** A JWT's claims; any other token has none. */
  private static Node claims(String token) {
    String[] parts = token.split("\\.", -1);
    try {
      byte[] json = Base64.getUrlDecoder().decode(parts.length == 3 ? parts[1] : "");
      return Json.parse(new String(json, UTF_8), "token");
    } catch (IllegalArgumentException e) {
      return Node.object();
    }
  }

  private static ServiceError invalid(String message) {
    return new ServiceError(400, "ValidationError", message);
  }
}
