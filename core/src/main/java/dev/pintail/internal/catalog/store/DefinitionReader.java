package dev.pintail.internal.catalog.store;

import static java.util.stream.Collectors.groupingBy;

import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.Row;
import dev.pintail.internal.catalog.state.LoadedFileStore;
import dev.pintail.model.Column;
import dev.pintail.model.Definitions;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.LakeException;
import dev.pintail.model.Macro;
import dev.pintail.model.MacroId;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.Relation;
import dev.pintail.model.Schema;
import dev.pintail.model.SchemaId;
import dev.pintail.model.SortKey;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.View;
import dev.pintail.model.ViewId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Loads the schemas, tables, views and macros of one snapshot. A table that we cannot understand is
 * marked, and harms no other.
 */
public record DefinitionReader(CatalogSession session, long snapshot) {
  private static final String VISIBLE =
      "begin_snapshot <= ? AND (end_snapshot IS NULL OR end_snapshot > ?)";

  private record SchemaRow(Schema schema, @Nullable SchemaId parent) {}

  public Definitions read(String dataPath, FormatVersion version) {
    Map<SchemaId, SchemaRow> schemas = new LinkedHashMap<>();
    visible(
            "SELECT schema_id, schema_uuid, schema_name, path, path_is_relative, %s FROM ducklake_schema WHERE %s ORDER BY schema_id"
                .formatted(version.isAtLeast11() ? "parent_schema_id" : "NULL", VISIBLE),
            row ->
                new SchemaRow(
                    new Schema(row.schemaId(1), row.uuid(2), row.text(3), row.path(4, dataPath)),
                    row.optionalId(6, SchemaId::new)))
        .forEach(row -> schemas.put(row.schema.id(), row));
    Map<Long, Map<String, String>> tags = new HashMap<>();
    forEachVisible(
        "SELECT object_id, \"key\", \"value\" FROM ducklake_tag WHERE \"key\" NOT LIKE '%s%%' AND %s ORDER BY begin_snapshot"
            .formatted(LoadedFileStore.KEY_PREFIX, VISIBLE),
        row -> addTag(tags, row.number(1), row));
    List<Relation> relations = tables(schemas, tags);
    String views =
        select(
            "view_id, view_uuid, schema_id, view_name, \"sql\", column_aliases", "view", "view_id");
    relations.addAll(visible(views, row -> view(row, tags.getOrDefault(row.number(1), Map.of()))));
    return new Definitions(
        schemas.values().stream().map(row -> withFullName(row, schemas)).toList(),
        relations,
        macros());
  }

  private static View view(Row row, Map<String, String> tags) throws SQLException {
    ViewId id = new ViewId(row.number(1));
    List<String> aliases = Names.unquoteAll(row.text(6), ',');
    return new View(id, row.uuid(2), row.schemaId(3), row.text(4), row.text(5), aliases, tags);
  }

  /** A nested schema goes by its whole path, such as {@code "a.b"}. */
  private static Schema withFullName(SchemaRow row, Map<SchemaId, SchemaRow> all) {
    String name = row.schema.name();
    SchemaRow parent = all.get(row.parent);
    for (int depth = 0;
        parent != null && depth < all.size();
        depth++, parent = all.get(parent.parent)) {
      name = parent.schema.name() + "." + name;
    }
    return new Schema(row.schema.id(), row.schema.uuid(), name, row.schema.directory());
  }

  private List<Relation> tables(
      Map<SchemaId, SchemaRow> schemas, Map<Long, Map<String, String>> tags) {
    Map<TableId, List<ColumnRow>> columns =
        visible(ColumnRow.SELECT + "WHERE " + VISIBLE + ColumnRow.ORDER, ColumnRow::read).stream()
            .collect(groupingBy(ColumnRow::tableId));
    Map<List<Long>, Map<String, String>> columnTags = new HashMap<>();
    forEachVisible(
        select("table_id, \"key\", \"value\", column_id", "column_tag", "begin_snapshot"),
        row -> addTag(columnTags, List.of(row.number(1), row.number(4)), row));
    Map<TableId, List<PartitionRow>> partitions =
        visible(PartitionRow.select(VISIBLE), PartitionRow::read).stream()
            .collect(groupingBy(PartitionRow::tableId));
    Map<TableId, List<SortKey>> sortKeys = sortKeys();
    Map<TableId, Long> lastColumnIds = new HashMap<>();
    session.forEach(
        "SELECT table_id, max(column_id) FROM ducklake_column GROUP BY table_id",
        row -> lastColumnIds.put(row.tableId(1), row.number(2)));
    List<Relation> relations = new ArrayList<>();
    forEachVisible(
        select(
            "table_id, table_uuid, schema_id, table_name, path, path_is_relative",
            "table",
            "table_id, begin_snapshot"),
        row -> {
          TableId id = row.tableId(1);
          SchemaRow schema = schemas.get(row.schemaId(3));
          // A rename that raced with a drop leaves a table row with no columns.
          if (schema == null || !columns.containsKey(id)) {
            return;
          }
          List<Column> assembled = List.of();
          PartitionSpec spec = PartitionSpec.NONE;
          String unsupported = schema.parent == null ? null : "a nested schema";
          LongFunction<@Nullable String> comments =
              column ->
                  columnTags
                      .getOrDefault(List.of(id.value(), column), Map.of())
                      .get(Relation.COMMENT_TAG);
          try {
            assembled = ColumnRow.assemble(columns.get(id), comments);
            spec = PartitionRow.assemble(partitions.getOrDefault(id, List.of()));
          } catch (LakeException e) {
            unsupported = e.getMessage();
          }
          relations.add(
              new Table(
                  id,
                  row.uuid(2),
                  schema.schema.id(),
                  row.text(4),
                  row.path(5, schema.schema.directory()),
                  assembled,
                  lastColumnIds.getOrDefault(id, 0L),
                  spec,
                  sortKeys.getOrDefault(id, List.of()),
                  tags.getOrDefault(id.value(), Map.of()),
                  unsupported));
        });
    return relations;
  }

