package dev.pintail.internal.procedure;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The procedure {@code log}. */
public final class LogRows {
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
          .runs(LogRows::log);

  private LogRows() {}

  private static List<List<@Nullable Object>> log(Call call) {
    Arguments arguments = call.arguments();
    History history = call.transaction().history();
    long limit = arguments.number("max_count").orElse(Long.MAX_VALUE);
    if (limit < 0) {
      throw new LakeException(ErrorCode.INVALID_ARGUMENT, "max_count cannot be negative.");
    }

    long first = arguments.find("after").map(after -> firstAfter(after, history)).orElse(0L);
    long last =
        arguments.find("until").map(until -> lastUntil(until, history)).orElse(history.newest());
    List<LogEntry> entries =
        history.log().entries(first, last, call.findTableName().orElse(null), limit);
    return ChangeCounts.addTo(history, entries, call.runner()).stream().map(LogRows::row).toList();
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
        entry.changes().stream().map(LogRows::change).toList());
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
