package dev.pintail.internal.transaction;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.model.Definitions;
import dev.pintail.model.Options;
import dev.pintail.model.Snapshot;
import dev.pintail.model.TableId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a transaction's changes add up to, for its commit. Every attempt reads the same, and leaves
 * it as it is.
 */
public final class Workspace {
  public final ChangeLog log;
  public final LakeChanges lake;
  public final Catalog catalog;

  public final Snapshot base;
  public final Definitions baseDefinitions;

  public final Definitions definitions;
  public final Options options;

  public final List<LakeChange.ClaimBatch> batches = new ArrayList<>();

  public final Map<TableId, TableChanges> tableChanges = new LinkedHashMap<>();
  public final Map<TableId, LoadCommit> loadedFiles = new LinkedHashMap<>();

  /** The files that are deleted when the transaction ends. A commit takes out those that stay. */
  public final Set<String> ownFiles;

  public Workspace(ChangeLog log) {
    this.lake = log.lake.get();
    this.log = log;
    this.catalog = log.catalog;

    this.base = log.base;
    this.baseDefinitions = log.baseDefinitions;

    this.definitions = log.definitions();
    this.options = log.options();

    this.ownFiles = log.files.paths();
    for (LakeChange.ClaimBatch claim : lake.batches.values()) {
      definitions.findTable(claim.table()).ifPresent(living -> batches.add(claim));
    }
    for (TableId id : log.tables.keySet()) {
      if (definitions.findTable(id).isPresent()) {
        TableChanges changes = log.changesTo(id);
        if (!changes.isEmpty() || changes.triedToDelete || changes.dependsOnAllRows) {
          tableChanges.put(id, changes);
        }
        if (!changes.loads.isEmpty()) {
          loadedFiles.put(id, new LoadCommit(base, id, log.committedLoads(id), changes));
        }
      }
    }
  }

  public boolean hasRead(TableId tableId) {
    return log.readLayouts.containsKey(tableId);
  }
}
