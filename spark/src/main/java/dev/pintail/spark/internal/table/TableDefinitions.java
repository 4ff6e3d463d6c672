package dev.pintail.spark.internal.table;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.Type;
import dev.pintail.spark.internal.types.Defaults;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.transaction.TableEditor;
import dev.pintail.transaction.Transaction;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.catalog.ColumnDefaultValue;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;

/** Creates and alters tables within a transaction, as Spark asks. */
public record TableDefinitions(Transaction transaction) {
  public Table create(TableName name, TableInfo info) {
    transaction.createTable(
        name, Arrays.stream(info.columns()).map(TableDefinitions::specOf).toList());
    TableEditor editor = transaction.alter(name);
    for (org.apache.spark.sql.connector.catalog.Column column : info.columns()) {
      if (column.comment() != null) {
        editor.commentColumn(column.name(), column.comment());
      }
    }
    Layouts.apply(editor, List.of(info.partitions()));
    info.properties().forEach((key, value) -> TableProperties.set(transaction, editor, key, value));
    return editor.table();
  }

  public void alter(TableName name, TableChange change) {
    TableEditor editor = transaction.alter(name);
    if (change instanceof TableChange.SetProperty set) {
      TableProperties.set(transaction, editor, set.property(), set.value());
    } else if (change instanceof TableChange.RemoveProperty remove) {
      TableProperties.unset(transaction, editor, remove.property());
    } else if (change instanceof TableChange.ClusterBy cluster) {
      Layouts.clusterBy(editor, cluster.clusteringColumns());
    } else if (change instanceof TableChange.ColumnChange column) {
      alterColumn(editor, List.of(column.fieldNames()), column);
    } else {
      throw unsupported("A constraint");
    }
  }

  private void alterColumn(TableEditor editor, List<String> path, TableChange.ColumnChange change) {
    if (change instanceof TableChange.AddColumn add) {
      addColumn(editor, path, add);
    } else if (change instanceof TableChange.DeleteColumn drop) {
      if (!drop.ifExists() || editor.find(path).isPresent()) {
        editor.dropColumn(path);
      }
    } else if (change instanceof TableChange.RenameColumn rename) {
      editor.renameColumn(path, rename.newName());
    } else if (change instanceof TableChange.UpdateColumnType retype) {
      editor.setType(path, SparkTypes.toLake(retype.newDataType()));
    } else if (change instanceof TableChange.UpdateColumnComment comment) {
      editor.commentColumn(topLevel(path, "A comment"), comment.newComment());
    } else if (change instanceof TableChange.UpdateColumnDefaultValue update) {
      String column = topLevel(path, "A new default");
      editor.setDefault(
          column,
          Defaults.toLake(update.newCurrentDefault(), editor.table().column(column).type()));
    } else if (change instanceof TableChange.UpdateColumnNullability update && update.nullable()) {
      if (path.size() == 1 && !editor.table().column(path.get(0)).nullable()) {
        editor.dropNotNull(path.get(0));
      }
    } else if (change instanceof TableChange.UpdateColumnNullability) {
      // Spark lets this through only for a column that is NOT NULL already.
      if (editor.table().column(topLevel(path, "NOT NULL")).nullable()) {
        throw unsupported("SET NOT NULL from Spark");
      }
    } else {
      throw unsupported("Moving a column");
    }
  }

  private static void addColumn(TableEditor editor, List<String> path, TableChange.AddColumn add) {
    if (add.position() != null && !isLast(editor, path, add.position())) {
      throw unsupported("Adding a column anywhere but at the end");
    }
    Type type = SparkTypes.toLake(add.dataType());
    ColumnDefaultValue given = add.defaultValue();
    editor.addColumn(
        path.subList(0, path.size() - 1),
        new ColumnSpec(
            path.get(path.size() - 1),
            type,
            add.isNullable(),
            given == null ? null : Defaults.text(given.getValue(), type),
            Defaults.toLake(given, type)));
    if (add.comment() != null) {
      editor.commentColumn(topLevel(path, "A comment"), add.comment());
    }
  }

  private static boolean isLast(
      TableEditor editor, List<String> path, TableChange.ColumnPosition position) {
    List<Column> siblings =
        path.size() == 1
            ? editor.table().columns()
            : editor.find(path.subList(0, path.size() - 1)).orElseThrow().children();
    return position instanceof TableChange.After after
        && Names.same(after.column(), siblings.get(siblings.size() - 1).name());
  }

  private static ColumnSpec specOf(org.apache.spark.sql.connector.catalog.Column column) {
    Type type = SparkTypes.toLake(column.dataType());
    return new ColumnSpec(
        column.name(), type, column.nullable(), null, Defaults.toLake(column.defaultValue(), type));
  }

  private static String topLevel(List<String> path, String what) {
    if (path.size() > 1) {
      throw unsupported(what + " on a field inside a column");
    }
    return path.get(0);
  }

  private static LakeException unsupported(String what) {
    return ErrorCode.UNSUPPORTED.error(what + " is not supported in a lake.");
  }
}
