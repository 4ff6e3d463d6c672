package dev.pintail.contract;

import static dev.pintail.contract.FakeStatements.refusing;

import dev.pintail.Lake;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.state.TurnStore;
import dev.pintail.internal.maintenance.Upkeep;
import dev.pintail.model.ChangeSummary;
import dev.pintail.model.Filter;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeOption;
import dev.pintail.model.Settings;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableName;
import dev.pintail.model.file.InlinedRow;
import dev.pintail.procedure.Arguments;
import dev.pintail.procedure.Procedures;
import dev.pintail.scan.FileTask;
import dev.pintail.scan.History;
import dev.pintail.scan.LakeReader;
import dev.pintail.scan.RowSelection;
import dev.pintail.scan.ScanPlan;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.interleaving.Fault;
import dev.pintail.testkit.interleaving.Statements;
import dev.pintail.testkit.interleaving.Subject;
import dev.pintail.transaction.Savepoint;
import dev.pintail.transaction.Transaction;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The core with the fake engine, for the model of interleaved transactions. */
final class FakeSubject implements Subject.Exposed {
  private final Saboteur saboteur = new Saboteur();

  private final List<Lake> sites;
  private final Map<Integer, History> histories = new HashMap<>();

  FakeSubject(TestCatalog catalog, Path directory) {

    LakeConfig config =
        LakeConfig.of(catalog.newLocation(directory))
            .withDataPath(directory.resolve("data").toString());
    this.sites = Stream.generate(() -> saboteur.open(config)).limit(SITES).toList();
  }

  @Override
  public Session begin(int site) {
    return new FakeSession(sites.get(site), false);
  }

  @Override
  public Session beginAsDuckDb(int site) {
    return new FakeSession(sites.get(site), true);
  }

  @Override
  public void setInliningLimit(int rows) {
    sites.get(0).transact(all -> all.setOption(LakeOption.DATA_INLINING_ROW_LIMIT, "" + rows));
  }

  @Override
  public long newestSnapshot(int site) {
    History history = sites.get(site).history();
    histories.put(site, history);
    return history.newest();
  }

  @Override
  public List<Long> snapshots() {
    return sites.get(0).history().snapshots().stream().map(info -> info.snapshot().id()).toList();
  }

  @Override
  public Function<String, List<Stored>> at(int site, long snapshot) {
    LakeReader reader = readerAt(site, snapshot);
    return table ->
        engineOf(site).read(reader.plan(reader.table(TableName.of(table)), Filter.all())).stream()
            .map(FakeSubject::stored)
            .toList();
  }

  @Override
  public long count(int site, String name) {
    LakeReader reader = sites.get(site).latest();
    Table table = reader.table(TableName.of(name));
    ScanPlan plan = reader.plan(table, Filter.all());
    long count = plan.inlinedRows().size();
    for (FileTask task : plan.files()) {
      long deleted = reader.layout(table).deletedCount(task.file().id(), reader.snapshot().id());
      count += task.file().recordCount() - deleted;
    }
    return count;
  }

  @Override
  public List<Change> changes(int site, String table, long first, long last) {
    History.Version version = readerAt(site, last);
    History.ChangeFeed feed = version.changesSince(first, version.table(TableName.of(table)));
    List<Change> changes = new ArrayList<>();
    for (RowSelection.Kind side : List.of(RowSelection.Kind.INSERTED, RowSelection.Kind.DELETED)) {
      for (InlinedRow row : engineOf(site).read(feed.plan(side, Filter.all()))) {
        changes.add(new Change(row.begin(), side == RowSelection.Kind.INSERTED, stored(row)));
      }
    }
    return changes;
  }

  @Override
  public void expire(int site, List<Long> snapshots) {
    call(site, "expire_snapshots", Map.of("versions", snapshots));
  }

  @Override
  public List<String> cleanUp(int site) {
    return call(site, "cleanup_old_files", Map.of("cleanup_all", true));
  }

  @Override
  public List<String> deleteOrphans(int site) {
    return call(site, "delete_orphaned_files", Map.of("cleanup_all", true));
  }

  @Override
  public List<String> verify() {
    return call(0, "verify", Map.of());
  }

  @Override
  public void arm(Fault fault) {
    saboteur.arm(fault);
  }

  @Override
  public void interruptWith(Runnable intruder) {
    saboteur.interruptWith(intruder);
  }

  @Override
  public boolean calmDown() {
    boolean failed = saboteur.calmDown();
    if (failed) {
      // A fault may leave a turn behind, which the next writer would take seconds to give up on.
      changeCatalog(
          session -> {
            if (TurnStore.takesPart(session)) {
              session.execute("DELETE FROM pintail_turn");
            }
          });
    }
    return failed;
  }

  @Override
  public void close() {
    sites.forEach(Lake::close);
  }

  private final class FakeSession implements Session {
    private final Lake lake;
    private final boolean asDuckDb;
    private final FakeEngine engine;
    private final Transaction transaction;
    private final Deque<Savepoint> savepoints = new ArrayDeque<>();

    FakeSession(Lake lake, boolean asDuckDb) {
      this.lake = lake;
      this.asDuckDb = asDuckDb;
      this.engine = new FakeEngine(lake.storage(), asDuckDb);
      this.transaction = lake.begin();
      transaction.useFiles(engine);
    }

    @Override
    public Statements on(String table) {
      return new FakeStatements(lake, transaction, engine, TableName.of(table));
    }

    @Override
    public void savepoint() {
      savepoints.push(transaction.savepoint());
    }

    @Override
    public void rollbackToSavepoint() {
      transaction.rollbackTo(savepoints.peek());
      transaction.release(savepoints.pop());
    }

    @Override
    public void commit() {
      refusing(transaction::commit).filter(any -> asDuckDb).ifPresent(this::removeMarks);
    }

    private void removeMarks(Snapshot snapshot) {
      long id = snapshot.id();
      ChangeSummary changes = lake.history().snapshots(id, id).get(0).changes();
      changeCatalog(
          session ->
              session.execute(
                  "UPDATE ducklake_snapshot_changes SET changes_made = ? WHERE snapshot_id = ?",
                  new ChangeSummary(changes.entries(), Set.of(), true).format(),
                  id));
    }

    @Override
    public void close() {
      transaction.close();
    }
  }

  /** Asks for the newest snapshot only when it must, as that is much of a history's time. */
  private History.Version readerAt(int site, long snapshot) {
    return histories
        .compute(
            site,
            (any, known) ->
                known != null && known.newest() >= snapshot ? known : sites.get(site).history())
        .at(snapshot);
  }

  private void changeCatalog(Consumer<CatalogSession> change) {
    ((Upkeep) sites.get(0).maintenance()).catalog().change(Settings.DEFAULT, change);
  }

  private List<String> call(int site, String procedure, Map<String, ?> arguments) {
    Lake lake = sites.get(site);
    return Procedures.get(procedure)
        .runAlone(lake, "lake", lake::begin, engineOf(site), Arguments.of(arguments))
        .rows()
        .stream()
        .map(List::toString)
        .toList();
  }

  private FakeEngine engineOf(int site) {
    return new FakeEngine(sites.get(site).storage());
  }

  private static Stored stored(InlinedRow row) {
    return new Stored(FakeStatements.rowOf(row), row.rowId());
  }
}
