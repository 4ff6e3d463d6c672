package dev.pintail.jdbc.internal;

import static java.util.stream.Collectors.joining;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link DatabaseMetaData} that lists objects, those of lakes included, as the
 * connection's transaction sees them.
 */
final class CatalogListings {
  /** A null argument matches everything. */
  private static final String IN_SCHEMA =
      """
      ($1 IS NULL OR database_name = $1) AND ($2 IS NULL OR schema_name LIKE $2 ESCAPE '\\')
      """;

  private static final String TYPES =
      "(VALUES %s) AS types(type_name, code, size, scale, is_number, is_signed, rank)"
          .formatted(JdbcType.ALL.stream().map(JdbcType::asRow).collect(joining(", ")));

  private static final String CATALOGS =
      """
      SELECT database_name AS "TABLE_CAT" FROM duckdb_databases()
      WHERE NOT internal ORDER BY 1
      """;

  private static final String SCHEMAS =
      """
      SELECT schema_name AS "TABLE_SCHEM", database_name AS "TABLE_CATALOG"
      FROM duckdb_schemas()
      WHERE database_name <> 'system' AND %s
      ORDER BY 2, 1
      """
          .formatted(IN_SCHEMA);

  private static final String TABLE_TYPES =
      """
      SELECT unnest(['LOCAL TEMPORARY', 'TABLE', 'VIEW']) AS "TABLE_TYPE"
      """;

  private static final String TABLES =
      """
      SELECT database_name AS "TABLE_CAT", schema_name AS "TABLE_SCHEM", table_name AS "TABLE_NAME",
        kind AS "TABLE_TYPE", comment AS "REMARKS", %s
      FROM (
        SELECT database_name, schema_name, table_name, comment,
          CASE WHEN temporary THEN 'LOCAL TEMPORARY' ELSE 'TABLE' END AS kind
        FROM duckdb_tables() WHERE NOT internal
        UNION ALL
        SELECT database_name, schema_name, view_name, comment, 'VIEW'
        FROM duckdb_views() WHERE NOT internal)
      WHERE %s AND ($3 IS NULL OR table_name LIKE $3 ESCAPE '\\')
        AND ($4 IS NULL OR list_contains(string_split($4, ','), kind))
      ORDER BY 4, 1, 2, 3
      """
          .formatted(
              EmptyListings.nulls(
                  "TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION"),
              IN_SCHEMA);

  private static final String COLUMNS =
      """
      SELECT database_name AS "TABLE_CAT", schema_name AS "TABLE_SCHEM", table_name AS "TABLE_NAME",
        column_name AS "COLUMN_NAME", coalesce(code, %s) AS "DATA_TYPE", data_type AS "TYPE_NAME",
        CASE WHEN type_name = 'DECIMAL' THEN numeric_precision ELSE nullif(size, 0) END
          AS "COLUMN_SIZE",
        NULL::INTEGER AS "BUFFER_LENGTH",
        CASE WHEN type_name = 'DECIMAL' THEN numeric_scale ELSE scale END AS "DECIMAL_DIGITS",
        CASE WHEN is_number THEN 10 END AS "NUM_PREC_RADIX", is_nullable::INTEGER AS "NULLABLE",
        comment AS "REMARKS", column_default AS "COLUMN_DEF",
        NULL::INTEGER AS "SQL_DATA_TYPE", NULL::INTEGER AS "SQL_DATETIME_SUB",
        CASE WHEN type_name = 'VARCHAR' THEN size END AS "CHAR_OCTET_LENGTH",
        column_index AS "ORDINAL_POSITION",
        CASE WHEN is_nullable THEN 'YES' ELSE 'NO' END AS "IS_NULLABLE", %s,
        'NO' AS "IS_AUTOINCREMENT",
        CASE WHEN is_generated THEN 'YES' ELSE 'NO' END AS "IS_GENERATEDCOLUMN"
      FROM duckdb_columns() LEFT JOIN %s
        ON type_name = CASE WHEN suffix(data_type, ']') THEN 'LIST' ELSE split_part(data_type, '(', 1) END
      WHERE NOT internal AND %s AND ($3 IS NULL OR table_name LIKE $3 ESCAPE '\\')
        AND ($4 IS NULL OR column_name LIKE $4 ESCAPE '\\')
      ORDER BY 1, 2, 3, column_index
      """
          .formatted(
              Types.OTHER,
              EmptyListings.nulls(
                  "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT"),
              TYPES,
              IN_SCHEMA);

