package dev.pintail.sql.internal.query;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.OptionalLong;

/** Answers a bare {@code SELECT count(*) FROM table} without opening a data file. */
final class RowCounts {
  private RowCounts() {}

  /** Takes a query node whose FROM has been rewritten. */
  static void rewrite(Rewrite rewrite, JsonObject select) {
    if (rewrite.purpose == Rewrite.Purpose.DESCRIBE || !onlyCounts(select)) {
      return;
    }
    JsonObject from = select.getAsJsonObject("from_table");
    ScanSlot scan = rewrite.slots.scanNamed(Trees.text(from, "table_name"));
    OptionalLong count = scan == null ? OptionalLong.empty() : scan.whole.rowCount(rewrite.scope);
    if (count.isPresent()) {
      JsonObject item = Trees.objects(select, "select_list").get(0);
      if (Trees.text(item, "alias").isEmpty()) {
        item.addProperty("alias", rewrite.trees.printExpression(item));
      }
      rewrite.trees.replace(item, "CAST(" + count.getAsLong() + " AS BIGINT)");
      TableReferences.replace(from, rewrite.slots.forQuery("SELECT 1"), "counted");
    }
  }

  private static boolean onlyCounts(JsonObject select) {
    List<JsonObject> items = Trees.objects(select, "select_list");
    return items.size() == 1
        && Trees.is(items.get(0), "FUNCTION")
        && Trees.path(items.get(0)).equals(List.of("count_star"))
        && Trees.arguments(items.get(0)).isEmpty()
        && Trees.lacks(items.get(0), "filter", "export_state")
        && Trees.lacks(items.get(0).getAsJsonObject("order_bys"), "orders")
        && Trees.lacks(select, "group_expressions", "group_sets", "having")
        && Trees.lacks(select, "where_clause", "qualify", "sample", "modifiers")
        && Trees.lacks(select.getAsJsonObject("from_table"), "sample", "column_name_alias");
  }
}
