package dev.pintail.internal.commit;

import dev.pintail.internal.catalog.Catalog;
import dev.pintail.internal.catalog.Tip;
import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.BatchStore;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.internal.transaction.ChangeLog;
import dev.pintail.internal.transaction.LakeChange;
import dev.pintail.internal.transaction.LakeChanges;
import dev.pintail.internal.transaction.LoadCommit;
import dev.pintail.internal.transaction.TableChanges;
import dev.pintail.model.ChangeKind;
import dev.pintail.model.CommitInfo;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.ObjectId;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Relation;
import dev.pintail.model.Snapshot;
import dev.pintail.model.SnapshotInfo;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.StoredFile;
import dev.pintail.storage.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one way in which a transaction reaches the catalog. Files come first; then, under the write
 * lock, it checks for conflicts and writes. Its first run may build on a guess of what it would
 * read there, which the catalog checks when it gives out the snapshot id.
 */
public final class Commit implements CatalogDatabase.Work<Commit.Outcome> {
  /** The snapshot is null if only what has no history changed. */
  record Outcome(Tip.State found, Attempt attempt, @Nullable SnapshotInfo snapshot) {}

  private static final Duration QUICK = Duration.ofSeconds(5);

  private final ChangeLog log;
  private final Catalog catalog;
  private final LakeChanges lake;
  private final Options options;
  private final DefinitionDiff diff;
  private final List<TableCommit> tables = new ArrayList<>();
  private final List<LoadCommit> loads = new ArrayList<>();
  private final List<LakeChange.ClaimBatch> batches = new ArrayList<>();
  private final boolean makesSnapshot;

  private boolean mayGuess;
  private boolean guessed;

  /** Every attempt reads the same from the log, and leaves it as it is. */
  public Commit(ChangeLog log) {
    this.log = log;
    this.catalog = log.catalog;
    this.lake = log.lake();
    this.options = log.options();
    this.diff = new DefinitionDiff(log);
    Definitions definitions = log.definitions();
    for (LakeChange.ClaimBatch claim : lake.batches.values()) {
      definitions.findTable(claim.table()).ifPresent(living -> batches.add(claim));
    }
    Set<ObjectId> ids = new LinkedHashSet<>();
    for (TableId id : log.touchedTables()) {
      TableChanges changes = log.changesTo(id);
      if (!changes.isEmpty() || changes.triedToDelete || changes.dependsOnAllRows) {
        ids.add(id);
      }
      if (!changes.loads.isEmpty() && definitions.findTable(id).isPresent()) {
        loads.add(new LoadCommit(log, id));
      }
    }
    ids.addAll(lake.altered);
    for (ObjectId id : ids) {
      definitions.findTable(id).ifPresent(table -> tables.add(new TableCommit(log, table)));
    }
    Set<ChangeKind> kinds = EnumSet.noneOf(ChangeKind.class);
    tables.forEach(table -> kinds.addAll(table.kinds));
    this.makesSnapshot = !diff.isEmpty() || !kinds.isEmpty();
    boolean compacts =
        kinds.removeAll(EnumSet.of(ChangeKind.MERGE_ADJACENT, ChangeKind.REWRITE_DELETE));
    if (compacts && (!diff.isEmpty() || !kinds.isEmpty())) {
      throw ErrorCode.TRANSACTION_STATE.error(
          "A transaction can either compact files or make other changes. Commit them separately.");
    }
    if (makesSnapshot
        && options.requiresCommitMessage()
        && lake.commitInfo.equals(CommitInfo.NONE)) {
      throw ErrorCode.CONSTRAINT.error(
          "This lake requires a commit message. Call set_commit_message(author, message) in the"
              + " transaction.");
    }
  }