  private static final String TYPE_INFO =
      """
      SELECT type_name AS "TYPE_NAME", code AS "DATA_TYPE", size AS "PRECISION",
        CASE WHEN NOT is_number AND type_name <> 'BOOLEAN' THEN '''' END AS "LITERAL_PREFIX",
        "LITERAL_PREFIX" AS "LITERAL_SUFFIX",
        CASE WHEN type_name = 'DECIMAL' THEN 'precision,scale' END AS "CREATE_PARAMS",
        %s::SMALLINT AS "NULLABLE", type_name IN ('VARCHAR', 'JSON') AS "CASE_SENSITIVE",
        (CASE WHEN type_name = 'VARCHAR' THEN %s ELSE %s END)::SMALLINT AS "SEARCHABLE",
        is_number AND NOT is_signed AS "UNSIGNED_ATTRIBUTE", false AS "FIXED_PREC_SCALE",
        false AS "AUTO_INCREMENT", NULL::VARCHAR AS "LOCAL_TYPE_NAME",
        scale::SMALLINT AS "MINIMUM_SCALE",
        (CASE WHEN type_name = 'DECIMAL' THEN size ELSE scale END)::SMALLINT AS "MAXIMUM_SCALE",
        NULL::INTEGER AS "SQL_DATA_TYPE", NULL::INTEGER AS "SQL_DATETIME_SUB",
        CASE WHEN is_number THEN 10 END AS "NUM_PREC_RADIX"
      FROM %s ORDER BY code, rank
      """
          .formatted(
              DatabaseMetaData.typeNullable,
              DatabaseMetaData.typeSearchable,
              DatabaseMetaData.typePredBasic,
              TYPES);

  private static final String FUNCTIONS =
      """
      SELECT database_name AS "FUNCTION_CAT", schema_name AS "FUNCTION_SCHEM",
        function_name AS "FUNCTION_NAME", min(coalesce(comment, description)) AS "REMARKS",
        (CASE WHEN function_type IN ('table', 'table_macro') THEN %s ELSE %s END)::SMALLINT
          AS "FUNCTION_TYPE",
        function_name AS "SPECIFIC_NAME"
      FROM duckdb_functions()
      WHERE function_type <> 'pragma' AND NOT prefix(function_name, '__') AND %s
        AND ($3 IS NULL OR function_name LIKE $3 ESCAPE '\\')
      GROUP BY 1, 2, 3, 5 ORDER BY 1, 2, 3, 5
      """
          .formatted(
              DatabaseMetaData.functionReturnsTable, DatabaseMetaData.functionNoTable, IN_SCHEMA);

  private CatalogListings() {}

  /** Answers a method of that name. Null if it is no listing. */
  static @Nullable ResultSet list(
      PintailConnection connection, String method, @Nullable Object[] arguments)
      throws SQLException {
    return switch (method) {
      case "getCatalogs" -> connection.list(CATALOGS);
      case "getSchemas" -> connection.list(SCHEMAS, Arrays.copyOf(arguments, 2, String[].class));
      case "getTableTypes" -> connection.list(TABLE_TYPES);
      case "getTables" ->
          connection.list(
              TABLES,
              (String) arguments[0],
              (String) arguments[1],
              (String) arguments[2],
              kinds((String[]) arguments[3]));
      case "getColumns" -> connection.list(COLUMNS, Arrays.copyOf(arguments, 4, String[].class));
      case "getTypeInfo" -> connection.list(TYPE_INFO);
      case "getFunctions" ->
          connection.list(FUNCTIONS, Arrays.copyOf(arguments, 3, String[].class));
      default -> {
        String empty = EmptyListings.query(method).orElse(null);
        yield empty == null ? null : connection.list(empty);
      }
    };
  }

  /** Tools written for DuckDB's driver ask for the name that information_schema uses. */
  private static @Nullable String kinds(String @Nullable [] kinds) {
    return kinds == null
        ? null
        : String.join(",", kinds).toUpperCase(Locale.ROOT).replace("BASE TABLE", "TABLE");
  }
}
