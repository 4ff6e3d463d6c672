package dev.pintail.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.storage.Storage;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is not what the catalog says is an error that names it, never a shorter result. */
class DamagedFileTest {
  @TempDir Path directory;

  @ParameterizedTest(name = "on S3: {0}")
  @ValueSource(booleans = {false, true})
  void everyKindOfDamageIsNamed(boolean remote) throws IOException {
    try (User user = new User(directory.resolve("cache")).withS3();
        Storage storage = Store.open(directory.resolve("other"))) {
      user.attach(
          TestCatalog.SQLITE.newLocation(directory),
          remote ? TestS3.shared().newBucket() : directory.resolve("data"));
      byte[] otherRows =
          Store.parquet(user, directory, "SELECT 'x' AS file_path, 1::BIGINT AS pos");
      for (String kind : List.of("data_file", "delete_file")) {
        for (String damage : List.of("missing", "empty", "truncated", "replaced")) {
          String table = kind + "_" + damage;
          user.run(
              "CREATE TABLE %s AS FROM range(100) r(i); INSERT INTO %s FROM range(100, 200)"
                  .formatted(table, table));
          if (kind.equals("delete_file")) {
            user.run("DELETE FROM %s WHERE i < 50".formatted(table));
          }
          String path =
              user.row(
                  "SELECT max(%s) FROM ducklake_list_files('lake', '%s')".formatted(kind, table));
          byte[] content = Store.read(storage, path);
          switch (damage) {
            case "missing" -> storage.delete(List.of(path));
            case "empty" -> Store.write(storage, path, new byte[0]);
            case "truncated" ->
                Store.write(storage, path, Arrays.copyOf(content, content.length - 9));
            default -> Store.write(storage, path, otherRows);
          }
          assertThat(user.fails("SELECT sum(i) FROM " + table))
              .as(table)
              .hasMessageContaining(path);
          Store.write(storage, path, content);
          assertThat(user.row("SELECT count(i) FROM " + table))
              .isEqualTo(kind.equals("data_file") ? "200" : "150");
        }
      }
    }
  }

  @Test
  void anAddedObjectThatIsReplacedIsNotServedFromTheCache() throws IOException {
    String path = TestS3.shared().newBucket() + "drop/today.parquet";
    try (User user = new User(directory.resolve("cache")).withS3();
        Storage storage = Store.open(directory.resolve("other"))) {
      user.attach(TestCatalog.SQLITE.newLocation(directory), directory.resolve("data"));
      for (int value : List.of(1, 2)) {
        Store.write(storage, path, Store.parquet(user, directory, "SELECT " + value + " AS n"));
        user.run(
            "CREATE OR REPLACE TABLE t(n INT); CALL ducklake_add_data_files('lake', 't', '%s')"
                .formatted(path));
        assertThat(user.row("FROM t")).isEqualTo("" + value);
      }
    }
  }

  @Test
  void anObjectThatIsNotParquetIsNamedByItsOwnPath() throws IOException {
    try (User user = new User(directory.resolve("cache")).withS3();
        Storage storage = Store.open(directory.resolve("other"))) {
      user.attach(TestCatalog.SQLITE.newLocation(directory), TestS3.shared().newBucket())
          .run("CREATE TABLE t AS FROM range(100) r(i)");
      String path = user.dataFiles("t").get(0);
      Store.write(storage, path, new byte[Store.read(storage, path).length]);
      assertThat(user.fails("SELECT sum(i) FROM t")).hasMessageContaining(path);
    }
  }
}
