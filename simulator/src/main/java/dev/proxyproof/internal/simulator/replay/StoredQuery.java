package dev.proxyproof.internal.simulator.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import dev.proxyproof.internal.base.Secrets;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.net.Urls;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A query without its secrets. Credentials and signatures are left out, and each value that is more
 * than plain words becomes a short hash. Reading that form again changes nothing, so a replayed
 * redirect leads to its recorded target.
 */
record StoredQuery(List<Parameter> parameters) {
  private static final Pattern PLACEHOLDER = Pattern.compile("(sha256|random)~([0-9a-f]{12})");

  /** These match a name in lower case, with a dash between its words. */
  private static final Pattern SECRET =
      Pattern.compile(
          "x-(amz|goog)-.*|.*(token|secret|password|passwd|passcode|passphrase|signature|credentials?|(api|access|private|secret)-?key(-?id)?)"
              + "|(.*-)?(sig|pass|pwd|password|secret|auth|authorization|jwt|hmac|session|sessionid|cookie|assertion|[th]?otp|mfa|2fa)(-.*)?"
              + "|(.*-)?(pin(-?code)?|cvv|(verification|confirmation|security|access|sms|device|user)-?code)|account");

  /** The tokens that are no secrets. */
  private static final Pattern PAGE_TOKEN =
      Pattern.compile("((next|prev|previous)-?)?(page|next|continuation|pagination)-?token");

  private static final Pattern PAGING = Pattern.compile(".*(page|next|continuation).*");

  /** What a signature covers, at S3, CloudFront and Azure. */
  private static final Pattern SIGNED =
      Pattern.compile(
          "expires|exp|policy|key-pair-id|google-access-id|s[eitprsv]|spr|srt|sk(oid|tid|[tesv])");

  private static final Pattern CACHE_BUSTER =
      Pattern.compile(
          "-|nonce|rand(om)?|rnd|cb|(no-?)?cache(-?bust(er)?)?|ts|time-?stamp|request-?id");

  private static final Pattern UNNAMED_OR_BUSTER = Pattern.compile("[rt]?|" + CACHE_BUSTER);

  /** However random their values look, they choose the content. */
  private static final Pattern SELECTOR =
      Pattern.compile(
          "digest|sha\\d*|hash|checksum|commit|ref|rev(ision)?|id|v|version(-id)?|tag|scope|name|file(name)?|path");

  private static final Pattern SHOWN = Pattern.compile("scope|service|arch|platform|version|v");
  private static final Pattern NEVER_SHOWN = Pattern.compile("(.*-)?(key|code|user(name)?)");

  /** A time, a fraction, or a long run of letters and digits. */
  private static final Pattern RANDOM =
      Pattern.compile("\\d{9}|0\\.\\d{6}|(?=[a-zA-Z]{0,11}\\d)[a-zA-Z\\d]{12}");

  /**
   * @param name empty for a value that stands alone
   * @param random whether a client is expected to send another value each time
   */
  record Parameter(String name, String shown, String hash, boolean random) {}

  static StoredQuery of(String query) {
    List<Map.Entry<String, String>> pairs =
        Request.form(query).stream().map(StoredQuery::named).toList();
    boolean signed = pairs.stream().anyMatch(pair -> isSecret(pair.getKey()));
    return new StoredQuery(
        pairs.stream()
            .filter(pair -> !isSecret(pair.getKey()) && !isNumericCode(pair))
            .filter(pair -> !(signed && SIGNED.matcher(words(pair.getKey())).matches()))
            .map(pair -> parameter(pair.getKey(), pair.getValue(), signed))
            .toList());
  }

  /** What stands without a value may be a token or a time as well as a name. */
  private static Map.Entry<String, String> named(Map.Entry<String, String> pair) {
    return pair.getValue().matches("=*") ? Map.entry("", pair.getKey()) : pair;
  }

  /** Whether a parameter, a field or a header of this name holds a credential. */
  static boolean isSecret(String name) {
    String words = words(name);
    return SECRET.matcher(words).matches() && !PAGE_TOKEN.matcher(words).matches();
  }

  /** Trying all numbers would undo its hash. */
  private static boolean isNumericCode(Map.Entry<String, String> pair) {
    return words(pair.getKey()).matches("code|key") && pair.getValue().matches("\\d{4,12}");
  }

  private static String words(String name) {
    return name.replaceAll("(?<=[a-z])(?=[A-Z])|[_.]", "-").toLowerCase(Locale.ROOT);
  }

  private static Parameter parameter(String name, String value, boolean signed) {
    Matcher stored = PLACEHOLDER.matcher(value);
    if (stored.matches()) {
      return new Parameter(name, value, stored.group(2), stored.group(1).equals("random"));
    }
    String words = words(name);
    String hash = Digests.sha256Hex(value.getBytes(UTF_8)).substring(0, 12);
    if (CACHE_BUSTER.matcher(words).matches()
        || (words.matches("[rt]?") && value.matches("[\\da-f.]*\\d[\\da-f.]*"))
        || (RANDOM.matcher(value).find()
            && !SELECTOR.matcher(words).matches()
            && !PAGING.matcher(words).matches())) {
      return new Parameter(name, "random~" + hash, hash, true);
    }
    boolean plain =
        SHOWN.matcher(words).matches()
            || (!signed
                && !NEVER_SHOWN.matcher(words).matches()
                && Secrets.masked(value).equals(value));
    String shown = plain ? Urls.encodePath(value).replace("%3A", ":") : "sha256~" + hash;
    return new Parameter(name, shown, hash, false);
  }

  /**
   * A URL or a relative reference, without userinfo and fragment, and with its query in this form.
   */
  static String scrub(String url) {
    return Urls.redact(url) + of(queryOf(url));
  }

  static String queryOf(String url) {
    String[] parts = url.split("#", 2)[0].split("\\?", 2);
    return parts.length > 1 ? parts[1] : "";
  }

  /** The random parameters or the others, to compare in any order. */
  List<String> hashes(boolean random) {
    return parameters.stream()
        .filter(each -> each.random() == random)
        .map(each -> each.name() + "=" + each.hash())
        .sorted()
        .toList();
  }

  /** The random parameters that only look so, and may choose the content after all. */
  List<String> guessed() {
    return hashes(true).stream()
        .filter(each -> !UNNAMED_OR_BUSTER.matcher(words(nameOf(each))).matches())
        .toList();
  }

  static String nameOf(String hash) {
    return hash.substring(0, hash.lastIndexOf('='));
  }

  /** With its question mark, unless it is empty. */
  @Override
  public String toString() {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (Parameter each : parameters) {
      query.add((each.name().isEmpty() ? "" : Urls.encode(each.name()) + "=") + each.shown());
    }
    return query.toString();
  }
}
