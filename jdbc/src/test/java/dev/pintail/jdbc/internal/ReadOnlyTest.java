package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.jdbc.PintailDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Read-only connections, and the parameters of a URL. */
class ReadOnlyTest {
  private static final String SQLITE = "jdbc:pintail:ducklake:sqlite:";

  @TempDir Path directory;

  @Test
  void everyWayOfAskingRefusesEveryWrite() throws IOException, SQLException {
    String url = SQLITE + directory.resolve("shop.db");
    Path csv = Files.writeString(directory.resolve("rows.csv"), "n\n1\n");
    List<String> writes =
        List.of(
            "INSERT INTO t VALUES (2)",
            "DELETE FROM t",
            "CREATE TABLE u (n INT)",
            "CHECKPOINT",
            "CALL lake.set_option('data_inlining_row_limit', 0)",
            "CALL lake.maintain()",
            "CALL lake.load('t', '" + csv + "')",
            "CALL ducklake_flush_inlined_data('lake')",
            "CALL ducklake_expire_snapshots('lake', older_than => now())",
            "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)",
            "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)",
            "DELETE FROM __ducklake_metadata_lake.ducklake_snapshot",
            "BEGIN READ WRITE; INSERT INTO t VALUES (2)");
    PintailDataSource source = new PintailDataSource();
    source.setUrl(url);
    source.setReadOnly(true);
    try (Connection writer = DriverManager.getConnection(url)) {
      run(writer, "CREATE TABLE t AS SELECT 1 AS n");
      try (Connection byProperty = DriverManager.getConnection(url, readOnly());
          Connection byUrl = DriverManager.getConnection(url + "?read_only=true");
          Connection bySource = source.getConnection()) {
        writer.setReadOnly(true);
        // As a pool does.
        byProperty.setReadOnly(false);
        for (Connection reader : List.of(byProperty, byUrl, bySource, writer)) {
          assertThat(reader.isReadOnly()).isTrue();
          writes.forEach(write -> assertFails("25006", () -> run(reader, write)));
          assertThat(query(reader, "FROM t")).containsExactly("1");
        }
      }
    }
  }

  @Test
  void noLakeIsCreated() throws SQLException {
    String url = SQLITE + directory.resolve("missing.db");
    for (String ending : List.of("?read_only=true", "?readOnly=TRUE", ";readonly=1")) {
      assertFails("42704", () -> DriverManager.getConnection(url + ending));
    }
    assertThat(
            assertFails("22023", () -> DriverManager.getConnection(url + "?mode=ro")).getMessage())
        .contains("unknown parameter \"mode\"");
    assertFails("22023", () -> DriverManager.getConnection(url + "?readOnly"));
    try (Connection reader = DriverManager.getConnection("jdbc:pintail:memory:r?readOnly=true")) {
      assertFails(
          "42704", () -> run(reader, "ATTACH 'ducklake:sqlite:" + directory + "/missing.db'"));
      assertThatThrownBy(() -> run(reader, "CREATE TABLE t (n INT)"))
          .hasMessageContaining("read-only");
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void parametersAreNoPartOfANewCatalogsName() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:pintail:")) {
      for (String catalog :
          List.of("sqlite:%s/a.db?read_only=true", "%s/a.ducklake;mode=ro", "%s/a.db?x=1&y=2")) {
        String attach = "ATTACH 'ducklake:" + catalog.formatted(directory) + "' AS a";
        assertThat(assertFails("22023", () -> run(connection, attach)).getMessage())
            .contains("ends in parameters", "--read-only");
      }
    }
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void aLakeThatHasSuchANameStillOpens() throws IOException, SQLException {
    Path odd = directory.resolve("shop.db?read_only=true");
    Lake.open("sqlite:" + directory.resolve("shop.db")).close();
    Files.move(directory.resolve("shop.db"), odd);
    try (Connection connection = DriverManager.getConnection(SQLITE + odd)) {
      run(connection, "CREATE TABLE t AS SELECT 1 AS n");
    }
    try (Connection connection = DriverManager.getConnection(SQLITE + odd + "?readOnly=true")) {
      assertThat(connection.isReadOnly()).isTrue();
      assertThat(query(connection, "FROM t")).containsExactly("1");
    }
  }

  @Test
  void postgresKeepsItsOwnParameters() {
    Address uri =
        parse("postgres:postgresql://ana:p@db/shop?sslmode=require&dataPath=s3://b/a%20+b");
    assertThat(uri.lake()).isEqualTo("postgres:postgresql://ana:p@db/shop?sslmode=require");
    assertThat(uri.options()).isEqualTo(Map.of("data_path", "s3://b/a +b"));
    assertThat(parse("postgres:dbname=shop password=a?b=c").lake()).endsWith("a?b=c");
    Address keywords = parse("postgres:dbname=shop?readOnly=true&meta_password=hunter2");
    assertThat(keywords.lake()).isEqualTo("postgres:dbname=shop");
    assertThat(keywords.toString()).endsWith("shop?readOnly=true&meta_password=***");
  }

  private static Address parse(String lake) {
    return Address.parse("jdbc:pintail:ducklake:" + lake, new Properties());
  }

  private static Properties readOnly() {
    Properties properties = new Properties();
    properties.setProperty("readOnly", "true");
    return properties;
  }
}
