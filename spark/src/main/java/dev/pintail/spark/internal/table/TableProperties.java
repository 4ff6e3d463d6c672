package dev.pintail.spark.internal.table;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Names;
import dev.pintail.model.Options;
import dev.pintail.model.Table;
import dev.pintail.transaction.TableEditor;
import dev.pintail.transaction.Transaction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/** A table's comment, layout and options, as Spark's TBLPROPERTIES. */
final class TableProperties {
  private static final String SORTED_BY = "sorted_by";
  private static final String PARTITIONED_BY = "partitioned_by";
  private static final List<String> PROVIDERS = List.of("pintail", "ducklake", "parquet");

  private TableProperties() {}

  static Map<String, String> of(Table table, Options options) {
    Map<String, String> properties = new TreeMap<>();
    properties.put(TableCatalog.PROP_PROVIDER, PROVIDERS.get(0));
    properties.put(TableCatalog.PROP_LOCATION, table.directory());
    properties.put(TableCatalog.PROP_IS_MANAGED_LOCATION, "true");
    Optional.ofNullable(table.comment())
        .ifPresent(comment -> properties.put(TableCatalog.PROP_COMMENT, comment));
    if (!table.sortKeys().isEmpty()) {
      properties.put(SORTED_BY, Layouts.describeSort(table));
    }
    options
        .stored()
        .forEach(
            (key, value) -> {
              if (table.id().equals(key.scope()) && !Options.isBookkeeping(key)) {
                properties.put(key.key(), value);
              }
            });
    return properties;
  }

  static void set(Transaction transaction, TableEditor editor, String key, String value) {
    switch (key) {
      case TableCatalog.PROP_COMMENT -> transaction.objects().comment(editor.table(), value);
      case SORTED_BY -> Layouts.sortBy(editor, value);
      case PARTITIONED_BY -> Layouts.partitionBy(editor, value);
      case TableCatalog.PROP_OWNER -> {
        // Spark adds this to every new table, but a lake has no owners.
      }
      case TableCatalog.PROP_PROVIDER -> {
        if (!PROVIDERS.contains(Names.fold(value))) {
          throw ErrorCode.UNSUPPORTED.error(
              "A lake's tables cannot be stored as %s. Leave out USING.", value);
        }
      }
      case TableCatalog.PROP_LOCATION, TableCatalog.PROP_EXTERNAL ->
          throw ErrorCode.UNSUPPORTED.error(
              "A lake's tables are kept below its data path. Leave out LOCATION and EXTERNAL.");
      default -> transaction.setOption(LakeOption.named(key), value, editor.table().id());
    }
  }

  static void unset(Transaction transaction, TableEditor editor, String key) {
    switch (key) {
      case TableCatalog.PROP_COMMENT -> transaction.objects().comment(editor.table(), null);
      case SORTED_BY, PARTITIONED_BY -> set(transaction, editor, key, "");
      default ->
          throw ErrorCode.UNSUPPORTED.error(
              "The option %s cannot be unset. Give it another value.", LakeOption.named(key).key());
    }
  }
}
