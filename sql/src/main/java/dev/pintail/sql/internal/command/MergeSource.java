package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.VirtualColumn;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.sql.internal.grammar.ShellParser;
import dev.pintail.sql.internal.query.FileArguments;
import dev.pintail.sql.internal.query.Trees;
import dev.pintail.sql.internal.session.SessionState;
import dev.pintail.sql.internal.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a MERGE into a lake reads. The query for the changes may join it several times, so each of
 * its items is first stored, under the name that it had.
 */
final class MergeSource {
  private static final String ROW_NUMBER = "rowid";

  /** DuckDB's functions that give another value each time. They are the same in every database. */
  private static volatile @Nullable Set<String> volatileFunctions;

  private final Execution execution;
  private final Trees trees;
  private final Mentions mentions;

  /** What must stand before a query that reads the source. */
  final String withClause;

  /** The SQL by which each item of the source is named. */
  private final List<String> aliases = new ArrayList<>();

  /** The source as one side of a join. */
  final String reference;

  private @Nullable String onlyTable;
  private @Nullable List<Map.Entry<String, String>> columns;

  MergeSource(Execution execution, ShellParser.MergeContext command) {
    this.execution = execution;
    this.trees = execution.trees();
    String written = Tokens.text(command.mergeSource());
    String expressions =
        Stream.concat(
                OtherMerge.expressionsIn(command).stream().map(Tokens::text),
                Tokens.names(command.nameList()).stream().map(Names::quote))
            .collect(joining("), (", "SELECT (", ")"));
    this.mentions = Mentions.in(trees, expressions, "FROM " + written);
    this.withClause = SharedCtes.store(execution, mentions);
    JsonObject from = item(written);
    if (isJoin(from)) {
      this.reference = "(" + OtherMerge.printItem(trees, withItemsStored(from)) + ")";
    } else {
      String alias = Names.quote(nameOf(from));
      aliases.add(alias);
      if (needsItsTable(from)) {
        this.reference = written;
      } else if (mentions.hasColumn("", ROW_NUMBER)) {
        // The name is the target's, and a subquery hides that of the copy.
        this.reference = "(FROM " + store(written) + ") AS " + alias;
      } else {
        onlyTable = store(written);
        this.reference = onlyTable + " AS " + alias;
      }
    }
  }

  /** An expression that tells the source's rows apart, if it has one. */
  Optional<String> rowNumber() {
    return onlyTable == null
            || columnNames().stream().anyMatch(name -> Names.same(name, ROW_NUMBER))
        ? Optional.empty()
        : Optional.of(aliases.get(0) + "." + ROW_NUMBER);
  }

  List<String> columnNames() {
    return columns().stream().map(Map.Entry::getValue).toList();
  }

  /** An expression for each of {@link #columnNames}. */
  List<String> values() {
    return columns().stream()
        .map(column -> column.getKey() + "." + Names.quote(column.getValue()))
        .toList();
  }

  /** Refuses a join of the source with the target that could give other rows the second time. */
  void requireRepeatable(ShellParser.@Nullable ExpressionContext condition) {
    String join =
        "FROM " + reference + (condition == null ? "" : " WHERE " + Tokens.text(condition));
    for (JsonObject node : Trees.nodes(trees.require(join))) {
      String function = Trees.functionName(node);
      if (!function.isEmpty() && volatileFunctions().contains(function)) {
        throw ErrorCode.UNSUPPORTED.error(
            "%s() is not supported in the joins of this MERGE, which run once for each kind of WHEN"
                + " clause. Call it in a subquery that is the whole source.",
            function);
      }
    }
  }

  private Set<String> volatileFunctions() {
    Set<String> known = volatileFunctions;
    if (known == null) {
      // error() is listed only so that it is not evaluated early.
      String query =
          "SELECT function_name FROM system.main.duckdb_functions() WHERE stability ="
              + " 'VOLATILE' AND function_name <> 'error'";
      known = Set.copyOf(execution.engine().query(query, row -> row.getString(1)));
      volatileFunctions = known;
    }
    return known;
  }

