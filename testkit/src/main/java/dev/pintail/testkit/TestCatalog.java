package dev.pintail.testkit;

import java.nio.file.Path;

/** The catalog databases that contract tests run on. */
public enum TestCatalog {
  SQLITE,
  POSTGRES,
  DUCKDB;

  /** The location of a new, empty catalog: what follows {@code ducklake:} in ATTACH. */
  public String newLocation(Path directory) {
    return switch (this) {
      case SQLITE -> "sqlite:" + directory.resolve("lake.sqlite");
      case DUCKDB -> directory.resolve("lake.ducklake").toString();
      case POSTGRES -> TestPostgres.shared().location(TestPostgres.shared().newDatabase());
    };
  }
}
