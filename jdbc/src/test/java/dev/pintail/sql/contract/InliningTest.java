package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class InliningTest extends OnEveryCatalog {
  @Test
  void smallChangesStayInTheCatalogUntilFlushed() {
    run(
        "CREATE TABLE notes AS SELECT range AS n FROM range(10); UPDATE notes SET n = 50 WHERE n ="
            + " 5; DELETE FROM notes WHERE n < 4");
    assertThat(files()).isEmpty();
    List<String> rows = rows("SELECT rowid, snapshot_id, n FROM notes ORDER BY n");
    expect("SELECT schema_name, table_name FROM ducklake_flush_inlined_data('lake')", "main|notes");
    reopen();
    assertThat(
            rows(
                "SELECT rowid, snapshot_id, n FROM notes WHERE filename LIKE '%.parquet' ORDER BY"
                    + " n"))
        .hasSize(6)
        .isEqualTo(rows);
    long flushed = snapshot();
    expect("CALL ducklake_flush_inlined_data('lake')");
    assertThat(snapshot()).isEqualTo(flushed);
  }

  @Test
  void limitDecidesForInsertsAndDeletes() {
    run("CREATE TABLE notes AS SELECT range AS n FROM range(11); DELETE FROM notes WHERE n < 2");
    assertThat(files()).hasSize(1);
    reopen("DATA_INLINING_ROW_LIMIT 1");
    run("DELETE FROM notes WHERE n > 8");
    assertThat(files()).hasSize(2);
    expect("SELECT min(n), max(n), count(*) FROM notes", "2|8|7");
  }
}