  public Optional<Snapshot> run() {
    if (!makesSnapshot && !changesUnversionedState() && !lake.retiresInlinedTables) {
      return Optional.empty();
    }
    // A data path that cannot be written to shows now, and not at the first flush.
    for (Relation relation : diff.created) {
      if (relation instanceof Table table) {
        log.storage.createDirectory(table.directory());
      }
    }
    // DuckDB's orphan removal announces nothing. On S3, looking costs a request, and a quick
    // transaction does not.
    boolean isOld = log.began.isBefore(catalog.clock().instant().minus(QUICK));
    List<StoredFile> written = new ArrayList<>();
    for (TableCommit table : tables) {
      if (!table.onlyInlinesRows()) {
        table.changes.writtenFiles().forEach(written::add);
      }
    }
    written.removeIf(file -> !isOld && log.storage.isRemote(file.path()));
    requireFiles(written);
    // A guess that is sent over a connection that has died meanwhile would leave the outcome in
    // doubt.
    mayGuess = makesSnapshot && !isOld;
    // Until the commit is known to have failed, the files may be part of the lake.
    Set<String> candidates = new HashSet<>();
    try {
      Outcome outcome = catalog.write(options.settings(), this);
      candidates.addAll(log.ownFiles());
      outcome.attempt.files.forEach(file -> candidates.remove(file.path()));
      return Optional.ofNullable(outcome.snapshot).map(SnapshotInfo::snapshot);
    } catch (LakeException e) {
      if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
        candidates.addAll(log.ownFiles());
      }
      throw e;
    } finally {
      log.ownFiles().retainAll(candidates);
    }
  }

  @Override
  public Outcome run(CatalogSession session) {
    Tip.State found = find(session);
    Tip.Head head = found.head();
    if (log.presumed) {
      checkPresumption(head);
    }

    Attempt attempt = new Attempt(session, head.snapshot());
    SnapshotInfo snapshot = null;

    if (makesSnapshot) {
      checkConflicts(attempt);
      if (!diff.isEmpty()) {
        new DefinitionCommit(log, attempt).write(diff);
      }
      tables.forEach(table -> table.writeRows(attempt, found.statsOf(table.table.id())));
      tables.forEach(table -> table.writeRemovals(attempt));
      loads.forEach(files -> files.write(attempt));
      OptionKey deletion = OptionKey.global(Options.LAST_FILE_DELETION);
      if (!Objects.equals(head.options().get(deletion), log.baseOptions.get(deletion))) {
        // We delete only under the lock, and announce it, so what is here now stays.
        requireFiles(attempt.files);
      }

      snapshot = new SnapshotInfo(attempt.snapshot(), attempt.changes.build(), lake.commitInfo);
      SnapshotStore.insert(session, snapshot, found.guard());
    }
    lake.changedOptions.forEach(
        (key, value) -> {
          ObjectId scope = attempt.findFinalId(key.scope());
          if (scope != null || key.scope() == null) {
            OptionStore.set(attempt.writes, new OptionKey(key.key(), scope), value);
          }
        });
    attempt.writes.applyTo(session);
    for (LakeChange.ClaimBatch claim : batches) {
      long snapshotId = makesSnapshot ? attempt.snapshotId : attempt.head.id();
      TableId table = attempt.finalId(claim.table());
      BatchStore.record(session, table, claim.writer(), claim.seen(), claim.batch(), snapshotId);
    }
    if (lake.retiresInlinedTables) {
      catalog.inlined().retireSuperseded(session);
    }
    return new Outcome(found, attempt, snapshot);
  }

  private Tip.State find(CatalogSession session) {
    List<TableId> tableIds = new ArrayList<>();
    for (TableCommit commit : tables) {
      if (commit.table.isCommitted()) {
        tableIds.add(commit.table.id());
      }
    }
    Tip tip = catalog.tip();
    Optional<Tip.State> guess =
        mayGuess ? tip.guess(new Tip.Head(log.base, log.baseOptions), tableIds) : Optional.empty();
    mayGuess = false;
    guessed = guess.isPresent();
    return guess.orElseGet(() -> tip.forWriter(session, log.base, log.baseDefinitions, tableIds));
  }

  @Override
  public boolean hasGuessed() {
    return guessed;
  }

  @Override
  public void committed(Outcome outcome) {
    if (outcome.snapshot != null && !changesUnversionedState()) {
      Tip.Head head = new Tip.Head(outcome.snapshot.snapshot(), outcome.found.head().options());
      catalog.tip().committed(log.base, head, diff.isEmpty() ? outcome.attempt.stats : null);
    }
  }

  @Override
  public boolean mayStillCommit(CatalogSession session, Outcome outcome) {
    return outcome.found.guard() != null
        && SnapshotStore.latest(session).get().equals(outcome.attempt.head);
  }

  @Override
  public boolean wasCommitted(CatalogSession session, Outcome outcome) {
    SnapshotInfo ours = outcome.snapshot;
    if (ours == null) {
      // These leave no trace but their values. Retiring inlined tables again does no harm.
      Predicate<LakeChange.ClaimBatch> isRecorded =
          claim -> BatchStore.last(session, claim.table(), claim.writer()) == claim.batch();
      return changesUnversionedState()
          && OptionStore.read(session).get().entrySet().containsAll(lake.changedOptions.entrySet())
          && batches.stream().allMatch(isRecorded);
    }
    long id = ours.snapshot().id();
    Optional<SnapshotInfo> found = SnapshotStore.describe(session, id, id).stream().findFirst();
    if (found.isEmpty() && SnapshotStore.latest(session).get().id() >= id) {
      throw ErrorCode.COMMIT_UNKNOWN.error(
          "The connection to the catalog was lost during a commit, and snapshot %s, which may have"
              + " been ours, has since expired.",
          id);
    }
    // Its time, to the microsecond, tells it from a rival's.
    return found.filter(ours::equals).isPresent();
  }

  private boolean changesUnversionedState() {
    return !lake.changedOptions.isEmpty() || !batches.isEmpty();
  }

  private void checkPresumption(Tip.Head head) {
    if (head.snapshot().schemaVersion() != log.base.schemaVersion()
        || !head.options().equals(log.baseOptions)) {
      throw ErrorCode.CONFLICT.error(
          "Transaction conflict: the lake's tables or options have changed since snapshot %s."
              + " Nothing was committed; run the transaction again.",
          log.base.id());
    }
  }

  private void checkConflicts(Attempt attempt) {
    if (attempt.head.id() == log.base.id()) {
      return;
    }
    Rivals rivals = new Rivals(attempt.session, log.base, attempt.head);
    if (!diff.isEmpty() && attempt.head.schemaVersion() != log.base.schemaVersion()) {
      Definitions now = catalog.definitionsIn(attempt.session, attempt.head);
      new DefinitionConflicts(log.baseDefinitions, now, rivals).check(diff);
    }
    tables.forEach(table -> new RowConflicts(log, table.table, rivals).check(table));
  }

  /** Orphan removal cannot tell an open transaction's files from leftovers. */
  private void requireFiles(List<StoredFile> files) {
    if (files.isEmpty()) {
      return;
    }
    Parallel.forEach(
        files,
        16,
        file -> {
          if (log.storage.find(file.path()).isEmpty()) {
            throw ErrorCode.CONFLICT.error(
                "Transaction conflict: the file \"%s\" was removed before this transaction could"
                    + " commit it, perhaps as an orphan. Nothing was committed; run the transaction"
                    + " again.",
                file.path());
          }
        });
  }
}
