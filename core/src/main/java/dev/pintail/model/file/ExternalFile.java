package dev.pintail.model.file;

import dev.pintail.model.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an engine found in the footer of a Parquet file that was not written for the lake. */
public record ExternalFile(StoredFile stored, long recordCount, List<FileField> fields)
    implements Serializable {
  /**
   * A column of the file, or a field inside one.
   *
   * @param type null if a lake has no such type
   * @param typeName the type as the engine names it
   * @param usual whether it is laid out as today's writers lay out its type. An INT96 timestamp or
   *     a two-level list is not
   */
  public record FileField(
      String name,
      @Nullable Long id,
      @Nullable Type type,
      String typeName,
      boolean usual,
      List<FileField> children,
      ColumnStats stats)
      implements Serializable {}

  /**
   * How far a file may differ from its table.
   *
   * @param hivePartitioning whether {@code key=value} directories give the values of columns
   */
  public record Rules(boolean allowMissing, boolean ignoreExtraColumns, boolean hivePartitioning) {}
}
