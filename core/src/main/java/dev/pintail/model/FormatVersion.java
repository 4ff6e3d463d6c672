package dev.pintail.model;

import dev.pintail.model.file.InternalColumns;
import java.util.List;

/** The versions of DuckLake that Pintail opens, and all that differs between them. */
public enum FormatVersion {
  V1_0("1.0", ""),
  V1_1("1.1", "_ducklake_");

  private final String text;
  private final String systemPrefix;

  FormatVersion(String text, String systemPrefix) {
    this.text = text;
    this.systemPrefix = systemPrefix;
  }

  public static FormatVersion parse(String text) {
    for (FormatVersion version : values()) {
      if (version.text.equals(text)) {
        return version;
      }
    }
    throw ErrorCode.UNSUPPORTED.error(
        "The lake has DuckLake format %s, which is not supported: Pintail opens 1.0 and 1.1, and"
            + " never migrates a lake. To upgrade an older one, back up its catalog and ATTACH it"
            + " once in DuckDB with AUTOMATIC_MIGRATION true.",
        text);
  }

  public static FormatVersion of(Options options) {
    return parse(options.global(Options.VERSION).orElseThrow());
  }

  public String text() {
    return text;
  }

  /** The first three columns of an inlined table: the row id, and the begin and end snapshots. */
  public List<String> inlinedSystemColumns() {
    return List.of(
        systemPrefix + "row_id", systemPrefix + "begin_snapshot", systemPrefix + "end_snapshot");
  }

  /** Whether no column may have this name. */
  public boolean isReserved(String columnName) {
    return this == V1_1
        ? Names.fold(columnName).startsWith(systemPrefix)
        : Names.same(columnName, InternalColumns.ROW_ID.name())
            || Names.same(columnName, InternalColumns.SNAPSHOT_ID.name());
  }

  /** Whether a column of this name keeps its table's rows from being inlined. */
  public boolean preventsInlining(String columnName) {
    return isReserved(columnName) || inlinedSystemColumns().contains(Names.fold(columnName));
  }

  /** Whether Pintail creates columns of this kind in a lake of this version. */
  public boolean allowsNew(TypeKind kind) {
    return kind != TypeKind.NULL && (kind != TypeKind.TIMESTAMPTZ_NS || this == V1_1);
  }

  /** Whether the version has nested schemas, epoch transforms and exactness flags on bounds. */
  public boolean isAtLeast11() {
    return this != V1_0;
  }
}
