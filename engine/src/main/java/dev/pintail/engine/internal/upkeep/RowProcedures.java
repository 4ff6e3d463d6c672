package dev.pintail.engine.internal.upkeep;

import static dev.pintail.procedure.Procedure.Need.FILES;
import static dev.pintail.procedure.Procedure.Need.WRITE;

import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.EngineRunner;
import dev.pintail.engine.query.LakeSql;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.RowSet;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.file.ExternalFile;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Call;
import dev.pintail.procedure.Procedure;
import dev.pintail.scan.History;
import dev.pintail.scan.RowTotals;
import dev.pintail.transaction.RowEditor;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The procedures that need the rows of files: they add files, or take tables back. */
public final class RowProcedures implements Procedure.Provider {
  private static final String CHANGED =
      "schema_name table_name rows_inserted:int64 rows_updated:int64 rows_deleted:int64";
  private static final List<ChangeKind> ROW_CHANGES =
      List.of(
          ChangeKind.INSERTED_INTO_TABLE,
          ChangeKind.DELETED_FROM_TABLE,
          ChangeKind.INLINED_INSERT,
          ChangeKind.INLINED_DELETE);

  @Override
  public List<Procedure> procedures() {
    return List.of(
        Procedure.named("add_data_files", "Registers Parquet files in a table, where they are")
            .required("table files:varchar[]")
            .named(
                "allow_missing:boolean ignore_extra_columns:boolean hive_partitioning:boolean"
                    + " schema")
            .returns("filename")
            .needs(WRITE, FILES)
            .runs(RowProcedures::addDataFiles),
        Procedure.named("restore_table", "Puts a table back as it was, as a new snapshot")
            .required("table")
            .named("version:int64 timestamp:timestamptz author message schema")
            .returns(CHANGED + " definition")
            .needs(WRITE)
            .runs(RowProcedures::restoreTable),
        Procedure.named("revert", "Undoes one snapshot's row changes, and keeps later ones")
            .required("snapshot:int64")
            .named("dry_run:boolean author message")
            .returns(CHANGED)
            .needs(WRITE)
            .runs(RowProcedures::revert));
  }

  private static List<List<@Nullable Object>> addDataFiles(Call call) {
    Arguments arguments = call.arguments();
    Transaction transaction = call.transaction();
    DuckConnection connection = EngineRunner.of(call).connection();
    RowEditor editor = transaction.rows(transaction.table(call.tableName()));
    List<String> patterns = arguments.get("files").texts("The files");
    ExternalFile.Rules rules =
        new ExternalFile.Rules(
            arguments.flag("allow_missing", false),
            arguments.flag("ignore_extra_columns", false),
            arguments.flag("hive_partitioning", true));
    new AddedFiles(connection, transaction.storage(), editor, rules).add(patterns);
    return List.of();
  }

  private static List<List<@Nullable Object>> restoreTable(Call call) {
    Transaction transaction = call.transaction();
    History.Version then =
        call.arguments()
            .version(transaction.history(), "version", "timestamp")
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.error(
                        "restore_table needs version => N or timestamp => T."));
    TableName asked = call.tableName();
    Optional<Table> current = transaction.definitions().findTable(asked);
    Table source =
        then.definitions()
            .findTable(asked)
            .or(() -> current.flatMap(table -> then.definitions().findTable(table.id())))
            .orElseThrow(
                () ->
                    ErrorCode.NOT_FOUND.error(
                        "Table \"%s\" does not exist at version %s.", asked, then.snapshot().id()))
            .requireSupported();
    // Spelled as the lake spells it, and not as the call does.
    TableName name =
        current
            .map(transaction.definitions()::nameOf)
            .orElseGet(() -> then.definitions().nameOf(source));

