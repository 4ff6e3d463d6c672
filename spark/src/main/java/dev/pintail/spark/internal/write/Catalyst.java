package dev.pintail.spark.internal.write;

import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.QueryPlanningTracker;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.ComputeCurrentTime;
import org.apache.spark.sql.catalyst.optimizer.ReplaceExpressions;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Has Spark's analyzer prepare expressions that our own tasks evaluate, so that they mean what they
 * do in a query.
 */
final class Catalyst {
  private Catalyst() {}

  static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }

  static <T> List<T> list(Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  /** The expressions, whose columns are named, for rows of a schema. */
  static List<Expression> bind(List<Expression> expressions, StructType schema) {
    LocalRelation rows = LocalRelation$.MODULE$.apply(schema);
    List<NamedExpression> named =
        expressions.stream()
            .<NamedExpression>map(expression -> new UnresolvedAlias(expression, Option.empty()))
            .toList();
    return bind(analyze(new Project(seq(named), rows)), rows);
  }

  /** What turns rows into a table's by name, with the casts and defaults of an INSERT. */
  static List<Expression> alignment(String tableName, StructType given) {
    LocalRelation rows = LocalRelation$.MODULE$.apply(given);
    Dataset<Row> frame =
        Dataset.ofRows((org.apache.spark.sql.classic.SparkSession) SparkSession.active(), rows);
    return bind(((AppendData) analyze(frame.writeTo(tableName).appendCommand())).query(), rows);
  }

  private static LogicalPlan analyze(LogicalPlan plan) {
    return SparkSession.active()
        .sessionState()
        .analyzer()
        .executeAndCheck(plan, new QueryPlanningTracker(Option.empty()));
  }

  private static List<Expression> bind(LogicalPlan projection, LocalRelation rows) {
    LogicalPlan plan = ComputeCurrentTime.apply(ReplaceExpressions.apply(projection));
    if (!(plan instanceof Project project)) {
      return List.of();
    }
    return CollectionConverters.asJava(project.projectList()).stream()
        .map(
            column ->
                BindReferences.bindReference(
                    (Expression) column,
                    org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(
                        rows.output()),
                    false))
        .toList();
  }
}
