package dev.proxyproof.acceptance;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.proxyproof.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** The modules, the layers within them, and what each may depend on. */
class LayoutTest {
  private static final Pattern OWN_MODULE =
      Pattern.compile("<artifactId>proxyproof-(\\w+)</artifactId>");

  private static final String INTERNAL = "dev.proxyproof.internal.";

  /**
   * A Maven module whose classes go into the jar.
   *
   * @param uses the modules that its POM names
   */
  private record JarModule(
      String folder, List<String> uses, DescribedPredicate<JavaClass> classes) {
    String name() {
      return folder.substring(folder.indexOf('/') + 1);
    }

    @Override
    public String toString() {
      return folder;
    }
  }

  private static final List<JarModule> MODULES =
      List.of(
          new JarModule(
              "proxy/core",
              List.of(),
              internal("base binding document http journal net policy tls")
                  .or(resideInAnyPackage("dev.proxyproof.error", "dev.proxyproof.journal"))),
          new JarModule("proxy/engine", List.of("core"), internal("engine")),
          new JarModule("simulator", List.of("core"), internal("simulator")),
          new JarModule(
              "scenarios/model",
              List.of("simulator"),
              internal("check networks openshift scenario schema")),
          new JarModule(
              "scenarios/verdict",
              List.of("model"),
              internal("fetches explain verdict report learn")),
          new JarModule(
              "scenarios/lab",
              List.of("verdict", "engine"),
              internal("lab placement workload serve probe run diagnose matrix")),
          new JarModule(
              "scenarios/api",
              List.of("lab"),
              internal("embed").or(resideInAPackage("dev.proxyproof"))),
          new JarModule(
              "scenarios/junit",
              List.of("api"),
              internal("junit").or(resideInAPackage("dev.proxyproof.junit"))),
          new JarModule(
              "scenarios/testcontainers",
              List.of("api"),
              resideInAPackage("dev.proxyproof.testcontainers")),
          new JarModule("scenarios/cli", List.of("lab"), internal("cli")));

  private static JavaClasses classes;

  @BeforeAll
  static void importOurClasses() throws IOException {
    try (JarFile jar = new JarFile(System.getProperty("proxyproof.jar"))) {
      classes =
          new ClassFileImporter()
              .withImportOption(location -> !location.contains("/internal/shaded/"))
              .importJar(jar);
    }
  }

  /** Maven lets a module's code see only what its POM names. */
  @ParameterizedTest
  @FieldSource("MODULES")
  void aPomNamesOnlyTheModulesBelowIt(JarModule module) throws IOException {
    String pom = Files.readString(Needs.root().resolve(module.folder()).resolve("pom.xml"));

    List<String> named =
        OWN_MODULE
            .matcher(pom.substring(pom.indexOf("<dependencies>")))
            .results()
            .map(match -> match.group(1))
            .filter(name -> !name.equals("testing"))
            .toList();

    assertThat(named).isEqualTo(module.uses());
  }

  @Test
  void everyClassIsInAModuleAndUsesOnlyTheModulesBelowIt() {
    LayeredArchitecture modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (JarModule module : MODULES) {
      modules = modules.layer(module.name()).definedBy(module.classes());
    }
    for (JarModule module : MODULES) {
      modules =
          modules
              .whereLayer(module.name())
              .mayOnlyAccessLayers(withAllBelow(module).toArray(String[]::new));
    }

    modules.ensureAllClassesAreContainedInArchitecture().check(classes);
  }

  @Test
  void theVerdictsPackagesAreLayered() {
    lowestFirst("fetches", "explain", "verdict", "report learn").check(classes);
  }

  /** An image's lab runs in a container, so that workload drives it through the control API. */
  @Test
  void theLabsPackagesAreLayered() {
    lowestFirst("lab", "placement", "workload", "serve probe run", "diagnose", "matrix")
        .ignoreDependency(internal("workload.image"), withNested("serve.control.ControlClient"))
        .check(classes);
  }

  /** ApiAccess is how the adapters get past the public types, so it has to name them. */
  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(withNested("embed.ApiAccess"), resideInAPackage("dev.proxyproof"))
        .check(classes);
  }

  @Test
  void coreAndSimulatorsKnowNoSockets() {
    DescribedPredicate<JavaClass> sockets =
        resideInAnyPackage(
                "..io.netty.channel..",
                "..io.netty.bootstrap..",
                "java.net.http..",
                "com.sun.net.httpserver..")
            .or(
                nameMatching(
                    "javax?\\.(net|net\\.ssl|nio\\.channels)\\.\\w*(Socket|SocketFactory|SocketChannel|DatagramChannel|URLConnection)"));

    noClasses()
        .that(module("core").classes().or(module("simulator").classes()))
        .and()
        .resideOutsideOfPackage(INTERNAL + "simulator.dns")
        .should()
        .dependOnClassesThat(sockets)
        .check(classes);
  }

  @Test
  void noTwoClassesShareASimpleName() {
    Map<String, List<JavaClass>> byName =
        classes.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .collect(groupingBy(JavaClass::getSimpleName));

    assertThat(byName.values()).isNotEmpty().filteredOn(same -> same.size() > 1).isEmpty();
  }

  @Test
  void noModuleHoldsOverThirtyPercentOfTheMainCode() throws IOException {
    Map<String, Long> lines = new TreeMap<>();
    for (JarModule module : MODULES) {
      lines.put(module.folder(), mainLines(module));
    }
    long total = lines.values().stream().mapToLong(Long::longValue).sum();

    assertThat(lines)
        .allSatisfy(
            (folder, count) ->
                assertThat(100.0 * count / total)
                    .as("%s, with %d of %d lines", folder, count, total)
                    .isPositive()
                    .isLessThanOrEqualTo(30));
  }

  private static long mainLines(JarModule module) throws IOException {
    long lines = 0;
    try (Stream<Path> files =
        Files.walk(Needs.root().resolve(module.folder()).resolve("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        lines += Files.readAllLines(file).size();
      }
    }
    return lines;
  }

  /** Each layer is a list of internal packages, and may use only the layers before it. */
  private static LayeredArchitecture lowestFirst(String... layers) {
    LayeredArchitecture architecture = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (int i = 0; i < layers.length; i++) {
      architecture =
          architecture
              .layer(layers[i])
              .definedBy(internal(layers[i]))
              .whereLayer(layers[i])
              .mayOnlyAccessLayers(Arrays.copyOf(layers, i + 1));
    }
    return architecture;
  }

  private static Stream<String> withAllBelow(JarModule module) {
    return Stream.concat(
            Stream.of(module.name()),
            module.uses().stream().flatMap(name -> withAllBelow(module(name))))
        .distinct();
  }

  private static JarModule module(String name) {
    return MODULES.stream().filter(module -> module.name().equals(name)).findFirst().orElseThrow();
  }

  /** The classes in or under these internal packages, which are separated by spaces. */
  private static DescribedPredicate<JavaClass> internal(String packages) {
    return resideInAnyPackage(
        Stream.of(packages.split(" ")).map(name -> INTERNAL + name + "..").toArray(String[]::new));
  }

  private static DescribedPredicate<JavaClass> withNested(String internalClass) {
    return nameMatching(Pattern.quote(INTERNAL + internalClass) + "(\\$.*)?").forSubtype();
  }
}
