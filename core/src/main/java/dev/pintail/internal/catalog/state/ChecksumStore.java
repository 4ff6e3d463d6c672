package dev.pintail.internal.catalog.state;

import static dev.pintail.internal.catalog.state.StateTable.CHECKSUM;

import dev.pintail.internal.catalog.connection.CatalogSession;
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
  private static final int IDS_PER_QUERY = 1_000;

  private ChecksumStore() {}

  public static Checksums readAll(CatalogSession session) {
    Checksums checksums = new Checksums();
    if (CHECKSUM.isReadable(session)) {
      readInto(checksums, session, "", List.of());
    }
    return checksums;
  }

  public static Checksums read(CatalogSession session, List<FileId> fileIds) {
    Checksums checksums = new Checksums();
    if (CHECKSUM.isReadable(session)) {
      for (int start = 0; start < fileIds.size(); start += IDS_PER_QUERY) {
        List<FileId> some = fileIds.subList(start, Math.min(fileIds.size(), start + IDS_PER_QUERY));
        String condition = " WHERE file_id IN (" + Writes.placeholders(some.size()) + ")";
        readInto(checksums, session, condition, some);
      }
    }
    return checksums;
  }

  /** Drops the checksums of files that the catalog no longer has. */
  public static void prune(CatalogSession session) {
    if (CHECKSUM.isPrunable(session)) {
      session.execute(
          """
          DELETE FROM pintail_checksum
          WHERE NOT EXISTS (SELECT 1 FROM ducklake_data_file WHERE data_file_id = pintail_checksum.file_id)
            AND NOT EXISTS (SELECT 1 FROM ducklake_delete_file WHERE delete_file_id = pintail_checksum.file_id)
          """);
    }
  }

  /** Adds the rows to the writes, if the session may write them. */
  public static void insert(CatalogSession session, Writes writes, Checksums checksums) {
    if (!checksums.byFile.isEmpty() && prepareToInsert(session)) {
      Writes.Target rows = CHECKSUM.target();
      checksums.byFile.forEach(
          (file, checksum) ->
              writes.insert(rows, List.of(file.fileId(), file.fileName(), checksum.toString())));
    }
  }

  /** One statement, as each commit of a file pays for it. */
  private static boolean prepareToInsert(CatalogSession session) {
    if (session.dialect().kind() == CatalogKind.DUCKDB) {
      CHECKSUM.create(session); // Looking for it would take longer with each table of the lake.
      return true;
    }
    return CHECKSUM.allows(session, "INSERT").orElseGet(() -> State.prepare(session, CHECKSUM));
  }

  private static void readInto(
      Checksums checksums, CatalogSession session, String condition, List<FileId> parameters) {
    session.forEach(
        "SELECT file_id, file_name, crc32c FROM pintail_checksum" + condition,
        row ->
            checksums.byFile.put(
                new Checksums.Key(row.fileId(1), row.text(2)), Checksum.parse(row.text(3))),
        parameters.toArray());
  }
}
