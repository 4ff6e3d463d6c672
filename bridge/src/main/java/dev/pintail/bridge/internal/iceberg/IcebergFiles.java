package dev.pintail.bridge.internal.iceberg;

import dev.pintail.bridge.internal.view.Part;
import dev.pintail.bridge.internal.view.TableView;
import dev.pintail.bridge.internal.view.TableView.ColumnBounds;
import dev.pintail.bridge.internal.view.Workbench;
import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.DeletionVectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.puffin.StandardBlobTypes;
import org.jspecify.annotations.Nullable;

/**
 * Describes parts as Iceberg's data files, and writes their deletes. The table is given no
 * partitioning: several of a lake's transforms look like Iceberg's but give other values, and
 * bounds skip the same files safely.
 */
record IcebergFiles(Workbench bench, String directory) {
  private static final PartitionSpec UNPARTITIONED = PartitionSpec.unpartitioned();
  private static final int PATH_ID = MetadataColumns.DELETE_FILE_PATH.fieldId();

  /** A lake's own delete files have other ids. */
  private static final List<Column> DELETE_COLUMNS =
      List.of(
          Column.create(ColumnSpec.of("file_path", Type.VARCHAR), () -> PATH_ID),
          Column.create(
              ColumnSpec.of("pos", Type.INT64), MetadataColumns.DELETE_FILE_POS::fieldId));

  static DataFile dataFile(TableView view, Part part, ExternalFile footer) {
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> least = new HashMap<>();
    Map<Integer, ByteBuffer> greatest = new HashMap<>();
    for (ColumnBounds bounds : view.bounds(footer)) {
      int id = IcebergTypes.idOf(bounds.column());
      values.put(id, part.rows());
      if (bounds.nullCount() != null) {
        nulls.put(id, bounds.nullCount());
      }
      if (bounds.min() != null && bounds.max() != null) {
        least.put(id, IcebergTypes.toBound(bounds.column().type(), bounds.min()));
        greatest.put(id, IcebergTypes.toBound(bounds.column().type(), bounds.max()));
      }
    }
    return DataFiles.builder(UNPARTITIONED)
        .withPath(part.file().path())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(part.file().size())
        .withMetrics(new Metrics(part.rows(), null, values, nulls, null, least, greatest))
        .build();
  }

  /** The start of the path of a part's deletes, in any version of the format. */
  String deletesStem(Part part) {
    return directory + part.deletesName() + "-deletes";
  }

  DeleteFile deleteFile(Part part, int formatVersion) {
    FileMetadata.Builder file =
        FileMetadata.deleteFileBuilder(UNPARTITIONED)
            .ofPositionDeletes()
            .withReferencedDataFile(part.file().path());
    return (formatVersion < 3 ? positions(part, file) : vector(part, file)).build();
  }

  private FileMetadata.Builder positions(Part part, FileMetadata.Builder file) {
    long count = part.deleted().getLongCardinality();
    Iterable<List<@Nullable Object>> rows =
        () -> part.deleted().stream().mapToObj(position -> RowSet.row((long) position)).iterator();
    // One thread produces the rows, so they reach the file in order.
    StoredFile stored =
        bench.derive(
            deletesStem(part) + Workbench.PARQUET,
            DELETE_COLUMNS,
            scope ->
                "SELECT %s AS file_path, pos FROM (%s)"
                    .formatted(
                        DuckSql.literal(part.file().path()),
                        scope.select(RowSet.fields("pos:int64"), rows, count)));
    // Older readers learn from these bounds that the deletes are for one file only.
    Map<Integer, ByteBuffer> target =
        Map.of(PATH_ID, IcebergTypes.toBound(Type.VARCHAR, part.file().path()));
    return file.withPath(stored.path())
        .withFormat(FileFormat.PARQUET)
        .withFileSizeInBytes(stored.size())
        .withMetrics(new Metrics(count, null, null, null, null, target, target));
  }

  private FileMetadata.Builder vector(Part part, FileMetadata.Builder file) {
    String path = deletesStem(part) + ".puffin";
    long count = part.deleted().getLongCardinality();
    Map<String, String> properties =
        Map.of("referenced-data-file", part.file().path(), "cardinality", Long.toString(count));
    PuffinWriter writer =
        Puffin.write(new StorageFileIO(bench).newOutputFile(path)).createdBy("Pintail").build();
    BlobMetadata blob;
    try (writer) {
      blob =
          writer.write(
              new Blob(
                  StandardBlobTypes.DV_V1,
                  List.of(MetadataColumns.ROW_POSITION.fieldId()),
                  /* snapshotId= */ -1,
                  /* sequenceNumber= */ -1,
                  ByteBuffer.wrap(DeletionVectors.encode(part.deleted())),
                  null,
                  properties));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.withPath(path)
        .withFormat(FileFormat.PUFFIN)
        .withFileSizeInBytes(writer.fileSize())
        .withContentOffset(blob.offset())
        .withContentSizeInBytes(blob.length())
        .withRecordCount(count);
  }
}
