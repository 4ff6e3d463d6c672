package dev.pintail.engine.internal.upkeep;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.TableWriter;
import dev.pintail.engine.internal.parquet.ParquetDeleteFiles;
import dev.pintail.engine.internal.read.ScanQuery;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.Target;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeException;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.DeleteFileCodec;
import dev.pintail.scan.Difference;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.RowTotals;
import dev.pintail.scan.ScanPlan;
import dev.pintail.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Takes a table's rows back to an earlier state, by ordinary deletes and inserts. No file is ever
 * shared with the past, so expiry and cleanup cannot harm the result, whoever runs them. Only files
 * that differ are read, and rows get their former ids.
 */
final class Undo {
  private static final int CLASHES_SHOWN = 10;
  private static final int CLASH_LENGTH = 200;

  private final Scope scope;
  private final Transaction transaction;
  private final Table table;
  private final TableWriter writer;
  private final DeleteFileCodec codec;

  /** Row changes that have been worked out, and not yet made. */
  public final class Steps {
    private final ScanPlan present;
    private final ScanPlan past;
    private final String rows;
    private final RowTotals totals;

    /** {@code query} has the present rows to delete, and the past ones to bring back. */
    private Steps(ScanPlan past, ScanPlan present, String query) {
      this.present = present;
      this.past = past;
      this.rows = scope.materialize(query);
      this.totals =
          RowTotals.ofVersions(
              count("FROM %s WHERE {side} < 0", rows),
              count("FROM %s WHERE {side} > 0", rows),
              count(
                  "FROM (FROM %1$s WHERE {side} < 0) SEMI JOIN (FROM %1$s WHERE {side} > 0) USING"
                      + " ({id})",
                  rows));
    }

    public RowTotals totals() {
      return totals;
    }

    public void apply() {

      writer.delete(present, sql("FROM %s WHERE {side} > 0", rows));
      long returning = totals.inserted() + totals.updated();
      if (returning > 0) {
        writer.insertVersions(
            sql(
                "FROM %s SEMI JOIN (FROM %s WHERE {side} < 0) USING ({source}, {position})",
                scan(past), rows),
            returning);
      }
    }
  }

  public Undo(Scope scope, Transaction transaction, Table table, TableWriter.Binder binder) {
    this.scope = scope;
    this.transaction = transaction;
    this.table = table;
    this.writer = new TableWriter(scope, transaction, table, binder);
    this.codec = new ParquetDeleteFiles(scope.connection(), transaction.storage());
  }

  /** Gives the table exactly the rows that {@code source}, which has its columns, had then. */
  public RowTotals restore(LakeReader then, Table source) {
    ScanPlan wanted = then.plan(source, Filter.all());
    if (!source.id().equals(table.id())) {
      String rows =
          ScanQuery.of(scope, transaction.storage(), wanted, Output.allFor(table.columns()));
      return new RowTotals(writer.insertRows(rows, false), 0, 0);
    }
    Steps steps = backTo(wanted);
    steps.apply();
    return steps.totals();
  }

  /**
   * What undoes the changes between two states, and keeps all later ones. Rows are compared in the
   * columns that the table has now.
   *
   * @return empty if the two states have the same rows
   * @throws LakeException that names the rows which were changed again since
   */
  public Optional<Steps> revert(LakeReader before, LakeReader after) {
    ScanPlan earlier = before.plan(table, Filter.all());
    ScanPlan later = after.plan(table, Filter.all());
    ScanPlan now = transaction.plan(table, Filter.all());
    if (Difference.between(later, now, codec).isEmpty()) {
      return Optional.of(backTo(earlier)).filter(steps -> !steps.totals().isZero());
    }
    Difference change = Difference.between(earlier, later, codec);
    String changed = scope.materialize(differingRows(change, table.columns()));
    if (count("FROM %s", changed) == 0) {
      return Optional.empty();
    }
    // A changed row that still exists was written since the earlier state.
    ScanPlan recent = Difference.between(earlier, now, codec).after();
    String present =
        scope.materialize(
            sql(
                "SELECT {source}, {position}, {id}, 1 AS {side}, %s AS {digest} FROM %s SEMI JOIN"
                    + " %s USING ({id})",
                RowShape.digest(table.columns()), scan(recent), changed));
    String states =
        scope.materialize(
            sql(
                """
                SELECT {id}, %s AS earlier, %s AS later, %s AS present
                FROM (SELECT {id}, {digest}, {side} FROM %s UNION ALL SELECT {id}, {digest}, 0 FROM %s)
                GROUP BY {id}
                """,
                state(-1), state(1), state(0), changed, present));
    requireNoClash(states, change, after.snapshot().id());
    return Optional.of(
        new Steps(
            change.before(),
            recent,
            sql(
                """
                FROM (FROM %s WHERE {side} < 0 UNION ALL BY NAME FROM %s)
                WHERE {id} IN (SELECT {id} FROM %s WHERE present = later)
                """,
                changed, present, states)));
  }

