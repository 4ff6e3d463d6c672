package dev.pintail.internal.transaction;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.Definitions;
import dev.pintail.model.ObjectId;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.TableLayout;
import dev.pintail.storage.Storage;
import java.time.Instant;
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
  public final Catalog catalog;
  public final Storage storage;
  public final Instant began;
  public final Snapshot base;
  public final Definitions baseDefinitions;
  public final Map<OptionKey, String> baseOptions;

  /** Whether the base was remembered, and so may not have been the newest snapshot. */
  public final boolean presumed;

  public final Definitions definitions;
  public final Options options;
  public final Map<OptionKey, String> changedOptions;
  public final List<LakeChange.ClaimBatch> batches = new ArrayList<>();
  public final CommitInfo commitInfo;
  public final boolean retiresInlinedTables;
  public final Map<TableId, TableChanges> tableChanges = new LinkedHashMap<>();
  public final Map<TableId, LoadCommit> loadedFiles = new LinkedHashMap<>();

  /** Tables and views that were altered, even if back to what they were. */
  public final Set<ObjectId> altered;

  /** Tables that gained a NOT NULL. */
  public final Set<TableId> constrained;

  /** The files that are deleted when the transaction ends. A commit takes out those that stay. */
  public final Set<String> ownFiles;

  final ChangeLog log;

  public Workspace(ChangeLog log) {
    LakeChanges lake = log.lake.get();
    this.log = log;
    this.catalog = log.catalog;
    this.storage = log.storage;
    this.began = log.began;
    this.base = log.base;
    this.baseDefinitions = log.baseDefinitions;
    this.baseOptions = log.baseOptions;
    this.presumed = log.presumed;
    this.definitions = log.definitions();
    this.options = log.options();
    this.changedOptions = lake.changedOptions;
    this.commitInfo = lake.commitInfo;
    this.retiresInlinedTables = lake.retiresInlinedTables;
    this.altered = lake.altered;
    this.constrained = lake.constrained;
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

  public TableLayout committedLayout(Table table) {
    return log.committedLayout(table);
  }
}
