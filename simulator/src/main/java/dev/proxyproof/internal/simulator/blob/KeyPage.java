package dev.proxyproof.internal.simulator.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxyproof.internal.base.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One page of a listing, in which keys that go on after a delimiter fold into a common prefix. */
public final class KeyPage {
  private final String prefix;
  private final String delimiter;
  private final String after;
  private final int size;
  private final List<String> commonPrefixes = new ArrayList<>();
  private int count;
  private boolean truncated;

  /** The last key or common prefix on the page. */
  private String last = "";

  /** Each of the three texts may be empty. */
  public KeyPage(String prefix, String delimiter, String after, int size) {
    this.prefix = prefix;
    this.delimiter = delimiter;
    this.after = after;
    this.size = size;
  }

  /** Fills the page from a bucket, and gives its objects. Call it under the store's lock. */
  public List<StoredObject> fill(Bucket bucket) throws IOException {
    List<StoredObject> objects = new ArrayList<>();
    boolean fromPrefix = ObjectKeys.compare(prefix, after) > 0;
    for (String key : bucket.objects().keys().tailSet(fromPrefix ? prefix : after, fromPrefix)) {
      if (truncated || size == 0 || !key.startsWith(prefix)) {
        break;
      }
      if (admit(key)) {
        objects.add(Objects.requireNonNull(bucket.objects().find(key)));
      }
    }
    return objects;
  }

  /** Whether the next key gets an entry. It may fall under a common prefix, or off the page. */
  public boolean admit(String key) {
    int cut = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
    String name = cut < 0 ? key : key.substring(0, cut + delimiter.length());
    if (cut >= 0 && (name.equals(last) || ObjectKeys.compare(name, after) <= 0)) {
      return false;
    }
    if (count == size) {
      truncated = size > 0;
      return false;
    }
    count++;
    last = name;
    if (cut >= 0) {
      commonPrefixes.add(name);
    }
    return cut < 0;
  }

  public List<String> commonPrefixes() {
    return commonPrefixes;
  }

  public int size() {
    return size;
  }

  /** Keys and common prefixes together. */
  public int count() {
    return count;
  }

  public boolean isTruncated() {
    return truncated;
  }

  public String last() {
    return last;
  }

  /** The opaque token for the next page, or null on the last. */
  public @Nullable String nextToken() {
    return truncated ? Digests.hex(last.getBytes(UTF_8)) : null;
  }

  /** The key that a token leads on from, or null for text that is no token. */
  public static @Nullable String position(String token) {
    return token.length() % 2 == 0 && token.matches("[0-9a-f]*")
        ? new String(HexFormat.of().parseHex(token), UTF_8)
        : null;
  }
}
