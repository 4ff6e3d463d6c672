package dev.pintail.model;

/** The kinds of type, each with its name in the format and in DuckDB's SQL. */
public enum TypeKind {
  BOOLEAN("boolean", "BOOLEAN"),
  INT8("int8", "TINYINT"),
  INT16("int16", "SMALLINT"),
  INT32("int32", "INTEGER"),
  INT64("int64", "BIGINT"),
  INT128("int128", "HUGEINT"),
  UINT8("uint8", "UTINYINT"),
  UINT16("uint16", "USMALLINT"),
  UINT32("uint32", "UINTEGER"),
  UINT64("uint64", "UBIGINT"),
  UINT128("uint128", "UHUGEINT"),
  FLOAT32("float32", "FLOAT"),
  FLOAT64("float64", "DOUBLE"),
  DECIMAL("decimal", "DECIMAL"),
  DATE("date", "DATE"),
  TIME("time", "TIME"),
  TIME_NS("time_ns", "TIME_NS"),
  TIMETZ("timetz", "TIME WITH TIME ZONE"),
  TIMESTAMP("timestamp", "TIMESTAMP"),
  TIMESTAMP_S("timestamp_s", "TIMESTAMP_S"),
  TIMESTAMP_MS("timestamp_ms", "TIMESTAMP_MS"),
  TIMESTAMP_NS("timestamp_ns", "TIMESTAMP_NS"),
  TIMESTAMPTZ("timestamptz", "TIMESTAMP WITH TIME ZONE"),
  /** Format 1.1 only. */
  TIMESTAMPTZ_NS("timestamptz_ns", "TIMESTAMPTZ_NS"),
  INTERVAL("interval", "INTERVAL"),
  VARCHAR("varchar", "VARCHAR"),
  JSON("json", "JSON"),
  BLOB("blob", "BLOB"),
  UUID("uuid", "UUID"),
  VARIANT("variant", "VARIANT"),
  GEOMETRY("geometry", "GEOMETRY"),
  /** Format 1.1 only: a column that holds nothing but NULL. */
  NULL("null", "\"NULL\""),
  STRUCT("struct", "STRUCT"),
  LIST("list", "LIST"),
  MAP("map", "MAP");

  private final String formatName;
  private final String sqlName;

  TypeKind(String formatName, String sqlName) {
    this.formatName = formatName;
    this.sqlName = sqlName;
  }

  public String formatName() {
    return formatName;
  }

  public String sqlName() {
    return sqlName;
  }

  public boolean isNested() {
    return this == STRUCT || this == LIST || this == MAP;
  }

  public boolean isInteger() {
    return integerBits() > 0;
  }

  /** The width of an integer kind, and 0 for any other. */
  public int integerBits() {
    return switch (this) {
      case INT8, UINT8 -> 8;
      case INT16, UINT16 -> 16;
      case INT32, UINT32 -> 32;
      case INT64, UINT64 -> 64;
      case INT128, UINT128 -> 128;
      default -> 0;
    };
  }

  public boolean isUnsigned() {
    return this == UINT8 || this == UINT16 || this == UINT32 || this == UINT64 || this == UINT128;
  }

  public boolean isFloat() {
    return this == FLOAT32 || this == FLOAT64;
  }

  public boolean isZonelessTimestamp() {
    return this == TIMESTAMP || this == TIMESTAMP_S || this == TIMESTAMP_MS || this == TIMESTAMP_NS;
  }

  public boolean isZonedTimestamp() {
    return this == TIMESTAMPTZ || this == TIMESTAMPTZ_NS;
  }
}
