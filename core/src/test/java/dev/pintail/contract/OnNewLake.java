package dev.pintail.contract;

import java.nio.file.Path;
import dev.pintail.testkit.TestCatalog;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a new lake. */
abstract class OnNewLake {
  @TempDir Path directory;
  TestLake test;

  TestCatalog catalog() { return TestCatalog.SQLITE; }

  @BeforeEach
  final void open() { test = new TestLake(catalog(), directory); }

  @AfterEach
  final void close() { test.close(); }
}
