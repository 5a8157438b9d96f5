package dev.proxyproof.internal.binding;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.Durations;
import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fills public records from a document. Components carry {@link Key} and may be records, lists,
 * maps with string keys, enums, strings, numbers, booleans, durations, paths, {@code Object} (any
 * plain value), or a type with a static {@code parse(String)}. Constructors and {@code parse}
 * reject a value with {@link BadInput}. The binder adds the line, and masks any key or value in
 * single quotes that may be a secret.
 */
public final class Binder {

  /** Defaults are immutable and make up most of a scenario, so each is bound only once. */
  private static final Map<RecordComponent, Object> DEFAULTS = new ConcurrentHashMap<>();

  private static final Map<String, Boolean> FLAGS =
      Map.of("true", true, "yes", true, "on", true, "false", false, "no", false, "off", false);

  private final @Nullable Consumer<Node> onPath;

  private Binder(@Nullable Consumer<Node> onPath) {
    this.onPath = onPath;
  }

  public static <T extends Record> T bind(Node node, Class<T> type) {
    return type.cast(new Binder(null).value(node, type, ""));
  }

  /**
   * Visits the values that name files. A key called {@code file} may also be a header or a
   * variable, so only the types can tell.
   */
  public static void forEachPath(Node node, Class<? extends Record> type, Consumer<Node> visitor) {
    new Binder(visitor).value(node, type, "");
  }

  /** Binds YAML or JSON text; the empty string gives the record's defaults. */
  public static <T extends Record> T bind(String text, Class<T> type) {
    return bind(Documents.parse(text, SourceLocation.named("scenario")), type);
  }

  /** The key is the nearest one above the node that a record declares. Errors name it. */
  private Object value(Node node, Type type, String key) {
    try {
      if (type instanceof ParameterizedType generic) {
        Type[] arguments = generic.getActualTypeArguments();
        return generic.getRawType() == List.class
            ? list(node, arguments[0], key)
            : map(mapping(node, key), arguments[1], key);
      }
      Class<?> raw = (Class<?>) type;
      if (raw == Object.class) {
        return Objects.requireNonNullElse(node.plain(), "");
      }
      if (raw == Path.class && onPath != null) {
        onPath.accept(node);
      }
      return RecordKey.of(raw).isEmpty() ? scalar(node, raw, key) : record(node, raw, key);
    } catch (BadInput e) {
      throw e.reworded(message -> BindingErrors.withoutSecrets(message, node))
          .within(keys -> node.closest(keys).place());
    }
  }

  private List<Object> list(Node node, Type item, String key) {
    List<Object> list = new ArrayList<>();
    for (Node each : node instanceof Node.Sequence items ? items.items() : List.of(node)) {
      list.add(value(each, item, key));
    }
    return List.copyOf(list);
  }

  private Map<String, Object> map(Map<String, Node> values, Type item, String key) {
    Map<String, Object> map = new LinkedHashMap<>();
    values.forEach((name, node) -> map.put(name, value(node, item, key)));
    return Collections.unmodifiableMap(map);
  }

  private static Map<String, Node> mapping(Node node, String key) {
    if (node.isNull() || node instanceof Node.Mapping) {
      return node.values();
    }
    throw BindingErrors.wrongShape(key, "keys with values (key: value)", node);
  }

