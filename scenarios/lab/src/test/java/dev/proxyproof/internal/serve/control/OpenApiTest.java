package dev.proxyproof.internal.serve.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.base.SourceLocation;
import dev.proxyproof.internal.document.Documents;
import dev.proxyproof.internal.document.Node;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  private final Node api;
  private final List<Operation> routes;

  OpenApiTest() throws IOException {
    api = Documents.parse(docs("openapi.yaml"), SourceLocation.named("openapi.yaml"));
    Object unused =
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ControlledLab.class},
            (self, method, arguments) -> {
              throw new AssertionError("listing routes asks no lab");
            });
    routes = ControlServer.operations((ControlledLab) unused, () -> false);
  }

  private static String docs(String name) throws IOException {
    return Files.readString(Needs.root().resolve("docs").resolve(name));
  }

  private static Map<String, Node> map(@Nullable Node node) {
    return ((Node.Mapping) Objects.requireNonNull(node)).values();
  }

  private Node resolve(String reference) {
    Node node = api;
    for (String step : reference.substring("#/".length()).split("/", -1)) {
      node = Objects.requireNonNull(node.get(step), reference);
    }
    return node;
  }

  private Set<String> parameters(Node operation) {
    Set<String> names = new TreeSet<>();
    if (operation.get("parameters") instanceof Node.Sequence list) {
      for (Node item : list.items()) {
        Node parameter = resolve(String.valueOf(((Node.Mapping) item).plain().get("$ref")));
        names.add(String.valueOf(((Node.Mapping) parameter).plain().get("name")));
      }
    }
    return names;
  }

  @Test
  void describesEachRouteWithItsParametersAndNoOther() {
    List<String> described = new ArrayList<>();
    map(api.get("paths"))
        .forEach(
            (path, methods) ->
                map(methods)
                    .forEach(
                        (method, operation) -> {
                          if (!method.equals("parameters")) {
                            described.add(
                                method.toUpperCase(Locale.ROOT)
                                    + " "
                                    + path
                                    + " "
                                    + parameters(operation));
                          }
                        }));

    assertThat(
            routes.stream()
                .map(r -> r.method() + " " + r.path() + " " + new TreeSet<>(r.parameters())))
        .containsExactlyInAnyOrderElementsOf(described);
  }

  @Test
  void everyReferenceLeadsSomewhere() throws IOException {
    assertThat(Pattern.compile("\"(#/[^\"]+)\"").matcher(docs("openapi.yaml")).results())
        .isNotEmpty()
        .allSatisfy(match -> assertThat(resolve(match.group(1))).isInstanceOf(Node.Mapping.class));
  }

  @Test
  void theManualNamesEveryPath() throws IOException {
    assertThat(docs("reference/control-api.md"))
        .contains(
            routes.stream()
                .map(r -> r.path().replace("{bucket}", "BUCKET").replace("{key}", "KEY") + "`")
                .toList());
  }
}
