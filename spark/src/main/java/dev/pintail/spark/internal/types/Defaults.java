package dev.pintail.spark.internal.types;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.connector.catalog.ColumnDefaultValue;
import org.apache.spark.sql.connector.catalog.DefaultValue;
import org.apache.spark.sql.connector.expressions.LiteralValue;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Column defaults, which the lake holds as a value's text or as DuckDB SQL. */
public final class Defaults {
  /** The expressions that both dialects have: by DuckDB's spelling without parentheses, Spark's. */
  private static final Map<String, String> SHARED =
      Map.of(
          "now", "current_timestamp()",
          "current_timestamp", "current_timestamp()",
          "get_current_timestamp", "current_timestamp()",
          "current_date", "current_date()",
          "today", "current_date()");

  private static final Pattern CONSTANT = Pattern.compile("-?\\d+(\\.\\d+)?|'[^'\\\\]*'");

  private static final Set<String> EMPTY_LISTS = Set.of("[]", "list_value()", "main.list_value()");

  private Defaults() {}

  /** Any other expression fails the INSERT that needs it, which would otherwise store NULL. */
  static @Nullable ColumnDefaultValue toSpark(Column column) {
    ColumnDefault stored = column.defaultValue();
    if (stored == null) {
      return null;
    }
    DataType type = SparkTypes.toSpark(column.type());
    String sql =
        stored.isExpression()
            ? expression(column, stored.text(), type)
            : literal(column, stored.text(), type);
    // Our own reader gives old rows their initial default.
    return new ColumnDefaultValue(sql, new LiteralValue<>(null, type));
  }

  private static String literal(Column column, String text, DataType type) {
    try {
      Object value = SparkValues.toSpark(column.type(), ValueText.parse(column.type(), text));
      return new Literal(value, type).sql();
    } catch (LakeException needsDuckDbsCast) {
      return refusal(column, text);
    }
  }

  private static String expression(Column column, String sql, DataType type) {
    if (column.type().isNested()) {
      return nestedText(sql)
          .map(text -> "CAST(%s AS %s)".formatted(literal(column, text, type), type.sql()))
          .orElseGet(() -> refusal(column, sql));
    }
    String shared = CONSTANT.matcher(sql).matches() ? sql : SHARED.get(bare(sql));
    if (shared == null) {
      return refusal(column, sql);
    }
    boolean fits = shared.equals("current_" + type.typeName() + "()");
    return fits ? shared : "CAST(%s AS %s)".formatted(shared, type.sql());
  }

  /** The value's text form, if the expression is an empty list or one quoted text. */
  private static Optional<String> nestedText(String sql) {
    if (EMPTY_LISTS.contains(sql)) {
      return Optional.of("[]");
    }
    String text = sql.length() < 2 ? "" : sql.substring(1, sql.length() - 1).replace("''", "'");
    return Optional.of(text).filter(unquoted -> quoted(unquoted).equals(sql));
  }

  private static String quoted(String text) {
    return new ColumnDefault(text, false).sql();
  }

  private static String refusal(Column column, String sql) {
    String message =
        "Spark cannot work out the default of \"%s\", which is %s. Give the column a value."
            .formatted(column.name(), sql);
    return "raise_error(%s)"
        .formatted(new Literal(UTF8String.fromString(message), DataTypes.StringType).sql());
  }

  /** Null for no default. */
  public static @Nullable ColumnDefault toLake(@Nullable DefaultValue given, Type type) {
    if (given == null || isCarriedByQuery(given)) {
      return null;
    }
    if (given.getSql() != null && SHARED.containsKey(bare(given.getSql()))) {
      return ColumnDefault.expression(
          bare(given.getSql()).equals("current_date") ? "current_date" : "now()");
    }
    String text = text(constant(given), type);
    if (text == null) {
      return null;
    }
    // The format has no literal of a nested type.
    return type.isNested() ? ColumnDefault.expression(quoted(text)) : ColumnDefault.literal(text);
  }

  /** CREATE TABLE AS SELECT passes on what {@link #toSpark} said of the columns that it reads. */
  private static boolean isCarriedByQuery(DefaultValue given) {
    return given instanceof ColumnDefaultValue column
        && column.getExpression() == null
        && column.getValue().value() == null;
  }

  private static org.apache.spark.sql.connector.expressions.Literal<?> constant(
      DefaultValue given) {
    if (given.getExpression()
        instanceof org.apache.spark.sql.connector.expressions.Literal<?> literal) {
      return literal;
    }
    if (given.getSql() != null
        && new CatalystSqlParser().parseExpression(given.getSql()) instanceof Literal parsed) {
      return new LiteralValue<>(parsed.value(), parsed.dataType());
    }
    throw ErrorCode.UNSUPPORTED.error(
        "The default %s is not supported. It can be a constant, current_date or current_timestamp.",
        given.getSql());
  }

  /** The text form of a constant, as a value of the type. */
  public static @Nullable String text(
      org.apache.spark.sql.connector.expressions.Literal<?> literal, Type type) {
    Object value =
        new Cast(
                new Literal(literal.value(), literal.dataType()),
                SparkTypes.toSpark(type),
                Option.apply(SQLConf.get().sessionLocalTimeZone()),
                EvalMode.ANSI())
            .eval(null);
    return value == null ? null : ValueText.format(type, SparkValues.toLake(type, value));
  }

  private static String bare(String sql) {
    return Names.fold(sql).replace("()", "").strip();
  }
}