    Table table = transaction.restoreDefinition(name, source);
    RowTotals rows;
    try (Scope scope = EngineRunner.of(call).connection().scope()) {
      rows = undo(call, scope, table).restore(then, source);
    }
    transaction.loadedFiles(table).restore(source, then.snapshot().id());
    label(call, "Restore %s to snapshot %s".formatted(name, then.snapshot().id()));
    List<@Nullable Object> result = new ArrayList<>(row(name, rows));
    result.add(
        !table.id().equals(source.id())
            ? "re-created"
            : current.equals(Optional.of(table)) ? "unchanged" : "restored");
    return List.of(result);
  }

  private static List<List<@Nullable Object>> revert(Call call) {
    long id = call.arguments().get("snapshot").number("The snapshot");
    Transaction transaction = call.transaction();
    History history = transaction.history();
    History.Version after = history.at(id);
    List<Table> tables = changedTables(transaction, after);
    if (!tables.isEmpty() && !history.has(id - 1)) {
      throw ErrorCode.SNAPSHOT_NOT_FOUND.error(
          "Cannot revert snapshot %s: snapshot %s, which holds the rows as they were before it, has"
              + " expired.",
          id, id - 1);
    }
    try (Scope scope = EngineRunner.of(call).connection().scope()) {
      // A clash in any table must show before another has been changed.
      Map<TableName, Undo.Steps> steps = new LinkedHashMap<>();
      for (Table table : tables) {
        undo(call, scope, table)
            .revert(history.at(id - 1), after)
            .ifPresent(found -> steps.put(transaction.definitions().nameOf(table), found));
      }
      if (steps.isEmpty()) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Snapshot %s changed no rows, so there is nothing to revert. To undo a change to a"
                + " table's definition, restore the table.",
            id);
      }
      if (!call.isDryRun()) {
        steps.values().forEach(Undo.Steps::apply);
        for (Table table : tables) {
          OptionalLong left = ScanSource.of(after, table).rowCount(scope);
          transaction.loadedFiles(table).revert(id, left.equals(OptionalLong.of(0)));
        }
        label(call, "Revert snapshot " + id);
      }
      return steps.entrySet().stream()
          .map(step -> row(step.getKey(), step.getValue().totals()))
          .toList();
    }
  }

  /** The tables whose rows the snapshot changed, as they are now. */
  private static List<Table> changedTables(Transaction transaction, History.Version version) {
    long id = version.snapshot().id();
    ChangeSummary changes =
        transaction.history().snapshots(id, id).stream()
            .map(SnapshotInfo::changes)
            .filter(ChangeSummary::complete)
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.error(
                        "Reverting snapshot %s is not supported: its changes are not known.", id));
    if (!changes.values(ChangeKind.DROPPED_TABLE).isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Cannot revert snapshot %s: it dropped or replaced a table. Restore that table to version"
              + " %s.",
          id, id - 1);
    }
    List<Table> changed = new ArrayList<>();
    for (Table table : version.definitions().tables()) {
      if (ROW_CHANGES.stream().anyMatch(kind -> changes.has(kind, table.id()))) {
        Optional<Table> current = transaction.definitions().findTable(table.id());
        if (current.isEmpty()) {
          throw ErrorCode.NOT_FOUND.error(
              "Cannot revert snapshot %s: its table \"%s\" has since been dropped or replaced.",
              id, version.definitions().nameOf(table));
        }
        changed.add(current.get());
      }
    }
    return changed;
  }

  private static Undo undo(Call call, Scope scope, Table table) {
    LakeSql lakeSql = EngineRunner.of(call).lakeSql();
    String schema = call.transaction().definitions().schemaName(table.schemaId());
    return new Undo(scope, call.transaction(), table, lakeSql.binder(scope, schema));
  }

  /** A transaction with other statements in it is not described by this one, unless asked. */
  private static void label(Call call, String description) {
    Optional<String> author = call.arguments().text("author");
    Optional<String> message = call.arguments().text("message");
    if (author.isPresent() || message.isPresent() || !call.caller().isInTransaction()) {
      call.transaction()
          .setCommitInfo(new CommitInfo(author.orElse(null), message.orElse(description), null));
    }
  }

  private static List<@Nullable Object> row(TableName name, RowTotals rows) {
    return RowSet.row(name.schema(), name.name(), rows.inserted(), rows.updated(), rows.deleted());
  }
}
