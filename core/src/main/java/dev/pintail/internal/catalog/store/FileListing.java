package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.ChecksumStore;
import dev.pintail.internal.catalog.state.Checksums;
import dev.pintail.model.FileId;
import dev.pintail.model.TableId;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.FileSizes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every data file and delete file that the catalog knows, dropped tables' included. */
public record FileListing(List<Data> dataFiles, List<Deletes> deleteFiles) {
  /** A data file. */
  public record Data(FileId id, TableId tableId, StoredFile stored, long recordCount) {}

  /** A delete file. */
  public record Deletes(TableId tableId, DeleteFile file) {}

  public static FileListing read(CatalogSession session, String dataPath) {
    FileInventory inventory = new FileInventory(session, dataPath);
    return new FileListing(
        session.query(
            "SELECT "
                + FileStore.STORED
                + ", data_file_id, table_id, record_count FROM ducklake_data_file ORDER BY"
                + " data_file_id",
            row ->
                new Data(
                    row.fileId(6),
                    row.tableId(7),
                    FileStore.stored(row, inventory.directoryOf(row.tableId(7))),
                    row.number(8))),
        session.query(
            "SELECT "
                + FileStore.DELETE_FILE
                + " FROM ducklake_delete_file ORDER BY delete_file_id",
            row ->
                new Deletes(
                    row.tableId(13),
                    FileStore.deleteFile(row, inventory.directoryOf(row.tableId(13))))));
  }

  /** The number and size of all of each table's files, by table id. */
  public static Map<TableId, FileSizes> sizesByTable(CatalogSession session) {
    Map<TableId, FileSizes> sizes = new HashMap<>();
    for (String table : List.of("ducklake_data_file", "ducklake_delete_file")) {
      session.forEach(
          "SELECT table_id, count(*), CAST(sum(file_size_bytes) AS BIGINT) FROM "
              + table
              + " GROUP BY table_id",
          row ->
              sizes.merge(
                  row.tableId(1), new FileSizes(row.number(2), row.number(3)), FileSizes::plus));
    }
    return sizes;
  }

  /** The same files, with the checksums that were recorded. */
  public FileListing withChecksums(CatalogSession session) {
    Checksums checksums = ChecksumStore.readAll(session);
    return new FileListing(
        dataFiles.stream()
            .map(
                data ->
                    new Data(
                        data.id,
                        data.tableId,
                        checksums.attach(data.id, data.stored),
                        data.recordCount))
            .toList(),
        deleteFiles.stream()
            .map(deletes -> new Deletes(deletes.tableId, checksums.attach(deletes.file)))
            .toList());
  }

  public Stream<StoredFile> storedFiles() {
    return Stream.concat(
        dataFiles.stream().map(Data::stored),
        deleteFiles.stream().map(deletes -> deletes.file.stored()));
  }
}
