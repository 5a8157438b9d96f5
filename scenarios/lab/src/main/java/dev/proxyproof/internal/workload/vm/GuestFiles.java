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
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Brings the lab's CAs, and any variables, into a guest whose image stays as it is. */
final class GuestFiles {
  /** Go reads every file in here, and no distribution makes the folder a link. */
  private static final String FOR_GO = "etc/pki/tls/certs/proxyproof.pem";

  private static final int FOLDER_MODE = 040755;
  private static final int FILE_MODE = 0100644;

  private GuestFiles() {}

  /** A systemd credential of tmpfiles.d lines, which systemd 252 and later take from SMBIOS. */
  static byte[] credential(List<String> cas, Map<String, String> variables) {
    StringBuilder lines = new StringBuilder();
    if (!cas.isEmpty()) {
      byte[] all = ("\n" + String.join("", cas)).getBytes(UTF_8);
      WorkloadTrust.SYSTEM_BUNDLES.forEach(bundle -> lines.append(line("w+", bundle, all)));
      lines.append(line("f+", "/" + FOR_GO, all));
    }
    // From these a guest makes its bundle anew, as it does when its user data adds a CA.
    for (int i = 0; i < cas.size(); i++) {
      for (String anchors :
          List.of("/usr/local/share/ca-certificates", "/etc/pki/ca-trust/source/anchors")) {
        lines.append(line("f+", anchors + "/proxyproof-" + i + ".crt", cas.get(i).getBytes(UTF_8)));
      }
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
    return ("io.systemd.credential.binary:tmpfiles.extra="
            + base64(lines.toString().getBytes(UTF_8)))
        .getBytes(US_ASCII);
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
