package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pintail.engine.Expression;
import dev.pintail.engine.Merge;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.DuckTypes;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.file.ColumnStats;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a query that are merged into a table by the names of their columns. */
public final class StoredSource {
  private static final String ALIAS = "source";

  private final DuckConnection connection;
  private final Table table;
  private final Merge merge;
  private final String rows;

  /** The source's columns that the table stores, with their DuckDB types. */
  private final Map<Column, String> types = new LinkedHashMap<>();

  private boolean hidesRowNumber;

  public StoredSource(Scope scope, Table table, Merge merge, String query) {
    this.connection = scope.connection();
    this.table = table;
    this.merge = merge;
    this.rows = scope.materialize(query);
    for (Map.Entry<String, String> column : connection.describe("FROM " + rows)) {
      hidesRowNumber |= Names.same(column.getKey(), "rowid");
      if (merge.extraColumns().stream().noneMatch(it -> Names.same(it.name(), column.getKey()))) {
        types.put(table.column(column.getKey()), column.getValue());
      }
    }
    for (String name : merge.key()) {
      if (!types.containsKey(table.column(name))) {
        throw ErrorCode.INVALID_STATEMENT.error(
            "The rows to merge lack the key's column \"%s\".", name);
      }
    }
    if (!merge.key().isEmpty()) {
      requireUniqueKeys();
    }
  }

  public String reference() {
    return rows + " AS " + ALIAS;
  }

  public @Nullable String rowNumber() {
    return hidesRowNumber ? null : ALIAS + ".rowid";
  }

  /** The merge with a value for each column that it sets, and for each default that it inserts. */
  public Merge spelledOut(UnaryOperator<String> bindDefault) {
    List<Merge.Clause> clauses = new ArrayList<>();
    for (Merge.Clause clause : merge.clauses()) {
      Map<String, Expression> values = new LinkedHashMap<>();
      for (Column column : clause.values() == null ? table.columns() : List.<Column>of()) {
        if (types.containsKey(column)) {
          values.put(column.name(), Expression.of(ALIAS + "." + Names.quote(column.name())));
        } else if (clause.action() == Merge.Action.INSERT) {
          values.put(column.name(), Expression.of(RowShape.defaultOf(column, bindDefault)));
        }
      }
      Map<String, ?> all = requireNonNullElse(clause.values(), values);
      clauses.add(
          new Merge.Clause(
              clause.side(), clause.condition(), clause.action(), all, clause.message()));
    }
    return new Merge(merge.key(), merge.condition(), merge.extraColumns(), clauses);
  }

  /** Matches at least the table's rows that the merge can change: those within the keys' bounds. */
  public Filter candidates() {
    Filter filter = Filter.all();
    if (merge.clauses().stream().anyMatch(clause -> clause.side() == Merge.Side.ONLY_IN_TARGET)) {
      return filter;
    }
    for (String name : merge.key()) {
      Column column = table.column(name);
      Type type = column.type();
      if (ColumnStats.hasBounds(type)
          && !type.kind().isFloat()
          && DuckTypes.parse(requireNonNull(types.get(column))).equals(Optional.of(type))) {
        // A collation makes texts equal that the files' bounds tell apart.
        String test =
            type.equals(Type.VARCHAR)
                ? "coalesce(current_setting('default_collation'), '') = ''"
                : "true";
        String query =
            "SELECT min(%1$s) AS low, max(%1$s) AS high FROM %2$s WHERE %3$s"
                .formatted(Names.quote(name), rows, test);
        List<@Nullable Object> bounds =
            connection.rows(List.of(new Field("low", type), new Field("high", type)), query).get(0);
        Object low = bounds.get(0);
        Object high = bounds.get(1);
        if (low != null && high != null) {
          filter = filter.and(Filter.atLeast(name, low)).and(Filter.atMost(name, high));
        }
      }
    }
    return filter;
  }

  private void requireUniqueKeys() {
    List<String> key = merge.key().stream().map(Names::quote).toList();
    String texts =
        key.stream().map(name -> DuckSql.cast(name, Type.VARCHAR)).collect(joining(", "));
    String duplicate =
        connection.text(
            "SELECT concat_ws(', ', %s) FROM %s WHERE %s IS NOT NULL GROUP BY %s HAVING count(*) > 1 ORDER BY 1 LIMIT 1"
                .formatted(
                    texts, rows, String.join(" IS NOT NULL AND ", key), String.join(", ", key)));
    if (duplicate != null) {
      throw ErrorCode.AMBIGUOUS_MERGE.error(
          "Several source rows have the key %s, so the merge into \"%s\" has no single result."
              + " Remove the duplicates from the source.",
          duplicate, table.name());
    }
  }
}
