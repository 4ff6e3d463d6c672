package dev.pintail.spark.internal.table;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Names;
import dev.pintail.model.PartitionSpec;
import dev.pintail.model.SortKey;
import dev.pintail.model.Table;
import dev.pintail.model.Transform.Kind;
import dev.pintail.spark.internal.types.SortColumn;
import dev.pintail.transaction.TableEditor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.CreateTable;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.BucketTransform;
import org.apache.spark.sql.connector.expressions.ClusterByTransform;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import scala.jdk.javaapi.CollectionConverters;

/** Partitioning and sort order, between Spark's terms and the lake's. */
final class Layouts {
  /**
   * Spark's transforms name a span of time. The lake's are fields of the calendar, so a day takes
   * three.
   */
  private static final Map<String, List<Kind>> SPANS =
      Map.of(
          "years", List.of(Kind.YEAR),
          "months", List.of(Kind.YEAR, Kind.MONTH),
          "days", List.of(Kind.YEAR, Kind.MONTH, Kind.DAY),
          "hours", List.of(Kind.YEAR, Kind.MONTH, Kind.DAY, Kind.HOUR));

  private Layouts() {}

  static Transform[] toSpark(Table table) {
    List<Transform> transforms = new ArrayList<>();
    for (PartitionSpec.Key key : table.partitioning().keys()) {
      Column source = table.columns().get(Column.indexOf(table.columns(), key.columnId()));
      String column = QuotingUtils.quoteIfNeeded(source.name());
      Kind kind = key.transform().kind();
      transforms.add(
          switch (kind) {
            case IDENTITY -> Expressions.identity(column);
            case BUCKET -> Expressions.bucket(key.transform().buckets(), column);
            default -> Expressions.apply(kind.word(), Expressions.column(column));
          });
    }
    return transforms.toArray(Transform[]::new);
  }

  /** Takes PARTITIONED BY, and CLUSTER BY as a sort order. */
  static void apply(TableEditor editor, List<Transform> transforms) {
    Set<PartitionSpec.Key> keys = new LinkedHashSet<>();
    for (Transform transform : transforms) {
      if (transform instanceof ClusterByTransform) {
        clusterBy(editor, transform.references());
      } else {
        keys.addAll(keysOf(editor.table(), transform));
      }
    }
    editor.setPartitioning(List.copyOf(keys));
  }

  static void clusterBy(TableEditor editor, NamedReference[] columns) {
    editor.setSortKeys(
        Arrays.stream(columns)
            .map(column -> sortKey(editor.table(), List.of(column.fieldNames()), false, false))
            .toList());
  }

  /** Takes what stands in the parentheses of PARTITIONED BY. */
  static void partitionBy(TableEditor editor, String text) {
    apply(
        editor,
        text.isBlank()
            ? List.of()
            : CollectionConverters.asJava(
                parse("CREATE TABLE t PARTITIONED BY (%s)", text, CreateTable.class)
                    .partitioning()));
  }

  /** Takes what follows ORDER BY. */
  static void sortBy(TableEditor editor, String text) {
    List<SortKey> keys = new ArrayList<>();
    if (!text.isBlank()) {
      for (org.apache.spark.sql.catalyst.expressions.SortOrder order :
          CollectionConverters.asJava(parse("SELECT 1 ORDER BY %s", text, Sort.class).order())) {
        if (!(order.child() instanceof UnresolvedAttribute column)) {
          throw ErrorCode.UNSUPPORTED.error(
              "Spark can sort a table only by columns and fields, not by %s.", order.child().sql());
        }
        List<String> names = CollectionConverters.asJava(column.nameParts());
        boolean nullsFirst = order.nullOrdering().sql().equals("NULLS FIRST");
        keys.add(sortKey(editor.table(), names, !order.isAscending(), nullsFirst));
      }
    }
    editor.setSortKeys(keys);
  }

  static String describeSort(Table table) {
    StringJoiner text = new StringJoiner(", ");
    for (SortKey key : table.sortKeys()) {
      text.add(
          SortColumn.of(key, table.columns()).map(SortColumn::sql).orElse(key.expression())
              + (key.descending() ? " DESC" : " ASC")
              + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    return text.toString();
  }

  private static SortKey sortKey(
      Table table, List<String> names, boolean descending, boolean nullsFirst) {
    List<String> path =
        SortColumn.resolve(names, table.columns())
            .orElseThrow(
                () ->
                    ErrorCode.NOT_FOUND.error(
                        "Table \"%s\" has no column \"%s\" that it could be sorted by.",
                        table.name(), String.join(".", names)));
    return new SortColumn(path, descending, nullsFirst).toKey();
  }

  private static List<PartitionSpec.Key> keysOf(Table table, Transform transform) {
    NamedReference[] sources = transform.references();
    String name = Names.fold(transform.name());
    List<dev.pintail.model.Transform> parts =
        transform instanceof BucketTransform bucket
            ? List.of(dev.pintail.model.Transform.bucket((Integer) bucket.numBuckets().value()))
            : SPANS.containsKey(name)
                ? SPANS.get(name).stream().map(dev.pintail.model.Transform::of).toList()
                : dev.pintail.model.Transform.fromFormatName(name)
                    .filter(unused -> transform.arguments().length == 1)
                    .stream()
                    .toList();
    if (parts.isEmpty() || sources.length != 1 || sources[0].fieldNames().length != 1) {
      throw ErrorCode.UNSUPPORTED.error(
          "A lake cannot be partitioned by %s. It can be by one top-level column, its bucket, or"
              + " its years, months, days or hours.",
          transform.describe());
    }
    long column = table.column(sources[0].fieldNames()[0]).id();
    return parts.stream().map(part -> new PartitionSpec.Key(column, part)).toList();
  }

  /** The statement is only parsed, and never run. */
  private static <T> T parse(String statement, String text, Class<T> kind) {
    try {
      ParserInterface parser = new CatalystSqlParser();
      Object plan = parser.parsePlan(statement.formatted(text));
      if (kind.isInstance(plan)) {
        return kind.cast(plan);
      }
      throw ErrorCode.SYNTAX.error("'%s' is not a list of keys.", text);
    } catch (ParseException e) {
      throw ErrorCode.SYNTAX.error(e, "'%s' is not a list of keys: %s", text, e.getSimpleMessage());
    }
  }
}
