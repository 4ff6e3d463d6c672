package dev.pintail.spark.internal.types;

import static java.util.stream.Collectors.joining;

import dev.pintail.model.Column;
import dev.pintail.model.Field;
import dev.pintail.model.Names;
import dev.pintail.model.SortKey;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/**
 * A sort key that is a column or a field. The others are DuckDB expressions, which Spark cannot
 * work out.
 */
public record SortColumn(List<String> path, boolean descending, boolean nullsFirst) {
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\d_$]*+|(?:\"[^\"]*+\")++)";
  private static final Pattern PATH = Pattern.compile(NAME + "(?:\\." + NAME + ")*+");

  /** The keys before the first that is not a column. */
  public static List<SortColumn> leading(List<SortKey> keys, List<Column> columns) {
    return keys.stream()
        .map(key -> of(key, columns))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  public SortKey toKey() {
    return new SortKey(
        path.stream().map(Names::quoteIfNeeded).collect(joining(".")), descending, nullsFirst);
  }

  /** The name as Spark's SQL spells it. */
  public String sql() {
    return path.stream().map(QuotingUtils::quoteIfNeeded).collect(joining("."));
  }

  public static Optional<SortColumn> of(SortKey key, List<Column> columns) {
    if (!PATH.matcher(key.expression()).matches()) {
      return Optional.empty();
    }
    return resolve(Names.unquoteAll(key.expression(), '.'), columns)
        .map(path -> new SortColumn(path, key.descending(), key.nullsFirst()));
  }

  /**
   * The path with its names as the columns spell them; empty unless it leads to something that
   * Spark can sort.
   */
  public static Optional<List<String>> resolve(List<String> names, List<Column> columns) {
    List<String> path = new ArrayList<>();
    Type parent =
        Type.struct(
            columns.stream().map(column -> new Field(column.name(), column.type())).toList());
    for (String name : names) {
      Optional<Field> field =
          parent.fields().stream()
              .filter(candidate -> Names.same(candidate.name(), name))
              .findFirst();
      if (parent.kind() != TypeKind.STRUCT || field.isEmpty()) {
        return Optional.empty();
      }
      path.add(field.get().name());
      parent = field.get().type();
    }
    return parent.contains(kind -> kind == TypeKind.MAP || kind == TypeKind.VARIANT)
        ? Optional.empty()
        : Optional.of(path);
  }
}