  /** Each as its item's alias and its own name. */
  private List<Map.Entry<String, String>> columns() {
    if (columns == null) {
      columns = new ArrayList<>();
      for (String alias : aliases) {
        for (Map.Entry<String, String> column :
            onlyTable != null
                ? execution.engine().describe("FROM " + onlyTable)
                : execution.describe(
                    "%sSELECT %s.* FROM %s".formatted(withClause, alias, reference))) {
          columns.add(Map.entry(alias, column.getKey()));
        }
      }
    }
    return columns;
  }

  private JsonObject withItemsStored(JsonObject item) {
    if (isJoin(item)) {
      item.add("left", withItemsStored(item.getAsJsonObject("left")));
      int visible = aliases.size();
      item.add("right", withItemsStored(item.getAsJsonObject("right")));
      if (List.of("SEMI", "ANTI").contains(Trees.text(item, "join_type"))) {
        aliases.subList(visible, aliases.size()).clear();
      }
      return item;
    }
    String name = nameOf(item);
    aliases.add(Names.quote(name));
    if (needsItsTable(item) || isLakeTable(item)) {
      return item;
    }
    item.addProperty("alias", name);
    String sql = OtherMerge.printItem(trees, item);
    // A lateral item refers to those before it.
    return binds("FROM " + sql) ? item(store(sql) + " AS " + Names.quote(name)) : item;
  }

  private String store(String item) {
    return execution.scope().materialize(execution.source(withClause + "SELECT * FROM " + item));
  }

  /** Whether the statement uses what a copy lacks: the table's full name, or a virtual column. */
  private boolean needsItsTable(JsonObject item) {
    String name = nameOf(item);
    return (isWholeTable(item)
            && Trees.text(item, "alias").isEmpty()
            && mentions.hasQualified(name))
        || VirtualColumn.VISIBLE.stream()
            .map(VirtualColumn::columnName)
            .filter(column -> mentions.hasColumn(name, column))
            .anyMatch(column -> isVirtual(column, item));
  }

  private boolean isVirtual(String column, JsonObject item) {
    String from = " FROM " + OtherMerge.printItem(trees, item);
    return binds("SELECT " + column + from)
        && !binds("SELECT * EXCLUDE (" + column + "), 1" + from);
  }

  /** A name, and not a sample of what it stands for. */
  private boolean isWholeTable(JsonObject item) {
    return Trees.text(item, "type").equals("BASE_TABLE")
        && !(item.get("sample") instanceof JsonObject)
        && !(Trees.path(item).size() == 1
            && SharedCtes.defines(execution, Trees.path(item).get(0)));
  }

  /** One may be far larger than its join, and gives the same rows each time. */
  private boolean isLakeTable(JsonObject item) {
    SessionState state = execution.state();
    return isWholeTable(item)
        && state
            .names()
            .findRelation(Trees.path(item))
            .flatMap(
                name ->
                    state.transactions.of(name.attachment()).definitions().findTable(name.name()))
            .isPresent();
  }

  private boolean binds(String query) {
    try {
      execution.describe(withClause + query);
      return true;
    } catch (LakeException e) {
      if (e.code() != ErrorCode.INVALID_STATEMENT && e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return false;
    }
  }

  /** The name that DuckDB gives an item of FROM. */
  private String nameOf(JsonObject item) {
    String table = Trees.text(item, "table_name");
    boolean isFile =
        table.contains(".") && execution.state().names().findRelation(Trees.path(item)).isEmpty();
    long unnamed = aliases.stream().filter(alias -> alias.contains("unnamed_subquery")).count();
    return Stream.of(
            Trees.text(item, "alias"),
            isFile ? FileArguments.aliasOf(table) : table,
            item.get("function") instanceof JsonObject call
                ? Trees.text(call, "function_name")
                : "")
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse("unnamed_subquery" + (unnamed == 0 ? "" : unnamed + 1));
  }

  private static boolean isJoin(JsonObject item) {
    return Trees.text(item, "type").equals("JOIN");
  }

  /** A PIVOT that lists no values has a tree only once it has been rewritten. */
  private JsonObject item(String sql) {
    return trees
        .parse("FROM " + sql)
        .or(() -> trees.parse(execution.rewrite().query(withClause + "FROM " + sql)))
        .orElseThrow(() -> Execution.invalid("The source of a MERGE needs known columns."))
        .getAsJsonObject("from_table");
  }
}
