package dev.pintail.sql.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.testkit.TestCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new lake, attached as {@code lake} and in use. */
@Timeout(120)
abstract class OnOneCatalog {
  /** Keeps the shared database alive between tests, as starting one is slow. */
  private static final Client KEEPER = new Client();

  @TempDir Path directory;
  Path data;
  String location;
  Client client;
  private final List<Client> clients = new ArrayList<>();

  TestCatalog catalog() {
    return TestCatalog.SQLITE;
  }

  @BeforeEach
  final void attachNewLake() {
    data = directory.resolve("data");
    location = catalog().newLocation(directory);
    KEEPER.run(attach("lake", "DATA_PATH '%s'".formatted(data)));
    client = connect();
  }

  @AfterEach
  final void detachAll() {
    clients.forEach(Client::close);
    KEEPER
        .rows(
            "SELECT database_name FROM duckdb_databases() WHERE NOT internal AND database_name <>"
                + " 'memory' AND NOT starts_with(database_name, '__')")
        .forEach(name -> KEEPER.run("DETACH DATABASE IF EXISTS " + name));
  }

  /** Another connection that uses the lake. */
  Client connect() {
    Client another = new Client();
    clients.add(another);
    another.run("USE lake; SET TimeZone = 'UTC'");
    return another;
  }

  String attach(String name, String options) {
    return "ATTACH 'ducklake:%s' AS %s%s"
        .formatted(location, name, options.isEmpty() ? "" : " (" + options + ")");
  }

  /** Opens the lake anew, so that what follows is read from the catalog and not from a cache. */
  void reopen() {
    reopen("");
  }

  void reopen(String options) {
    run("USE memory; DETACH lake; " + attach("lake", options) + "; USE lake");
  }

  long run(String script) {
    return client.run(script);
  }

  List<String> rows(String query) {
    return client.rows(query);
  }

  void expect(String query, String... rows) {
    client.expect(query, rows);
  }

  /** The statement fails as described, and leaves no snapshot and no file behind. */
  void refused(String sql, String sqlState, String... words) {
    long snapshot = snapshot();
    List<Path> files = files();
    client.fails(sql, sqlState, words);
    assertThat(snapshot()).as(sql).isEqualTo(snapshot);
    assertThat(files()).as(sql).isEqualTo(files);
  }

  long snapshot() {
    return Long.parseLong(rows("FROM lake.current_snapshot()").get(0));
  }

  /** The rows of a table at each snapshot since the given one. */
  List<List<String>> history(String table, long first) {
    return rows(
            "SELECT snapshot_id FROM snapshots() WHERE snapshot_id >= %d ORDER BY 1"
                .formatted(first))
        .stream()
        .map(id -> rows("FROM %s AT (VERSION => %s) ORDER BY ALL".formatted(table, id)))
        .toList();
  }

  void turnOffInlining() {
    run("CALL set_option('data_inlining_row_limit', 0)");
  }

  /** Everything in the data directory, relative to it. */
  List<Path> files() {
    if (!Files.exists(data)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(data)) {
      return paths.filter(Files::isRegularFile).map(data::relativize).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A path beside the lake, as a SQL string. */
  String file(String name) {
    return "'" + directory.resolve(name) + "'";
  }

  static String metadata(String table) {
    return "__ducklake_metadata_lake.ducklake_" + table;
  }
}
