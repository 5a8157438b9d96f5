package dev.proxyproof.internal.openshift.install;

import dev.proxyproof.internal.check.Setting;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Each line of {@code sshKey} on its own, since one good line hid the rest from the installer. */
final class SshKeyChecks {
  private static final String PASTE_AGAIN = "paste the .pub file again, whole and on one line";
  private static final Pattern FURTHER_KEY = Pattern.compile("(ssh|ecdsa|sk)-\\S+\\s+AAAA");

  private SshKeyChecks() {}

  static void check(Setting setting, boolean fips, IntFunction<Setting> byLine) {
    List<String> lines = setting.textOr("").lines().map(String::strip).toList();
    if (!lines.isEmpty()
        && lines.stream().allMatch(line -> line.isEmpty() || line.startsWith("#"))) {
      setting.error(
          "no key found: it has only comments and blank lines", "add a key, or remove sshKey");
      return;
    }
    int number = 0;
    boolean inPrivateKey = false;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.contains("PRIVATE KEY") || line.startsWith("PuTTY-User-Key-File")) {
        if (!inPrivateKey) {
          byLine
              .apply(i)
              .error(
                  "this is a private key",
                  "put the .pub file here, and replace the key pair if this file was shared");
        }
        inPrivateKey = !line.contains("-----END");
      } else if (line.matches("(?!#)\\S+\\.pub")) {
        byLine.apply(i).error("this is a file's name, not a key", "paste what that file holds");
      } else if (!line.isEmpty() && !line.startsWith("#") && !inPrivateKey) {
        checkKey(line, "key " + ++number, fips, byLine.apply(i));
      }
    }
  }

  private static void checkKey(String line, String ordinal, boolean fips, Setting at) {
    List<String> words = List.of(withoutOptions(line).split("[ \\t]+", 3));
    String type = words.get(0);
    if (!SshKeys.isType(type)) {
      // The line is not quoted: it could be anything, even a pull secret that was indented too far.
      at.error(
          ordinal + ": no key found: the line does not start with a key type, such as ssh-ed25519",
          PASTE_AGAIN);
      return;
    }
    String comment = words.size() > 2 ? words.get(2) : "";
    String named =
        ordinal + " (" + type + (comment.matches("\\S{1,60}") ? ", " + comment : "") + ")";
    try {
      SshKeys.check(type, words.size() > 1 ? words.get(1) : "");
    } catch (GeneralSecurityException e) {
      at.error(named + ": no key found: " + e.getMessage(), PASTE_AGAIN);
      return;
    }
    if (fips && !type.matches("ssh-rsa|ecdsa-sha2-nistp\\d{3}")) {
      at.error(
          named + ": this key type is unavailable when FIPS is enabled",
          "use an RSA or ECDSA key: ssh-keygen -t ecdsa");
    }
    if (FURTHER_KEY.matcher(comment).find()) {
      at.warn(
          named + " has another key in its comment, which will not be installed",
          "write 'sshKey: |' and one key a line");
    }
  }

  /** An authorized_keys line may start with options, in which quotes protect spaces. */
  private static String withoutOptions(String line) {
    Matcher options =
        Pattern.compile("(?:[^\\s\"\\\\]++|\\\\\"?|\"(?:[^\"\\\\]++|\\\\\"?)*+\")++[ \\t]+")
            .matcher(line);
    return !SshKeys.isType(line.split("[ \\t]", 2)[0]) && options.lookingAt()
        ? line.substring(options.end())
        : line;
  }
}
