package dev.pintail.sql.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.Definitions;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Macro;
import dev.pintail.model.Names;
import dev.pintail.model.Options;
import dev.pintail.model.Relation;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.View;
import dev.pintail.scan.FileTotals;
import dev.pintail.scan.LakeReader;
import dev.pintail.sql.session.Attachment;
import dev.pintail.sql.session.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private static final String PLACE = "database_name schema_name schema_oid:int64 ";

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
          Map<Long, Long> sizes = lake.lake().metadataTables().insertedRowCounts();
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

  RowSet columns() {
    return collect(
        withTags(
            PLACE
                + "table_name table_oid:int64 column_name column_index:int32 comment"
                + " internal:boolean column_default is_nullable:boolean data_type"
                + " numeric_precision:int32 numeric_precision_radix:int32 numeric_scale:int32"
                + " is_generated:boolean"),
        (lake, rows) -> {
          for (Relation relation : definitions(lake).relations()) {
            List<List<@Nullable Object>> columns = new ArrayList<>();
            if (relation instanceof Table table) {
              table
                  .columns()
                  .forEach(
                      column ->
                          columns.add(
                              DefinitionText.columnFacts(
                                  column.name(),
                                  columns.size(),
                                  DefinitionText.typeName(rewrite, column.type()),
                                  column)));
            } else {
              viewColumns(lake, (View) relation)
                  .forEach(
                      column ->
                          columns.add(
                              DefinitionText.columnFacts(
                                  column.getKey(), columns.size(), column.getValue(), null)));
            }
            columns.forEach(
                facts ->
                    rows.add(
                        concat(
                            located(
                                Map.of(),
                                lake,
                                relation.schemaId(),
                                relation.name(),
                                oid(lake, relation.id())),
                            facts)));
          }
          forEachMetadataTable(
              lake,
              (name, oid) -> {
                List<Field> fields = lake.lake().metadataTables().columns(name);
                IntStream.range(0, fields.size())
                    .forEach(
                        i ->
                            rows.add(
                                concat(
                                    RowSet.row(
                                        Map.of(),
                                        lake.metadataName(),
                                        lake.metadataSchema(),
                                        null,
                                        name,
                                        oid),
                                    DefinitionText.columnFacts(
                                        fields.get(i).name(),
                                        i,
                                        fields.get(i).type().sql(),
                                        null))));
              });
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

  RowSet macros() {
    List<Field> fields =
        withTags(
            "database_name schema_name function_name function_type macro_definition"
                + " internal:boolean function_oid:int64");
    Stream.of("parameters", "parameter_types")
        .forEach(name -> fields.add(new Field(name, Type.list(Type.VARCHAR))));
    return collect(
        fields,
        (lake, rows) ->
            definitions(lake)
                .macros()
                .forEach(
                    macro ->
                        macro
                            .overloads()
                            .forEach(
                                overload ->
                                    rows.add(
                                        RowSet.row(
                                            Map.of(),
                                            lake.name(),
                                            definitions(lake).schemaName(macro.schemaId()),
                                            macro.name(),
                                            macro.returnsTable() ? "table_macro" : "macro",
                                            StoredSql.macroForUse(
                                                rewrite.trees,
                                                macro.returnsTable(),
                                                overload.sql(),
                                                lake,
                                                definitions(lake)),
                                            false,
                                            oid(lake, macro.id()),
                                            overload.parameters().stream()
                                                .map(Macro.Parameter::name)
                                                .toList(),
                                            overload.parameters().stream()
                                                .map(
                                                    parameter ->
                                                        Objects.toString(parameter.type(), null))
                                                .toList())))));
  }

  /** A view that no longer binds has no columns, and must not spoil the listing. */
  private List<Map.Entry<String, String>> viewColumns(Attachment lake, View view) {
    if (rewrite.isExpanding(LakeListings.class)) {
      return List.of(); // A view over the listing itself.
    }
    try {
      Surroundings inside =
          around
              .writtenBy(Surroundings.Author.USER)
              .within(new Place(lake.name(), definitions(lake).schemaName(view.schemaId())));
      String query =
          rewrite.expanding(
              LakeListings.class,
              view.name(),
              () ->
                  rewrite
                      .nested(Rewrite.Purpose.DESCRIBE)
                      .query(StoredSql.forUse(view.sql(), lake), inside));
      return rewrite.state.engine.describe(
          TableReferences.withColumnNames(query, view.columnAliases()));
    } catch (LakeException e) {
      return List.of();
    }
  }

  private void forEachMetadataTable(Attachment lake, BiConsumer<String, Long> action) {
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
  private List<@Nullable Object> located(
      Object first, Attachment lake, long schemaId, @Nullable Object... rest) {
    return concat(
        RowSet.row(first, lake.name(), definitions(lake).schemaName(schemaId), oid(lake, schemaId)),
        RowSet.row(rest));
  }

  private static List<@Nullable Object> concat(
      List<@Nullable Object> first, List<@Nullable Object> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<Field> withTags(String others) {
    List<Field> fields = new ArrayList<>(List.of(new Field("tags", TAGS)));
    fields.addAll(RowSet.fields(others));
    return fields;
  }

  private static Map<String, String> otherTags(Relation relation) {
    Map<String, String> tags = new TreeMap<>(relation.tags());
    tags.remove(Relation.COMMENT_TAG);
    return tags;
  }

  private long oid(Attachment lake, long id) {
    return (lakes.indexOf(lake) + 1) * OIDS_PER_LAKE + id;
  }

  private Definitions definitions(Attachment lake) {
    return around.readers().apply(lake).definitions();
  }
}
