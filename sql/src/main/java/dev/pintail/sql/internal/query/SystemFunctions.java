package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.Table;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.session.LakeSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** DuckDB's table functions that describe its catalog or look names up in it, extended to lakes. */
final class SystemFunctions {
  private SystemFunctions() {}

  /** A query to run in place of the call; empty if the function is not one of these. */
  static Optional<String> query(
      Rewrite rewrite, String name, JsonObject call, Surroundings around) {
    LakeListings lakes = new LakeListings(rewrite, around);
    String notScratch = "NOT starts_with(%s, '" + Scope.PREFIX + "')";
    return switch (name) {
      case "duckdb_tables" ->
          extend(rewrite, name, notScratch.formatted("table_name"), lakes.tables());
      case "duckdb_views" -> extend(rewrite, name, "true", lakes.views());
      case "duckdb_columns" ->
          extend(
              rewrite,
              name,
              notScratch.formatted("table_name") + " AND column_name IS NOT NULL",
              new ListedColumns(rewrite, around, lakes).rows());
      case "duckdb_constraints" -> extend(rewrite, name, "true", lakes.constraints());
      case "duckdb_functions" -> functions(rewrite, notScratch.formatted("function_name"), lakes);
      case "duckdb_types" ->
          Optional.of("FROM system.main.duckdb_types() WHERE " + notScratch.formatted("type_name"));
      case "duckdb_variables" ->
          Optional.of("FROM system.main.duckdb_variables() WHERE " + notScratch.formatted("name"));
      case "duckdb_schemas" -> extend(rewrite, name, notALake(rewrite), lakes.schemas());
      case "duckdb_databases" -> extend(rewrite, name, notALake(rewrite), lakes.databases());
      case "duckdb_secrets" ->
          Optional.of(union(name, "true", rewrite.scope.select(secrets(rewrite))));
      case "duckdb_settings" ->
          Optional.of(union(name, "true", rewrite.scope.select(settings(rewrite))));
      case "pragma_database_size" ->
          Optional.of(
              union(
                  name,
                  notALake(rewrite),
                  "SELECT database_name, format_bytes(bytes) AS database_size FROM (%s)"
                      .formatted(rewrite.scope.select(lakes.sizes()))));
      case "pragma_table_info" ->
          TextQueries.text(rewrite, Trees.arguments(call), around)
              .flatMap(table -> tableInfo(rewrite, table, around));
      case "pragma_show" ->
          TextQueries.text(rewrite, Trees.arguments(call), around)
              .flatMap(
                  table ->
                      TextQueries.ifRewritten(
                          rewrite, "DESCRIBE " + TextQueries.quoted(table), around));
      case "pragma_storage_info", "duckdb_table_sample" -> {
        if (TextQueries.text(rewrite, Trees.arguments(call), around)
            .flatMap(table -> around.names().findRelation(TextQueries.path(table)))
            .isPresent()) {
          throw new LakeException(
              ErrorCode.UNSUPPORTED,
              "%s is not supported in a lake, as it shows DuckDB's own storage. Use list_files, or USING SAMPLE."
                  .formatted(name));
        }
        yield Optional.empty();
      }
      case "query_table" -> TextQueries.tables(rewrite, Trees.arguments(call), around);
      case "query" -> TextQueries.query(rewrite, Trees.arguments(call), around);
      case "json_execute_serialized_sql" ->
          TextQueries.serialized(rewrite, Trees.arguments(call), around);
      default -> Optional.empty();
    };
  }

  /** Whether DuckDB puts a subquery without a name in the call's place. */
  static boolean isSubquery(String name) {
    return name.equals("query") || name.equals("query_table");
  }

  private static Optional<String> functions(
      Rewrite rewrite, String notScratch, LakeListings lakes) {
    Map<Long, Macros.Found> written = EngineMacros.behindStandIns(rewrite.state);
    String keep =
        written.keySet().stream()
            .map(oid -> " AND function_oid <> " + oid)
            .collect(joining("", notScratch, ""));
    return extend(rewrite, "duckdb_functions", keep, lakes.macros(written));
  }

  private static Optional<String> extend(
      Rewrite rewrite, String function, String keep, RowSet rows) {
    return Optional.of(
        union(
            function,
            keep,
            "SELECT r.*, d.database_oid FROM (%s) r LEFT JOIN system.main.duckdb_databases() d ON encode(r.database_name) = encode(d.database_name)"
                .formatted(rewrite.scope.select(rows))));
  }

  private static String union(String function, String keep, String more) {
    return "SELECT * FROM system.main.%s() WHERE %s UNION ALL BY NAME %s"
        .formatted(function, keep, more);
  }

  /** Leaves out the empty databases that hold the lakes' names. */
  private static String notALake(Rewrite rewrite) {
    return Stream.concat(
            Stream.of("true"),
            rewrite.state.shared.attachments().stream()
                .map(
                    lake ->
                        "encode(database_name) <> encode(" + DuckSql.literal(lake.name()) + ")"))
        .collect(joining(" AND "));
  }

  private static Optional<String> tableInfo(Rewrite rewrite, String name, Surroundings around) {
    return ShowQueries.findTable(TextQueries.path(name), around)
        .map(table -> rewrite.scope.select(tableInfo(rewrite, table)))
        .or(
            () ->
                TextQueries.ifRewritten(rewrite, "DESCRIBE " + TextQueries.quoted(name), around)
                    .map(
                        view ->
                            """
                            SELECT CAST(row_number() OVER () - 1 AS INTEGER) AS cid, column_name AS name, column_type AS type,
                              false AS "notnull", CAST(NULL AS VARCHAR) AS dflt_value, false AS pk FROM (%s)\
                            """
                                .formatted(view)));
  }

  private static RowSet tableInfo(Rewrite rewrite, Table table) {
    List<Column> columns = table.columns();
    return new RowSet(
        RowSet.fields("cid:int32 name type notnull:boolean dflt_value pk:boolean"),
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    RowSet.row(
                        i,
                        columns.get(i).name(),
                        DefinitionText.typeName(rewrite, columns.get(i).type()),
                        !columns.get(i).nullable(),
                        DefinitionText.defaultOf(columns.get(i)),
                        false))
            .toList());
  }

  private static RowSet secrets(Rewrite rewrite) {
    return new RowSet(
        RowSet.fields("name type provider persistent:boolean storage secret_string"),
        rewrite.state.shared.secrets.all().stream()
            .map(
                secret ->
                    RowSet.row(
                        secret.name(),
                        secret.type(),
                        secret.options().getOrDefault("provider", "config"),
                        false,
                        "memory",
                        secret.toString()))
            .toList());
  }

  private static RowSet settings(Rewrite rewrite) {
    return new RowSet(
        RowSet.fields("name value input_type scope"),
        Arrays.stream(LakeSettings.Setting.values())
            .map(
                setting ->
                    RowSet.row(
                        setting.sqlName(),
                        rewrite.state.shared.settings.get(setting),
                        setting.type().sql(),
                        "GLOBAL"))
            .toList());
  }
}
