package dev.pintail.sql.internal.command;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Field;
import dev.pintail.model.Type;
import dev.pintail.sql.internal.syntax.LiteralInsert;
import dev.pintail.sql.internal.syntax.Tokens;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/**
 * A long list of literals as rows of text, which are lexed part by part as DuckDB reads them.
 *
 * @param spans the first and the last token of each part
 * @param isRows whether it lists rows, and not single values
 */
record LiteralRows(List<List<Token>> spans, boolean isRows)
    implements Iterable<List<@Nullable Object>> {
  /** Empty if the list holds anything but literals. */
  Optional<String> select(Execution execution) {
    // For each column, one literal of each shape, from which DuckDB works out the type.
    List<Map<String, String>> samples = new ArrayList<>();
    long count = 0;
    for (List<Token> span : spans) {
      List<List<LiteralInsert.Item>> rows = rowsOf(span);
      if (rows.isEmpty()) {
        return Optional.empty();
      }
      if (samples.isEmpty()) {
        rows.get(0).forEach(unused -> samples.add(new LinkedHashMap<>()));
      }
      for (List<LiteralInsert.Item> row : rows) {
        if (row.size() != samples.size()
            || row.stream().anyMatch(item -> item.kind() == LiteralInsert.Kind.DEFAULT)) {
          return Optional.empty();
        }
        for (int i = 0; i < row.size(); i++) {
          LiteralInsert.Item item = row.get(i);
          samples.get(i).computeIfAbsent(shapeOf(item), unused -> item.sql(List.of()));
        }
      }
      count += rows.size();
    }
    List<Field> fields =
        IntStream.range(0, samples.size())
            .mapToObj(i -> new Field("col" + i, Type.VARCHAR))
            .toList();
    String columns =
        IntStream.range(0, samples.size())
            .mapToObj(
                i ->
                    "CAST(col%1$s AS %2$s) AS col%1$s"
                        .formatted(i, typeOf(execution, samples.get(i))))
            .collect(joining(", "));
    return Optional.of(
        "SELECT %s FROM (%s)".formatted(columns, execution.scope().select(fields, this, count)));
  }

  @Override
  public Iterator<List<@Nullable Object>> iterator() {
    return spans.stream().flatMap(span -> rowsOf(span).stream()).map(LiteralRows::texts).iterator();
  }

  private static List<@Nullable Object> texts(List<LiteralInsert.Item> row) {
    return row.stream()
        .<@Nullable Object>map(item -> item.kind() == LiteralInsert.Kind.NULL ? null : item.text())
        .toList();
  }

  /** None if the part holds anything but literals. */
  private List<List<LiteralInsert.Item>> rowsOf(List<Token> span) {
    String text = isRows ? Tokens.text(span) : "(" + Tokens.text(span) + ")";
    List<List<LiteralInsert.Item>> rows =
        LiteralInsert.ofRows(List.of(), List.of(), Tokens.of(text))
            .map(LiteralInsert::rows)
            .orElse(List.of());
    return isRows ? rows : rows.stream().flatMap(List::stream).map(List::of).toList();
  }

  /** Literals of one shape have one type. */
  private static String shapeOf(LiteralInsert.Item item) {
    String text = item.text();
    if (item.kind() != LiteralInsert.Kind.NUMBER) {
      return item.kind() + " " + item.typeName();
    }
    String digits = text.replace("_", "");
    if (digits.indexOf('e') >= 0 || digits.indexOf('E') >= 0) {
      return "exponent";
    }
    String sign = digits.startsWith("-") ? "-" : "+";
    return digits.indexOf('.') >= 0
        ? sign + digits.indexOf('.') + " of " + digits.length()
        : sign
            + new BigInteger(digits).abs().bitLength()
            + " "
            + new BigInteger(digits).bitLength();
  }

  private static String typeOf(Execution execution, Map<String, String> samples) {
    String values = samples.values().stream().collect(joining("), (", "VALUES (", ")"));
    return execution.engine().describe(values).get(0).getValue();
  }
}
