package dev.proxyproof.internal.serve.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.PrivateFiles;
import dev.proxyproof.internal.journal.store.StateFormat;
import dev.proxyproof.internal.journal.store.StoredJournal;
import dev.proxyproof.internal.tls.Authorities;
import dev.proxyproof.internal.tls.Authority;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** A state folder that this lab has locked. A damaged one is refused and left unchanged. */
public final class StateFolder implements AutoCloseable {

  /** The format file's name during creation, so that an interrupted first start can be retried. */
  private static final String UNFINISHED = "format.new";

  private static final String KEYS = "keys";
  private static final String LAB_CA = "keys/lab-ca.pem";
  private static final String CORPORATE_CA = "keys/corporate-ca.pem";
  private static final String TOKEN = "keys/token";
  private static final String NAMES = "names";
  private static final String SIMULATORS = "simulators";
  private static final String DISCARDED = "simulators.old";
  private static final List<String> CONTENTS =
      List.of(KEYS, NAMES, SIMULATORS, StateFormat.JOURNALS);

  private final Path folder;
  private final boolean durable;
  private final FileChannel lock;
  private final Authorities authorities;
  private final String token;
  private final AssignedNames names;
  private volatile StoredJournal journal;

  private StateFolder(Path folder, boolean durable, FileChannel lock) throws IOException {
    this.durable = durable;
    this.folder = folder;
    this.lock = lock;
    if (!Files.exists(folder.resolve(StateFormat.FORMAT))) {
      create();
    }
    Path current = StateFormat.currentJournal(folder);
    authorities = new Authorities(authority(LAB_CA), authority(CORPORATE_CA));
    token = text(TOKEN).strip();
    if (!token.matches("[0-9a-f]{32,}")) {
      throw StateFormat.damaged(folder, TOKEN + " holds no token");
    }
    if (!Files.isDirectory(folder.resolve(SIMULATORS))) {
      throw StateFormat.damaged(folder, SIMULATORS + " is missing");
    }
    try {
      journal = new StoredJournal(current, durable);
      names = new AssignedNames(folder.resolve(NAMES), text(NAMES));
    } catch (BadInput e) {
      throw StateFormat.damaged(folder, e.getMessage());
    }
    for (String secret : List.of(KEYS, LAB_CA, CORPORATE_CA, TOKEN, SIMULATORS)) {
      PrivateFiles.restrict(folder.resolve(secret));
    }
  }

  /** Opens a state folder, or makes one. It throws {@link CannotRun} with the remedy. */
  public static StateFolder open(Path folder) {
    return open(folder, true);
  }

  /** Opens a folder that is deleted when the lab ends, so its journal may be buffered. */
  public static StateFolder scratch(Path folder) {
    return open(folder, false);
  }

  private static StateFolder open(Path folder, boolean durable) {
    if (Files.isRegularFile(folder)) {
      throw new BadInput("--state " + folder + " is a file; name a folder");
    }
    try {
      checkFormat(Files.createDirectories(folder));
      FileChannel lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        acquire(lock, folder);
        return new StateFolder(folder, durable, lock);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw CannotRun.unwritable(folder, e);
    }
  }

  private static void checkFormat(Path folder) throws IOException {
    if (Files.exists(folder.resolve(StateFormat.FORMAT))) {
      StateFormat.check(folder);
    } else if (!Files.exists(folder.resolve(UNFINISHED))) {
      for (String name : CONTENTS) {
        if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
          throw StateFormat.damaged(
              folder, "it has '" + name + "' but no '" + StateFormat.FORMAT + "' file");
        }
      }
    }
  }

  private static void acquire(FileChannel lock, Path folder) throws IOException {
    boolean taken;
    try {
      taken = lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      taken = false;
    }
    if (!taken) {
      throw new CannotRun(
          "another lab is using " + folder + "; stop it, or give this one another --state");
    }
  }

  private void create() throws IOException {
    Path unfinished = Files.writeString(folder.resolve(UNFINISHED), StateFormat.CURRENT);

    Authorities fresh = Authorities.create();
    writeSecret(LAB_CA, fresh.lab().export());
    writeSecret(CORPORATE_CA, fresh.corporate().export());
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    writeSecret(TOKEN, HexFormat.of().formatHex(secret) + "\n");
    Files.writeString(folder.resolve(NAMES), "");
    PrivateFiles.folder(folder.resolve(SIMULATORS));
    Files.createDirectories(folder.resolve(StateFormat.JOURNALS).resolve("1"));
    Files.move(unfinished, folder.resolve(StateFormat.FORMAT), StandardCopyOption.ATOMIC_MOVE);
  }

  private void writeSecret(String name, String text) throws IOException {
    PrivateFiles.write(folder.resolve(name), text.getBytes(UTF_8));
  }

  private Authority authority(String name) {
    try {
      Authority authority = Authority.restore(text(name));
      // A corrupt key or certificate may still parse, so check that the two work together.
      PublicKey key = authority.certificate().getPublicKey();
      authority.certificate().verify(key);
      authority.server(List.of("state.lab.test")).certificate().verify(key);
      return authority;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw StateFormat.damaged(folder, name + " is not a certificate with its key");
    }
  }

  private String text(String name) {
    try {
      return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
    } catch (AccessDeniedException e) {
      throw new CannotRun(folder.resolve(name) + " is another user's; run the lab as its owner", e);
    } catch (IOException e) {
      throw StateFormat.damaged(folder, name + " is missing or unreadable");
    }
  }

  public Path folder() {
    return folder;
  }

  public Authorities authorities() {
    return authorities;
  }

  /** The control API's token, unless the user gives another. */
  public String token() {
    return token;
  }

  public Path tokenFile() {
    return folder.resolve(TOKEN);
  }

  public AssignedNames names() {
    return names;
  }

  /** The simulators' own storage: objects and signing keys. */
  public Path simulators() {
    return folder.resolve(SIMULATORS);
  }

  /** DHCP's leases. The folder is made when it is first needed. */
  public Path dhcp() {
    return folder.resolve("dhcp");
  }

  public StoredJournal journal() {
    return journal;
  }

  /**
   * Empties the simulators' storage and begins the next journal. Earlier ones stay, and the caller
   * closes the one that was current.
   */
  public void reset() {
    try {
      // Moved first, since a request may be adding to a folder while it is deleted.
      Path discarded = folder.resolve(DISCARDED);
      PrivateFiles.remove(discarded);
      PrivateFiles.folder(discarded);
      for (Path each : PrivateFiles.children(simulators())) {
        Files.move(each, discarded.resolve(each.getFileName()));
      }
      PrivateFiles.remove(discarded);
      String next = Integer.toString(Integer.parseInt(journal.name()) + 1);
      journal =
          new StoredJournal(
              Files.createDirectory(folder.resolve(StateFormat.JOURNALS).resolve(next)), durable);
    } catch (IOException e) {
      throw CannotRun.unwritable(folder, e);
    }
  }

  @Override
  public void close() {
    try (lock;
        names) {
      journal.close();
    } catch (IOException e) {
      throw CannotRun.unwritable(folder, e);
    }
  }
}
