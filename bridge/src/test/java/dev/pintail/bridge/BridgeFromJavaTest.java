package dev.pintail.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pintail.Lake;
import dev.pintail.engine.Engine;
import dev.pintail.engine.Row;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.Filter;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BridgeFromJavaTest {
  @TempDir static Path directory;
  private static Lake lake;
  private static Engine engine;

  @BeforeAll
  static void open() {
    lake = Lake.open("sqlite:" + directory.resolve("lake.db"));
    engine = Engine.start();
  }

  @AfterAll
  static void close() {
    engine.close();
    lake.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void aPublishedTableIsImportedWithoutItsDeletedRows(String format) {
    create(format);
    lake.transact(
        transaction ->
            engine.delete(transaction, TableName.of(format), Filter.greaterThan("n", 1)));
    Object location = call("publish", format, format);
    engine.call(lake, "import", Map.of("source", location, "table_name", format + "_again"));
    assertThat(engine.scan(lake.latest(), TableName.of(format + "_again")).toList())
        .map(Row::toString)
        .containsExactlyInAnyOrder("{n=0}", "{n=1}");
  }

  /** As after a restore of the catalog from before the publishing. */
  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void aPublicationThatTheCatalogHasForgottenCanBeRemoved(String format) throws SQLException {
    String table = "forgotten_" + format;
    create(table);
    Object location = call("publish", table, format);
    try (Connection catalog =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve("lake.db"));
        Statement statement = catalog.createStatement()) {
      statement.execute("DELETE FROM pintail_claim");
    }
    assertThat(call("unpublish", table, format)).isEqualTo(location);
    assertThat(lake.storage().list(location + "/"))
        .noneMatch(file -> file.path().endsWith(".json"));
    assertThatThrownBy(() -> call("unpublish", table, format))
        .hasMessageContaining("is not published");
    assertThat(engine.scan(lake.latest(), TableName.of(table)).toList()).hasSize(50);
  }

  @Test
  void aCatalogsParametersAreRefusedForAPath() {
    assertThatThrownBy(
            () ->
                engine.call(
                    lake, "import", Map.of("source", directory.toString(), "token", "s3cret")))
        .hasMessage("The parameter \"token\" is only for the URL of a catalog.");
  }

  private static void create(String table) {
    TableName name = TableName.of(table);
    lake.transact(
        transaction -> {
          transaction.createTable(name, List.of(ColumnSpec.of("n", Type.INT32)));
          engine.append(transaction, name, IntStream.range(0, 50).mapToObj(List::of).toList());
        });
  }

  private static Object call(String procedure, String table, String format) {
    return engine
        .call(lake, procedure, Map.of("table", table, "format", format))
        .rows()
        .get(0)
        .get(0);
  }
}
