package dev.pintail.jdbc.internal;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.pintail.model.Names;
import java.sql.DatabaseMetaData;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * The listings of {@link DatabaseMetaData} for things that a lake does not have. Tools still expect
 * their columns.
 */
final class EmptyListings {
  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String TYPE = "TYPE_CAT TYPE_SCHEM TYPE_NAME ";
  private static final String PROCEDURE = "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME ";
  private static final String GRANT = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
  private static final String ARGUMENT =
      "COLUMN_NAME COLUMN_TYPE:SMALLINT DATA_TYPE:INT TYPE_NAME PRECISION:INT LENGTH:INT"
          + " SCALE:SMALLINT RADIX:SMALLINT NULLABLE:SMALLINT REMARKS ";
  private static final String POSITION = "CHAR_OCTET_LENGTH:INT ORDINAL_POSITION:INT IS_NULLABLE ";
  private static final String FOREIGN_KEY =
      "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME"
          + " FKCOLUMN_NAME KEY_SEQ:SMALLINT UPDATE_RULE:SMALLINT DELETE_RULE:SMALLINT FK_NAME"
          + " PK_NAME DEFERRABILITY:SMALLINT";
  private static final String SPECIAL_COLUMN =
      "SCOPE:SMALLINT COLUMN_NAME DATA_TYPE:INT TYPE_NAME COLUMN_SIZE:INT BUFFER_LENGTH:INT"
          + " DECIMAL_DIGITS:SMALLINT PSEUDO_COLUMN:SMALLINT";

  private static final Map<String, String> COLUMNS =
      Map.ofEntries(
          entry("getPrimaryKeys", TABLE + "COLUMN_NAME KEY_SEQ:SMALLINT PK_NAME"),
          entry("getImportedKeys", FOREIGN_KEY),
          entry("getExportedKeys", FOREIGN_KEY),
          entry("getCrossReference", FOREIGN_KEY),
          entry(
              "getIndexInfo",
              TABLE
                  + "NON_UNIQUE:BOOLEAN INDEX_QUALIFIER INDEX_NAME TYPE:SMALLINT"
                  + " ORDINAL_POSITION:SMALLINT COLUMN_NAME ASC_OR_DESC CARDINALITY:BIGINT"
                  + " PAGES:BIGINT FILTER_CONDITION"),
          entry("getBestRowIdentifier", SPECIAL_COLUMN),
          entry("getVersionColumns", SPECIAL_COLUMN),
          entry(
              "getPseudoColumns",
              TABLE
                  + "COLUMN_NAME DATA_TYPE:INT COLUMN_SIZE:INT DECIMAL_DIGITS:INT"
                  + " NUM_PREC_RADIX:INT COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:INT IS_NULLABLE"),
          entry("getTablePrivileges", TABLE + GRANT),
          entry("getColumnPrivileges", TABLE + "COLUMN_NAME " + GRANT),
          entry(
              "getProcedures",
              PROCEDURE
                  + "RESERVED1 RESERVED2 RESERVED3 REMARKS PROCEDURE_TYPE:SMALLINT SPECIFIC_NAME"),
          entry(
              "getProcedureColumns",
              PROCEDURE
                  + ARGUMENT
                  + "COLUMN_DEF SQL_DATA_TYPE:INT SQL_DATETIME_SUB:INT "
                  + POSITION
                  + "SPECIFIC_NAME"),
          entry(
              "getFunctionColumns",
              "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME " + ARGUMENT + POSITION + "SPECIFIC_NAME"),
          entry("getUDTs", TYPE + "CLASS_NAME DATA_TYPE:INT REMARKS BASE_TYPE:SMALLINT"),
          entry("getSuperTypes", TYPE + "SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME"),
          entry("getSuperTables", TABLE + "SUPERTABLE_NAME"),
          entry(
              "getAttributes",
              TYPE
                  + "ATTR_NAME DATA_TYPE:INT ATTR_TYPE_NAME ATTR_SIZE:INT DECIMAL_DIGITS:INT"
                  + " NUM_PREC_RADIX:INT NULLABLE:INT REMARKS ATTR_DEF SQL_DATA_TYPE:INT"
                  + " SQL_DATETIME_SUB:INT "
                  + POSITION
                  + "SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:SMALLINT"),
          entry("getClientInfoProperties", "NAME MAX_LEN:INT DEFAULT_VALUE DESCRIPTION"));

  private EmptyListings() {}

  /** The query that answers a method of that name, if it is one of these. */
  static Optional<String> query(String method) {
    return Optional.ofNullable(COLUMNS.get(method))
        .map(columns -> "SELECT " + nulls(columns) + " LIMIT 0");
  }

  /**
   * A select list of NULLs. Each word names a column, which is VARCHAR unless a colon gives its
   * type.
   */
  static String nulls(String columns) {
    return Arrays.stream(columns.split(" "))
        .map(column -> column.split(":", 2))
        .map(
            parts ->
                "NULL::%s AS %s"
                    .formatted(parts.length > 1 ? parts[1] : "VARCHAR", Names.quote(parts[0])))
        .collect(joining(", "));
  }
}
