package dev.proxyproof.internal.base;

import dev.proxyproof.error.BadInputException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A mistake in what the user gave. The message has the place, the cause and the next step. */
public final class BadInput extends BadInputException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable SourceLocation place;
  private final List<String> keys;

  public BadInput(String message) {
    this(null, List.of(), message);
  }

  public BadInput(SourceLocation place, String message) {
    this(place, List.of(), place + ": " + message);
  }

  private BadInput(@Nullable SourceLocation place, List<String> keys, String message) {
    super(message);
    this.place = place;
    this.keys = keys;
  }

  /**
   * For a record's constructor: blames the value under these keys or list indexes, whose line the
   * binder then adds.
   */
  public static BadInput under(List<String> keys, String message) {
    return new BadInput(null, List.copyOf(keys), message);
  }

  public static BadInput under(String key, String message) {
    return under(List.of(key), message);
  }

  /** This error with a location, looked up by its keys, unless it has one already. */
  public BadInput within(Function<List<String>, SourceLocation> locate) {
    return place != null ? this : new BadInput(locate.apply(keys), getMessage());
  }

  /** This error with its message changed, unless it has a location, and so is finished. */
  public BadInput reworded(UnaryOperator<String> change) {
    return place != null ? this : new BadInput(null, keys, change.apply(getMessage()));
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
