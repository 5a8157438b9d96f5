package dev.proxyproof.internal.workload.vm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.lab.WorkloadTrust;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Brings the lab's CAs, and any variables, into a guest whose image stays as it is. */
final class GuestFiles {
  /** Go reads every file in here, and no distribution makes the folder a link. */
  private static final String FOR_GO = "etc/pki/tls/certs/proxyproof.pem";

  /**
   * Go reads the first. From the others a guest makes its bundle anew, as when user data adds a CA.
   */
  private static final List<String> CA_FOLDERS =
      List.of(
          "/etc/pki/tls/certs",
          "/usr/local/share/ca-certificates",
          "/etc/pki/ca-trust/source/anchors");

  /** systemd 252 reads one page of the SMBIOS table, with its header. */
  static final int MAX_CREDENTIAL = 4080;

  private static final int FOLDER_MODE = 040755;
  private static final int FILE_MODE = 0100644;

  private GuestFiles() {}

  /**
   * A systemd credential of tmpfiles.d lines, which systemd 252 and later take from SMBIOS. Each CA
   * is written out once, to keep within {@link #MAX_CREDENTIAL}.
   */
  static byte[] credential(List<String> cas, Map<String, String> variables) {
    StringBuilder lines = new StringBuilder("io.systemd.credential:tmpfiles.extra=");
    for (int i = 0; i < cas.size(); i++) {
      List<String> targets = new ArrayList<>(WorkloadTrust.SYSTEM_BUNDLES);
      for (String folder : CA_FOLDERS) {
        String file = folder + "/proxyproof-" + i + ".crt";
        lines.append("f- " + file + "\n");
        targets.add(file);
      }
      // This appends to each of them that exists, once the files above are made.
      String paths =
          targets.stream()
              .map(path -> path.substring(1))
              .collect(Collectors.joining(",", "/{", "}"));
      lines.append(
          "w+- " + paths + " - - - - " + ("\n" + cas.get(i)).replaceAll("\\R", "\\\\n") + "\n");
    }
    if (!variables.isEmpty()) {
      StringBuilder config = new StringBuilder("[Manager]\n");
      variables.forEach(
          (name, value) ->
              config.append(
                  "DefaultEnvironment=\"" + name + "=" + value.replace("%", "%%") + "\"\n"));
      lines.append(
          line(
              "f+",
              "/run/systemd/system.conf.d/proxyproof.conf",
              config.toString().getBytes(UTF_8)));
      lines.append(line("w", "/run/initctl", reloadRequest()));
    }
    // QEMU 7.2 may read past the file's end, and what it finds there is then a comment.
    return lines.append("#").toString().getBytes(US_ASCII);
  }

  /** The ~ says that the content is Base64, and the - that a read-only place is no error. */
  private static String line(String type, String path, byte[] content) {
    return type + "~- " + path + " - - - - " + base64(content) + "\n";
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  /** What {@code telinit q} sends. systemd has read its settings before tmpfiles writes them. */
  private static byte[] reloadRequest() {
    return ByteBuffer.allocate(384)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(0x03091969)
        .putInt(1)
        .putInt('q')
        .array();
  }

  /** Copies an initramfs, and appends an archive with the CAs. The kernel unpacks both. */
  static void copyWithCas(Path initrd, List<String> cas, Path copy) throws IOException {
    try (OutputStream out = Files.newOutputStream(copy)) {
      out.write(padding(Files.copy(initrd, out)));
      for (int slash = FOR_GO.indexOf('/'); slash > 0; slash = FOR_GO.indexOf('/', slash + 1)) {
        writeCpio(out, FOR_GO.substring(0, slash), FOLDER_MODE, new byte[0]);
      }
      writeCpio(out, FOR_GO, FILE_MODE, String.join("", cas).getBytes(UTF_8));
      writeCpio(out, "TRAILER!!!", 0, new byte[0]);
    }
  }

  /** One member in the "newc" format. */
  private static void writeCpio(OutputStream out, String name, int mode, byte[] content)
      throws IOException {
    String fields =
        "%08x"
            .repeat(13)
            .formatted(0, mode, 0, 0, 1, 0, content.length, 0, 0, 0, 0, name.length() + 1, 0);
    for (byte[] part : List.of(("070701" + fields + name + "\0").getBytes(US_ASCII), content)) {
      out.write(part);
      out.write(padding(part.length));
    }
  }

  private static byte[] padding(long length) {
    return new byte[(int) (-length & 3)];
  }
}
