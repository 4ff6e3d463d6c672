package dev.pintail.jdbc.internal;

import static java.util.stream.Collectors.toMap;

import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import dev.pintail.model.value.DuckSql;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * How JDBC sees one of DuckDB's types.
 *
 * @param name DuckDB's name, without parameters
 * @param code one of {@link Types}
 * @param javaClass what {@code getObject} gives
 * @param size the digits of a number, the characters of a date or time, or the most that text can
 *     hold
 * @param scale the digits of a fraction of a second
 */
record JdbcType(String name, int code, Class<?> javaClass, int size, int scale) {
  private static final int UNLIMITED = Integer.MAX_VALUE;

  /** Among types with the same code, the closest match comes first. */
  static final List<JdbcType> ALL =
      List.of(
          of(TypeKind.BOOLEAN, Types.BOOLEAN, Boolean.class, 1, 0),
          of(TypeKind.INT8, Types.TINYINT, Byte.class, 3, 0),
          of(TypeKind.INT16, Types.SMALLINT, Short.class, 5, 0),
          of(TypeKind.INT32, Types.INTEGER, Integer.class, 10, 0),
          of(TypeKind.INT64, Types.BIGINT, Long.class, 19, 0),
          of(TypeKind.INT128, Types.NUMERIC, BigInteger.class, 39, 0),
          of(TypeKind.UINT8, Types.SMALLINT, Short.class, 3, 0),
          of(TypeKind.UINT16, Types.INTEGER, Integer.class, 5, 0),
          of(TypeKind.UINT32, Types.BIGINT, Long.class, 10, 0),
          of(TypeKind.UINT64, Types.NUMERIC, BigInteger.class, 20, 0),
          of(TypeKind.UINT128, Types.NUMERIC, BigInteger.class, 39, 0),
          of(TypeKind.FLOAT32, Types.REAL, Float.class, 9, 0),
          of(TypeKind.FLOAT64, Types.DOUBLE, Double.class, 17, 0),
          of(TypeKind.DECIMAL, Types.DECIMAL, BigDecimal.class, Type.MAX_PRECISION, 0),
          of(TypeKind.DATE, Types.DATE, LocalDate.class, 10, 0),
          of(TypeKind.TIME, Types.TIME, LocalTime.class, 15, 6),
          of(TypeKind.TIME_NS, Types.TIME, LocalTime.class, 18, 9),
          of(TypeKind.TIMETZ, Types.TIME_WITH_TIMEZONE, OffsetTime.class, 21, 6),
          of(TypeKind.TIMESTAMP, Types.TIMESTAMP, Timestamp.class, 26, 6),
          of(TypeKind.TIMESTAMP_S, Types.TIMESTAMP, Timestamp.class, 19, 0),
          of(TypeKind.TIMESTAMP_MS, Types.TIMESTAMP, Timestamp.class, 23, 3),
          of(TypeKind.TIMESTAMP_NS, Types.TIMESTAMP, Timestamp.class, 29, 9),
          of(TypeKind.TIMESTAMPTZ, Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class, 29, 6),
          of(TypeKind.VARCHAR, Types.VARCHAR, String.class, UNLIMITED, 0),
          of(TypeKind.BLOB, Types.BLOB, byte[].class, UNLIMITED, 0),
          of(TypeKind.GEOMETRY, Types.BLOB, byte[].class, UNLIMITED, 0),
          of(TypeKind.UUID, Types.OTHER, UUID.class, 36, 0),
          of(TypeKind.INTERVAL, Types.OTHER, String.class, 0, 0),
          of(TypeKind.JSON, Types.OTHER, String.class, UNLIMITED, 0),
          of(TypeKind.VARIANT, Types.OTHER, Object.class, 0, 0),
          of(TypeKind.MAP, Types.OTHER, Map.class, 0, 0),
          of(TypeKind.LIST, Types.ARRAY, Array.class, 0, 0),
          of(TypeKind.STRUCT, Types.STRUCT, Struct.class, 0, 0));

  private static final Map<String, JdbcType> BY_NAME =
      ALL.stream().collect(toMap(JdbcType::name, type -> type));

  /** The type of a full name, such as {@code DECIMAL(9,2)} or {@code INTEGER[]}. */
  static JdbcType of(String fullName) {
    int parameters = fullName.indexOf('(');
    String name =
        fullName.endsWith("]")
            ? "LIST"
            : parameters < 0 ? fullName : fullName.substring(0, parameters);
    JdbcType known = BY_NAME.get(name.equals("TUPLE") ? "STRUCT" : name);
    return known != null ? known : new JdbcType(name, Types.OTHER, Object.class, 0, 0);
  }

  private static JdbcType of(TypeKind kind, int code, Class<?> javaClass, int size, int scale) {
    return new JdbcType(kind.sqlName(), code, javaClass, size, scale);
  }

  boolean isNumber() {
    return Number.class.isAssignableFrom(javaClass);
  }

  boolean isSigned() {
    return isNumber() && !name.startsWith("U");
  }

  /** As a row of VALUES, which ends with its place among {@link #ALL}. */
  String asRow() {
    return "(%s, %s, %s, %s, %b, %b, %s)"
        .formatted(
            DuckSql.literal(name), code, size, scale, isNumber(), isSigned(), ALL.indexOf(this));
  }
}
