package dev.proxyproof.internal.schema;

import dev.proxyproof.internal.base.EnumNames;
import dev.proxyproof.internal.binding.Binder;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.RecordKey;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.document.Json;
import dev.proxyproof.internal.scenario.Scenario;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes each record as {@link Binder} reads it. Checks that a constructor makes, such as the
 * form of a host pattern, are beyond it.
 */
public final class ScenarioSchema {
  private static final List<String> SCALAR = List.of("string", "number", "boolean", "null");
  private static final List<String> MAPPING = List.of("object", "null");

  private final Map<String, Object> definitions = new TreeMap<>();
  private final Map<String, Class<?>> owners = new HashMap<>();

  private ScenarioSchema() {}

  /** The schema's text, with a final line break. */
  public static String text() {
    return Json.writeIndented(new ScenarioSchema().file()) + "\n";
  }

  private Object file() {
    Map<String, @Nullable Object> overlay = reference(Scenario.class);
    Map<String, Object> keys = new LinkedHashMap<>();
    for (RecordKey field : RecordKey.of(Scenario.class)) {
      keys.put(field.name(), Map.of("$ref", "#/$defs/Scenario/properties/" + field.name()));
    }
    keys.put(
        "cases",
        Json.object(
            "description",
            "Variants by name, each laid over the rest: maps merge, lists replace.",
            "type",
            MAPPING,
            "propertyNames",
            Map.of("pattern", "^[^/\\\\ .+-][^/\\\\]{0,99}$"),
            "additionalProperties",
            overlay));
    return Json.object(
        "$schema",
        "https://json-schema.org/draft/2020-12/schema",
        "title",
        "proxyproof scenario",
        "type",
        MAPPING,
        "properties",
        keys,
        "additionalProperties",
        false,
        // With cases, a required key may come from either side of the overlay.
        "if",
        Map.of("required", List.of("cases")),
        "else",
        RequiredKeys.of(Scenario.class),
        "$defs",
        definitions);
  }

  private Map<String, @Nullable Object> value(Type type) {
    if (!(type instanceof ParameterizedType generic)) {
      Class<?> raw = (Class<?>) type;
      return raw == Object.class ? Json.object() : reference(raw);
    }
    Type[] arguments = generic.getActualTypeArguments();
    if (generic.getRawType() != List.class) {
      return Json.object("type", MAPPING, "additionalProperties", value(arguments[1]));
    }
    // An overlay replaces a list, so its items are always whole. One item may stand for the list.
    Map<String, @Nullable Object> item = value(arguments[0]);
    item.putAll(RequiredKeys.of(arguments[0]));
    return Json.object("if", Map.of("type", "array"), "then", Map.of("items", item), "else", item);
  }

  private Map<String, @Nullable Object> reference(Class<?> type) {
    boolean named = type.isEnum() || !RecordKey.of(type).isEmpty();
    String name =
        named
            ? type.getName().substring(type.getPackageName().length() + 1).replace('$', '.')
            : scalarName(type);
    Class<?> owner = owners.putIfAbsent(name, type);
    if (owner == null) {
      definitions.put(name, type.isEnum() ? choice(type) : named ? record(type) : scalar(name));
    } else if (named && owner != type) {
      throw new IllegalStateException(owner + " and " + type + " need different names");
    }
    return Json.object("$ref", "#/$defs/" + name);
  }

  private Object record(Class<?> type) {
    Map<String, Object> keys = new LinkedHashMap<>();
    Map<String, Object> prefixed = new LinkedHashMap<>();
    for (RecordKey field : RecordKey.flattened(type)) {
      Key key = field.key();
      Map<String, @Nullable Object> property = Json.object("description", key.value());
      if (field.hasPrefix()) {
        property.putAll(value(((ParameterizedType) field.type()).getActualTypeArguments()[1]));
        prefixed.put("^" + key.prefix().replaceAll("[^\\w/-]", "\\\\$0"), property);
      } else {
        if (!key.otherwise().isEmpty()) {
          property.put("default", defaultValue(key.otherwise(), field.component().getType()));
        }
        property.putAll(value(field.type()));
        keys.put(field.name(), property);
      }
    }
    Map<String, @Nullable Object> schema = Json.object("type", MAPPING, "properties", keys);
    if (!prefixed.isEmpty()) {
      schema.put("patternProperties", prefixed);
    }
    schema.put("additionalProperties", false);
    Shorthand shorthand = type.getAnnotation(Shorthand.class);
    if (shorthand != null) {
      Object single =
          shorthand.off().isEmpty() ? keys.get(shorthand.key()) : Map.of("const", shorthand.off());
      Stream<String> shapes = shorthand.list() ? Stream.of("object", "array") : Stream.of("object");
      schema.put("type", Stream.concat(shapes, SCALAR.stream()).toList());
      schema.putAll(Json.object("if", Map.of("type", MAPPING), "else", single));
    }
    return schema;
  }

  private static Object defaultValue(String text, Class<?> type) {
    if (text.equals("{}")) {
      return Map.of();
    }
    return switch (type.isEnum() && text.matches("true|false") ? "flag" : scalarName(type)) {
      case "flag" -> (Object) Boolean.parseBoolean(text);
      case "integer" -> (Object) Long.parseLong(text);
      default -> text;
    };
  }

  private static String scalarName(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "boolean", "Boolean" -> "flag";
      case "int", "Integer", "long", "Long" -> "integer";
      case "Duration" -> "duration";
      default -> "text";
    };
  }

  private static Object scalar(String name) {
    return switch (name) {
      case "flag" -> typed("boolean", anyCase(List.of("true", "false", "yes", "no", "on", "off")));
      case "integer" -> typed("integer", "^\\s*[+-]?\\d+\\s*$");
      case "duration" -> typed("number", "^\\s*(\\d{1,9}(\\.\\d+)? *(ms|s|m|h|d|$) *)+\\s*$");
      default -> Map.of("type", SCALAR);
    };
  }

  /** The binder reads a value's text, so a quoted one is as good as a typed one. */
  private static Object typed(String type, String pattern) {
    return Json.object("type", List.of(type, "string", "null"), "pattern", pattern);
  }

  /** Editors offer the words of the enum; the pattern admits their other spellings. */
  private static Object choice(Class<?> type) {
    List<String> words = EnumNames.all(type);
    Object spelled = Json.object("type", List.of("string", "null"), "pattern", anyCase(words));
    if (!words.contains("true")) {
      return Map.of("anyOf", List.of(Map.of("enum", words), spelled));
    }
    List<String> others = words.stream().filter(word -> !word.matches("true|false")).toList();
    return Map.of("anyOf", List.of(scalar("flag"), Map.of("enum", others), spelled));
  }

  private static String anyCase(List<String> words) {
    String either =
        Pattern.compile("[a-z]")
            .matcher(String.join("|", words))
            .replaceAll(letter -> "[$0" + letter.group().toUpperCase(Locale.ROOT) + "]");
    return "^\\s*(" + either + ")\\s*$";
  }
}
