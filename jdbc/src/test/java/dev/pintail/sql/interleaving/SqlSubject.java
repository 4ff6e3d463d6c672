package dev.pintail.sql.interleaving;

import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.interleaving.Statements;
import dev.pintail.testkit.interleaving.Subject;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The real engine through JDBC, with one database for each site. */
final class SqlSubject implements Subject {
  private final List<String> databases =
      Stream.generate(() -> UUID.randomUUID().toString()).limit(SITES).toList();
  private final List<Link> sites = databases.stream().map(Link::new).toList();

  SqlSubject(TestCatalog catalog, Path directory) {
    String attach =
        "ATTACH 'ducklake:%s' AS lake (DATA_PATH '%s')"
            .formatted(catalog.newLocation(directory), directory.resolve("data"));
    for (Link site : sites) {
      // The tables are so small that more threads only wait for each other.
      site.run("SET threads = 1");
      site.run(attach);
    }
  }

  @Override
  public Session begin(int site) {
    Link link = new Link(databases.get(site));
    link.run("BEGIN");
    // A transaction takes its snapshot when it first uses the lake.
    link.run("FROM lake.current_snapshot()");
    return new SqlSession(link);
  }

  @Override
  public void setInliningLimit(int rows) {
    sites.get(0).run("CALL lake.set_option('data_inlining_row_limit', " + rows + ")");
  }

  @Override
  public long newestSnapshot(int site) {
    return sites.get(site).query("FROM lake.current_snapshot()", row -> row.getLong(1)).get(0);
  }

  @Override
  public List<Long> snapshots() {
    return sites.get(0).query("SELECT snapshot_id FROM lake.snapshots()", row -> row.getLong(1));
  }

  @Override
  public Function<String, List<Stored>> at(int site, long snapshot) {
    return table ->
        sites
            .get(site)
            .query(
                "SELECT rowid, * FROM lake.%s AT (VERSION => %s)".formatted(table, snapshot),
                row -> new Stored(Link.rowOf(row, 2), row.getLong(1)));
  }

  @Override
  public long count(int site, String table) {
    return sites
        .get(site)
        .query("SELECT count(*) FROM lake." + table, row -> row.getLong(1))
        .get(0);
  }

  @Override
  public List<Change> changes(int site, String table, long first, long last) {
    String query = "FROM lake.table_changes('%s', %s, %s)".formatted(table, first, last);
    return sites.get(site).query(query, SqlSubject::change);
  }

  @Override
  public void expire(int site, List<Long> snapshots) {
    sites.get(site).run("CALL ducklake_expire_snapshots('lake', versions => " + snapshots + ")");
  }

  @Override
  public List<String> cleanUp(int site) {
    return texts(site, "CALL ducklake_cleanup_old_files('lake', cleanup_all => true)");
  }

  @Override
  public List<String> deleteOrphans(int site) {
    return texts(site, "CALL ducklake_delete_orphaned_files('lake', cleanup_all => true)");
  }

  @Override
  public List<String> verify() {
    return texts(0, "SELECT problem FROM ducklake_verify('lake')");
  }

  @Override
  public void close() {
    for (Link site : sites) {
      try (site) {
        site.run("DETACH lake");
      }
    }
  }

  private List<String> texts(int site, String query) {
    return sites.get(site).query(query, row -> row.getString(1));
  }

  private static Change change(ResultSet row) throws SQLException {
    return new Change(
        row.getLong("snapshot_id"),
        Set.of("insert", "update_postimage").contains(row.getString("change_type")),
        new Stored(Link.rowOf(row, 4), row.getLong("rowid")));
  }

  private record SqlSession(Link link) implements Session {
    @Override
    public Statements on(String table) {
      return new SqlStatements(link, table);
    }

    @Override
    public void savepoint() {
      link.run("SAVEPOINT mark");
    }

    @Override
    public void rollbackToSavepoint() {
      link.run("ROLLBACK TO mark");
      link.run("RELEASE mark");
    }

    @Override
    public void commit() {
      link.run("COMMIT");
    }

    @Override
    public void close() {
      link.close();
    }
  }
}
