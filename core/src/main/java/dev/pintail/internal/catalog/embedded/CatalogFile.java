package dev.pintail.internal.catalog.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pintail.internal.catalog.LakeSetup;
import dev.pintail.internal.catalog.postgres.PostgresAddress;
import dev.pintail.internal.catalog.state.Origin;
import dev.pintail.model.CatalogKind;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeConfig;
import dev.pintail.storage.LocalFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * The file of an embedded catalog.
 *
 * @param name as the user gave it
 * @param isNew whether the file did not exist yet
 */
public record CatalogFile(String name, Path path, boolean isNew) {
  public static final String IN_MEMORY = ":memory:";
  private static final String FOLDER_SUFFIX = ".files";
  private static final byte[] SQLITE_MAGIC = "SQLite format 3\0".getBytes(UTF_8);
  private static final Pattern WITH_PARAMETERS = Pattern.compile("\\.\\w+[?;]\\w+=");

  /** Checks that the file exists or may be created, since the drivers would create it unasked. */
  public static CatalogFile of(String name, LakeConfig config) {
    if (name.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The lake's location names no file. Give one such as sqlite:lake.db.");
    }
    if (PostgresAddress.mayHoldPassword(name)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The lake's location looks like a connection string, and not like a file's name. Start"
              + " it with postgres:.");
    }
    Path path = LocalFile.pathOf(name).toAbsolutePath();
    if (Files.isDirectory(path)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The catalog \"%s\" is a directory, not a database file.", name);
    }
    if (!Files.exists(path)) {
      if (WITH_PARAMETERS.matcher(String.valueOf(path.getFileName())).find()) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "The catalog's name ends in parameters, which only a JDBC URL takes. Give them as"
                + " options, such as --read-only, or READ_ONLY in ATTACH.");
      }
      if (!config.mayCreate()) {
        throw ErrorCode.NOT_FOUND.error(
            "There is no lake at \"%s\": the file does not exist.", name);
      }
      LakeSetup.requireCreatable(config);
      if (!Files.isDirectory(requireNonNull(path.getParent()))) {
        throw ErrorCode.NOT_FOUND.error(
            "Cannot create the catalog \"%s\": the directory %s does not exist.",
            name, path.getParent());
      }
    }
    return new CatalogFile(name, path, !Files.exists(path));
  }

  public static boolean isOpen(Path path) {
    return OpenFile.kindOf(path).isPresent();
  }

  /** Whatever is not a SQLite file is taken for DuckDB's. */
  public CatalogKind kind() {
    // Java's descriptor would release this process's locks on the file when it closes.
    return OpenFile.kindOf(path)
        .orElseGet(() -> holdsSqlite() ? CatalogKind.SQLITE : CatalogKind.DUCKDB);
  }

  private boolean holdsSqlite() {
    try (InputStream in = Files.newInputStream(path)) {
      return Arrays.equals(in.readNBytes(SQLITE_MAGIC.length), SQLITE_MAGIC);
    } catch (IOException missingOrUnreadable) {
      return false;
    }
  }

  /** The same for every spelling of the path, before and after the file is created. */
  public static Path identity(Path path) {
    try {
      return Files.exists(path)
          ? path.toRealPath()
          : requireNonNull(path.getParent()).toRealPath().resolve(path.getFileName());
    } catch (IOException e) {
      return path.normalize();
    }
  }

  /** Whether two paths are one file, perhaps through two mounts. */
  public static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException missing) {
      return false;
    }
  }

  public Path identity() {
    return identity(path);
  }

  public boolean isInMemory() {
    return name.equals(IN_MEMORY);
  }

  public String defaultDataPath() {
    return (Origin.isRelative(name) ? name : path) + FOLDER_SUFFIX;
  }

  /** Where a catalog's files are by default. */
  public static Path folderBeside(Path catalog) {
    return catalog.resolveSibling(catalog.getFileName() + FOLDER_SUFFIX);
  }
}
