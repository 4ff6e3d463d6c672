package dev.pintail.internal.catalog.copy;

import static java.util.stream.Collectors.joining;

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
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.Field;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.LakeConfig;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.OptionKey;
import dev.pintail.model.Options;
import dev.pintail.model.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
        throw new LakeException(
            ErrorCode.INVALID_ARGUMENT,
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
      throw new LakeException(
          ErrorCode.ALREADY_EXISTS,
          "Cannot copy to %s: it already holds %s. Copy to a new catalog."
              .formatted(
                  description(),
                  session.hasTable(CatalogTable.METADATA.sqlName()) ? "a lake" : "tables"));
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
    unregistered.forEach(
        name ->
            session.execute("DELETE FROM ducklake_inlined_data_tables WHERE table_name = ?", name));
    if (dialect.kind() != CatalogKind.DUCKDB) {
      Arrays.stream(CatalogTable.values())
          .forEach(table -> table.createIndexSql().ifPresent(session::execute));
    }
  }

  private void create(CatalogSession session, CatalogDump.Part part) {
    List<String> columns = new ArrayList<>();
    for (Field field : part.fields()) {
      String type =
          part.inlined() == null
              ? dialect.metadataType(field.type())
              : dialect.inlinedType(field.type());
      columns.add(Names.quote(field.name()) + " " + type);
    }
    CatalogTable known = CatalogTable.find(part.name()).orElse(null);
    if (known == null) {
      session.execute(
          "CREATE TABLE " + Names.quote(part.name()) + "(" + String.join(", ", columns) + ")");
      return;
    }
    session.execute(known.createSql(dialect));
    columns.stream()
        .skip(known.columns().size())
        .forEach(later -> session.execute("ALTER TABLE " + part.name() + " ADD COLUMN " + later));
  }

  private void insert(
      CatalogSession session, CatalogDump.Part part, List<List<@Nullable Object>> rows) {
    List<Field> fields = part.fields();
    boolean inlined = part.inlined() != null;
    Writes.Target target =
        new Writes.Target(
            Names.quote(part.name()),
            fields.stream()
                .map(field -> inlined ? dialect.placeholder(field.type()) : "?")
                .collect(joining(", ", "(", ")")));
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