  private Map<TableId, List<SortKey>> sortKeys() {
    return session.group(
        """
        SELECT i.table_id, e.expression, e.sort_direction, e.null_order
        FROM ducklake_sort_info i JOIN ducklake_sort_expression e ON e.sort_id = i.sort_id AND e.table_id = i.table_id
        WHERE e.dialect = 'duckdb' AND %s ORDER BY e.sort_key_index
        """
            .formatted(VISIBLE),
        row -> row.tableId(1),
        row ->
            new SortKey(
                row.text(2),
                Names.same(row.text(3), "DESC"),
                Names.same(row.text(4), "NULLS_FIRST")),
        snapshot,
        snapshot);
  }

  private List<Macro> macros() {
    List<Macro> heads =
        visible(
            select("macro_id, schema_id, macro_name", "macro", "macro_id"),
            row ->
                new Macro(
                    new MacroId(row.number(1)), row.schemaId(2), row.text(3), false, List.of()));
    if (heads.isEmpty()) {
      return heads;
    }
    Map<List<Long>, List<Macro.Parameter>> parameters =
        session.group(
            "SELECT macro_id, impl_id, parameter_name, parameter_type, default_value,"
                + " default_value_type FROM ducklake_macro_parameters ORDER BY column_id",
            row -> List.of(row.number(1), row.number(2)),
            DefinitionReader::parameter);
    Set<Long> returningTables = new HashSet<>();
    Map<Long, List<Macro.Overload>> overloads =
        session.group(
            "SELECT macro_id, impl_id, \"sql\", \"type\" FROM ducklake_macro_impl ORDER BY impl_id",
            row -> row.number(1),
            row -> {
              if (row.text(4).equals("table")) {
                returningTables.add(row.number(1));
              }
              List<Long> key = List.of(row.number(1), row.number(2));
              return new Macro.Overload(parameters.getOrDefault(key, List.of()), row.text(3));
            });
    List<Macro> macros = new ArrayList<>();
    for (Macro head : heads) {
      boolean returnsTable = returningTables.contains(head.id().value());
      List<Macro.Overload> bodies = overloads.getOrDefault(head.id().value(), List.of());
      macros.add(new Macro(head.id(), head.schemaId(), head.name(), returnsTable, bodies));
    }
    return macros;
  }

  private static Macro.Parameter parameter(Row row) throws SQLException {
    Type type = Type.fromFormatName(row.text(4), List.of()).orElse(null);
    Macro.Default fallback = Macro.Default.stored(row.optionalText(5), row.text(6)).orElse(null);
    return new Macro.Parameter(row.text(3), type, fallback);
  }

  /** The key and value are the second and third columns. A null value removes the tag. */
  private static <K> void addTag(Map<K, Map<String, String>> tags, K owner, Row row)
      throws SQLException {
    String value = row.optionalText(3);
    tags.computeIfAbsent(owner, unused -> new HashMap<>())
        .compute(row.text(2), (key, old) -> value);
  }

  private static String select(String columns, String table, String order) {
    return "SELECT %s FROM ducklake_%s WHERE %s ORDER BY %s"
        .formatted(columns, table, VISIBLE, order);
  }

  private void forEachVisible(String sql, Row.Visitor visitor) {
    session.forEach(sql, visitor, snapshot, snapshot);
  }

  private <T> List<T> visible(String sql, Row.Mapper<T> mapper) {
    return session.query(sql, mapper, snapshot, snapshot);
  }
}
