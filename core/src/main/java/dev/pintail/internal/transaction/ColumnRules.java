package dev.pintail.internal.transaction;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FormatVersion;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.value.ValueText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a table's columns may be. */
public final class ColumnRules {
  static final int MAX_COLUMNS = 10_000;
  static final int MAX_DEPTH = 64;

  private ColumnRules() {}

  /** Checks a table's columns after {@code newNames} have joined them. */
  public static void check(Table table, List<String> newNames, FormatVersion version) {
    if (table.columns().isEmpty()) {
      throw new LakeException(
          ErrorCode.INVALID_STATEMENT,
          "Table \"%s\" needs at least one column.".formatted(table.name()));
    }
    if (Column.flatten(table.columns()).count() > MAX_COLUMNS) {
      throw new LakeException(
          ErrorCode.LIMIT,
          "Table \"%s\" would have more than %s columns and fields."
              .formatted(table.name(), MAX_COLUMNS));
    }
    checkSiblings(table.columns(), 1);
    for (String name : newNames) {
      if (version.isReserved(name)) {
        throw new LakeException(
            ErrorCode.INVALID_STATEMENT,
            "Column name \"%s\" is reserved by DuckLake for internal use.".formatted(name));
      }
    }
  }

  public static void checkSpec(ColumnSpec spec, FormatVersion version) {
    checkType(spec.type(), spec.name(), version);
    if (!ColumnDefault.hasLiterals(spec.type()) && spec.initialDefault() != null) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "A default for the existing rows is not supported on \"%s\": the format has none for a struct, list, map, variant or geometry."
              .formatted(spec.name()));
    }
    if (spec.initialDefault() != null) {
      ValueText.parse(spec.type(), spec.initialDefault());
    }
  }

  public static void checkType(Type type, String column, FormatVersion version) {
    if (type.contains(kind -> !version.allowsNew(kind))) {
      throw new LakeException(
          ErrorCode.UNSUPPORTED,
          "The type %s of column \"%s\" is not supported in a lake of format %s."
              .formatted(type, column, version.text()));
    }
  }

  public static void checkName(String name, String kind) {
    if (name.isEmpty() || name.indexOf('\0') >= 0) {
      throw new LakeException(
          ErrorCode.INVALID_STATEMENT,
          "The name of a %s cannot be empty or hold a NUL character.".formatted(kind));
    }
  }

  private static void checkSiblings(List<Column> columns, int depth) {
    if (depth > MAX_DEPTH && !columns.isEmpty()) {
      throw new LakeException(
          ErrorCode.LIMIT, "Types can be nested at most %s deep.".formatted(MAX_DEPTH));
    }
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      checkName(column.name(), "column or field");
      if (!names.add(Names.fold(column.name()))) {
        throw new LakeException(
            ErrorCode.ALREADY_EXISTS,
            "A column or field named \"%s\" already exists.".formatted(column.name()));
      }
      checkSiblings(column.children(), depth + 1);
    }
  }
}
