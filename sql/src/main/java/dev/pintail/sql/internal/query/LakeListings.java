package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.Definitions;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.ObjectId;
import dev.pintail.model.Options;
import dev.pintail.model.Relation;
import dev.pintail.model.RowSet;
import dev.pintail.model.SchemaId;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.Type;
import dev.pintail.model.View;
import dev.pintail.scan.FileTotals;
import dev.pintail.scan.LakeReader;
import dev.pintail.sql.internal.session.Attachment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the attached lakes add to DuckDB's catalog functions, as this transaction sees
 * them.
 */
final class LakeListings {
  private static final Type TAGS = Type.map(Type.VARCHAR, Type.VARCHAR);
  static final String PLACE = "database_name schema_name schema_oid:int64 ";

  /** Object ids are moved into a range of each lake's own, far from DuckDB's. */
  private static final long OIDS_PER_LAKE = 1L << 40;

  private final Rewrite rewrite;
  private final Surroundings around;
  private final List<Attachment> lakes;

  LakeListings(Rewrite rewrite, Surroundings around) {
    this.rewrite = rewrite;
    this.around = around;
    this.lakes = List.copyOf(rewrite.state.shared.attachments());
  }

  RowSet databases() {
    return new RowSet(
        withTags("database_name path internal:boolean type readonly:boolean encrypted:boolean"),
        lakes.stream()
            .map(
                lake ->
                    RowSet.row(
                        Map.of(Options.DATA_PATH, lake.lake().dataPath()),
                        lake.name(),
                        lake.lake().toString(),
                        false,
                        "ducklake",
                        lake.readOnly(),
                        rewrite.state.transactions.of(lake).options().isEncrypted()))
            .toList());
  }

  RowSet sizes() {
    return new RowSet(
        RowSet.fields("database_name bytes:int64"),
        lakes.stream()
            .map(
                lake -> {
                  LakeReader reader = around.readers().apply(lake);
                  return RowSet.row(
                      lake.name(),
                      reader.definitions().tables().stream()
                          .filter(table -> table.unsupported() == null)
                          .map(table -> FileTotals.of(reader, table))
                          .mapToLong(files -> files.dataBytes() + files.deleteBytes())
                          .sum());
                })
            .toList());
  }

  RowSet schemas() {
    return collect(
        withTags("oid:int64 database_name schema_name internal:boolean"),
        (lake, rows) ->
            definitions(lake)
                .schemas()
                .forEach(
                    schema ->
                        rows.add(
                            RowSet.row(
                                Map.of(),
                                oid(lake, schema.id()),
                                lake.name(),
                                schema.name(),
                                false))));
  }

  RowSet tables() {
    return collect(
        withTags(
            PLACE
                + "table_name table_oid:int64 comment internal:boolean temporary:boolean"
                + " has_primary_key:boolean estimated_size:int64 column_count:int64"
                + " index_count:int64 check_constraint_count:int64 sql"),
        (lake, rows) -> {
          Map<TableId, Long> sizes = lake.lake().metadataTables().insertedRowCounts();
          for (Table table : definitions(lake).tables()) {
            rows.add(
                located(
                    otherTags(table),
                    lake,
                    table.schemaId(),
                    table.name(),
                    oid(lake, table.id()),
                    table.comment(),
                    false,
                    false,
                    false,
                    sizes.getOrDefault(table.id(), 0L),
                    (long) table.columns().size(),
                    0L,
                    0L,
                    DefinitionText.createTable(definitions(lake).nameOf(table), table)));
          }
          forEachMetadataTable(
              lake,
              (name, oid) ->
                  rows.add(
                      RowSet.row(
                          Map.of(),
                          lake.metadataName(),
                          lake.metadataSchema(),
                          null,
                          name,
                          oid,
                          null,
                          false,
                          false,
                          false,
                          null,
                          null,
                          0L,
                          0L,
                          null)));
        });
  }

  RowSet views() {
    return collect(
        withTags(
            PLACE
                + "view_name view_oid:int64 comment internal:boolean temporary:boolean"
                + " is_bound:boolean sql"),
        (lake, rows) -> {
          for (View view : definitions(lake).views()) {
            String aliases =
                view.columnAliases().isEmpty()
                    ? ""
                    : view.columnAliases().stream()
                        .map(Names::quoteIfNeeded)
                        .collect(joining(", ", " (", ")"));
            String sql =
                "CREATE VIEW "
                    + DefinitionText.shortName(definitions(lake).nameOf(view))
                    + aliases
                    + " AS "
                    + StoredSql.forUse(view.sql(), lake)
                    + ";";
            rows.add(
                located(
                    otherTags(view),
                    lake,
                    view.schemaId(),
                    view.name(),
                    oid(lake, view.id()),
                    view.comment(),
                    false,
                    false,
                    true,
                    sql));
          }
        });
  }

