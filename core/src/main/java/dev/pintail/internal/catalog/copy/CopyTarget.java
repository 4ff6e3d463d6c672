package dev.pintail.internal.catalog.copy;

import dev.pintail.internal.catalog.LakeSetup;
import dev.pintail.internal.catalog.connection.Bound;
import dev.pintail.internal.catalog.connection.CatalogDatabase;
import dev.pintail.internal.catalog.connection.CatalogSession;
import dev.pintail.internal.catalog.connection.CatalogTable;
import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Writes;
import dev.pintail.internal.catalog.embedded.CatalogFile;
import dev.pintail.internal.catalog.state.Origin;
import dev.pintail.internal.catalog.state.State;
import dev.pintail.internal.catalog.store.InlinedStore;
import dev.pintail.internal.catalog.store.OptionStore;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.Names;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import dev.pintail.model.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A catalog database that holds no lake, and gets a whole one in a single transaction. */
public final class CopyTarget implements AutoCloseable {
  private final Dialect dialect;
  private final CatalogDatabase database;
  private final String dataPath;
  private final Optional<Path> newFile;
  private boolean loaded;

  /** Refuses a catalog that is in use. */
  public CopyTarget(LakeConfig config) {

    this.dialect = Dialect.open(config);
    this.database = new CatalogDatabase(dialect, config.clock(), UnaryOperator.identity());
    this.newFile = dialect.file().filter(CatalogFile::isNew).map(CatalogFile::path);
    try {
      if (dialect.file().filter(file -> file.name().equals(CatalogFile.IN_MEMORY)).isPresent()) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "Cannot copy to a catalog in memory, which would be gone at once.");
      }
      database.read(this::requireUnused);
      this.dataPath = LakeSetup.dataPathOfNewLake(dialect, config);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public String description() {
    return dialect.description();
  }

  public String dataPath() {
    return dataPath;
  }

  /** Whether a local file is the catalog's own, or its journal. */
  public boolean ownsFile(String identity) {
    Path file = dialect.file().map(own -> CatalogFile.identity(own.path())).orElse(null);
    return file != null
        && Stream.of("", "-wal", "-shm", "-journal", ".wal")
            .anyMatch(suffix -> identity.equals(file + suffix));
  }

  /** Whether one of the copy's data path and another lies within the other. */
  public boolean overlaps(String otherDataPath) {
    String ours = Origin.canonical(dataPath);
    String theirs = Origin.canonical(otherDataPath);
    return ours.startsWith(theirs) || theirs.startsWith(ours);
  }

  InlinedStore inlinedStore(FormatVersion version) {
    return new InlinedStore(dialect, version);
  }

  /** The files must be in place. */
  public void load(CatalogDump dump) {
    String mark = UUID.randomUUID().toString();
    OptionKey markKey = OptionKey.global(Options.LAST_FILE_DELETION);
    database.write(
        Settings.DEFAULT,
        new CatalogDatabase.Work<Boolean>() {
          @Override
          public Boolean run(CatalogSession session) {
            requireUnused(session);
            session.dialect().createSchemaIfMissing(session);
            State.dropAll(session);
            fill(session, dump);
            Writes options = new Writes();
            OptionStore.set(options, OptionKey.global(Options.DATA_PATH), dataPath);
            // Any value will do for this option, and ours tells whose commit it was.
            OptionStore.set(options, markKey, mark);
            options.applyTo(session);
            Origin.record(session, dataPath);
            return true;
          }

          @Override
          public boolean wasCommitted(CatalogSession session, Boolean result) {
            return session.hasTable(CatalogTable.METADATA.sqlName())
                && mark.equals(OptionStore.read(session).get().get(markKey));
          }
        });
    loaded = true;
  }

  /** A catalog file that was created for a copy that failed is deleted again. */
  @Override
  public void close() {
    boolean unused;
    try (database) {
      unused =
          !loaded && newFile.isPresent() && database.read(CatalogSession::tableNames).isEmpty();
    }
    if (unused) {
      newFile.ifPresent(file -> file.toFile().delete());
    }
  }

  private boolean requireUnused(CatalogSession session) {
    // A server's schema may be shared with other programs, but a file is one program's.
    if (session.tableNames().stream()
        .anyMatch(name -> dialect.file().isPresent() || name.startsWith("ducklake_"))) {
      throw ErrorCode.ALREADY_EXISTS.error(
          "Cannot copy to %s: it already holds %s. Copy to a new catalog.",
          description(), session.hasTable(CatalogTable.METADATA.sqlName()) ? "a lake" : "tables");
    }
    return true;
  }

  private void fill(CatalogSession session, CatalogDump dump) {
    InlinedStore inlined = inlinedStore(dump.version);
    List<String> unregistered = new ArrayList<>();
    for (CatalogDump.Part part : dump.parts.subList(CatalogDump.STATE.size(), dump.parts.size())) {
      if (part.inlined() == null || inlined.canCreate(part.inlined())) {
        create(session, part);
      } else {
        unregistered.add(part.name()); // It is empty, and DuckDB would not inline such rows here.
      }
    }
    CatalogDump.STATE.forEach(table -> table.create(session));
    dump.spool.forEach(batch -> insert(session, dump.parts.get(batch.table()), batch.rows()));
    dump.additions.applyTo(session);
    unregistered.forEach(name -> InlinedStore.unregister(session, name));
    CatalogTable.createIndexes(session);
  }

  private void create(CatalogSession session, CatalogDump.Part part) {
    CatalogTable known = CatalogTable.find(part.name()).orElse(null);
    if (known != null) {
      known.create(session, part.fields());
      return;
    }
    List<String> columns = new ArrayList<>();
    for (Field field : part.fields()) {
      Type type = field.type();
      String declared =
          part.inlined() == null ? dialect.metadataType(type) : dialect.inlinedType(type);
      columns.add(Names.quote(field.name()) + " " + declared);
    }
    session.execute(
        "CREATE TABLE " + Names.quote(part.name()) + "(" + String.join(", ", columns) + ")");
  }

  private void insert(
      CatalogSession session, CatalogDump.Part part, List<List<@Nullable Object>> rows) {
    List<Field> fields = part.fields();
    boolean inlined = part.inlined() != null;
    StringJoiner tuple = new StringJoiner(", ", "(", ")");
    fields.forEach(field -> tuple.add(inlined ? dialect.placeholder(field.type()) : "?"));
    Writes.Target target = new Writes.Target(Names.quote(part.name()), tuple.toString());
    Writes writes = new Writes();
    for (List<@Nullable Object> row : rows) {
      for (int i = 0; i < fields.size(); i++) {
        Object value = row.get(i);
        if (inlined && value != null) {
          row.set(i, dialect.encode(fields.get(i).type(), value));
        } else if (value instanceof String bound
            && List.of("min_value", "max_value").contains(fields.get(i).name())) {
          row.set(i, new Bound(bound));
        }
      }
      writes.insert(target, row);
    }
    writes.applyTo(session);
  }
}
