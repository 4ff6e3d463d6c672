package dev.pintail.sql.internal.function;

import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.internal.upkeep.Undo;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.scan.History;
import dev.pintail.scan.RowTotals;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The procedures that take a table back, or undo one snapshot. */
final class Undoing {
  static final List<Field> REVERTED =
      RowSet.fields(
          "schema_name table_name rows_inserted:int64 rows_updated:int64 rows_deleted:int64");

  static final List<Field> RESTORED =
      Stream.concat(REVERTED.stream(), RowSet.fields("definition").stream()).toList();

  private static final List<ChangeKind> ROW_CHANGES =
      List.of(
          ChangeKind.INSERTED_INTO_TABLE,
          ChangeKind.DELETED_FROM_TABLE,
          ChangeKind.INLINED_INSERT,
          ChangeKind.INLINED_DELETE);

  private Undoing() {}

  static List<List<@Nullable Object>> restoreTable(Invocation invocation) {
    invocation.call().check(1, 1, "schema", "version", "timestamp", "author", "message");
    Arguments arguments = invocation.arguments();
    arguments.requireAtMostOne("version", "timestamp");
    Transaction transaction = invocation.writing();
    History history = transaction.history();
    History.Version then =
        arguments
            .number("version")
            .map(history::at)
            .or(() -> arguments.time("timestamp").map(history::at))
            .orElseThrow(
                () ->
                    new LakeException(
                        ErrorCode.INVALID_ARGUMENT,
                        "restore_table needs version => N or timestamp => T."));
    TableName asked = invocation.call().tableName();
    Optional<Table> current = transaction.definitions().findTable(asked);
    Table source =
        then.definitions()
            .findTable(asked)
            .or(() -> current.flatMap(table -> then.definitions().findTable(table.id())))
            .orElseThrow(
                () ->
                    new LakeException(
                        ErrorCode.NOT_FOUND,
                        "Table \"%s\" does not exist at version %s."
                            .formatted(asked, then.snapshot().id())))
            .requireSupported();
    // Spelled as the lake spells it, and not as the call does.
    TableName name =
        current
            .map(transaction.definitions()::nameOf)
            .orElseGet(() -> then.definitions().nameOf(source));

    Table table = transaction.restoreDefinition(name, source);
    RowTotals rows = withUndo(invocation, table, undo -> undo.restore(then, source));
    transaction.loadedFiles(table).restore(source, then.snapshot().id());
    label(invocation, "Restore %s to snapshot %s".formatted(name, then.snapshot().id()));
    List<@Nullable Object> result = new ArrayList<>(row(name, rows));
    result.add(
        !table.id().equals(source.id())
            ? "re-created"
            : current.equals(Optional.of(table)) ? "unchanged" : "restored");
    return List.of(result);
  }

  static List<List<@Nullable Object>> revert(Invocation invocation) {
    invocation.call().check(1, 1, "dry_run", "author", "message");
    long id = invocation.arguments().positional().get(0).number("The snapshot");
    Transaction transaction = invocation.writing();
    History history = transaction.history();
    History.Version after = history.at(id);
    List<Table> tables = changedTables(transaction, after);
    if (!tables.isEmpty() && !history.has(id - 1)) {
      throw new LakeException(
          ErrorCode.SNAPSHOT_NOT_FOUND,
          "Cannot revert snapshot %s: snapshot %s, which holds the rows as they were before it, has expired."
              .formatted(id, id - 1));
    }
    try (Scope scope = invocation.state().engine.scope()) {
      // A clash in any table must show before another has been changed.
      Map<TableName, Undo.Steps> steps = new LinkedHashMap<>();
      for (Table table : tables) {
        new Undo(scope, transaction, table, invocation.sortBinder(table))
            .revert(history.at(id - 1), after)
            .ifPresent(found -> steps.put(transaction.definitions().nameOf(table), found));
      }
      if (steps.isEmpty()) {
        throw new LakeException(
            ErrorCode.INVALID_ARGUMENT,
            "Snapshot %s changed no rows, so there is nothing to revert. To undo a change to a table's definition, restore the table."
                .formatted(id));
      }
      if (!invocation.arguments().flag("dry_run", false)) {
        steps.values().forEach(Undo.Steps::apply);
        for (Table table : tables) {
          OptionalLong left =
              ScanQuery.rowCount(scope, transaction.storage(), after.plan(table, Filter.all()));
          transaction.loadedFiles(table).revert(id, left.equals(OptionalLong.of(0)));
        }
        label(invocation, "Revert snapshot " + id);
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
                    new LakeException(
                        ErrorCode.UNSUPPORTED,
                        "Reverting snapshot %s is not supported: its changes are not known."
                            .formatted(id)));
    if (!changes.values(ChangeKind.DROPPED_TABLE).isEmpty()) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot revert snapshot %s: it dropped or replaced a table. Restore that table to version %s."
              .formatted(id, id - 1));
    }
    return version.definitions().tables().stream()
        .filter(table -> ROW_CHANGES.stream().anyMatch(kind -> changes.has(kind, table.id())))
        .map(
            table ->
                transaction
                    .definitions()
                    .findTable(table.id())
                    .orElseThrow(
                        () ->
                            new LakeException(
                                ErrorCode.NOT_FOUND,
                                "Cannot revert snapshot %s: its table \"%s\" has since been dropped or replaced."
                                    .formatted(id, version.definitions().nameOf(table)))))
        .toList();
  }

  private static <T> T withUndo(Invocation invocation, Table table, Function<Undo, T> work) {
    try (Scope scope = invocation.state().engine.scope()) {
      return work.apply(new Undo(scope, invocation.writing(), table, invocation.sortBinder(table)));
    }
  }

  /** A transaction with other statements in it is not described by this one, unless asked. */
  private static void label(Invocation invocation, String description) {
    Optional<String> author = invocation.arguments().text("author");
    Optional<String> message = invocation.arguments().text("message");
    if (author.isPresent()
        || message.isPresent()
        || !invocation.state().transactions.isExplicit()) {
      invocation
          .writing()
          .setCommitInfo(new CommitInfo(author.orElse(null), message.orElse(description), null));
    }
  }

  private static List<@Nullable Object> row(TableName name, RowTotals rows) {
    return RowSet.row(name.schema(), name.name(), rows.inserted(), rows.updated(), rows.deleted());
  }
}
