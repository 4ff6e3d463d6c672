package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.value.DuckSql;
import dev.pintail.testkit.TestCatalog;

/** Two sessions on one new lake, which each has attached by itself. */
final class Rivals implements AutoCloseable {
  final ScratchLake ours = new ScratchLake(TestCatalog.SQLITE);
  private final Database database = new Database();
  private final Session theirs = database.connect();

  Rivals() {
    ours.run("USE lake");
    theirs
        .execute("ATTACH %s AS lake".formatted(DuckSql.literal("ducklake:" + ours.location)))
        .close();
    theirs.execute("USE lake").close();
  }

  /** Whether our transaction commits, after they have committed a statement while it was open. */
  boolean commitsBeside(String theirStatement, String... ourStatements) {
    return commitsBeside(theirStatement, () -> ours.run(ourStatements));
  }

  boolean commitsBeside(String theirStatement, Runnable ourWork) {
    ours.run("BEGIN");
    try {
      ourWork.run();
      theyRun(theirStatement);
    } catch (RuntimeException e) {
      ours.run("ROLLBACK");
      throw e;
    }
    try {
      ours.run("COMMIT");
      return true;
    } catch (LakeException e) {
      assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.CONFLICT);
      return false;
    }
  }

  void theyRun(String statement) {
    theirs.execute(statement).close();
  }

  String value(String query) {
    return ours.rows(query).get(0).get(0);
  }

  @Override
  public void close() {
    theirs.close();
    database.close();
    ours.close();
  }
}
