package dev.pintail.engine.internal.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.internal.duckdb.DuckDb;
import dev.pintail.engine.internal.duckdb.ResultValues;
import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.Target;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.RowSet;
import dev.pintail.model.Type;
import dev.pintail.model.file.Deletions;
import dev.pintail.model.file.InternalColumns;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.FileAccess;
import dev.pintail.storage.Storage;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads files for a commit, on connections of its own, which no user's settings reach. */
public record FileSearch(DuckDb database, Storage storage) implements FileAccess {
  private static final String WANTED = Scope.PREFIX + "wanted";

  /** A list of so many is quicker than a join, for which the footers are read first. */
  private static final int FEW_IDS = 200;

  @Override
  public DeleteFileCodec deleteFiles() {
    return new ParquetDeleteFiles(database, storage);
  }

  @Override
  public void search(Search search, Consumer<Found> rows) {
    List<Output> outputs = new ArrayList<>(Target.IDENTITY);
    outputs.add(Output.of(VirtualColumn.SNAPSHOT_ID));
    outputs.addAll(Output.allFor(search.columns()));
    FilterSql condition =
        new FilterSql(
            name -> {
              Column column = Column.named(search.columns(), name).orElseThrow();
              return new Field(Output.nameFor(column), column.type());
            });
    try (Scope scope = database.scope()) {
      if (Column.flatten(search.columns()).anyMatch(it -> it.type().kind().isZonedTimestamp())) {
        scope.connection().settings().set("TimeZone", DuckSql.literal(zoneName(search.zone())));
      }
      String query =
          "FROM %s WHERE %s"
              .formatted(rowsOf(scope, search, outputs), search.filter().accept(condition));
      ResultValues.forEach(
          scope.connection(),
          outputs.stream().map(Output::field).toList(),
          query,
          row ->
              rows.accept(
                  new Found(
                      search.plan().files().get((int) number(row, 0)).file().id(),
                      Deletions.position(number(row, 1)),
                      number(row, 2),
                      number(row, 3),
                      row.subList(4, row.size()))));
    }
  }

  /** An item of FROM with the plan's rows that have the wanted ids. */
  private String rowsOf(Scope scope, Search search, List<Output> outputs) {
    List<Long> ids = search.rowIds();
    if (ids == null) {
      return "(" + ScanQuery.of(scope, storage, search.plan(), outputs) + ")";
    }
    String id = Output.nameFor(InternalColumns.ROW_ID);
    if (!ids.isEmpty() && ids.size() <= FEW_IDS) {
      String listed = ids.stream().map(String::valueOf).collect(joining(", "));
      return "(FROM (%s) WHERE %s IN (%s))"
          .formatted(ScanQuery.of(scope, storage, search.plan(), outputs), id, listed);
    }
    Iterable<List<@Nullable Object>> wanted = () -> ids.stream().map(RowSet::row).iterator();
    return "(%s) SEMI JOIN (%s) ON %s = %s"
        .formatted(
            ScanQuery.forJoin(scope, storage, search.plan(), outputs),
            scope.select(List.of(new Field(WANTED, Type.INT64)), wanted, ids.size()),
            id,
            WANTED);
  }

  private static String zoneName(ZoneId zone) {
    return TimeZone.getTimeZone(zone).getID();
  }

  /** A file that is not committed has no snapshot, and an added one may have no row ids. */
  private static long number(List<@Nullable Object> row, int index) {
    return (Long) requireNonNullElse(row.get(index), -1L);
  }
}
