package dev.pintail.sql.contract;

import dev.pintail.testkit.TestCatalog;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;

/** Changes a detached lake's catalog directly, as another program would. */
record CatalogEditor(TestCatalog catalog, String location) {
  void run(String script) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : script.split(";", -1)) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new AssertionError(script, e);
    }
  }

  /** Makes the changes by which DuckDB migrates a lake from format 1.0 to 1.1. */
  void migrate(List<String> inlinedTables) {
    for (String table : inlinedTables) {
      for (String column : List.of("row_id", "begin_snapshot", "end_snapshot")) {
        run("ALTER TABLE %1$s RENAME COLUMN %2$s TO _ducklake_%2$s".formatted(table, column));
      }
    }
    run(
        """
        ALTER TABLE ducklake_schema ADD COLUMN parent_schema_id BIGINT;
        ALTER TABLE ducklake_data_file ADD COLUMN row_group_count BIGINT;
        ALTER TABLE ducklake_delete_file ADD COLUMN row_group_count BIGINT;
        ALTER TABLE ducklake_file_column_stats ADD COLUMN min_is_exact BOOLEAN;
        ALTER TABLE ducklake_file_column_stats ADD COLUMN max_is_exact BOOLEAN;
        ALTER TABLE ducklake_table_column_stats ADD COLUMN min_is_exact BOOLEAN;
        ALTER TABLE ducklake_table_column_stats ADD COLUMN max_is_exact BOOLEAN;
        CREATE TABLE ducklake_view_column_tag (view_id BIGINT, column_name VARCHAR,
          begin_snapshot BIGINT, end_snapshot BIGINT, "key" VARCHAR, "value" VARCHAR);
        UPDATE ducklake_metadata SET "value" = '1.1' WHERE "key" = 'version'
        """);
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        switch (catalog) {
          case SQLITE -> "jdbc:" + location;
          case DUCKDB -> "jdbc:duckdb:" + location;
          case POSTGRES ->
              "jdbc:postgresql://%s:%s/%s?user=%s"
                  .formatted(setting("host"), setting("port"), setting("dbname"), setting("user"));
        });
  }

  private String setting(String name) {
    return Arrays.stream(location.split("[: ]", -1))
        .filter(part -> part.startsWith(name + "="))
        .findFirst()
        .orElseThrow()
        .substring(name.length() + 1);
  }
}
