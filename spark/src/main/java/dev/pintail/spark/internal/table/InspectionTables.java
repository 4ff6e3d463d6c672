package dev.pintail.spark.internal.table;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.ScanPlan;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.parquet.DeleteFiles;
import dev.pintail.spark.internal.read.RowSetScan;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The read-only tables that tell of a lake's history and files. */
public final class InspectionTables {
  private static final List<Field> SNAPSHOT_FIELDS =
      Stream.of(
              RowSet.fields("snapshot_id:int64 snapshot_time:timestamptz schema_version:int64"),
              List.of(new Field("changes", Type.map(Type.VARCHAR, Type.list(Type.VARCHAR)))),
              RowSet.fields("author commit_message commit_extra_info"))
          .flatMap(List::stream)
          .toList();
  private static final List<Field> FILE_FIELDS =
      RowSet.fields(
          "data_file data_file_size_bytes:int64 record_count:int64 deleted_count:int64"
              + " begin_snapshot:int64 delete_file");

  private InspectionTables() {}

  /** The table that a word after a table's name stands for. */
  public static Optional<SupportsRead> of(TableVersion version, String word) {
    String name = version.name() + "." + word;
    return Optional.ofNullable(
        switch (Names.fold(word)) {
          case "changes" -> new ChangesTable(version);
          case "files" -> new Listing(name, version.snapshot(), FILE_FIELDS, () -> files(version));
          case "snapshots" ->
              new Listing(
                  name,
                  version.snapshot(),
                  SNAPSHOT_FIELDS,
                  () ->
                      rowsOf(
                          snapshots(version.lake(), version.snapshot()).stream()
                              .filter(snapshot -> concerns(snapshot, version))
                              .toList()));
          default -> null;
        });
  }

  /** All the lake's snapshots up to one. */
  public static SupportsRead snapshotsOf(SparkLake lake, long last) {
    return new Listing(
        lake.name() + ".system.snapshots",
        last,
        SNAPSHOT_FIELDS,
        () -> rowsOf(snapshots(lake, last)));
  }

  public static RowSet rowsOf(List<SnapshotInfo> snapshots) {
    return new RowSet(
        SNAPSHOT_FIELDS,
        snapshots.stream()
            .map(
                info -> {
                  Map<String, List<String>> changes = new LinkedHashMap<>();
                  info.changes()
                      .entries()
                      .forEach((kind, values) -> changes.put(kind.token(), List.copyOf(values)));
                  return RowSet.row(
                      info.snapshot().id(),
                      info.snapshot().time(),
                      info.snapshot().schemaVersion(),
                      changes,
                      info.commit().author(),
                      info.commit().message(),
                      info.commit().extraInfo());
                })
            .toList());
  }

  private static List<SnapshotInfo> snapshots(SparkLake lake, long last) {
    return lake.lake().history().snapshots(0, last);
  }

  /** A creation is listed by name, which an earlier table may have had too. */
  private static boolean concerns(SnapshotInfo snapshot, TableVersion version) {
    Table table = version.table();
    String name =
        Names.quote(version.reader().definitions().schemaName(table.schemaId()))
            + "."
            + Names.quote(table.name());
    return Arrays.stream(ChangeKind.values())
            .anyMatch(kind -> snapshot.changes().has(kind, table.id()))
        || (snapshot.changes().values(ChangeKind.CREATED_TABLE).contains(name)
            && snapshot.snapshot().nextCatalogId() > table.id().value());
  }

  private static RowSet files(TableVersion version) {
    ScanPlan plan = version.plan(Filter.all());
    DeleteFileCodec codec = new DeleteFiles(version.reader().storage());
    return new RowSet(
        FILE_FIELDS,
        plan.files().stream()
            .map(
                task ->
                    RowSet.row(
                        task.file().path(),
                        task.file().stored().size(),
                        task.file().recordCount(),
                        task.excluded(plan.selection(), codec).getLongCardinality(),
                        task.file().begin(),
                        task.deleteFiles().stream()
                            .map(file -> file.stored().path())
                            .findFirst()
                            .orElse(null)))
            .toList());
  }

  private record Listing(String name, long snapshot, List<Field> fields, Supplier<RowSet> rows)
      implements SupportsRead {
    @Override
    public String version() {
      return Long.toString(snapshot);
    }

    @Override
    public org.apache.spark.sql.connector.catalog.Column[] columns() {
      return SparkTypes.columnsOf((StructType) SparkTypes.toSpark(Type.struct(fields)));
    }

    @Override
    public Set<TableCapability> capabilities() {
      return EnumSet.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return () -> new RowSetScan(rows.get());
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
