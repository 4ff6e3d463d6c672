package dev.pintail.engine.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.Expression;
import dev.pintail.engine.Merge;
import dev.pintail.engine.query.DuckConnection;
import dev.pintail.engine.query.RowShape;
import dev.pintail.engine.query.Scope;
import dev.pintail.engine.query.SourceKeys;
import dev.pintail.engine.query.SyntaxTrees;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Filter;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.value.DuckSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a query that are merged into a table by the names of their columns. */
public final class StoredSource {
  /** What a merge's expressions call the table. */
  public static final String TARGET_ALIAS = "target";

  private static final String ALIAS = "source";

  private final DuckConnection connection;
  private final Table table;
  private final Merge merge;
  private final String rows;

  /** The source's columns that the table stores. */
  private final Set<Column> columns = new HashSet<>();

  private boolean hidesRowNumber;

  public StoredSource(Scope scope, Table table, Merge merge, String query) {
    this.connection = scope.connection();
    this.table = table;
    this.merge = merge;
    this.rows = scope.materialize(query);
    for (Map.Entry<String, String> column : connection.describe("FROM " + rows)) {
      hidesRowNumber |= Names.same(column.getKey(), "rowid");
      if (merge.extraColumns().stream().noneMatch(it -> Names.same(it.name(), column.getKey()))) {
        columns.add(table.column(column.getKey()));
      }
    }
    for (String name : merge.key()) {
      if (!columns.contains(table.column(name))) {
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
        if (columns.contains(column)) {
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

  /** Matches at least the table's rows that have one of the source's keys, if only those matter. */
  public Filter candidates() {
    List<SourceKeys.Key> keys = new ArrayList<>();
    StringJoiner values = new StringJoiner(", ", "SELECT ", " FROM " + rows);
    keyColumns()
        .forEach(
            (stored, given) -> {
              keys.add(new SourceKeys.Key(stored, keys.size(), SourceKeys.Nulls.MATCH_NOTHING));
              values.add(Names.quote(given));
            });
    return keys.isEmpty()
            || merge.clauses().stream()
                .anyMatch(clause -> clause.side() == Merge.Side.ONLY_IN_TARGET)
        ? Filter.all()
        : SourceKeys.filter(connection, values.toString(), keys, true);
  }

  /** The table's columns that must equal one of the source's, with the name of that. */
  private Map<Column, String> keyColumns() {
    Map<Column, String> pairs = new LinkedHashMap<>();
    merge.key().forEach(name -> pairs.put(table.column(name), name));
    if (merge.condition() == null) {
      return pairs;
    }
    JsonObject condition = new SyntaxTrees(connection).parseExpression(merge.condition().sql());
    for (JsonObject test : SyntaxTrees.conjuncts(condition)) {
      if (SyntaxTrees.text(test, "type").equals("COMPARE_EQUAL")) {
        columnOf(TARGET_ALIAS, test)
            .flatMap(name -> Column.named(table.columns(), name))
            .ifPresent(
                stored -> columnOf(ALIAS, test).ifPresent(given -> pairs.put(stored, given)));
      }
    }
    return pairs;
  }

  private static Optional<String> columnOf(String alias, JsonObject comparison) {
    return Stream.of("left", "right")
        .map(side -> SyntaxTrees.columnNames(comparison.getAsJsonObject(side)))
        .filter(path -> path.size() == 2 && Names.same(path.get(0), alias))
        .map(path -> path.get(1))
        .findFirst();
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
