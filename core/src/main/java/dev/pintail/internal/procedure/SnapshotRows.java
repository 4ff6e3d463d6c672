package dev.pintail.internal.procedure;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.ChangeKind;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.RowSet;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Type;
import dev.pintail.procedure.Argument;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Call;
import dev.pintail.procedure.Procedure;
import dev.pintail.scan.History;
import dev.pintail.scan.LogEntry;
import dev.pintail.scan.RowTotals;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Snapshots as rows: as the format has them, and as the procedure {@code log} tells them. */
public final class SnapshotRows {
  static final List<Field> FIELDS =
      RowSet.fields(
          "snapshot_id:int64 snapshot_time:timestamptz schema_version:int64",
          new Field("changes", Type.map(Type.VARCHAR, Type.list(Type.VARCHAR))),
          new Field("author", Type.VARCHAR),
          new Field("commit_message", Type.VARCHAR),
          new Field("commit_extra_info", Type.VARCHAR));

  /** The keys of the {@code changes} map, in its order. */
  private static final List<Map.Entry<ChangeKind, String>> KEYS =
      List.of(
          Map.entry(ChangeKind.CREATED_SCHEMA, "schemas_created"),
          Map.entry(ChangeKind.DROPPED_SCHEMA, "schemas_dropped"),
          Map.entry(ChangeKind.CREATED_TABLE, "tables_created"),
          Map.entry(ChangeKind.CREATED_VIEW, "views_created"),
          Map.entry(ChangeKind.CREATED_SCALAR_MACRO, "scalar_macros_created"),
          Map.entry(ChangeKind.CREATED_TABLE_MACRO, "table_macros_created"),
          Map.entry(ChangeKind.DROPPED_TABLE, "tables_dropped"),
          Map.entry(ChangeKind.ALTERED_TABLE, "tables_altered"),
          Map.entry(ChangeKind.INSERTED_INTO_TABLE, "tables_inserted_into"),
          Map.entry(ChangeKind.DELETED_FROM_TABLE, "tables_deleted_from"),
          Map.entry(ChangeKind.DROPPED_VIEW, "views_dropped"),
          Map.entry(ChangeKind.DROPPED_SCALAR_MACRO, "scalar_macros_dropped"),
          Map.entry(ChangeKind.DROPPED_TABLE_MACRO, "table_macros_dropped"),
          Map.entry(ChangeKind.ALTERED_VIEW, "views_altered"),
          Map.entry(ChangeKind.INLINED_INSERT, "inlined_insert"),
          Map.entry(ChangeKind.INLINED_DELETE, "inlined_delete"),
          Map.entry(ChangeKind.INLINE_FLUSH, "flushed_inlined"),
          Map.entry(ChangeKind.MERGE_ADJACENT, "merge_adjacent"),
          Map.entry(ChangeKind.REWRITE_DELETE, "rewrite_delete"));

  private static final List<Field> CHANGE =
      RowSet.fields(
          "action kind name detail rows_inserted:int64 rows_updated:int64 rows_deleted:int64"
              + " summary");

  public static final Procedure LOG =
      Procedure.named("log", "Lists the snapshots, newest first, with what each changed")
          .optional("table")
          .named("max_count:int64 after:variant until:variant schema")
          .returns(
              "snapshot_id:int64 snapshot_time:timestamptz author commit_message commit_extra_info",
              new Field("changes", Type.list(Type.struct(CHANGE))))
          .runs(SnapshotRows::log);

  private SnapshotRows() {}

  static List<List<@Nullable Object>> of(List<SnapshotInfo> snapshots) {
    return snapshots.stream()
        .map(
            info ->
                RowSet.row(
                    info.snapshot().id(),
                    info.snapshot().time(),
                    info.snapshot().schemaVersion(),
                    changes(info.changes()),
                    info.commit().author(),
                    info.commit().message(),
                    info.commit().extraInfo()))
        .toList();
  }

  private static Map<String, List<String>> changes(ChangeSummary summary) {
    Map<String, List<String>> changes = new LinkedHashMap<>();
    for (Map.Entry<ChangeKind, String> key : KEYS) {
      ChangeKind kind = key.getKey();
      Stream<String> values = summary.values(kind).stream();
      List<String> shown =
          (kind.holdsName()
                  ? values.map(name -> shownName(kind, name))
                  : values.sorted(Comparator.comparing(BigInteger::new)))
              .toList();
      if (!shown.isEmpty()) {
        changes.put(key.getValue(), shown);
      }
    }
    return changes;
  }

  private static String shownName(ChangeKind kind, String quoted) {
    return Names.unquoteAll(quoted, '.').stream()
        .map(part -> kind == ChangeKind.CREATED_SCHEMA ? part : Keywords.quoteIfAny(part))
        .collect(joining("."));
  }

  private static List<List<@Nullable Object>> log(Call call) {
    Arguments arguments = call.arguments();
    History history = call.transaction().history();
    long limit = arguments.number("max_count").orElse(Long.MAX_VALUE);
    if (limit < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("max_count cannot be negative.");
    }

    long first = arguments.find("after").map(after -> firstAfter(after, history)).orElse(0L);
    long last =
        arguments.find("until").map(until -> lastUntil(until, history)).orElse(history.newest());
    List<LogEntry> entries =
        history.log().entries(first, last, call.findTableName().orElse(null), limit);
    return ChangeCounts.addTo(history, entries, call.runner()).stream()
        .map(SnapshotRows::row)
        .toList();
  }

  /** Neither the snapshot nor one at the time need still exist. */
  private static long firstAfter(Argument after, History history) {
    if (after.type().kind().isInteger()) {
      return Math.max(0, Math.min(after.number("after"), history.newest()) + 1);
    }
    return history.timeline().firstSince(after.time("after").plusNanos(1));
  }

  private static long lastUntil(Argument until, History history) {
    return until.type().kind().isInteger()
        ? history.at(until.number("until")).snapshot().id()
        : history.timeline().lastUntil(until.time("until"));
  }

  private static List<@Nullable Object> row(LogEntry entry) {
    SnapshotInfo info = entry.info();
    return RowSet.row(
        info.snapshot().id(),
        info.snapshot().time(),
        info.commit().author(),
        info.commit().message(),
        info.commit().extraInfo(),
        entry.changes().stream().map(SnapshotRows::change).toList());
  }

  private static Map<String, @Nullable Object> change(LogEntry.Change change) {
    Optional<RowTotals> rows = Optional.ofNullable(change.rows());
    return RowSet.struct(
        CHANGE,
        change.action().word(),
        change.kind(),
        change.name(),
        change.detail(),
        rows.map(RowTotals::inserted).orElse(null),
        rows.map(RowTotals::updated).orElse(null),
        rows.map(RowTotals::deleted).orElse(null),
        change.summary());
  }
}
