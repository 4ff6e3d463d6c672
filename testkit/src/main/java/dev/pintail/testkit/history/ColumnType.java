package dev.pintail.testkit.history;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The types of the model. Every value is held as a number that sorts as the value does, and that
 * stands for the same value after any widening.
 */
enum ColumnType {
  TINYINT("TINYINT", Byte.MAX_VALUE),
  SMALLINT("SMALLINT", Short.MAX_VALUE),
  INTEGER("INTEGER", Integer.MAX_VALUE),
  BIGINT("BIGINT", Long.MAX_VALUE),
  DECIMAL("DECIMAL(18, 2)", 999_999_999_999_999L),
  FLOAT("FLOAT", 1 << 20),
  DOUBLE("DOUBLE", 1L << 40),
  VARCHAR("VARCHAR", 7),
  DATE("DATE", 500),
  TIMESTAMP("TIMESTAMP", 500),
  INTEGER_LIST("INTEGER[]", Integer.MAX_VALUE),
  BIGINT_LIST("BIGINT[]", Long.MAX_VALUE),
  STRUCT("STRUCT", 0);

  /** In the order of their UTF-8 bytes, which is not that of their UTF-16 units. */
  private static final List<String> WORDS =
      List.of("10", "9", "Zebra", "a/b", "apple", "éclair", "ｚ", "🦆");

  private static final LocalDate FIRST_DAY = LocalDate.of(2023, 11, 20);

  final String sql;
  private final long greatest;

  ColumnType(String sql, long greatest) {
    this.sql = sql;
    this.greatest = greatest;
  }

  List<ColumnType> wider() {
    return switch (this) {
      case TINYINT -> List.of(SMALLINT, INTEGER, BIGINT);
      case SMALLINT -> List.of(INTEGER, BIGINT);
      case INTEGER -> List.of(BIGINT, DECIMAL, DOUBLE);
      case FLOAT -> List.of(DOUBLE);
      case DATE -> List.of(TIMESTAMP);
      case INTEGER_LIST -> List.of(BIGINT_LIST);
      default -> List.of();
    };
  }

  boolean isScalar() {
    return this != STRUCT && this != INTEGER_LIST && this != BIGINT_LIST;
  }

  boolean isTemporal() {
    return this == DATE || this == TIMESTAMP;
  }

  /** From so few values that filters match and partitions repeat. */
  long randomValue(Dice dice) {
    return dice.percent(5) ? greatest : dice.below(WORDS.size());
  }

  String literal(@Nullable Long value) {
    if (value == null) {
      return "NULL";
    }
    return switch (this) {
      case VARCHAR, DATE -> "'" + text(value) + "'";
      case TIMESTAMP -> text(value);
      case INTEGER_LIST, BIGINT_LIST -> text(value);
      default -> value.toString();
    };
  }

  /** As DuckDB prints the value inside a struct. */
  String text(long value) {
    return switch (this) {
      case DECIMAL -> value + ".00";
      case FLOAT, DOUBLE -> value + ".0";
      case VARCHAR -> WORDS.get((int) value);
      case DATE -> FIRST_DAY.plusDays(value * 12).toString();
      case TIMESTAMP -> "'" + DATE.text(value) + " 00:00:00'";
      case INTEGER_LIST, BIGINT_LIST -> value == 0 ? "[]" : "[" + value + ", NULL]";
      default -> Long.toString(value);
    };
  }
}
