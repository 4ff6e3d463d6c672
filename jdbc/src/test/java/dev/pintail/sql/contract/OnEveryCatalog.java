package dev.pintail.sql.contract;

import dev.pintail.testkit.TestCatalog;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test once for each catalog database. */
@ParameterizedClass
@EnumSource(TestCatalog.class)
abstract class OnEveryCatalog extends OnOneCatalog {
  @Parameter TestCatalog catalog;

  @Override
  TestCatalog catalog() {
    return catalog;
  }
}
