package dev.pintail.spark.internal.table;

import dev.pintail.model.Filter;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.read.ChangeScanBuilder;
import dev.pintail.spark.internal.read.Output;
import dev.pintail.spark.internal.read.ReadOptions;
import dev.pintail.spark.internal.read.ScannedRows;
import dev.pintail.spark.internal.read.ScannedTables;
import dev.pintail.spark.internal.stream.TableStream;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table's change feed, up to the snapshot of the version. */
record ChangesTable(TableVersion source) implements SupportsRead, ScannedRows.Source {
  @Override
  public Optional<ScannedRows> scannedRows() {
    return ScannedRows.of(source, Filter.all());
  }

  @Override
  public String name() {
    return source.name() + ".changes";
  }

  @Override
  public String version() {
    return Long.toString(source.snapshot());
  }

  @Override
  public org.apache.spark.sql.connector.catalog.Column[] columns() {
    return SparkTypes.columnsOf(Output.schemaOf(ChangeScanBuilder.outputsOf(source.table())));
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap given) {
    ForeignOptions.refuseForReading(given, source.name());
    ScannedTables.add(source.table());
    ReadOptions options = new ReadOptions(given);
    return new ChangeScanBuilder(
        source, options, readers -> TableStream.ofChanges(source, readers, options));
  }

  @Override
  public String toString() {
    return name();
  }
}
