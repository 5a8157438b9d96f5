package dev.proxyproof.internal.base;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads files as people save them: with or without a byte order mark, in UTF-8 or UTF-16. */
public final class TextFiles {
  public static final int MAX_BYTES = 16 << 20;

  private TextFiles() {}

  /** The text of a file that errors call {@code name}. */
  public static String read(Path file, String name) {
    return decode(bytes(file, name, MAX_BYTES), name);
  }

  public static String decode(byte[] bytes, String name) {
    StringWriter text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
      return text.toString();
    } catch (IOException e) {
      // Text in another encoding has no control character before the tab.
      boolean binary =
          IntStream.range(0, bytes.length).anyMatch(i -> bytes[i] >= 0 && bytes[i] < '\t');
      throw new BadInput(
          name
              + (binary
                  ? ": this is a binary file; check the path"
                  : ": this is not UTF-8 text; save it as UTF-8"));
    }
  }

  public static byte[] bytes(Path file, String name, int limit) {
    if (Files.isDirectory(file)) {
      throw new BadInput(name + ": this is a folder; name a file in it");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(limit + 1);
      if (bytes.length > limit) {
        throw new BadInput(name + ": larger than the limit of " + (limit >> 20) + " MiB");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new BadInput(name + ": no such file; check the path");
    } catch (AccessDeniedException e) {
      throw new BadInput(name + ": not readable by this user; check its permissions");
    } catch (IOException e) {
      throw new BadInput(name + ": cannot be read (" + e.getMessage() + "); name a regular file");
    }
  }
}
