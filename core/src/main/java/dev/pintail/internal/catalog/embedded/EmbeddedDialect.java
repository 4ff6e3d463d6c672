package dev.pintail.internal.catalog.embedded;

import dev.pintail.internal.catalog.connection.Dialect;
import dev.pintail.internal.catalog.connection.Timeouts;
import dev.pintail.internal.catalog.connection.WriteQueue;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A catalog in a file, whose database runs in this process. */
public abstract class EmbeddedDialect implements Dialect {
  final CatalogFile file;
  final OpenFile shared;

  /** The catalog parameters that have not been read yet. */
  final Map<String, String> parameters;

  /** Whether this user may write to the file. */
  final boolean writable;

  private final CatalogKind kind;
  private final Timeouts timeouts;

  EmbeddedDialect(
      CatalogKind kind, CatalogFile file, OpenFile shared, boolean writable, LakeConfig config) {
    this.kind = kind;
    this.writable = writable;
    this.file = file;
    this.shared = shared;
    this.parameters = new HashMap<>(config.catalogParameters());
    this.timeouts = Timeouts.takeFrom(parameters);
  }

  public static Dialect open(CatalogKind kind, CatalogFile file, LakeConfig config) {
    OpenFile shared = OpenFile.acquire(file, kind);
    try {
      return kind == CatalogKind.SQLITE
          ? new SqliteDialect(file, shared, config)
          : new DuckDbDialect(file, shared, config);
    } catch (RuntimeException e) {
      try {
        OpenFile.release(shared);
      } catch (SQLException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  /** A database keeps its log beside it, so the folder counts too. */
  static boolean mayChange(Path database) {
    Path folder = database.getParent();
    return !Files.exists(database)
        || (Files.isWritable(database) && (folder == null || Files.isWritable(folder)));
  }

  @Override
  public CatalogKind kind() {
    return kind;
  }

  @Override
  public String description() {
    return kind == CatalogKind.SQLITE ? "sqlite:" + file.name() : file.name();
  }

  @Override
  public void requireWritable() {
    if (!writable) {
      throw ErrorCode.READ_ONLY.error(
          "The catalog %s is read-only: this user cannot write to the file or to its folder.",
          description());
    }
  }

  @Override
  public Timeouts timeouts() {
    return timeouts;
  }

  @Override
  public String home() {
    return file.identity().toString();
  }

  @Override
  public Optional<CatalogFile> file() {
    return Optional.of(file);
  }

  @Override
  public WriteQueue writeQueue() {
    return shared.writeQueue;
  }

  @Override
  public void close() {
    try {
      OpenFile.release(shared);
    } catch (SQLException e) {
      throw failure(e);
    }
  }
}
