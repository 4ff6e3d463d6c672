package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pintail.Lake;
import dev.pintail.engine.Cursor;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Database;
import dev.pintail.sql.Result;
import dev.pintail.sql.Session;
import dev.pintail.sql.SqlStatement;
import dev.pintail.storage.CacheSettings;
import dev.pintail.testkit.TestS3;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Someone at a SQL prompt, with a database and a disk cache of their own. */
final class User implements AutoCloseable {
  private final Database database;
  private final Session session;

  User(Path cache) {
    this(cache, 1L << 30);
  }

  User(Path cache, long cacheBytes) {
    database = new Database(Lake::open, new CacheSettings(cache, cacheBytes));
    session = database.connect();
  }

  /** Gives access to the test store. */
  User withS3() {
    return run(TestS3.createSecretSql(TestS3.shared().port()));
  }

  /** Attaches a lake as {@code lake}, and uses it. */
  User attach(String location, Object dataPath) {
    return run(
        "ATTACH 'ducklake:%s' AS lake (DATA_PATH '%s'); USE lake".formatted(location, dataPath));
  }

  User run(String script) {
    SqlStatement.split(script).forEach(statement -> session.execute(statement, List.of()).close());
    return this;
  }

  /** Each row as its values, with a bar between them. */
  List<String> rows(String query) {
    try (Result result = session.execute(query)) {
      Cursor rows = result.rows().orElseThrow();
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= rows.columns().size(); i++) {
          values.add(rows.getText(i - 1));
        }
        lines.add(String.join("|", values));
      }
      return lines;
    }
  }

  String row(String query) {
    List<String> rows = rows(query);
    assertThat(rows).as(query).hasSize(1);
    return rows.get(0);
  }

  List<String> dataFiles(String table) {
    return rows(
        "SELECT data_file FROM ducklake_list_files('lake', '%s') ORDER BY 1".formatted(table));
  }

  LakeException fails(String script) {
    LakeException failure = catchThrowableOfType(LakeException.class, () -> run(script));
    assertThat(failure).as("the failure of %.200s", script).isNotNull();
    assertThat(failure.code()).as(failure.getMessage()).isNotEqualTo(ErrorCode.INTERNAL);
    return failure;
  }

  @Override
  public void close() {
    session.close();
    database.close();
  }
}
