package dev.pintail.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.Definitions;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FileNamer;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.InlinedTable;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import dev.pintail.model.Snapshot;
import dev.pintail.model.Table;
import dev.pintail.model.TableLayout;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An open catalog, with what may safely be remembered from it. */
public final class Catalog implements AutoCloseable {
  private static final long MAX_CACHED_DEFINITIONS = 100_000;

  /** A file or an inlined row takes a few hundred bytes, and layouts get an eighth of the heap. */
  private static final long MAX_CACHED_FILES_AND_ROWS = Runtime.getRuntime().maxMemory() / 8 / 400;

  private final CatalogDatabase database;
  private final FormatVersion version;
  private final Tip tip;
  private final DataLocation location;
  private final String dataPath;
  private volatile @Nullable FileNamer namer;
  private final boolean created;
  private final boolean readOnly;
  private final InlinedStore inlined;
  private final ServerAppends serverAppends;

  private volatile boolean columnsChecked;

  private final Cache<Long, Definitions> definitionsByVersion =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_DEFINITIONS)
          .weigher((Long key, Definitions value) -> 1_000 + value.relations().size())
          .build();
  private final Cache<Long, TableLayout> layoutsByTable =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_FILES_AND_ROWS)
          .weigher(
              (Long key, TableLayout layout) ->
                  1
                      + layout.files().size()
                      + layout.inlinedTables().stream()
                          .mapToInt(table -> table.rows().size())
                          .sum())
          .build();
  private final Cache<TableVersion, Optional<InlinedTable>> newestInlinedTables =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(10_000).build();

  private record TableVersion(long tableId, long schemaVersion) {}

  private Catalog(CatalogDatabase database, LakeConfig config) {
    LakeSetup.Found found = LakeSetup.findOrCreate(database, config);
    Options options = new Options(found.stored(), Settings.DEFAULT);
    this.database = database;
    this.version = Tip.versionOf(found.stored());
    this.tip = new Tip(database, version);
    this.location = new DataLocation(options, config, database.dialect(), found.origin());
    this.dataPath = location.dataPath();
    this.created = found.created();
    this.columnsChecked = found.created();
    this.readOnly = config.readOnly();
    this.inlined = new InlinedStore(database.dialect(), version);
    this.serverAppends = new ServerAppends(database, version);
    if (config.encrypted() != null && config.encrypted() != options.isEncrypted()) {
      throw new LakeException(
          ErrorCode.INVALID_ARGUMENT,
          "ENCRYPTED is %s, but the lake is %s."
              .formatted(
                  config.encrypted(), options.isEncrypted() ? "encrypted" : "not encrypted"));
    }
  }

  public static Catalog open(LakeConfig config, UnaryOperator<Connection> wrapper) {
    CatalogDatabase database = new CatalogDatabase(Dialect.open(config), wrapper);
    try {
      return new Catalog(database, config);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  public static boolean isOpen(Path file) {
    return CatalogFile.isOpen(file);
  }

  public CatalogKind kind() {
    return database.dialect().kind();
  }

  public String description() {
    return database.dialect().description();
  }

  public FormatVersion version() {
    return version;
  }

  public String dataPath() {
    return dataPath;
  }

  public DataLocation location() {
    return location;
  }

  /** The mark depends on where the catalog is, so that a copy of it has another. */
  public FileNamer namer() {
    FileNamer known = namer;
    if (known == null) {
      List<String> firstSchema =
          read(
              session ->
                  session.query(
                      "SELECT schema_uuid FROM ducklake_schema ORDER BY schema_id LIMIT 1",
                      row -> row.text(1)));
      known =
          new FileNamer(
              UUID.nameUUIDFromBytes((firstSchema + database.dialect().home()).getBytes(UTF_8))
                  .hashCode());
      namer = known;
    }
    return known;
  }

  public boolean wasCreated() {
    return created;
  }

  public InlinedStore inlined() {
    return inlined;
  }

  public ServerAppends serverAppends() {
    return serverAppends;
  }

  public <T> T read(Function<CatalogSession, T> work) {
    return database.read(work);
  }

  public <T> T write(Settings settings, CatalogDatabase.Work<T> work) {
    requireWritable();
    if (!columnsChecked) {
      columnsChecked =
          read(
              session -> {
                LakeSetup.requireKnownColumns(session, version);
                return true;
              });
    }
    return database.write(settings, work);
  }

  public void requireWritable() {
    if (readOnly) {
      throw new LakeException(
          ErrorCode.READ_ONLY, "The lake was opened read-only, so it cannot be changed.");
    }
  }

  public Tip tip() {
    return tip;
  }

  public Definitions definitions(Snapshot snapshot) {
    Definitions known = definitionsByVersion.getIfPresent(snapshot.schemaVersion());
    return known != null ? known : read(session -> definitionsIn(session, snapshot));
  }

  public Definitions definitionsIn(CatalogSession session, Snapshot snapshot) {
    Definitions definitions = definitionsByVersion.getIfPresent(snapshot.schemaVersion());
    if (definitions == null) {
      SnapshotStore.require(session, snapshot.id());
      definitions = new DefinitionReader(session, snapshot.id()).read(dataPath, version);
      definitionsByVersion.put(snapshot.schemaVersion(), definitions);
    }
    return definitions;
  }

  /**
   * A layout that holds all that {@code snapshot} sees.
   *
   * @param head the newest snapshot that the caller knows of. An older layout could name files that
   *     have since been cleaned up
   */
  public TableLayout layout(Table table, long snapshot, long head) {
    TableLayout known = layoutsByTable.getIfPresent(table.id());
    if (known != null && known.loadedAt() == snapshot && snapshot >= head) {
      return known;
    }
    return read(
        session -> {
          TableLayout layout = layoutIn(session, table, SnapshotStore.latest(session).get().id());
          layoutsByTable
              .asMap()
              .merge(
                  table.id(),
                  layout,
                  (old, fresh) -> old.loadedAt() > fresh.loadedAt() ? old : fresh);
          if (layout.loadedAt() != snapshot) {
            // Expiry takes away what only expired snapshots saw.
            SnapshotStore.require(session, snapshot);
          }
          return layout;
        });
  }

  /**
   * The layout as of the newest snapshot, for a writer. It is not kept: under the lock, PostgreSQL
   * shows DuckDB's commits as they happen.
   */
  public TableLayout layoutIn(CatalogSession session, Table table, long head) {
    return new LayoutLoader(session, inlined, table)
        .load(layoutsByTable.getIfPresent(table.id()), head);
  }

  /**
   * The inlined table that takes a table's new rows. Every writer raises the schema version when it
   * makes one.
   */
  public Optional<InlinedTable> newestInlinedTable(
      CatalogSession session, long tableId, Snapshot head) {
    TableVersion key = new TableVersion(tableId, head.schemaVersion());
    Optional<InlinedTable> newest = newestInlinedTables.getIfPresent(key);
    if (newest == null) {
      newest =
          inlined.registered(session, tableId).stream()
              .filter(table -> table.definedAt() <= head.id())
              .reduce((older, newer) -> newer);
      newestInlinedTables.put(key, newest);
    }
    return newest;
  }

  /** Drops all that is remembered, after a change that made no snapshot. */
  public void forget() {
    definitionsByVersion.invalidateAll();
    layoutsByTable.invalidateAll();
    newestInlinedTables.invalidateAll();
  }

  @Override
  public void close() {
    database.close();
  }
}
