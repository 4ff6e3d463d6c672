package dev.pintail.internal.procedure;

import static java.util.Objects.requireNonNullElse;

import dev.pintail.Lake;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.Definitions;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Names;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.RowSet;
import dev.pintail.model.Schema;
import dev.pintail.model.SchemaId;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.file.DeleteFile;
import dev.pintail.model.file.StoredFile;
import dev.pintail.procedure.Call;
import dev.pintail.procedure.Procedure;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.FileTotals;
import dev.pintail.scan.History;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that only look. */
public final class Listings {
  public static final List<Procedure> ALL =
      List.of(
          Procedure.named("snapshots", "Lists the snapshots, or those that changed a table")
              .optional("table")
              .named("schema")
              .returns(SnapshotRows.FIELDS)
              .runs(Listings::snapshots),
          Procedure.named("current_snapshot", "Gives the snapshot that the caller reads")
              .returns("id:uint64")
              .runs(call -> snapshotId(OptionalLong.of(call.transaction().snapshot().id()))),
          Procedure.named("last_committed_snapshot", "Gives the last snapshot committed from here")
              .returns("id:uint64")
              .runs(call -> snapshotId(call.lake().lastCommitted())),
          Procedure.named("table_info", "Counts the files of each table")
              .returns(
                  "table_name schema_id:int64 table_id:int64 table_uuid:uuid file_count:int64"
                      + " file_size_bytes:int64 delete_file_count:int64"
                      + " delete_file_size_bytes:int64")
              .runs(Listings::tableInfo),
          Procedure.named("list_files", "Lists a table's files, with what it takes to read them")
              .required("table")
              .named("snapshot_version:int64 snapshot_time:timestamptz schema")
              .returns(
                  "data_file data_file_size_bytes:uint64 data_file_footer_size:uint64"
                      + " data_file_encryption_key:blob delete_file delete_file_size_bytes:uint64"
                      + " delete_file_footer_size:uint64 delete_file_encryption_key:blob")
              .runs(Listings::listFiles),
          Procedure.named(
                  "list_data_files", "Lists a table's files, with their rows and deleted rows")
              .required("table")
              .named("snapshot_version:int64 snapshot_time:timestamptz schema")
              .returns(
                  "data_file data_file_size_bytes:int64 record_count:int64 deleted_count:int64"
                      + " begin_snapshot:int64 delete_file")
              .runs(Listings::listDataFiles),
          Procedure.named("options", "Lists the options that are set")
              .returns("option_name description value scope scope_entry")
              .runs(Listings::options),
          Procedure.named("settings", "Tells where the lake is kept")
              .returns("catalog_type extension_version data_path")
              .runs(Listings::settings));

  private Listings() {}

  private static List<List<@Nullable Object>> snapshots(Call call) {
    Transaction transaction = call.transaction();
    Table table = call.findTableName().map(transaction::table).orElse(null);
    List<SnapshotInfo> snapshots = new ArrayList<>(transaction.history().snapshots());
    snapshots.removeIf(info -> table != null && !concerns(info, table, transaction.definitions()));
    return SnapshotRows.of(snapshots);
  }

  /** A creation is listed by name, which an earlier table may have had too. */
  private static boolean concerns(SnapshotInfo info, Table table, Definitions definitions) {
    String name =
        Names.quote(definitions.schemaName(table.schemaId())) + "." + Names.quote(table.name());
    return Arrays.stream(ChangeKind.values()).anyMatch(kind -> info.changes().has(kind, table.id()))
        || (info.changes().values(ChangeKind.CREATED_TABLE).contains(name)
            && info.snapshot().nextCatalogId() > table.id().value());
  }

  private static List<List<@Nullable Object>> snapshotId(OptionalLong id) {
    return List.of(RowSet.row(id.isPresent() ? BigInteger.valueOf(id.getAsLong()) : null));
  }

  private static List<List<@Nullable Object>> tableInfo(Call call) {
    Transaction transaction = call.transaction();
    return transaction.definitions().tables().stream()
        .filter(table -> table.isCommitted() && table.unsupported() == null)
        .map(
            table -> {
              FileTotals files = FileTotals.of(transaction, table);
              return RowSet.row(
                  table.name(),
                  table.schemaId().value(),
                  table.id().value(),
                  table.uuid(),
                  files.dataFiles(),
                  files.dataBytes(),
                  files.deleteFiles(),
                  files.deleteBytes());
            })
        .toList();
  }

  private static List<List<@Nullable Object>> listFiles(Call call) {
    return plan(call).files().stream()
        .map(task -> Stream.concat(columns(task.file().stored()), columns(deleteFile(task))))
        .map(Stream::toList)
        .toList();
  }

  private static List<List<@Nullable Object>> listDataFiles(Call call) {
    ScanPlan plan = plan(call);
    DeleteFileCodec codec = call.runner().deleteFiles();
    return plan.files().stream()
        .map(
            task ->
                RowSet.row(
                    task.file().path(),
                    task.file().stored().size(),
                    task.file().recordCount(),
                    task.excluded(plan.selection(), codec).getLongCardinality(),
                    task.file().begin(),
                    Optional.ofNullable(deleteFile(task)).map(StoredFile::path).orElse(null)))
        .toList();
  }

  private static ScanPlan plan(Call call) {
    Optional<History.Version> past =
        call.arguments().version(call.transaction().history(), "snapshot_version", "snapshot_time");
    LakeReader reader = past.isPresent() ? past.get() : call.transaction();
    return reader.plan(reader.table(call.tableName()), Filter.all());
  }

  private static @Nullable StoredFile deleteFile(FileTask task) {
    List<DeleteFile> files = task.deleteFiles();
    return files.isEmpty() ? null : files.get(files.size() - 1).stored();
  }

  private static List<List<@Nullable Object>> options(Call call) {
    Transaction transaction = call.transaction();
    return transaction.options().stored().entrySet().stream()
        .filter(option -> !Options.isBookkeeping(option.getKey()))
        .sorted(Comparator.comparing(option -> option.getKey().key()))
        .map(option -> option(option.getKey(), option.getValue(), transaction.definitions()))
        .toList();
  }

  private static List<@Nullable Object> option(
      OptionKey key, String value, Definitions definitions) {
    Optional<String> entry =
        key.scope() instanceof SchemaId schema
            ? definitions.findSchema(schema).map(Schema::name)
            : Optional.ofNullable(key.scope())
                .flatMap(definitions::findTable)
                .map(table -> definitions.nameOf(table).toString());
    String description = LakeOption.find(key.key()).map(LakeOption::description).orElse(null);
    String scope = key.scopeKind().toUpperCase(Locale.ROOT);
    return RowSet.row(key.key(), description, value, scope, entry.orElse(null));
  }

  private static List<List<@Nullable Object>> settings(Call call) {
    String version =
        requireNonNullElse(Lake.class.getPackage().getImplementationVersion(), "development");
    return List.of(
        RowSet.row(call.lake().catalogKind().word(), "Pintail " + version, call.lake().dataPath()));
  }

  private static Stream<@Nullable Object> columns(@Nullable StoredFile file) {
    if (file == null) {
      return RowSet.row(null, null, null, null).stream();
    }
    Long footer = file.footerSize();
    String key = file.encryptionKey();
    return RowSet.row(
        file.path(),
        BigInteger.valueOf(file.size()),
        footer == null ? null : BigInteger.valueOf(footer),
        key == null ? null : Base64.getDecoder().decode(key))
        .stream();
  }
}
