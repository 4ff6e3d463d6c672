package dev.pintail.sql.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** What a writer is told when COMMIT itself gives an error. */
class CommitInDoubtTest {
  @TempDir private Path directory;
  private Calls.Interceptor nextCommit = Calls.Interceptor.NONE;
  private boolean writing;

  @Test
  void closingTheLakeMeanwhileKeepsTheFiles() {
    Site site = Site.local(TestCatalog.POSTGRES, directory);
    try (CheckedLake lake = new CheckedLake(site);
        LocalWriter writer = LocalWriter.on(site, this::intercept)) {
      Step step = lake.prepare(Operation.INSERT_FILE);
      nextCommit =
          (call, real) -> {
            real.call();
            writer.lake().close();
            throw new SQLException("The connection was lost", "08006");
          };
      Optional<LakeException> failure = CheckedLake.attempt(step, writer);

      assertThat(lake.check(step, failure)).isTrue();
      assertThat(failure.map(LakeException::code)).contains(ErrorCode.COMMIT_UNKNOWN);
    }
  }

  @Test
  void aFailedSyncOfSqliteKeepsTheFiles() {
    Site site = Site.local(TestCatalog.SQLITE, directory);
    try (CheckedLake lake = new CheckedLake(site, this::intercept)) {
      Step step = lake.prepare(Operation.INSERT_FILE);
      nextCommit =
          (call, real) -> {
            throw new SQLiteException("disk I/O error", SQLiteErrorCode.SQLITE_IOERR_FSYNC);
          };
      Optional<LakeException> failure = CheckedLake.attempt(step, lake.session());

      assertThat(failure.map(LakeException::code)).contains(ErrorCode.COMMIT_UNKNOWN);
      assertThat(lake.session().lake().storage().list(site.dataPath())).hasSize(1);
      lake.check(step, failure);
    }
  }

  @Test
  void aChangeOfOptionsFailsOnlyIfItDidNotHappen() {
    String set = "CALL lake.set_option('parquet_compression', 'gzip')";
    String get = "SELECT value FROM lake.options() WHERE option_name = 'parquet_compression'";
    try (LocalWriter writer =
        LocalWriter.on(Site.local(TestCatalog.SQLITE, directory), this::intercept)) {
      nextCommit =
          (call, real) -> {
            throw new SQLException("before");
          };
      assertThatThrownBy(() -> writer.run(set)).hasMessageEndingWith("before");
      assertThat(writer.query(get)).isEmpty();

      nextCommit =
          (call, real) -> {
            real.call();
            throw new SQLException("after");
          };
      writer.run(set);
      assertThat(nextCommit).as("the fault has been met").isSameAs(Calls.Interceptor.NONE);
      assertThat(writer.query(get)).containsExactly("gzip");
    }
  }

  private Object intercept(Calls.Call call, Callable<Object> real) throws Exception {
    writing |= call.toCatalog() && call.changes();
    if (!writing || !call.commits()) {
      return real.call();
    }
    Calls.Interceptor fault = nextCommit;
    nextCommit = Calls.Interceptor.NONE;
    writing = false;
    return fault.around(call, real);
  }
}
