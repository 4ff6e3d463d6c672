package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A disk that takes no more bytes. A limit on the size of the writer's files stands in for it: the
 * kernel then fails the native writes of the engine and the catalog, and no privilege is needed.
 */
@Tag("slow")
class FullDiskTest {
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "DUCKDB"})
  void writesFailCleanlyAndWorkAgainWhenThereIsRoom(TestCatalog catalog, @TempDir Path directory)
      throws Exception {
    assumeTrue(Files.isExecutable(PRLIMIT), "needs Linux's prlimit");
    Site site = Site.local(catalog, directory);
    try (WriterProcess writer = new WriterProcess(directory);
        CheckedLake lake = new CheckedLake(site)) {
      for (Operation operation :
          List.of(Operation.INSERT_INLINED, Operation.INSERT_FILE, Operation.MERGE)) {
        Step step = lake.prepare(operation);
        // Only one process at a time can have a DuckDB file open.
        lake.detach();
        writer.run(site.attachSql());
        // First nothing fits, and then a small Parquet file does but a page of the catalog may not.
        limitFileSize(writer, "64");
        Optional<LakeException> failure = CheckedLake.attempt(step, writer);
        assertThat(failure.map(LakeException::code).orElseThrow())
            .as(failure.get().getMessage())
            .isEqualTo(ErrorCode.STORAGE);
        limitFileSize(writer, "3000");
        failure = CheckedLake.attempt(step, writer);
        limitFileSize(writer, "unlimited");
        if (failure.isPresent()) {
          assertThat(failure.get().code())
              .as(failure.get().getMessage())
              .isEqualTo(ErrorCode.STORAGE);
          writer.run(step.statements());
        }
        writer.run("USE memory", "DETACH lake");
        lake.attach();
        lake.check(step, Optional.empty());
      }
      lake.audit();
    }
  }

  private static void limitFileSize(WriterProcess writer, String bytes)
      throws IOException, InterruptedException {
    Process prlimit =
        new ProcessBuilder(PRLIMIT.toString(), "--pid=" + writer.pid(), "--fsize=" + bytes + ":")
            .start();
    assertThat(prlimit.waitFor()).isZero();
  }
}