  RowSet constraints() {
    List<Field> fields =
        new ArrayList<>(List.of(new Field("constraint_column_names", Type.list(Type.VARCHAR))));
    fields.addAll(
        RowSet.fields(
            PLACE
                + "table_name table_oid:int64 constraint_index:int64 constraint_type"
                + " constraint_text constraint_name"));
    fields.add(new Field("constraint_column_indexes", Type.list(Type.INT64)));
    return collect(
        fields,
        (lake, rows) -> {
          for (Table table : definitions(lake).tables()) {
            long index = 0;
            for (Column column :
                table.columns().stream().filter(candidate -> !candidate.nullable()).toList()) {
              rows.add(
                  located(
                      List.of(column.name()),
                      lake,
                      table.schemaId(),
                      table.name(),
                      oid(lake, table.id()),
                      index++,
                      "NOT NULL",
                      "NOT NULL",
                      table.name() + "_" + column.name() + "_not_null",
                      List.of((long) table.columns().indexOf(column))));
            }
          }
        });
  }

  /** With those of DuckDB's macros that it lists as stand-ins, by oid. */
  RowSet macros(Map<Long, Macros.Found> others) {
    List<Field> fields =
        withTags(
            "database_name schema_name function_name function_type macro_definition"
                + " internal:boolean function_oid:int64");
    Stream.of("parameters", "parameter_types")
        .forEach(name -> fields.add(new Field(name, Type.list(Type.VARCHAR))));
    Map<Long, Macros.Found> all = new LinkedHashMap<>(others);
    for (Attachment lake : lakes) {
      definitions(lake)
          .macros()
          .forEach(
              macro ->
                  all.put(
                      oid(lake, macro.id()),
                      Macros.ofLake(rewrite.trees, macro, lake, definitions(lake))));
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    all.forEach(
        (oid, found) -> {
          for (MacroText.Overload overload : found.macro().overloads()) {
            rows.add(
                RowSet.row(
                    Map.of(),
                    found.place().database(),
                    found.place().schema(),
                    found.macro().name(),
                    found.macro().returnsTable() ? "table_macro" : "macro",
                    overload.body(),
                    false,
                    oid,
                    overload.parameters().stream().map(MacroText.Parameter::name).toList(),
                    overload.parameters().stream().map(MacroText.Parameter::type).toList()));
          }
        });
    return new RowSet(fields, rows);
  }

  void forEachMetadataTable(Attachment lake, BiConsumer<String, Long> action) {
    List<String> names = lake.metadataHidden() ? List.of() : lake.lake().metadataTables().names();
    IntStream.range(0, names.size())
        .forEach(i -> action.accept(names.get(i), oid(lake, OIDS_PER_LAKE / 2 + i)));
  }

  private RowSet collect(
      List<Field> fields, BiConsumer<Attachment, List<List<@Nullable Object>>> addRows) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    lakes.forEach(lake -> addRows.accept(lake, rows));
    return new RowSet(fields, rows);
  }

  /** A row of one leading value, the columns of {@link #PLACE}, and the rest. */
  List<@Nullable Object> located(
      Object first, Attachment lake, SchemaId schemaId, @Nullable Object... rest) {
    return concat(
        RowSet.row(first, lake.name(), definitions(lake).schemaName(schemaId), oid(lake, schemaId)),
        RowSet.row(rest));
  }

  static List<@Nullable Object> concat(
      List<@Nullable Object> first, List<@Nullable Object> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static List<Field> withTags(String others) {
    List<Field> fields = new ArrayList<>(List.of(new Field("tags", TAGS)));
    fields.addAll(RowSet.fields(others));
    return fields;
  }

  private static Map<String, String> otherTags(Relation relation) {
    Map<String, String> tags = new TreeMap<>(relation.tags());
    tags.remove(Relation.COMMENT_TAG);
    return tags;
  }

  long oid(Attachment lake, ObjectId id) {
    return oid(lake, id.value());
  }

  long oid(Attachment lake, long id) {
    return (lakes.indexOf(lake) + 1) * OIDS_PER_LAKE + id;
  }

  Definitions definitions(Attachment lake) {
    return around.readers().apply(lake).definitions();
  }
}
