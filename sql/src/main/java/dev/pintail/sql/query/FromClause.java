package dev.pintail.sql.query;

import com.google.gson.JsonObject;
import dev.pintail.engine.duckdb.VirtualColumn;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.sql.session.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables of one SELECT that have become subqueries, and what that changes for the references to
 * them.
 */
final class FromClause {
  private record Replaced(Place place, String table, String alias) {}

  private record Hidden(String alias, String column) {}

  private final JsonObject select;
  private final @Nullable FromClause outer;
  private final List<String> unaliasedNames = new ArrayList<>();
  private final List<Replaced> replaced = new ArrayList<>();
  private final List<Hidden> hidden = new ArrayList<>();
  private boolean natural;

  FromClause(JsonObject select, @Nullable FromClause outer) {
    this.select = select;
    this.outer = outer;
    if (select.get("from_table") instanceof JsonObject from) {
      survey(from);
    }
  }

  /**
   * The alias for a table that had none. Two tables of one name, in different schemas, need
   * different ones.
   */
  String aliasFor(Place place, String table) {
    String alias =
        Collections.frequency(unaliasedNames, Names.fold(table)) > 1
            ? place.database() + "." + place.schema() + "." + table
            : table;
    replaced.add(new Replaced(place, table, alias));
    return alias;
  }

  /**
   * The virtual columns that the SELECT names and that could be this table's. They are kept out of
   * its stars.
   */
  List<VirtualColumn> claimVirtualColumns(Table table, String alias) {
    Set<String> named = new HashSet<>();
    Trees.forEach(
        select,
        node -> {
          List<String> parts = Trees.texts(node, "column_names");
          if (parts.size() == 1
              || (parts.size() > 1
                  && (Names.same(parts.get(parts.size() - 2), alias)
                      || alias.endsWith("." + parts.get(parts.size() - 2))))) {
            named.add(Names.fold(parts.get(parts.size() - 1)));
          }
          Trees.texts(node, "using_columns").forEach(column -> named.add(Names.fold(column)));
        });
    List<VirtualColumn> claimed =
        VirtualColumn.VISIBLE.stream()
            .filter(
                column ->
                    named.contains(column.columnName())
                        && Column.named(table.columns(), column.columnName()).isEmpty())
            .toList();
    for (VirtualColumn column : claimed) {
      if (natural && hidden.stream().anyMatch(other -> other.column.equals(column.columnName()))) {
        throw new LakeException(
            ErrorCode.UNSUPPORTED,
            "%s is not supported beside a NATURAL JOIN of lake tables. Join with USING."
                .formatted(column.columnName()));
      }
      hidden.add(new Hidden(alias, column.columnName()));
    }
    return claimed;
  }

  /** Turns {@code schema.table.column} into {@code alias.column}, and tells whether it did. */
  boolean requalify(JsonObject columnReference) {
    List<String> parts = Trees.texts(columnReference, "column_names");
    for (Replaced table : replaced) {
      String database = table.place.database();
      for (List<String> prefix :
          List.of(
              List.of(database, table.place.schema(), table.table),
              List.of(table.place.schema(), table.table),
              List.of(database, table.table))) {
        if (parts.size() > prefix.size()
            && IntStream.range(0, prefix.size())
                .allMatch(i -> Names.same(parts.get(i), prefix.get(i)))) {
          columnReference.add(
              "column_names",
              Trees.toArray(
                  Stream.concat(Stream.of(table.alias), parts.stream().skip(prefix.size()))
                      .toList()));
          return true;
        }
      }
    }
    return outer != null && outer.requalify(columnReference);
  }

  void excludeHiddenColumns(JsonObject star) {
    String relation = Trees.text(star, "relation_name");
    for (Hidden column : hidden) {
      boolean listed =
          Trees.texts(star, "exclude_list").stream()
              .anyMatch(name -> Names.same(name, column.column));
      if (!listed && (relation.isEmpty() || Names.same(relation, column.alias))) {
        JsonObject qualified = new JsonObject();
        qualified.addProperty("table", column.alias);
        qualified.addProperty("column", column.column);
        star.getAsJsonArray("qualified_exclude_list").add(qualified);
      }
    }
  }

  private void survey(JsonObject reference) {
    if (Trees.text(reference, "type").equals("JOIN")) {
      natural |= Trees.text(reference, "ref_type").equals("NATURAL");
      survey(reference.getAsJsonObject("left"));
      survey(reference.getAsJsonObject("right"));
    } else if (Trees.text(reference, "alias").isEmpty()) {
      unaliasedNames.add(Names.fold(Trees.text(reference, "table_name")));
    }
  }
}
