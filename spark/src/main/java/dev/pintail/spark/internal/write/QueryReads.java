package dev.pintail.spark.internal.write;

import dev.pintail.model.Filter;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.read.ScannedRows;
import dev.pintail.spark.internal.read.ScannedTables;
import dev.pintail.spark.internal.read.TableScan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.Dependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.ExternalRDD;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SQLExecutionRDD;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.WriteToDataSourceV2;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the query of a write has read of the table that it writes. Spark tells a connector
 * nothing of that, but the plan that the thread is running does.
 */
final class QueryReads {
  private final TableVersion target;
  private final List<ScannedRows> reads = new ArrayList<>();

  /** Inside {@code foreachBatch}, the query that gives the batch. */
  private @Nullable QueryExecution microBatch;

  private QueryReads(TableVersion target) {
    this.target = target;
  }

  /** For the thread that commits a write, once its tasks have run. */
  static List<ScannedRows> of(TableVersion target) {
    QueryReads finder = new QueryReads(target);
    finder.microBatch =
        running(SQLExecution.EXECUTION_ROOT_ID_KEY())
            .filter(query -> query.logical().isStreaming())
            .orElse(null);
    running(SQLExecution.EXECUTION_ID_KEY())
        .map(QueryExecution::optimizedPlan)
        .filter(QueryReads::writes)
        .ifPresentOrElse(plan -> finder.visit(plan, List.of()), finder::assumeAllRead);
    return finder.reads;
  }

  private static Optional<QueryExecution> running(String property) {
    return Optional.ofNullable(SparkSession.active().sparkContext().getLocalProperty(property))
        .map(id -> SQLExecution.getQueryExecution(Long.parseLong(id)));
  }

  @SuppressWarnings("deprecation") // Spark still plans the batch of a stream so.
  private static boolean writes(LogicalPlan plan) {
    return plan instanceof V2WriteCommand
        || plan instanceof WriteToDataSourceV2
        || Catalyst.list(plan.children()).stream().anyMatch(QueryReads::writes);
  }

  /** The result depends only on those rows of the plan that have the keys. */
  private void visit(LogicalPlan plan, List<JoinKey> keys) {
    Catalyst.list(plan.subqueries()).forEach(subquery -> visit(subquery, List.of()));
    if (plan instanceof DataSourceV2ScanRelation relation) {
      rowsOf(relation.scan()).ifPresent(rows -> reads.add(narrowed(rows, relation, keys)));
    } else if (plan instanceof DataSourceV2Relation relation && !relation.isStreaming()) {
      rowsOf(relation.table()).ifPresent(reads::add);
    } else if (plan instanceof InMemoryRelation cached) {
      visit(cached.cacheBuilder().logicalPlan(), List.of());
    } else if (plan instanceof LogicalRDD rows && !rows.isStreaming()) {
      visit(rows.rdd());
    } else if (plan instanceof ExternalRDD<?> objects) {
      visit(objects.rdd());
    } else if (plan instanceof Join join) {
      visit(join.left(), JoinKey.ofLeft(join));
      visit(join.right(), JoinKey.ofRight(join));
    } else {
      List<JoinKey> kept = JoinKey.goesRowByRow(plan) ? keys : List.of();
      Catalyst.list(plan.children()).forEach(child -> visit(child, kept));
    }
  }

  /** An RDD does not show which query has made it, but only that one has. */
  private void visit(RDD<?> last) {
    Set<Integer> seen = new HashSet<>();
    Deque<RDD<?>> left = new ArrayDeque<>(List.of(last));
    while (!left.isEmpty()) {
      RDD<?> rdd = left.pop();
      if (microBatch != null
          && rdd instanceof SQLExecutionRDD
          && rdd.id() == microBatch.toRdd().id()) {
        visit(microBatch.optimizedPlan(), List.of());
      } else if (rdd instanceof SQLExecutionRDD || rdd.checkpointData().isDefined()) {
        if (ScannedTables.contains(target.table())) {
          assumeAllRead();
        }
      } else {
        for (Dependency<?> dependency : Catalyst.list(rdd.dependencies())) {
          if (seen.add(dependency.rdd().id())) {
            left.push(dependency.rdd());
          }
        }
      }
    }
  }

  private ScannedRows narrowed(
      ScannedRows rows, DataSourceV2ScanRelation relation, List<JoinKey> keys) {
    Filter filter = rows.filter();
    if (relation.scan() instanceof TableScan) {
      for (JoinKey key : keys) {
        filter = filter.and(key.filterOf(relation, rows.version()));
      }
    }
    return new ScannedRows(rows.version(), filter);
  }

  private Optional<ScannedRows> rowsOf(Object scanOrTable) {
    return scanOrTable instanceof ScannedRows.Source source
        ? source.scannedRows().filter(rows -> rows.version().isVersionOf(target))
        : Optional.empty();
  }

  private void assumeAllRead() {
    reads.add(new ScannedRows(target, Filter.all()));
  }
}
