package dev.pintail.sql.faults;

import dev.pintail.Lake;
import dev.pintail.LakeOpener;
import dev.pintail.engine.Cursor;
import dev.pintail.model.LakeException;
import dev.pintail.sql.Database;
import dev.pintail.sql.Result;
import dev.pintail.sql.Session;
import dev.pintail.storage.CacheSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A SQL session in this process, with a database of its own. */
final class LocalWriter implements Writer, AutoCloseable {
  private final Database database;
  private final Session session;
  private Lake lake;

  LocalWriter(Path scratch, Calls.Interceptor interceptor) {
    LakeOpener opener = Calls.through(interceptor);
    database =
        new Database(
            (config, storage) -> {
              lake = opener.open(config, storage);
              return lake;
            },
            new CacheSettings(scratch.resolve("cache"), 1L << 30));
    session = database.connect();
    // The tables are so small that more threads only wait for each other.
    run("SET threads = 1");
  }

  static LocalWriter on(Site site) {
    return on(site, Calls.Interceptor.NONE);
  }

  static LocalWriter on(Site site, Calls.Interceptor interceptor) {
    LocalWriter writer = new LocalWriter(site.scratch(), interceptor);
    writer.run(site.attachSql());
    return writer;
  }

  /** The lake that was attached last. */
  Lake lake() {
    return lake;
  }

  @Override
  public void run(List<String> statements) {
    try {
      statements.forEach(sql -> session.execute(sql).close());
    } catch (LakeException e) {
      session.rollback();
      throw e;
    }
  }

  /** Each row as its values, with a bar between them. */
  List<String> query(String sql) {
    try (Result result = session.execute(sql)) {
      Cursor rows = result.rows().orElseThrow();
      int width = rows.columns().size();
      List<String> lines = new ArrayList<>();
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int i = 1; i <= width; i++) {
          line.add(rows.getText(i - 1));
        }
        lines.add(line.toString());
      }
      return lines;
    }
  }

  @Override
  public void close() {
    try (database) {
      session.close();
    }
  }
}
