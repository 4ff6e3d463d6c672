package dev.pintail.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dependencies point one way. The test is here because this module sees all the others. */
class ArchitectureTest {
  /** Each may use only those before it. */
  private static final List<String> CORE =
      List.of(
          "dev.pintail.model..",
          "dev.pintail.storage..",
          "dev.pintail.catalog..",
          "dev.pintail.scan..",
          "dev.pintail.transaction..",
          "dev.pintail.maintenance..",
          "dev.pintail");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("test-classes") && !location.contains("/pintail/testkit/"))
          .importPackages("dev.pintail");

  @Test
  void corePackagesPointOneWay() {
    requireOrder(CORE);
  }

  @Test
  void modulesPointOneWay() {
    requireOrder(
        List.of(
            "dev.pintail.engine..",
            "dev.pintail.sql..",
            "dev.pintail.jdbc..",
            "dev.pintail.bridge..",
            "dev.pintail.cli.."));
    noClasses()
        .that()
        .resideInAnyPackage(array(CORE))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.pintail.engine..",
            "dev.pintail.sql..",
            "dev.pintail.jdbc..",
            "dev.pintail.bridge..",
            "dev.pintail.cli..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheCoreUsesTheCatalogPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackages(array(CORE))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.pintail.catalog..")
        .check(PRODUCT);
  }

  @Test
  void coreUsesADatabaseOnlyAsItsCatalog() {
    noClasses()
        .that()
        .resideInAnyPackage(array(CORE))
        .and()
        .resideOutsideOfPackage("dev.pintail.catalog..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.duckdb..", "org.sqlite..", "org.postgresql..", "org.apache.arrow..")
        .check(PRODUCT);
  }

  private static void requireOrder(List<String> packages) {
    for (int i = 0; i < packages.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAPackage(packages.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(array(packages.subList(i + 1, packages.size())))
          .check(PRODUCT);
    }
  }

  private static String[] array(List<String> packages) {
    return packages.toArray(String[]::new);
  }
}
