package dev.pintail.spark.internal.write;

import dev.pintail.spark.internal.read.RowFact;
import dev.pintail.spark.internal.read.TableScanBuilder;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A DELETE, UPDATE or MERGE. It marks old rows as deleted and writes new versions under the same
 * row ids, so no file is rewritten.
 */
public record RowChanges(Target target, RowLevelOperation.Command command)
    implements SupportsDelta {
  @Override
  public String description() {
    return command + " of " + target.version().name();
  }

  /** It reads through the transaction, whose deletes then name the files that it knows. */
  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new TableScanBuilder(target.version().in(target.transaction()));
  }

  @Override
  public NamedReference[] rowId() {
    return references(RowLocations.FACTS);
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return references(command == Command.DELETE ? List.of() : List.of(RowFact.KEPT_ID));
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new TableWrite(target, info, Replacement.chosenByTasks());
  }

  private static NamedReference[] references(List<RowFact> facts) {
    return facts.stream()
        .map(fact -> Expressions.column(fact.columnName()))
        .toArray(NamedReference[]::new);
  }
}
