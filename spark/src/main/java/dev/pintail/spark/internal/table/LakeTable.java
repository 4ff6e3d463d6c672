package dev.pintail.spark.internal.table;

import dev.pintail.model.Filter;
import dev.pintail.model.Options;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.read.ReadOptions;
import dev.pintail.spark.internal.read.RowFact;
import dev.pintail.spark.internal.read.ScannedRows;
import dev.pintail.spark.internal.read.ScannedTables;
import dev.pintail.spark.internal.read.TableScanBuilder;
import dev.pintail.spark.internal.stream.AppendStream;
import dev.pintail.spark.internal.types.SparkTypes;
import dev.pintail.spark.internal.write.RowChanges;
import dev.pintail.spark.internal.write.TableWrite;
import dev.pintail.spark.internal.write.Target;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.AlwaysTrue;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A table at the snapshot at which Spark loaded it. Spark loads it anew for each query. */
public class LakeTable
    implements SupportsRead,
        SupportsWrite,
        SupportsDeleteV2,
        SupportsRowLevelOperations,
        SupportsMetadataColumns,
        ScannedRows.Source {
  final TableVersion version;
  private final Options options;

  public LakeTable(TableVersion version, Options options) {
    this.version = version;
    this.options = options;
  }

  @Override
  public String name() {
    return version.name();
  }

  @Override
  public String id() {
    return version.table().uuid().toString();
  }

  @Override
  public @Nullable String version() {
    return Long.toString(version.snapshot());
  }

  @Override
  public org.apache.spark.sql.connector.catalog.Column[] columns() {
    return SparkTypes.columnsOf(version.table());
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return RowFact.metadata().stream().map(Hidden::new).toArray(MetadataColumn[]::new);
  }

  private record Hidden(String name, DataType dataType, boolean isNullable, String comment)
      implements MetadataColumn {
    Hidden(RowFact fact) {
      this(
          fact.columnName(),
          SparkTypes.toSpark(fact.type()),
          fact.isNullable(),
          fact.description());
    }
  }

  @Override
  public org.apache.spark.sql.connector.expressions.Transform[] partitioning() {
    return Layouts.toSpark(version.table());
  }

  @Override
  public Map<String, String> properties() {
    return TableProperties.of(version.table(), options);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(
        TableCapability.BATCH_READ,
        TableCapability.MICRO_BATCH_READ,
        TableCapability.BATCH_WRITE,
        TableCapability.STREAMING_WRITE,
        TableCapability.TRUNCATE,
        TableCapability.OVERWRITE_BY_FILTER,
        TableCapability.OVERWRITE_DYNAMIC,
        TableCapability.AUTOMATIC_SCHEMA_EVOLUTION);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap given) {
    if (given.containsKey("readChangeFeed")) {
      throw ForeignOptions.unknown(
          "readChangeFeed", "Read the table %s.changes.".formatted(name()));
    }
    ForeignOptions.refuseForReading(given, name());
    ScannedTables.add(version.table());
    return new TableScanBuilder(
        version, readers -> new AppendStream(version, readers, new ReadOptions(given)));
  }

  @Override
  public Optional<ScannedRows> scannedRows() {
    return ScannedRows.of(version, Filter.all());
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    ForeignOptions.refuseForWriting(info.options(), name());
    return new TableWrite(target(), info);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new RowChanges(target().asLoaded(), info.command());
  }

  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return Arrays.stream(predicates).allMatch(AlwaysTrue.class::isInstance);
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    target().asLoaded().truncate();
  }

  Target target() {
    return new Target(version, version.lake().begin(), false);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof LakeTable table && version.isSameAs(table.version);
  }

  @Override
  public int hashCode() {
    return version.table().uuid().hashCode();
  }

  @Override
  public String toString() {
    return name();
  }
}
