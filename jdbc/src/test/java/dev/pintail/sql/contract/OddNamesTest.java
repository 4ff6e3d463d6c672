package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OddNamesTest extends OnEveryCatalog {
  @Test
  void namesAndValuesStayDataInSqlAndInPaths() throws IOException {
    for (String text :
        List.of(
            "o'clock \"sharp\"; --",
            "{SNAPSHOT_ID} {DATA_PATH} %s $1 ?",
            "../../up",
            "..",
            "a\\b/*[c]=%2F",
            "湖 озеро 🦆")) {
      String name = '"' + text.replace("\"", "\"\"") + '"';
      String value = "'" + text.replace("'", "''") + "'";
      run(
          """
          BEGIN;
          CREATE SCHEMA %1$s;
          CREATE TABLE %1$s.%1$s (%1$s VARCHAR DEFAULT %2$s, n INT);
          ALTER TABLE %1$s.%1$s SET PARTITIONED BY (%1$s);
          COMMENT ON TABLE %1$s.%1$s IS %2$s;
          INSERT INTO %1$s.%1$s (n) FROM range(20);
          INSERT INTO %1$s.%1$s VALUES (%2$s, 20);
          COMMIT;
          DELETE FROM %1$s.%1$s WHERE n < 12
          """
              .formatted(name, value));
      reopen();
      expect(
          "SELECT %1$s, count(*) FROM %1$s.%1$s WHERE %1$s = %2$s GROUP BY 1"
              .formatted(name, value),
          text + "|9");
      expect(
          "SELECT table_name, comment FROM duckdb_tables() WHERE schema_name = " + value,
          text + "|" + text);
    }
    assertThat(files()).hasSize(12);
    try (Stream<Path> everything = Files.walk(directory)) {
      assertThat(everything.filter(path -> path.toString().endsWith(".parquet"))).hasSize(12);
    }
  }
}
