package dev.pintail.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files that are older than their table's columns, or than its oldest snapshot. */
class OldFilesTest {
  private final ScratchLake lake = new ScratchLake(TestCatalog.SQLITE);

  @BeforeEach
  void writeAFileAtVersion2() {
    lake.inlineUpTo(0);
    lake.run(
        "USE lake",
        "CREATE TABLE t (k INTEGER, s STRUCT(a INTEGER))",
        "INSERT INTO t VALUES (1, {'a': 1}), (2, NULL)");
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void aFieldOfAnAddedStructIsNull() {
    lake.run("ALTER TABLE t ADD COLUMN d STRUCT(a INTEGER)");
    assertThat(lake.rows("SELECT count(*), count(d.a) FROM t")).containsExactly(List.of("2", "0"));
  }

  @Test
  void aNullStructDoesNotTakeTheDefaultOfAnAddedField() {
    lake.run("ALTER TABLE t ADD COLUMN s.f INTEGER DEFAULT 7");
    assertThat(lake.rows("SELECT k FROM t WHERE s.f = 7")).containsExactly(List.of("1"));
  }

  @Test
  void aFeedAcrossAnExpiredSnapshotIsRefused() {
    lake.run("INSERT INTO t VALUES (3, NULL)", "INSERT INTO t VALUES (4, NULL)");
    lake.run("CALL ducklake_expire_snapshots('lake', versions => [3])");
    assertFeedRefused(2, 4);
    assertThat(lake.rows("SELECT k FROM table_changes('t', 4, 4)")).containsExactly(List.of("4"));
  }

  @Test
  void aFeedOfDeletesWhoseFileHasExpiredIsRefused() {
    lake.run("DELETE FROM t");
    assertThat(lake.rows("FROM table_changes('t', 3, 3)")).hasSize(2);
    lake.run("CALL ducklake_expire_snapshots('lake', versions => [2])");
    assertFeedRefused(3, 3);
  }

  private void assertFeedRefused(int first, int last) {
    assertThatThrownBy(() -> lake.rows("FROM table_changes('t', %d, %d)".formatted(first, last)))
        .isInstanceOfSatisfying(
            LakeException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SNAPSHOT_NOT_FOUND));
  }
}
