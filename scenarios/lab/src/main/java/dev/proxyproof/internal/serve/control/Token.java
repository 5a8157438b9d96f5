package dev.proxyproof.internal.serve.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The secret that the control API demands. A lab that chose its own leaves it in an owner-only file
 * named after the lab's random id, where the same user's {@code verify --lab} finds it.
 */
public final class Token implements AutoCloseable {
  public static final String VARIABLE = "PROXYPROOF_TOKEN";

  private static final Pattern CHALLENGE = Pattern.compile("Bearer realm=\"([0-9a-f]{32})\"");

  private final String secret;
  private final String labId = UUID.randomUUID().toString().replace("-", "");
  private final String viewKey = UUID.randomUUID().toString().replace("-", "");

  public Token(String secret) {
    this.secret = checked(secret);
  }

  /** The token in this process's environment, or null. */
  public static @Nullable String fromEnvironment() {
    String value = System.getenv(VARIABLE);
    return value == null || value.isBlank() ? null : checked(value);
  }

  static String checked(String token) {
    if (!token.strip().matches("[!-~]{1,512}")) {
      throw new BadInput("a token has up to 512 ASCII characters and no spaces; check " + VARIABLE);
    }
    return token.strip();
  }

  /** Leaves the token where {@link #find} looks. */
  public void publish() {
    try {
      PrivateFiles.write(file(labId), secret.getBytes(UTF_8));
    } catch (IOException e) {
      throw CannotRun.unwritable(file(labId), e);
    }
  }

  /** The token of the lab that sent this challenge, if this user started it on this machine. */
  static @Nullable String find(@Nullable String challenge) {
    Matcher realm = CHALLENGE.matcher(String.valueOf(challenge));
    try {
      return realm.matches() ? checked(Files.readString(file(realm.group(1)))) : null;
    } catch (IOException e) {
      return null;
    }
  }

  private static Path file(String labId) {
    return Path.of(System.getProperty("java.io.tmpdir"), "proxyproof-" + labId + ".token");
  }

  /** Identifies this run of the lab. It is no secret. */
  public String labId() {
    return labId;
  }

  /** Shows the live page until this run of the lab ends, and does no more, so it may be printed. */
  public String viewKey() {
    return viewKey;
  }

  String challenge() {
    return "Bearer realm=\"" + labId + "\"";
  }

  boolean accepts(@Nullable String authorization) {
    return bears(authorization, secret);
  }

  boolean acceptsViewer(@Nullable String authorization) {
    return bears(authorization, viewKey);
  }

  private static boolean bears(@Nullable String authorization, String secret) {
    String[] words = String.valueOf(authorization).strip().split(" +", 2);
    return words.length == 2
        && words[0].equalsIgnoreCase("Bearer")
        && MessageDigest.isEqual(words[1].getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(file(labId));
    } catch (IOException e) {
      System.getLogger("dev.proxyproof").log(System.Logger.Level.DEBUG, "left behind", e);
    }
  }
}
