package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.Lake;
import dev.pintail.model.LakeOption;
import dev.pintail.model.TableName;
import dev.pintail.transaction.Transaction;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A small insert starts from what was last seen, which another writer may have changed. */
class FreshnessTest extends OnEveryCatalog {
  private static final TableName TIDES = TableName.of("tides");

  @BeforeEach
  void insertOnce() {
    run("CREATE TABLE tides (metres INT NOT NULL, port VARCHAR DEFAULT 'Hull')");
    run("INSERT INTO tides (metres) VALUES (1)");
  }

  @Test
  void insertGoesToTheTableThatNowHasTheName() {
    elsewhere(other -> other.objects().rename(other.table(TIDES), "old_tides"));
    client.fails("INSERT INTO tides (metres) VALUES (2)", "42704", "tides");
    elsewhere(other -> other.objects().rename(other.table(TableName.of("old_tides")), "ebbs"));
    run("INSERT INTO ebbs (metres) VALUES (3)");
    expect("SELECT metres, rowid FROM ebbs", "1|0", "3|1");
  }

  @Test
  void insertSeesChangedColumns() {
    elsewhere(other -> other.alter(TIDES).dropNotNull("metres"));
    run("INSERT INTO tides VALUES (NULL, 'Leith')");
    elsewhere(other -> other.alter(TIDES).setNotNull("port", (plan, column) -> false));
    client.fails("INSERT INTO tides VALUES (2, NULL)", "23000", "port");
    expect("FROM tides", "1|Hull", "null|Leith");
  }

  @Test
  void insertSeesChangedOptions() {
    elsewhere(other -> other.setOption(LakeOption.DATA_INLINING_ROW_LIMIT, "0"));
    run("INSERT INTO tides (metres) VALUES (2)");
    elsewhere(other -> other.setOption(LakeOption.REQUIRE_COMMIT_MESSAGE, "true"));
    client.fails("INSERT INTO tides (metres) VALUES (3)", "23000", "commit message");
    expect("SELECT metres FROM tides WHERE filename LIKE '%.parquet'", "2");
    assertThat(files()).hasSize(1);
  }

  private void elsewhere(Consumer<Transaction> change) {
    try (Lake other = Lake.open(location)) {
      other.transact(change);
    }
  }
}
