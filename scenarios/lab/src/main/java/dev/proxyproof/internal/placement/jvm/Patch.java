package dev.proxyproof.internal.placement.jvm;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call to the lab, inserted into a class of the JDK or of a library.
 *
 * @param owner a class's internal name; a leading slash makes it a suffix, to match shaded copies
 * @param member a method's or field's name, then the start of its descriptor
 * @param required whether traffic could go unseen if the class lacks this member
 */
record Patch(String owner, String member, Kind kind, boolean required, Advice advice) {
  enum Kind {
    /** On entry. The advice may replace arguments of the JDK's types. */
    BEFORE,
    /** On entry. If the advice returns a value, the method returns it and skips its body. */
    INSTEAD,
    /** On return. The advice gets the result as argument 1, and may replace it. */
    RESULT,
    /** Likewise for each read of a static field within its own class. */
    READ,
    /** At the end of a constructor. The advice gets the new object alone. */
    BUILT
  }

  @FunctionalInterface
  interface Advice {
    @Nullable Object apply(JvmCapture capture, Call call) throws IOException;
  }

  /** The receiver, or null, at index 0, and then the arguments. */
  static final class Call {
    private final @Nullable Object[] values;

    Call(@Nullable Object[] values) {
      this.values = values;
    }

    @Nullable Object get(int index) {
      return values[index];
    }

    <T> T get(int index, Class<T> type) {
      return type.cast(Objects.requireNonNull(values[index]));
    }

    @SuppressWarnings("unchecked")
    Map<String, String> variables(int index) {
      return get(index, Map.class);
    }

    void set(int index, @Nullable Object value) {
      values[index] = value;
    }
  }

  boolean isIn(String className) {
    return owner.charAt(0) == '/' ? className.endsWith(owner) : className.equals(owner);
  }

  boolean isAt(String name, String descriptor) {
    return (name + descriptor).startsWith(member);
  }
}
