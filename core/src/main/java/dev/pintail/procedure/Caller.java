package dev.pintail.procedure;

import dev.pintail.Lake;
import dev.pintail.maintenance.JobRunner;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.Schema;
import dev.pintail.model.Settings;
import dev.pintail.transaction.Transaction;
import java.util.Map;

/** What a door lends to a procedure. */
public interface Caller {
  /** A program that holds its own transaction. */
  record Plain(
      Lake lake,
      String lakeName,
      Transaction transaction,
      JobRunner runner,
      boolean isInTransaction)
      implements Caller {}

  Lake lake();

  /** The name by which the caller's statements know the lake. */
  String lakeName();

  Transaction transaction();

  JobRunner runner();

  /** The schema of a table that is given without one. */
  default String schema() {
    return Schema.MAIN;
  }

  /** Whether the transaction goes on after the call. */
  boolean isInTransaction();

  /** For the transactions that a procedure begins itself. */
  default Settings settings() {
    return transaction().options().settings();
  }

  default void requireWritable() {
    transaction().requireWritable();
  }

  /** Another lake, from its location and its {@code data_path} and {@code metadata_schema}. */
  default LakeConfig newLake(String location, Map<String, String> options) {
    LakeConfig config = LakeConfig.of(location);
    String path = options.get("data_path");
    String schema = options.get("metadata_schema");
    config = path == null ? config : config.withDataPath(path);
    return schema == null ? config : config.withMetadataSchema(schema);
  }
}
