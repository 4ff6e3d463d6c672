package dev.pintail.spark.internal.table;

import dev.pintail.model.Names;
import dev.pintail.model.Type;
import dev.pintail.procedure.Procedures;
import dev.pintail.spark.internal.lake.SparkLake;
import dev.pintail.spark.internal.lake.TableVersion;
import dev.pintail.spark.internal.procedure.LakeProcedure;
import dev.pintail.spark.internal.read.RowSetScan;
import dev.pintail.spark.internal.types.SparkTypes;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The read-only tables that tell of a lake's history and files, each through a procedure. */
public final class InspectionTables {
  private InspectionTables() {}

  /** The table that a word after a table's name stands for. */
  public static Optional<SupportsRead> of(TableVersion version, String word) {
    String name = version.name() + "." + word;
    String schema = version.reader().definitions().schemaName(version.table().schemaId());
    Map<String, String> table = Map.of("table", version.table().name(), "schema", schema);
    return Optional.ofNullable(
        switch (Names.fold(word)) {
          case "changes" -> new ChangesTable(version);
          case "files" ->
              new Listing(name, version.lake(), version.snapshot(), "list_data_files", table);
          case "snapshots" ->
              new Listing(name, version.lake(), version.snapshot(), "snapshots", table);
          default -> null;
        });
  }

  /** All the lake's snapshots up to one. */
  public static SupportsRead snapshotsOf(SparkLake lake, long last) {
    return new Listing(lake.name() + ".system.snapshots", lake, last, "snapshots", Map.of());
  }

  private record Listing(
      String name, SparkLake lake, long snapshot, String procedure, Map<String, String> arguments)
      implements SupportsRead {
    @Override
    public String version() {
      return Long.toString(snapshot);
    }

    @Override
    public org.apache.spark.sql.connector.catalog.Column[] columns() {
      Type row = Type.struct(Procedures.get(procedure).columns());
      return SparkTypes.columnsOf((StructType) SparkTypes.toSpark(row));
    }

    @Override
    public Set<TableCapability> capabilities() {
      return EnumSet.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      LakeProcedure listing = new LakeProcedure(lake, Procedures.get(procedure));
      return () -> new RowSetScan(listing.run(() -> lake.beginAt(snapshot), arguments));
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
