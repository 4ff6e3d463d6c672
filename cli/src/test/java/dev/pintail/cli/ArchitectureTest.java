package dev.pintail.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.pintail.cli.ProductModule.CLASSES;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A file's path tells what it may touch. The test is here because this module sees the others. */
class ArchitectureTest {
  /** Each may use only itself and those before it. */
  private static final List<List<String>> CORE_LAYERS =
      List.of(
          List.of("dev.pintail.model..", "dev.pintail.internal.value.."),
          List.of("dev.pintail.storage..", "dev.pintail.internal.storage.."),
          List.of("dev.pintail.internal.catalog.."),
          List.of("dev.pintail.scan..", "dev.pintail.internal.scan.."),
          List.of(
              "dev.pintail.transaction..",
              "dev.pintail.internal.transaction..",
              "dev.pintail.internal.commit.."),
          List.of("dev.pintail.maintenance..", "dev.pintail.internal.maintenance.."),
          List.of("dev.pintail", "dev.pintail.procedure..", "dev.pintail.internal.procedure.."));

  private static final DescribedPredicate<JavaClass> CORE =
      DescribedPredicate.describe(
          "are the core's", type -> ProductModule.of(type) == ProductModule.CORE);

  @ParameterizedTest
  @EnumSource
  void aModuleUsesOnlyThoseBelowIt(ProductModule module) {
    assertThat(usesOfOthers(module, used -> !module.mayUse().contains(ProductModule.of(used))))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aModuleUsesNoOthersInternals(ProductModule module) {
    assertThat(usesOfOthers(module, ProductModule::isInternal)).isEmpty();
  }

  @Test
  void whatIsNotInternalIsApi() {
    classes()
        .that()
        .resideOutsideOfPackage("..internal..")
        .and()
        .areTopLevelClasses()
        .and()
        .doNotHaveSimpleName("package-info")
        .and()
        // These share a connection's private state, which would otherwise have to be API.
        .haveNameNotMatching("dev.pintail.engine.query.(Calls|Loans?)")
        .should()
        .bePublic()
        .check(CLASSES);
  }

  @Test
  void theCoresLayersPointOneWay() {
    classes()
        .that(CORE)
        .should()
        .resideInAnyPackage(packages(CORE_LAYERS))
        .because("each package of the core has a layer")
        .check(CLASSES);
    for (int i = 1; i < CORE_LAYERS.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages(CORE_LAYERS.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(CORE_LAYERS.subList(i, i + 1)))
          .check(CLASSES);
    }
  }

  @Test
  void theCoreUsesADatabaseOnlyAsItsCatalog() {
    noClasses()
        .that(CORE)
        .and()
        .resideOutsideOfPackage("dev.pintail.internal.catalog..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.duckdb..", "org.sqlite..", "org.postgresql..", "org.apache.arrow..")
        .check(CLASSES);
  }

  @Test
  void theCoreIsToldTheTime() {
    noClasses()
        .that(CORE)
        .and()
        // These compare with the times of files on this machine.
        .resideOutsideOfPackages("..internal.storage..", "..catalog.embedded..")
        .and()
        .doNotHaveSimpleName("LakeConfig")
        .should()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(InstantSource.class, "system")
        .check(CLASSES);
  }

  @Test
  void oneClassReachesTheDriversPrivates() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.DriverInternals(\\$.*)?")
        .should()
        .callMethodWhere(target(nameMatching("setAccessible|trySetAccessible|privateLookupIn")))
        .check(CLASSES);
  }

  private static List<String> usesOfOthers(ProductModule module, Predicate<JavaClass> forbidden) {
    assertThat(module.classes()).isNotEmpty();
    return module.classes().stream()
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .filter(
            use -> {
              JavaClass used = use.getTargetClass().getBaseComponentType();
              return ProductModule.isOurs(used)
                  && ProductModule.of(used) != module
                  && forbidden.test(used);
            })
        .map(Dependency::getDescription)
        .toList();
  }

  private static String[] packages(List<List<String>> layers) {
    return layers.stream().flatMap(List::stream).toArray(String[]::new);
  }
}
