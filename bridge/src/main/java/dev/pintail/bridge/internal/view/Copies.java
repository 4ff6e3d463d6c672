package dev.pintail.bridge.internal.view;

import dev.pintail.engine.query.Output;
import dev.pintail.engine.query.ScanSource;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.model.file.StoredFile;
import dev.pintail.model.value.DuckSql;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes rows of a table again, with the names, types and defaults that readers expect. */
record Copies(Workbench bench, Format format, Table table, List<Column> storedColumns) {

  /** All rows of a file in their order, so that the positions of its deletes still hold. */
  StoredFile ofFile(FileTask task, String path) {
    RowSelection all = RowSelection.writtenUpTo(task.file().lastSnapshot());
    return write(
        new ScanPlan(table.columns(), all, List.of(task.withoutDeletes()), List.of()), path);
  }

  StoredFile ofRows(ScanPlan plan, List<InlinedRow> rows, String path) {
    return write(new ScanPlan(table.columns(), plan.selection(), List.of(), rows), path);
  }

  private StoredFile write(ScanPlan plan, String path) {
    return bench.derive(path, storedColumns, scope -> query(scope, plan));
  }

  private String query(Scope scope, ScanPlan plan) {
    List<Output> outputs = new ArrayList<>();
    StringJoiner list = new StringJoiner(", ");
    for (int i = 0; i < storedColumns.size(); i++) {
      Column column = table.columns().get(i);
      Column stored = storedColumns.get(i);
      outputs.add(Output.of(column).as(Output.nameFor(column)));
      list.add(
          convert("s." + Output.nameFor(column), column, stored, column.name())
              + " AS "
              + Names.quote(stored.name()));
    }

    return "SELECT %s FROM (%s) s"
        .formatted(list, ScanSource.sql(scope, bench.storage(), plan, outputs));
  }

  private String convert(String value, Column own, Column stored, String path) {
    if (own.type().equals(stored.type())) {
      return value;
    }
    String item = "item" + own.id();
    return switch (own.type().kind()) {
      case STRUCT ->
          "CASE WHEN %s IS NOT NULL THEN %s END".formatted(value, pack(value, own, stored, path));
      case LIST ->
          "list_transform(%s, lambda %s: %s)"
              .formatted(
                  value,
                  item,
                  convert(item, own.children().get(0), stored.children().get(0), path));
      case MAP ->
          "map_from_entries(list_transform(map_entries(%s), lambda %s: %s))"
              .formatted(value, item, pack(item, own, stored, path));
      case INT128, UINT128 -> {
        String problem =
            format.refusal(table, path, "holds a number of more than 38 digits").getMessage();
        yield "CASE WHEN %s IS NOT NULL THEN coalesce(TRY_CAST(%s AS %s), error(%s)) END"
            .formatted(value, value, stored.type().sql(), DuckSql.literal(problem));
      }
      default -> DuckSql.cast(value, stored.type());
    };
  }

  private String pack(String struct, Column own, Column stored, String path) {
    StringJoiner fields = new StringJoiner(", ", "struct_pack(", ")");
    for (int i = 0; i < own.children().size(); i++) {
      Column child = own.children().get(i);
      Column target = stored.children().get(i);
      String field = "struct_extract(%s, %s)".formatted(struct, DuckSql.literal(child.name()));
      fields.add(
          Names.quote(target.name())
              + " := "
              + convert(field, child, target, path + "." + child.name()));
    }
    return fields.toString();
  }
}
