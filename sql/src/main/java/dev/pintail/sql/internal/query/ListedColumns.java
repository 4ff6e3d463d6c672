package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Relation;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.View;
import dev.pintail.sql.internal.session.Attachment;
import dev.pintail.sql.internal.session.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code duckdb_columns} that DuckDB cannot give: a lake's, and those of views over
 * one.
 */
record ListedColumns(Rewrite rewrite, Surroundings around, LakeListings lakes) {
  private static final List<Field> FIELDS =
      LakeListings.withTags(
          LakeListings.PLACE
              + "table_name table_oid:int64 column_name column_index:int32 comment"
              + " internal:boolean column_default is_nullable:boolean data_type"
              + " numeric_precision:int32 numeric_precision_radix:int32 numeric_scale:int32"
              + " is_generated:boolean");

  private record Listed(String name, String type, @Nullable Column column) {}

  private record EngineView(Place place, long schemaOid, long oid, String sql) {}

  RowSet rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Attachment lake : rewrite.state.shared.attachments()) {
      for (Relation relation : lakes.definitions(lake).relations()) {
        add(
            rows,
            lakes.located(
                Map.of(),
                lake,
                relation.schemaId(),
                relation.name(),
                lakes.oid(lake, relation.id())),
            columns(lake, relation));
      }
      lakes.forEachMetadataTable(
          lake,
          (name, oid) ->
              add(
                  rows,
                  RowSet.row(Map.of(), lake.metadataName(), lake.metadataSchema(), null, name, oid),
                  lake.lake().metadataTables().columns(name).stream()
                      .map(field -> new Listed(field.name(), field.type().sql(), null))
                      .toList()));
    }
    for (EngineView view : unboundViews()) {
      EngineViews.parse(view.place, view.sql)
          .ifPresent(
              parsed ->
                  add(
                      rows,
                      RowSet.row(
                          Map.of(),
                          view.place.database(),
                          view.place.schema(),
                          view.schemaOid,
                          parsed.name(),
                          view.oid),
                      columns(parsed)));
    }
    return new RowSet(FIELDS, rows);
  }

  private static void add(
      List<List<@Nullable Object>> rows, List<@Nullable Object> relation, List<Listed> columns) {
    for (int i = 0; i < columns.size(); i++) {
      Listed listed = columns.get(i);
      rows.add(
          LakeListings.concat(
              relation, DefinitionText.columnFacts(listed.name, i, listed.type, listed.column)));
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
