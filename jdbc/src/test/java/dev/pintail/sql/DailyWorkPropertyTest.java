package dev.pintail.sql;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.FormatMethod;
import dev.pintail.storage.LocalFile;
import dev.pintail.testkit.history.HistoryRunner;
import dev.pintail.testkit.history.LakeUnderTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Copies, compares, reverts and restores the lakes that random histories leave. Time travel, which
 * the history has just checked against its model, says what is right. {@code -Dhistory.first} and
 * {@code -Dhistory.seeds} choose the seeds.
 */
class DailyWorkPropertyTest {
  private static final int TRIES = 5;
  private static final String URL = "jdbc:pintail:memory:daily_work";

  private Connection connection;
  private Random random;
  private List<Long> snapshots;

  /** A table at a snapshot. */
  private record Version(String table, long snapshot) {
    String sql() {
      return "%s AT (VERSION => %d)".formatted(table, snapshot);
    }
  }

  static LongStream seeds() {
    long first = Long.getLong("history.first", 102);
    return LongStream.range(first, first + Long.getLong("history.seeds", 1));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void allAgreeWithTimeTravel(long seed, @TempDir Path directory) throws SQLException, IOException {
    Path original = Files.createDirectory(directory.resolve("original"));
    String location = RandomHistoryTest.catalogFor(seed).newLocation(original);
    String copy = RandomHistoryTest.catalogFor(seed / 3 + seed + 1).newLocation(directory);
    random = new Random(seed);
    try (Connection opened = DriverManager.getConnection(URL)) {
      connection = opened;
      HistoryRunner.run(
          new LakeUnderTest(
              location,
              original.resolve("data").toString(),
              List.of("SET threads = 1"),
              client -> DriverManager.getConnection(URL)),
          seed);
      rows("ATTACH 'ducklake:%s' AS lake", location);
      rows("USE lake");
      assertThat(rows("FROM verify()")).isEmpty();
      snapshots = rows("SELECT snapshot_id FROM snapshots()").stream().map(Long::valueOf).toList();
      Map<Version, List<String>> past = past();

      rows("CALL copy('%s', data_path => '%s')", copy, directory.resolve("data"));
      for (String statement :
          List.of(
              "USE memory", "DETACH lake", "ATTACH 'ducklake:" + copy + "' AS lake", "USE lake")) {
        rows("%s", statement);
      }
      LocalFile.deleteScratch(original);
      assertThat(past()).isEqualTo(past);

      List<Version> versions = List.copyOf(past.keySet());
      for (int i = 0; i < TRIES && !versions.isEmpty(); i++) {
        Version one = pick(versions);
        checkDiff(
            one, pick(versions.stream().filter(other -> other.table.equals(one.table)).toList()));
        checkCounts(one);
        checkRevert(pick(versions));
      }
      for (int i = 0; i < TRIES && !versions.isEmpty(); i++) {
        checkRestore(pick(versions));
      }
      rows("CALL maintain()");
      assertThat(past()).isEqualTo(past);
      checkExpiry();
    }
  }

  private Map<Version, List<String>> past() throws SQLException {
    Map<Version, List<String>> past = new LinkedHashMap<>();
    for (long snapshot : snapshots) {
      for (String table : tablesAt(snapshot)) {
        Version version = new Version(table, snapshot);
        past.put(
            version, rows("SELECT rowid, COLUMNS(*)::VARCHAR FROM %s ORDER BY ALL", version.sql()));
      }
    }
    return past;
  }

  private void checkDiff(Version from, Version to) throws SQLException {
    String diff = "diff('%s', %d, %d)".formatted(from.table, from.snapshot, to.snapshot);
    String side =
        "SELECT * EXCLUDE (rowid, change_type) FROM " + diff + " WHERE change_type IN (%s)";
    String added = side.formatted("'insert', 'update_postimage'");
    String removed = side.formatted("'delete', 'update_preimage'");
    if (hasSameColumns(from, to)) {
      assertThat(sorted(added))
          .as(diff)
          .isEqualTo(sorted("FROM %s EXCEPT ALL FROM %s".formatted(to.sql(), from.sql())));
      assertThat(sorted(removed))
          .as(diff)
          .isEqualTo(sorted("FROM %s EXCEPT ALL FROM %s".formatted(from.sql(), to.sql())));
    } else {
      String keys = "SELECT k FROM (%s) UNION ALL SELECT k FROM %s";
      assertThat(sorted(keys.formatted(added, from.sql())))
          .as(diff)
          .isEqualTo(sorted(keys.formatted(removed, to.sql())));
    }
  }

  private void checkCounts(Version version) throws SQLException {
    if (snapshots.contains(version.snapshot - 1)) {
      assertThat(
              rows(
                  """
                  SELECT coalesce(sum(c.rows_inserted), 0), coalesce(sum(c.rows_updated), 0), coalesce(sum(c.rows_deleted), 0)
                  FROM (SELECT unnest(changes) AS c FROM log() WHERE snapshot_id = %d) WHERE c.name = 'main.%s'
                  """,
                  version.snapshot, version.table))
          .as("the log of %s", version)
          .isEqualTo(
              rows(
                  """
                  SELECT count(*) FILTER (change_type = 'insert'), count(*) FILTER (change_type = 'update_postimage'),
                    count(*) FILTER (change_type = 'delete') FROM table_changes('%s', %d, %2$d)
                  """,
                  version.table, version.snapshot));
    }
  }

  /** A three-way merge by row id. */
  private void checkRevert(Version after) throws SQLException {
    Version before = new Version(after.table, after.snapshot - 1);
    Version now = new Version(after.table, snapshots.get(snapshots.size() - 1));
    if (!snapshots.contains(before.snapshot)
        || !hasSameColumns(before, now)
        || !hasSameColumns(after, now)) {
      return;
    }
    Map<String, String> earlier = byRowId(before.sql());
    Map<String, String> later = byRowId(after.sql());
    Map<String, String> merged = byRowId(now.sql());
    boolean clash = false;
    for (String id :
        Stream.concat(earlier.keySet().stream(), later.keySet().stream()).distinct().toList()) {
      if (!Objects.equals(earlier.get(id), later.get(id))) {
        clash |=
            !Objects.equals(merged.get(id), earlier.get(id))
                && !Objects.equals(merged.get(id), later.get(id));
        merged.compute(id, (key, present) -> earlier.get(id));
      }
    }
    rows("BEGIN");
    try {
      rows("CALL revert(%d)", after.snapshot);
      assertThat(clash).as("a clash in %s", after).isFalse();
      assertThat(byRowId(after.table)).as("%s reverted", after).isEqualTo(merged);
    } catch (SQLException refusal) {
      if (refusal.getMessage().contains("rows in \"main." + after.table + "\"")) {
        assertThat(clash).as(refusal.getMessage()).isTrue();
      } else if (refusal.getMessage().contains("changed no rows")) {
        assertThat(later).isEqualTo(earlier);
      } else {
        // Another table of the snapshot may stand in the way.
        assertThat(refusal.getMessage()).contains("Cannot revert");
      }
    } finally {
      rows("ROLLBACK");
    }
  }

  private void checkRestore(Version version) throws SQLException {
    rows("CALL restore_table('%s', version => %d)", version.table, version.snapshot);
    assertThat(sorted("FROM " + version.table))
        .as("%s restored", version)
        .isEqualTo(sorted("FROM " + version.sql()));
    assertThat(columns(version.table)).isEqualTo(columns(version.sql()));
    assertThat(rows("SELECT rowid FROM %s", version.table)).doesNotHaveDuplicates();
  }

  private void checkExpiry() throws SQLException {
    Map<String, Map<String, String>> tables = new HashMap<>();
    for (String table : rows("SHOW TABLES")) {
      tables.put(table, byRowId(table));
    }
    rows("CALL set_option('expire_older_than', '0s')");
    rows("CALL set_option('delete_older_than', '0s')");
    rows("CALL maintain()");
    assertThat(rows("FROM verify()")).isEmpty();
    for (String table : tables.keySet()) {
      assertThat(byRowId(table)).as("%s after expiry", table).isEqualTo(tables.get(table));
    }
  }

  /** Whether the two are one table, whose columns were not touched in between. */
  private boolean hasSameColumns(Version one, Version other) throws SQLException {
    String definition =
        """
        SELECT t.table_id, c.column_id, c.begin_snapshot FROM __ducklake_metadata_lake.ducklake_table t
        JOIN __ducklake_metadata_lake.ducklake_column c USING (table_id)
        WHERE t.table_name = '%s' AND %2$d BETWEEN t.begin_snapshot AND coalesce(t.end_snapshot - 1, %2$d)
          AND %2$d BETWEEN c.begin_snapshot AND coalesce(c.end_snapshot - 1, %2$d) ORDER BY ALL
        """;
    List<String> columns = rows(definition, one.table, one.snapshot);
    return !columns.isEmpty() && columns.equals(rows(definition, other.table, other.snapshot));
  }

  private List<String> tablesAt(long snapshot) throws SQLException {
    return rows(
        "SELECT table_name FROM __ducklake_metadata_lake.ducklake_table WHERE begin_snapshot <= %d"
            + " AND coalesce(end_snapshot > %1$d, true) ORDER BY 1",
        snapshot);
  }

  private List<String> columns(String table) throws SQLException {
    return rows("SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM %s)", table);
  }

  private Map<String, String> byRowId(String table) throws SQLException {
    return rows("SELECT rowid, COLUMNS(*)::VARCHAR FROM %s", table).stream()
        .collect(toMap(row -> row.substring(0, row.indexOf('|')), row -> row));
  }

  private List<String> sorted(String query) throws SQLException {
    return rows("SELECT COLUMNS(*)::VARCHAR FROM (%s) ORDER BY ALL", query);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @FormatMethod
  private List<String> rows(String sql, Object... arguments) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      ResultSet result =
          statement.execute(sql.formatted(arguments)) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
