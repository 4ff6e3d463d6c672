package dev.pintail.internal.catalog.state;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.TableRights;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.FileId;
import dev.pintail.model.file.Checksum;
import java.util.List;

/**
 * The table of checksums, which the format lacks. A lake need not have it, and a role that may not
 * use it works without.
 */
public final class ChecksumStore {
  private static final String TABLE = "pintail_checksum";
  private static final int IDS_PER_QUERY = 1_000;
  private static final Writes.Target TARGET =
      new Writes.Target(TABLE + "(file_id, file_name, crc32c)", "(?, ?, ?)");
  private static final String POSTGRES_TABLE =
      """
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE n.nspname = current_schema() AND c.relname = ?
      """;

  private ChecksumStore() {}

  /** The format's tables must exist. */
  public static void create(CatalogSession session) {
    CatalogKind kind = session.dialect().kind();
    session.execute(
        "CREATE TABLE IF NOT EXISTS pintail_checksum(file_id BIGINT, file_name VARCHAR, crc32c"
            + " VARCHAR)");
    if (kind != CatalogKind.DUCKDB) {
      session.execute(
          "CREATE INDEX IF NOT EXISTS pintail_checksum_lookup ON pintail_checksum(file_id)");
    }
    TableRights.matchLake(session, TABLE);
  }

  public static Checksums readAll(CatalogSession session) {
    Checksums checksums = new Checksums();
    if (session.canRead(TABLE)) {
      readInto(checksums, session, "", List.of());
    }
    return checksums;
  }

  public static Checksums read(CatalogSession session, List<FileId> fileIds) {
    Checksums checksums = new Checksums();
    if (session.canRead(TABLE)) {
      for (int start = 0; start < fileIds.size(); start += IDS_PER_QUERY) {
        List<FileId> some = fileIds.subList(start, Math.min(fileIds.size(), start + IDS_PER_QUERY));
        readInto(
            checksums,
            session,
            " WHERE file_id IN (" + Writes.placeholders(some.size()) + ")",
            some);
      }
    }
    return checksums;
  }

  /** Drops the checksums of files that the catalog no longer has, and tells whether it may. */
  public static boolean prune(CatalogSession session) {
    boolean permitted =
        session.dialect().kind() == CatalogKind.POSTGRES
            ? session
                .query(
                    "SELECT has_table_privilege(c.oid, 'SELECT') AND has_table_privilege(c.oid,"
                        + " 'DELETE') "
                        + POSTGRES_TABLE,
                    row -> row.flag(1),
                    TABLE)
                .contains(true)
            : session.hasTable(TABLE);
    if (permitted) {
      session.execute(
          """
          DELETE FROM pintail_checksum
          WHERE NOT EXISTS (SELECT 1 FROM ducklake_data_file WHERE data_file_id = pintail_checksum.file_id)
            AND NOT EXISTS (SELECT 1 FROM ducklake_delete_file WHERE delete_file_id = pintail_checksum.file_id)
          """);
    }
    return permitted;
  }

  /** Adds the rows to the writes, if the session may write them. */
  public static void insert(CatalogSession session, Writes writes, Checksums checksums) {
    if (!checksums.byFile.isEmpty() && prepareToInsert(session)) {
      checksums.byFile.forEach(
          (file, checksum) ->
              writes.insert(TARGET, List.of(file.fileId(), file.fileName(), checksum.toString())));
    }
  }

  private static void readInto(
      Checksums checksums, CatalogSession session, String condition, List<FileId> parameters) {
    session.query(
        "SELECT file_id, file_name, crc32c FROM pintail_checksum" + condition,
        row ->
            checksums.byFile.put(
                    new Checksums.Key(row.fileId(1), row.text(2)), Checksum.parse(row.text(3)))
                == null,
        parameters.toArray());
  }

  private static boolean prepareToInsert(CatalogSession session) {
    if (session.dialect().kind() == CatalogKind.POSTGRES) {
      List<Boolean> permitted =
          session.query(
              "SELECT has_table_privilege(c.oid, 'INSERT') " + POSTGRES_TABLE,
              row -> row.flag(1),
              TABLE);
      if (!permitted.isEmpty()) {
        return permitted.get(0);
      }
      if (!session
          .query("SELECT has_schema_privilege(current_schema(), 'CREATE')", row -> row.flag(1))
          .get(0)) {
        return false;
      }
    }
    create(session);
    return true;
  }
}
