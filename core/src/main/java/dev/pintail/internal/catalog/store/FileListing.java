package dev.pintail.internal.catalog.store;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Row;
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

  /** The files have the checksums that were recorded. */
  public static FileListing read(CatalogSession session, String dataPath) {
    FileInventory inventory = new FileInventory(session, dataPath);
    Checksums checksums = ChecksumStore.readAll(session);
    Row.Mapper<Data> data =
        row -> {
          StoredFile stored = FileStore.stored(row, inventory.directoryOf(row.tableId(7)));
          return new Data(
              row.fileId(6),
              row.tableId(7),
              checksums.attach(row.fileId(6), stored),
              row.number(8));
        };
    Row.Mapper<Deletes> deletes =
        row -> {
          DeleteFile file = FileStore.deleteFile(row, inventory.directoryOf(row.tableId(13)));
          return new Deletes(row.tableId(13), checksums.attach(file));
        };
    return new FileListing(
        session.query(
            "SELECT %s, data_file_id, table_id, record_count FROM ducklake_data_file ORDER BY data_file_id"
                .formatted(FileStore.STORED),
            data),
        session.query(
            "SELECT %s FROM ducklake_delete_file ORDER BY delete_file_id"
                .formatted(FileStore.DELETE_FILE),
            deletes));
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

  public Stream<StoredFile> storedFiles() {
    return Stream.concat(
        dataFiles.stream().map(Data::stored),
        deleteFiles.stream().map(deletes -> deletes.file.stored()));
  }
}
