package dev.pintail.spark.internal.write;

import dev.pintail.model.Filter;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.read.TableScan;
import dev.pintail.spark.internal.types.SparkFilters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.LiteralValue;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;

/**
 * A column of one side of a join, whose rows matter only if the other side has their value. Spark
 * does not hand a connector those values, so the other side is run once more.
 *
 * @param value what the column is compared with, in each row of the source
 */
record JoinKey(Attribute column, boolean matchesNull, Expression value, LogicalPlan source) {
  private static final int MAX_SOURCE_ROWS = 10_000;
  private static final long MAX_SOURCE_BYTES = 64 << 20;

  static List<JoinKey> ofLeft(Join join) {
    JoinType type = join.joinType();
    return type instanceof InnerLike || type instanceof LeftSemi$ || type instanceof RightOuter$
        ? of(join, join.left(), join.right())
        : List.of();
  }

  static List<JoinKey> ofRight(Join join) {
    JoinType type = join.joinType();
    return type instanceof InnerLike
            || type instanceof LeftSemi$
            || type instanceof LeftAnti$
            || type instanceof LeftOuter$
            || type instanceof ExistenceJoin
        ? of(join, join.right(), join.left())
        : List.of();
  }

  /** Whether what the operator makes of a row does not depend on other rows. */
  static boolean goesRowByRow(LogicalPlan plan) {
    return plan instanceof Project
        || plan instanceof org.apache.spark.sql.catalyst.plans.logical.Filter;
  }

  /** Matches at least the rows of a table's scan that have a partner. */
  Filter filterOf(DataSourceV2ScanRelation scan, TableVersion table) {
    if (!scan.outputSet().contains(column) || !isCheapToRepeat(source, table)) {
      return Filter.all();
    }
    InternalRow[] rows = values().orElse(null);
    if (rows == null) {
      return Filter.all();
    }
    org.apache.spark.sql.connector.expressions.Expression[] name = {
      Expressions.column(QuotingUtils.quoteIfNeeded(column.name()))
    };
    Stream<LiteralValue<Object>> values =
        Arrays.stream(rows)
            .filter(row -> !row.isNullAt(0))
            .map(row -> new LiteralValue<>(row.get(0, value.dataType()), value.dataType()));
    Predicate listed =
        new Predicate(
            "IN",
            Stream.concat(Arrays.stream(name), values)
                .toArray(org.apache.spark.sql.connector.expressions.Expression[]::new));
    return new SparkFilters(table.table().columns())
        .convert(
            matchesNull
                ? new Predicate("OR", new Predicate[] {listed, new Predicate("IS_NULL", name)})
                : listed)
        .orElse(Filter.all());
  }

  /** Empty if they are too many, or one is an error that the query has never come to. */
  private Optional<InternalRow[]> values() {
    Project values =
        new Project(Catalyst.seq(List.of(new UnresolvedAlias(value, Option.empty()))), source);
    try {
      return Optional.of(
              Dataset.ofRows((SparkSession) org.apache.spark.sql.SparkSession.active(), values)
                  .queryExecution()
                  .executedPlan()
                  .executeTake(MAX_SOURCE_ROWS + 1))
          .filter(rows -> rows.length <= MAX_SOURCE_ROWS);
    } catch (Exception e) {
      if (e instanceof SparkThrowable) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static List<JoinKey> of(Join join, LogicalPlan side, LogicalPlan source) {
    List<JoinKey> keys = new ArrayList<>();
    for (Expression part :
        Catalyst.list(join.condition().toList()).stream().flatMap(JoinKey::conjuncts).toList()) {
      if (part instanceof EqualTo || part instanceof EqualNullSafe) {
        List<Expression> operands = Catalyst.list(part.children());
        for (int i = 0; i < 2; i++) {
          Expression value = operands.get(1 - i);
          if (operands.get(i) instanceof Attribute column
              && side.outputSet().contains(column)
              && value.references().subsetOf(source.outputSet())
              && isRepeatable(value)) {
            keys.add(new JoinKey(column, part instanceof EqualNullSafe, value, source));
          }
        }
      }
    }
    return keys;
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
        : Stream.of(condition);
  }

  /** Not if it scans the table itself, where one new row could be its own partner. */
  private static boolean isCheapToRepeat(LogicalPlan plan, TableVersion table) {
    if (plan instanceof DataSourceV2ScanRelation relation) {
      return relation.scan() instanceof TableScan scan
          && scan.scannedRows().filter(rows -> rows.version().isVersionOf(table)).isEmpty()
          && scan.estimateStatistics().sizeInBytes().orElse(Long.MAX_VALUE) <= MAX_SOURCE_BYTES;
    }
    if (plan instanceof Range range) {
      return range.numElements().doubleValue() * Long.BYTES <= MAX_SOURCE_BYTES;
    }
    return (goesRowByRow(plan)
            || plan instanceof Union
            || plan instanceof LocalRelation
            || plan instanceof OneRowRelation)
        && Catalyst.list(plan.expressions()).stream().allMatch(JoinKey::isRepeatable)
        && Catalyst.list(plan.children()).stream().allMatch(child -> isCheapToRepeat(child, table));
  }

  /** A user's function passes for deterministic unless its author has thought of saying no. */
  private static boolean isRepeatable(Expression expression) {
    return expression.deterministic()
        && !(expression instanceof UserDefinedExpression)
        && !(expression instanceof PlanExpression<?>)
        && Catalyst.list(expression.children()).stream().allMatch(JoinKey::isRepeatable);
  }
}
