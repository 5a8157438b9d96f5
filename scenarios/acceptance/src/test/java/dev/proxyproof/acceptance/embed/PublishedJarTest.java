package dev.proxyproof.acceptance.embed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.testing.Command;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users are promised: one jar that brings nothing along, and a listed, documented API. */
class PublishedJarTest {
  private static List<String> classFiles() throws IOException {
    try (JarFile jar = new JarFile(Command.jar())) {
      return jar.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .sorted()
          .toList();
    }
  }

  @Test
  void everyClassIsInOurPackages() throws IOException {
    assertThat(classFiles()).anyMatch(name -> name.contains("/shaded/io/netty/"));
    assertThat(classFiles().stream().filter(name -> !name.startsWith("dev/proxyproof/"))).isEmpty();
  }

  @Test
  void thePublishedPomPullsInNothing() {
    assertThat(Path.of(Command.jar()).resolveSibling("published-pom.xml"))
        .content()
        .contains("<artifactId>proxyproof</artifactId>")
        .doesNotContain("<dependency>", "<parent>");
  }

  private static List<Class<?>> publicTypes() throws Exception {
    List<Class<?>> types = new ArrayList<>();
    for (String file : classFiles()) {
      if (file.matches("dev/proxyproof/(?!internal/)[^-]*")) {
        types.add(
            Class.forName(
                file.replace(".class", "").replace('/', '.'),
                false,
                PublishedJarTest.class.getClassLoader()));
      }
    }
    types.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
    types.sort(Comparator.comparing(Class::getName));
    return types;
  }

  @Test
  void theApiIsAsListed() throws Exception {
    StringBuilder api = new StringBuilder();
    for (Class<?> type : publicTypes()) {
      api.append(heading(type)).append('\n');
      Stream.<Member[]>of(
              type.getDeclaredConstructors(), type.getDeclaredFields(), type.getDeclaredMethods())
          .flatMap(Stream::of)
          .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
          .filter(member -> !member.isSynthetic() && (!type.isEnum() || member instanceof Field))
          .sorted(Comparator.comparing(Member::getName).thenComparing(PublishedJarTest::signature))
          .forEach(member -> api.append("  ").append(signature(member)).append('\n'));
    }
    Path found = Files.writeString(Path.of(Command.jar()).resolveSibling("api.txt"), api);

    assertThat(api).doesNotContain("internal.");
    assertThat(Needs.root().resolve("docs/api.txt"))
        .as("if the change is meant, copy %s to docs/", found)
        .hasContent(api.toString());
  }

  private static String heading(Class<?> type) {
    if (type.isEnum() || type.isAnnotation()) {
      return (type.isEnum() ? "enum " : "@interface ") + type.getName();
    }
    String supertypes =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            .filter(parent -> !parent.equals(Object.class))
            .map(parent -> " : " + brief(parent.getTypeName()))
            .collect(Collectors.joining());
    return type.toGenericString().replaceAll("public |static |abstract (?=interface)", "")
        + supertypes;
  }

  private static String signature(Member member) {
    if (member instanceof Field field) {
      return field.isEnumConstant() ? field.getName() : brief(field.toGenericString());
    }
    Executable method = (Executable) member;
    String text =
        method
            .toGenericString()
            .replace(
                member.getDeclaringClass().getName() + "." + member.getName() + "(",
                member.getName() + "(");
    return brief(method.isVarArgs() ? text.replace("[])", "...)") : text);
  }

  private static String brief(String text) {
    return text.replaceAll(
        "public |abstract |synchronized |\\b(java\\.lang|dev\\.proxyproof)\\.(?=[A-Z])", "");
  }

  @Test
  void allOfItHasJavadoc(@TempDir Path out) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-Xdoclint:all/protected",
                "-Werror",
                "-proc:none",
                "-implicit:none",
                "-encoding",
                "UTF-8",
                "-d",
                out.toString(),
                "-cp",
                System.getProperty("java.class.path")));
    for (Class<?> type : publicTypes()) {
      if (type.getEnclosingClass() == null) {
        String file = "src/main/java/" + type.getName().replace('.', '/') + ".java";
        arguments.add(
            Stream.of("proxy", "scenarios/lab", "scenarios/junit", "scenarios/testcontainers")
                .map(module -> Needs.root().resolve(module).resolve(file))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow()
                .toString());
      }
    }
    StringWriter said = new StringWriter();
    PrintWriter writer = new PrintWriter(said);

    int exit =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(writer, writer, arguments.toArray(String[]::new));

    assertThat(exit).as(said.toString()).isZero();
  }
}