  private Steps backTo(ScanPlan wanted) {
    Difference difference =
        Difference.between(wanted, transaction.plan(table, Filter.all()), codec);
    return new Steps(
        difference.before(),
        difference.after(),
        differingRows(difference, difference.hasBothSides() ? table.columns() : List.of()));
  }

  /** Where the rows are that only one side has. Their values stay in their files. */
  private String differingRows(Difference difference, List<Column> compared) {
    String rows =
        sql(
            "SELECT {source}, {position}, {id}, {side}, {digest} FROM (%s)",
            RowComparison.sides(
                scan(difference.before(), compared), scan(difference.after(), compared), compared));
    return difference.hasBothSides() ? RowComparison.unmatchedVersions(rows) : rows;
  }

  /** What a row id stands for on one side. DuckDB can give two rows the same id. */
  private static String state(int side) {
    return sql(
        """
        struct_pack(versions := count(*) FILTER ({side} = %1$s),
                    low := coalesce(min({digest}) FILTER ({side} = %1$s), %2$s),
                    high := coalesce(max({digest}) FILTER ({side} = %1$s), %2$s))
        """,
        side, DuckSql.literal(Type.UUID, new UUID(0, 0)));
  }

  private void requireNoClash(String states, Difference change, long snapshot) {
    String clashes = "FROM " + states + " WHERE present <> later AND present <> earlier";
    long count = count("%s", clashes);
    if (count == 0) {
      return;
    }
    String values =
        table.columns().stream()
            .map(
                column ->
                    "%s || coalesce(CAST(%s AS VARCHAR), 'NULL')"
                        .formatted(DuckSql.literal(column.name() + " = "), Output.nameFor(column)))
            .collect(joining(", ", "concat_ws(', ', ", ")"));
    DuckConnection connection = scope.connection();
    List<String> shown =
        connection.query(
            sql(
                """
                SELECT {id}, left(arg_max(%s, {side}), %s),
                       any_value(CASE WHEN present.versions = 0 THEN 'deleted'
                                      WHEN later.versions = 0 THEN 'brought back with other values'
                                      ELSE 'updated' END)
                FROM (%s) JOIN (%s ORDER BY {id} ASC LIMIT %s) USING ({id})
                GROUP BY {id} ORDER BY {id} ASC
                """,
                values,
                CLASH_LENGTH,
                RowComparison.sides(scan(change.before()), scan(change.after()), List.of()),
                clashes,
                CLASHES_SHOWN),
            row ->
                "\n  rowid %s (%s) has since been %s"
                    .formatted(row.getLong(1), row.getString(2), row.getString(3)));
    throw ErrorCode.IN_USE.error(
        "Cannot revert snapshot %s: later snapshots have changed %s of its rows in \"%s\" again."
            + " Nothing was changed. Revert those snapshots first, or restore the table.%s%s",
        snapshot,
        count,
        transaction.definitions().nameOf(table),
        String.join("", shown),
        count > shown.size() ? "\n  and " + (count - shown.size()) + " more" : "");
  }

  private String scan(ScanPlan plan) {
    return scan(plan, table.columns());
  }

  private String scan(ScanPlan plan, List<Column> columns) {
    List<Output> outputs = new ArrayList<>(Target.IDENTITY);
    outputs.addAll(Output.allFor(columns));
    return "(" + ScanQuery.forJoin(scope, transaction.storage(), plan, outputs) + ")";
  }

  private long count(String query, String relation) {
    return scope.connection().number("SELECT count(*) FROM (" + sql(query, relation) + ")");
  }

  private static String sql(String template, Object... parts) {
    return RowComparison.named(template).formatted(parts);
  }
}
