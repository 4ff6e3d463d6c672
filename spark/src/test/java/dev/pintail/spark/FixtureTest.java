package dev.pintail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * A lake that DuckDB wrote, in the folder that {@code -Dpintail.fixture} names. The conformance
 * cases prove the embedded engine's reading of it.
 */
@Tag("slow")
@EnabledIfSystemProperty(named = "pintail.fixture", matches = ".+")
class FixtureTest extends SparkOnLake {
  private final Path fixture = Path.of(System.getProperty("pintail.fixture", ""));

  @Override
  String attachSql() {
    return super.attachSql()
        + " (READ_ONLY, DATA_PATH '%s/files/', OVERRIDE_DATA_PATH true)".formatted(fixture);
  }

  @Test
  void everyVersionOfEveryTableIsReadRightly() throws IOException {
    location = directory.resolve("lake.ducklake").toString();
    try (InputStream packed =
        new GZIPInputStream(Files.newInputStream(fixture.resolve("lake.ducklake.gz")))) {
      Files.copy(packed, Path.of(location));
    }
    session =
        newSession(
            Map.of(
                "read-only",
                "true",
                "data-path",
                fixture + "/files/",
                "override-data-path",
                "true"));
    long last = snapshot();
    List<String> tables =
        embedded(
            "SELECT schema_name || '.' || table_name FROM duckdb_tables() WHERE database_name ="
                + " 'lake'");
    assertThat(tables).hasSizeGreaterThan(10);

    for (String table : tables) {
      TableName name =
          new TableName(
              table.substring(0, table.indexOf('.')), table.substring(table.indexOf('.') + 1));
      for (String snapshot : spark("SELECT snapshot_id FROM %s.snapshots".formatted(table))) {
        if (!embedded(
                "SELECT 1 FROM __ducklake_metadata_lake.ducklake_table WHERE table_name = '%s' AND begin_snapshot <= %s"
                    .formatted(name.name(), snapshot))
            .isEmpty()) {
          assertEnginesAgree(table, Long.parseLong(snapshot));
        }
      }
      assertEnginesAgree(table, last);
      for (String column : session.table(table).columns()) {
        String nulls = "SELECT rowid FROM %s WHERE %s IS NULL".formatted(table, column);
        assertThat(spark(nulls)).as(nulls).isEqualTo(embedded(nulls));
      }
      assertFeedsAgree(name.schema(), name.name(), 0, last);
    }
  }
}
