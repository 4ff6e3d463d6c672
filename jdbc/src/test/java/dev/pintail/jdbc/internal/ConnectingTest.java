package dev.pintail.jdbc.internal;

import static dev.pintail.jdbc.internal.Jdbc.assertFails;
import static dev.pintail.jdbc.internal.Jdbc.lakeUrl;
import static dev.pintail.jdbc.internal.Jdbc.query;
import static dev.pintail.jdbc.internal.Jdbc.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.pintail.jdbc.PintailDataSource;
import dev.pintail.jdbc.PintailDriver;
import dev.pintail.testkit.TestCatalog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectingTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void lakeUrlStartsInTheLakeAndKeepsItsRows(TestCatalog catalog) throws SQLException {
    String url = "jdbc:pintail:ducklake:" + catalog.newLocation(directory);
    Properties properties = new Properties();
    properties.setProperty("Data_Path", directory.resolve("elsewhere").toString());
    properties.setProperty("user", "ignored-or-overridden-by-the-url");
    properties.setProperty("ApplicationName", "a tool");
    try (Connection connection = DriverManager.getConnection(url, properties)) {
      run(connection, "CREATE TABLE t AS FROM range(100)");
      assertThat(connection.getCatalog()).isEqualTo("lake");
      assertThat(directory.resolve("elsewhere")).isNotEmptyDirectory();
    }
    properties.put("READ_ONLY", true);
    try (Connection connection = DriverManager.getConnection(url, properties)) {
      assertThat(query(connection, "SELECT count(*) FROM t")).containsExactly("100");
      assertFails("25006", () -> run(connection, "DELETE FROM t"));
    }
  }

  @Test
  void namedDatabaseIsSharedUntilItsLastConnectionCloses() throws SQLException {
    String url = "jdbc:pintail:memory:" + UUID.randomUUID();
    Connection first = DriverManager.getConnection(url);
    try (Connection second = DriverManager.getConnection(url);
        Connection apart = DriverManager.getConnection("jdbc:pintail:")) {
      run(first, "CREATE TABLE scratch AS SELECT 7");
      first.close();
      first.close();
      assertThat(query(second, "FROM scratch")).containsExactly("7");
      assertFails("42704", () -> run(apart, "FROM scratch"));
    }
    try (Connection later = DriverManager.getConnection(url)) {
      assertFails("42704", () -> run(later, "FROM scratch"));
    }
  }

  @Test
  void closingAConnectionClosesWhatWasOpenOnIt() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:pintail:");
    Statement statement = connection.createStatement();
    ResultSet rows = statement.executeQuery("SELECT 1");
    ResultSet listing = connection.getMetaData().getTableTypes();
    assertThat(connection.isValid(1)).isTrue();
    connection.close();

    assertThat(
            List.of(
                connection.isValid(1), statement.isClosed(), rows.isClosed(), listing.isClosed()))
        .containsExactly(false, true, true, true);
    assertFails("08003", connection::createStatement);
    assertFails("HY010", rows::next);
  }

  @Test
  void malformedUrlIsRefusedWithoutBeingQuoted() throws SQLException {
    assertThat(
            assertFails(
                    "22023",
                    () -> DriverManager.getConnection("jdbc:pintail:postgres:password=hunter2"))
                .getMessage())
        .doesNotContain("hunter2")
        .contains("jdbc:pintail:ducklake:");
    assertThat(new PintailDriver().connect("jdbc:other:", new Properties())).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres:host=h password=hunter2 dbname=d",
        "postgres:PASSWORD = 'a \\' hunter2' dbname=d",
        "postgres:password=a\\ hunter2",
        "postgres:password=a&hunter2",
        "postgres:postgresql://u:a@hunter2@h/d",
        "postgres:postgresql://h/d?sslpassword=hunter2"
      })
  void shownUrlHidesThePassword(String lake) {
    assertThat(Address.parse("jdbc:pintail:ducklake:" + lake, new Properties()).toString())
        .startsWith("jdbc:pintail:ducklake:postgres:")
        .contains("***")
        .doesNotContain("hunter2");
  }

  @Test
  void loginGoesOnlyToPostgres() {
    Properties login = new Properties();
    login.setProperty("user", "ann");
    login.setProperty("password", "secret");
    assertThat(Address.parse("jdbc:pintail:ducklake:postgres:dbname=d", login).options())
        .isEqualTo(Map.of("meta_user", "ann", "meta_password", "secret"));
    assertThat(Address.parse("jdbc:pintail:ducklake:sqlite:f", login).options()).isEmpty();
  }

  @Test
  void poolHandsOutConnectionsAsItFoundThem() throws SQLException {
    PintailDataSource source = new PintailDataSource();
    source.setUrl(lakeUrl(directory));
    HikariConfig config = new HikariConfig();
    config.setDataSource(source);
    config.setMaximumPoolSize(1);
    config.setSchema("main");
    try (HikariDataSource pool = new HikariDataSource(config)) {
      try (Connection connection = pool.getConnection()) {
        run(connection, "CREATE SCHEMA other; CREATE TABLE t AS SELECT 1 AS id");
        connection.setSchema("other");
        connection.setAutoCommit(false);
        run(connection, "INSERT INTO main.t VALUES (2)");
      }
      try (Connection connection = pool.getConnection()) {
        assertThat(connection.getAutoCommit()).isTrue();
        assertThat(query(connection, "FROM t")).containsExactly("1");
      }
    }
  }
}
