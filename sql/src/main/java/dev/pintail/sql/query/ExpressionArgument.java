package dev.pintail.sql.query;

import com.google.gson.JsonObject;
import dev.pintail.engine.duckdb.DuckTypes;
import dev.pintail.engine.duckdb.ResultValues;
import dev.pintail.model.DuckSql;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.model.ValueText;
import dev.pintail.sql.function.Argument;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An argument that is an expression in a syntax tree. */
record ExpressionArgument(Rewrite rewrite, JsonObject expression, Surroundings around)
    implements Argument {
  @Override
  public Type type() {
    return switch (Trees.literalKind(expression)) {
      case "INTEGER" -> Type.INT64;
      case "STRING" -> Type.VARCHAR;
      default ->
          isBareWord()
              ? Type.VARCHAR
              : DuckTypes.require(
                  rewrite.state.engine.describe(query(Rewrite.Purpose.DESCRIBE)).get(0).getValue(),
                  "of an argument");
    };
  }

  @Override
  public @Nullable Object as(Type type) {
    String kind = Trees.literalKind(expression);
    if ((kind.equals("STRING") && type.equals(Type.VARCHAR))
        || (kind.equals("INTEGER") && type.equals(Type.INT64) && isPlainNumber())
        || (kind.equals("BOOLEAN") && type.equals(Type.BOOLEAN))) {
      return ValueText.parse(type, Trees.literalText(expression));
    }
    if (isBareWord() && type.equals(Type.VARCHAR)) {
      return Trees.texts(expression, "column_names").get(0);
    }
    rewrite.state.transactions.joinEngine();
    String query =
        "SELECT %s AS v FROM (%s)"
            .formatted(
                DuckSql.cast("v", type),
                query(
                    rewrite.purpose == Rewrite.Purpose.RUN
                        ? Rewrite.Purpose.RUN
                        : Rewrite.Purpose.EXPLAIN));
    List<List<@Nullable Object>> rows =
        ResultValues.rows(rewrite.state.engine, List.of(new Field("v", type)), query);
    return rows.isEmpty() ? null : rows.get(0).get(0);
  }

  private boolean isPlainNumber() {
    return Trees.literalText(expression).chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** DuckDB takes a bare word in a table function's arguments for a string. */
  private boolean isBareWord() {
    List<String> names = Trees.texts(expression, "column_names");
    return names.size() == 1 && !Names.fold(names.get(0)).startsWith("current_");
  }

  private String query(Rewrite.Purpose purpose) {
    return rewrite
        .nested(purpose)
        .query(
            "SELECT " + rewrite.trees.printExpression(expression) + " AS v",
            new Surroundings(around.names(), around.readers(), Set.of(), null, false));
  }
}
