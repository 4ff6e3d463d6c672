package dev.pintail.spark.internal.write;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.V2ExpressionUtils;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;

/** Prepares an append or an overwrite. */
public final class TableWriteBuilder implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private final Target target;
  private final LogicalWriteInfo info;
  private Replacement replacement = Replacement.nothing();

  public TableWriteBuilder(Target target, LogicalWriteInfo info) {
    this.target = target;
    this.info = info;
  }

  @Override
  public boolean canOverwrite(Predicate[] predicates) {
    return Arrays.stream(predicates)
        .allMatch(predicate -> V2ExpressionUtils.toCatalyst(predicate).isDefined());
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    replacement = Replacement.matching(predicates);
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    replacement = Replacement.writtenPartitions();
    return this;
  }

  @Override
  public Write build() {
    return new TableWrite(target, info, replacement, target.layout());
  }
}
