package dev.pintail.sql.internal.query;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.pintail.engine.query.Scope;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.RowSet;
import dev.pintail.model.value.DuckSql;
import dev.pintail.sql.internal.session.LakeSettings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** DuckDB's table functions that describe its catalog or look names up in it, extended to lakes. */
final class SystemFunctions {
  private SystemFunctions() {}

  /** A query to run in place of the call; empty if the function is not one of these. */
  static Optional<String> query(
      Rewrite rewrite, String name, JsonObject call, Surroundings around) {
    List<JsonObject> arguments = Trees.arguments(call);
    LakeListings lakes = new LakeListings(rewrite, around);
    String notScratch = "NOT starts_with(%s, '" + Scope.PREFIX + "')";
    return switch (name) {
      case "duckdb_tables" -> extend(name, notScratch.formatted("table_name"), lakes.tables());
      case "duckdb_views" -> extend(name, "true", lakes.views());
      case "duckdb_columns" ->
          extend(
              name,
              notScratch.formatted("table_name") + " AND column_name IS NOT NULL",
              new ListedColumns(rewrite, around, lakes).query());
      case "duckdb_constraints" -> extend(name, "true", lakes.constraints());
      case "duckdb_functions" -> {
        Map<Long, Macros.Found> written = EngineMacros.behindStandIns(rewrite.state);
        String others =
            written.keySet().stream().map(oid -> " AND function_oid <> " + oid).collect(joining());
        yield extend(name, notScratch.formatted("function_name") + others, lakes.macros(written));
      }
      case "duckdb_types" ->
          Optional.of("FROM system.main.duckdb_types() WHERE " + notScratch.formatted("type_name"));
      case "duckdb_variables" ->
          Optional.of("FROM system.main.duckdb_variables() WHERE " + notScratch.formatted("name"));
      case "duckdb_schemas" -> extend(name, notALake(rewrite), lakes.schemas());
      case "duckdb_databases" -> extend(name, notALake(rewrite), lakes.databases());
      case "duckdb_secrets" -> extend(name, "true", rewrite.scope.select(secrets(rewrite)));
      case "duckdb_settings" -> extend(name, "true", rewrite.scope.select(settings(rewrite)));
      case "pragma_database_size" -> extend(name, notALake(rewrite), lakes.sizes());
      case "pragma_table_info" ->
          TextQueries.text(rewrite, arguments, around)
              .flatMap(table -> tableInfo(rewrite, table, around));
      case "pragma_show" ->
          TextQueries.text(rewrite, arguments, around)
              .flatMap(table -> describe(rewrite, table, around));
      case "pragma_storage_info", "duckdb_table_sample" -> {
        if (TextQueries.text(rewrite, arguments, around)
            .flatMap(table -> around.find(TextQueries.path(table)))
            .isPresent()) {
          throw new LakeException(
              ErrorCode.UNSUPPORTED,
              "%s is not supported in a lake, as it shows DuckDB's own storage. Use list_files, or USING SAMPLE."
                  .formatted(name));
        }
        yield Optional.empty();
      }
      case "query_table" -> TextQueries.tables(rewrite, arguments, around);
      case "query" -> TextQueries.query(rewrite, arguments, around);
      case "json_execute_serialized_sql" -> TextQueries.serialized(rewrite, arguments, around);
      default -> Optional.empty();
    };
  }

  /** Whether DuckDB puts a subquery without a name in the call's place. */
  static boolean isSubquery(String name) {
    return name.equals("query") || name.equals("query_table");
  }

  /** DuckDB's own rows that meet a condition, and more. */
  private static Optional<String> extend(String function, String keep, String more) {
    return Optional.of(
        "SELECT * FROM system.main.%s() WHERE %s UNION ALL BY NAME %s"
            .formatted(function, keep, more));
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

  private static Optional<String> describe(Rewrite rewrite, String name, Surroundings around) {
    return TextQueries.ifRewritten(rewrite, "DESCRIBE " + TextQueries.quoted(name), around);
  }

  /** Unlike DESCRIBE, it shows no constraint of the table behind a view. */
  private static Optional<String> tableInfo(Rewrite rewrite, String name, Surroundings around) {
    boolean isTable =
        around.find(TextQueries.path(name)).flatMap(Surroundings.Found::table).isPresent();
    String query =
        """
        SELECT CAST(row_number() OVER () - 1 AS INTEGER) AS cid, column_name AS name, column_type AS type,
          %1$s AND encode("null") = encode('NO') AS "notnull", CASE WHEN %1$s THEN "default" END AS dflt_value, false AS pk FROM (%2$s)\
        """;
    return describe(rewrite, name, around).map(columns -> query.formatted(isTable, columns));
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
