package dev.pintail.contract;

import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new lake. */
abstract class OnNewLake {
  @TempDir Path directory;
  TestLake test;

  TestCatalog catalog() {
    return TestCatalog.SQLITE;
  }

  @BeforeEach
  final void open() {
    test = new TestLake(catalog(), directory);
  }

  @AfterEach
  final void close() {
    test.close();
  }
}