  private Object record(Node node, Class<?> type, String key) {
    Map<String, Node> given = mapping(expanded(node, type, key), key);
    // The user of a shorthand wrote the outer key, so errors name that one.
    String outer = node instanceof Node.Scalar ? key : null;
    rejectUnknown(given, type);
    List<RecordKey> components = RecordKey.of(type);
    Class<?>[] types = new Class<?>[components.size()];
    @Nullable Object[] arguments = new Object[components.size()];
    for (int i = 0; i < components.size(); i++) {
      types[i] = components.get(i).component().getType();
      arguments[i] = component(components.get(i), given, node.place(), outer);
    }
    try {
      return type.getConstructor(types).newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  private static Node expanded(Node node, Class<?> type, String key) {
    Shorthand shorthand = type.getAnnotation(Shorthand.class);
    if (shorthand != null && shorthand.list() && node instanceof Node.Sequence) {
      return Node.of(Map.of(shorthand.key(), node), node.place());
    }
    if (shorthand == null || node.isNull() || !(node instanceof Node.Scalar scalar)) {
      return node;
    }
    if (shorthand.off().isEmpty()) {
      return Node.of(Map.of(shorthand.key(), node), node.place());
    }
    if (!scalar.written().strip().equals(shorthand.off())) {
      throw BindingErrors.about(key, "unknown value; write '" + shorthand.off() + "' or give keys");
    }
    return Node.of(Map.of(shorthand.key(), false), node.place());
  }

  private static void rejectUnknown(Map<String, Node> given, Class<?> type) {
    for (Map.Entry<String, Node> entry : given.entrySet()) {
      String name = entry.getKey();
      if (!RecordKey.anyAccepts(type, name)) {
        throw BindingErrors.unknownKey(name, entry.getValue(), type);
      }
    }
  }

  private @Nullable Object component(
      RecordKey field, Map<String, Node> given, SourceLocation place, @Nullable String outer) {
    Key key = field.key();
    Node node = given.get(field.name());
    if (key.inline() || field.hasPrefix()) {
      Map<String, Node> own = new LinkedHashMap<>(given);
      own.keySet().removeIf(name -> !field.accepts(name));
      node = own.isEmpty() && !key.required() ? null : new Node.Mapping(place, own);
    }
    if (node == null || node.isNull()) {
      if (key.required()) {
        throw new BadInput("the key '" + field.name() + "' is missing. " + key.value());
      }
      if (key.otherwise().isEmpty()) {
        return key.optional() ? null : absent(field.component().getType());
      }
      return defaultOf(field.component(), key.otherwise(), place);
    }
    return value(node, field.type(), Objects.requireNonNullElse(outer, field.name()));
  }

  private Object defaultOf(RecordComponent component, String text, SourceLocation place) {
    Object known = DEFAULTS.get(component);
    if (known == null) {
      known =
          value(
              Node.of(text.equals("{}") ? Map.of() : text, place), component.getGenericType(), "");
      DEFAULTS.put(component, known);
    }
    return known;
  }

  private static @Nullable Object absent(Class<?> type) {
    if (type.isPrimitive()) {
      return java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(type, 1), 0);
    }
    return type == List.class ? List.of() : type == Map.class ? Map.of() : null;
  }

  private static Object scalar(Node node, Class<?> type, String key) {
    if (!(node instanceof Node.Scalar scalar)) {
      throw BindingErrors.wrongShape(key, "a single value", node);
    }
    if (type == String.class) {
      return scalar.written();
    }
    String text = scalar.written().strip();
    if (type.isEnum()) {
      return constant(text, type, key);
    }
    try {
      return switch (type.getSimpleName()) {
        case "boolean", "Boolean" -> flag(text, key);
        case "int", "Integer" -> (Object) Integer.parseInt(whole(text));
        case "long", "Long" -> (Object) Long.parseLong(whole(text));
        case "Duration" -> duration(text, key);
        case "Path" -> node.place().resolve(text);
        default -> type.getMethod("parse", String.class).invoke(null, text);
      };
    } catch (NumberFormatException e) {
      throw BindingErrors.about(key, "expected a whole number; write digits alone");
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  /** An enum that has {@code TRUE} and {@code FALSE} takes each spelling of a flag for them. */
  private static Object constant(String text, Class<?> type, String key) {
    String word = text.toLowerCase(Locale.ROOT);
    Object constant = EnumNames.find(type, word);
    if (constant == null && FLAGS.containsKey(word)) {
      constant = EnumNames.find(type, String.valueOf(FLAGS.get(word)));
    }
    if (constant == null) {
      throw BindingErrors.unknownValue(key, text, EnumNames.all(type));
    }
    return constant;
  }

  private static Duration duration(String text, String key) {
    try {
      return Durations.parse(text);
    } catch (BadInput e) {
      throw BindingErrors.about(key, e.getMessage());
    }
  }

  /** Some JSON writers give every number a fraction. */
  private static String whole(String number) {
    return number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
  }

  private static boolean flag(String text, String key) {
    Boolean flag = FLAGS.get(text.toLowerCase(Locale.ROOT));
    if (flag == null) {
      throw BindingErrors.about(key, "expected true or false; write one of them");
    }
    return flag;
  }

  private static RuntimeException unwrap(ReflectiveOperationException e) {
    return e instanceof InvocationTargetException && e.getCause() instanceof BadInput bad
        ? bad
        : new IllegalStateException(e);
  }
}
