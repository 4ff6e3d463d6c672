package dev.pintail.bridge.internal.iceberg;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * Lets Iceberg's library make one snapshot, on metadata that stays in memory, and gives it the id
 * and the time of the lake's.
 */
final class DraftOperations extends StaticTableOperations {

  private final long snapshotId;
  private final long timestamp;
  private final boolean onlyAppends;
  private TableMetadata current;

  DraftOperations(
      TableMetadata base, FileIO io, long snapshotId, long timestamp, boolean onlyAppends) {
    super(base, io, LocationProviders.locationsFor(base.location(), base.properties()));
    this.current = base;
    this.snapshotId = snapshotId;
    this.timestamp = timestamp;
    this.onlyAppends = onlyAppends;
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    JsonObject json =
        JsonParser.parseString(SnapshotParser.toJson(updated.currentSnapshot())).getAsJsonObject();
    // The library would call it a delete when other deletes uncover rows of a merged file.
    json.getAsJsonObject("summary")
        .addProperty("operation", onlyAppends ? DataOperations.APPEND : DataOperations.OVERWRITE);
    // Readers expect rising times, and writers' clocks may differ.
    Snapshot parent = base.currentSnapshot();
    json.addProperty(
        "timestamp-ms", Math.max(timestamp, parent == null ? 0 : parent.timestampMillis()));
    current =
        TableMetadata.buildFrom(base)
            .setBranchSnapshot(SnapshotParser.fromJson(json.toString()), SnapshotRef.MAIN_BRANCH)
            .discardChanges()
            .build();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return current.location() + "/" + IcebergLog.METADATA + fileName;
  }

  @Override
  public long newSnapshotId() {
    return snapshotId;
  }
}
