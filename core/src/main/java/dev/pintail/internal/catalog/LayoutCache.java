package dev.pintail.internal.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.store.InlinedStore;
import dev.pintail.internal.catalog.store.LayoutLoader;
import dev.pintail.internal.catalog.store.SnapshotStore;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableId;
import dev.pintail.model.file.TableLayout;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The layouts of tables, each with the snapshot that proves which history it is of. */
final class LayoutCache {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private record Loaded(TableLayout layout, Snapshot at) {}

  private final CatalogDatabase database;
  private final InlinedStore inlined;
  private final AtomicLong generations = new AtomicLong();
  private final Cache<TableId, Loaded> byTable =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_BYTES)
          .weigher(
              (TableId key, Loaded loaded) ->
                  (int) Math.min(Integer.MAX_VALUE, loaded.layout.heapBytes()))
          .build();

  /** Readers keep a layout after a newer one has taken its place here. */
  private final Cache<Long, Snapshot> newestByGeneration =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build();

  LayoutCache(CatalogDatabase database, InlinedStore inlined) {
    this.database = database;
    this.inlined = inlined;
  }

  TableLayout get(Table table, Snapshot snapshot, long head) {
    Loaded known = byTable.getIfPresent(table.id());
    if (known != null && known.at.equals(snapshot) && snapshot.id() >= head) {
      return known.layout;
    }
    return database.read(
        session -> {
          Supplier<Snapshot> latest = SnapshotStore.latest(session);
          Lineage wanted = new Lineage(session, snapshot);
          TableLayout earlier = provedLayout(session, known);
          Snapshot newest = latest.get();
          if (!newest.equals(snapshot)) {
            // Expiry takes away what only expired snapshots saw.
            wanted.requirePresent();
          }
          TableLayout layout =
              new LayoutLoader(session, inlined, table, generations::incrementAndGet)
                  .load(earlier, newest.id());
          newestByGeneration.put(layout.generation(), newest);
          byTable
              .asMap()
              .merge(
                  table.id(),
                  new Loaded(layout, newest),
                  // Another thread may have been quicker. What was known before cannot be newer.
                  (old, fresh) ->
                      old.at.id() > newest.id() && (known == null || !old.at.equals(known.at))
                          ? old
                          : fresh);
          return layout;
        });
  }

  TableLayout getIn(CatalogSession session, Table table, long head) {
    return getIn(session, table, provedLayout(session, byTable.getIfPresent(table.id())), head);
  }

  TableLayout getIn(CatalogSession session, Table table, @Nullable TableLayout earlier, long head) {
    return new LayoutLoader(session, inlined, table, generations::incrementAndGet)
        .load(earlier, head);
  }

  <T> T readAbout(TableLayout layout, Function<CatalogSession, T> work) {
    Snapshot witness = newestByGeneration.getIfPresent(layout.generation());
    return database.read(
        session -> {
          Lineage lineage = witness == null ? null : new Lineage(session, witness);
          T result = work.apply(session);
          if (lineage != null) {
            lineage.requireNotLost();
          }
          return result;
        });
  }

  void clear() {
    byTable.invalidateAll();
  }

  private static @Nullable TableLayout provedLayout(
      CatalogSession session, @Nullable Loaded known) {
    return known != null && new Lineage(session, known.at).isPresent() ? known.layout : null;
  }
}
