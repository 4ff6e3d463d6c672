package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.engine.query.DuckTypes;
import dev.pintail.model.Column;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Relation;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.View;
import dev.pintail.sql.internal.session.Attachment;
import dev.pintail.sql.internal.session.Place;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code duckdb_columns} that DuckDB cannot give: a lake's, and those of views over
 * one.
 */
record ListedColumns(Rewrite rewrite, Surroundings around, LakeListings lakes) {
  private static final String FIELDS =
      LakeListings.TABLE
          + "column_name column_index:int32 comment column_default is_nullable:boolean data_type"
          + " numeric_precision:int32 numeric_precision_radix:int32 numeric_scale:int32";

  private record Listed(String name, String type, @Nullable Column column) {}

  private record EngineView(Place place, long schemaOid, long oid, String sql) {}

  String query() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Attachment lake : rewrite.state.shared.attachments()) {
      for (Relation relation : lakes.definitions(lake).relations()) {
        add(rows, lakes.located(lake, relation), columns(lake, relation));
      }
      lakes.forEachMetadataTable(
          lake,
          (name, place) ->
              add(
                  rows,
                  place,
                  lake.lake().metadataTables().columns(name).stream()
                      .map(field -> new Listed(field.name(), field.type().sql(), null))
                      .toList()));
    }
    for (EngineView view : unboundViews()) {
      Place place = view.place;
      EngineViews.parse(place, view.sql)
          .ifPresent(
              parsed ->
                  add(
                      rows,
                      RowSet.row(
                          place.database(),
                          place.schema(),
                          view.schemaOid,
                          parsed.name(),
                          view.oid),
                      columns(parsed)));
    }
    return lakes.select(LakeListings.PLAIN + ", false AS is_generated", rows, FIELDS);
  }

  private static void add(
      List<List<@Nullable Object>> rows, List<@Nullable Object> relation, List<Listed> columns) {
    int index = 0;
    for (Listed listed : columns) {
      Column column = listed.column;
      Type type = DuckTypes.parse(listed.type).orElse(Type.VARCHAR);
      int precision =
          switch (type.kind()) {
            case DECIMAL -> type.precision();
            case FLOAT32 -> 24;
            case FLOAT64 -> 53;
            default -> type.kind().isUnsigned() ? 0 : type.kind().integerBits();
          };
      int radix = type.kind() == TypeKind.DECIMAL ? 10 : 2;
      rows.add(
          LakeListings.row(
              relation,
              listed.name,
              ++index,
              column == null ? null : column.comment(),
              column == null ? null : DefinitionText.defaultOf(column),
              column == null || column.nullable(),
              listed.type,
              precision > 0 ? precision : null,
              precision > 0 ? radix : null,
              precision > 0 ? type.scale() : null));
    }
  }

  private List<Listed> columns(Attachment lake, Relation relation) {
    if (relation instanceof View view) {
      Place place = new Place(lake.name(), lakes.definitions(lake).schemaName(view.schemaId()));
      return columns(
          new EngineViews.Definition(
              place, view.name(), StoredSql.forUse(view.sql(), lake), view.columnAliases()));
    }
    return ((Table) relation)
        .columns().stream()
            .map(
                column ->
                    new Listed(
                        column.name(), DefinitionText.typeName(rewrite, column.type()), column))
            .toList();
  }

  /** A view that no longer binds has no columns, and must not spoil the listing. */
  private List<Listed> columns(EngineViews.Definition view) {
    if (rewrite.isExpanding(ListedColumns.class)) {
      return List.of(); // A view over the listing itself.
    }
    try {
      Surroundings inside = around.writtenBy(Surroundings.Author.USER).within(view.place());
      String query =
          rewrite.expanding(
              ListedColumns.class,
              view.name(),
              () ->
                  rewrite
                      .nested(Rewrite.Purpose.DESCRIBE)
                      .query(StoredSql.settled(rewrite.trees, view.query()), inside));
      String names =
          view.columnNames().isEmpty()
              ? ""
              : view.columnNames().stream().map(Names::quote).collect(joining(", ", "(", ")"));
      return rewrite.state.engine.describe("FROM (%s\n) v%s".formatted(query, names)).stream()
          .map(column -> new Listed(column.getKey(), column.getValue(), null))
          .toList();
    } catch (LakeException e) {
      return List.of();
    }
  }

  /** For such a view DuckDB lists one column without a name. */
  private List<EngineView> unboundViews() {
    return !rewrite.state.shared.mayHaveViewsOverLakes
        ? List.of()
        : rewrite.state.engine.query(
            """
            SELECT database_name, schema_name, schema_oid, view_oid, sql FROM system.main.duckdb_views()
            WHERE NOT internal AND view_oid IN (SELECT table_oid FROM system.main.duckdb_columns() WHERE column_name IS NULL)
            """,
            row ->
                new EngineView(
                    new Place(row.getString(1), row.getString(2)),
                    row.getLong(3),
                    row.getLong(4),
                    row.getString(5)));
  }
}
