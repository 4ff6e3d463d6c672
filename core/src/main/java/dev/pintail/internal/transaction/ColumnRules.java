package dev.pintail.internal.transaction;

import dev.pintail.model.Column;
import dev.pintail.model.ColumnDefault;
import dev.pintail.model.ColumnSpec;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.FormatVersion;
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
      throw ErrorCode.INVALID_STATEMENT.error(
          "Table \"%s\" needs at least one column.", table.name());
    }
    if (Column.flatten(table.columns()).count() > MAX_COLUMNS) {
      throw ErrorCode.LIMIT.error(
          "Table \"%s\" would have more than %s columns and fields.", table.name(), MAX_COLUMNS);
    }
    checkSiblings(table.columns(), 1);
    for (String name : newNames) {
      if (version.isReserved(name)) {
        throw ErrorCode.INVALID_STATEMENT.error(
            "Column name \"%s\" is reserved by DuckLake for internal use.", name);
      }
    }
  }

  public static void checkSpec(ColumnSpec spec, FormatVersion version) {
    checkType(spec.type(), spec.name(), version);
    if (!ColumnDefault.hasLiterals(spec.type()) && spec.initialDefault() != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "A default for the existing rows is not supported on \"%s\": the format has none for a"
              + " struct, list, map, variant or geometry.",
          spec.name());
    }
    if (spec.initialDefault() != null) {
      ValueText.parse(spec.type(), spec.initialDefault());
    }
  }

  public static void checkType(Type type, String column, FormatVersion version) {
    if (type.contains(kind -> !version.allowsNew(kind))) {
      throw ErrorCode.UNSUPPORTED.error(
          "The type %s of column \"%s\" is not supported in a lake of format %s.",
          type, column, version.text());
    }
  }

  public static void checkName(String name, String kind) {
    if (name.isEmpty() || name.indexOf('\0') >= 0) {
      throw ErrorCode.INVALID_STATEMENT.error(
          "The name of a %s cannot be empty or hold a NUL character.", kind);
    }
  }

  private static void checkSiblings(List<Column> columns, int depth) {
    if (depth > MAX_DEPTH && !columns.isEmpty()) {
      throw ErrorCode.LIMIT.error("Types can be nested at most %s deep.", MAX_DEPTH);
    }
    Set<String> names = new HashSet<>();
    for (Column column : columns) {
      checkName(column.name(), "column or field");
      if (!names.add(Names.fold(column.name()))) {
        throw ErrorCode.ALREADY_EXISTS.error(
            "A column or field named \"%s\" already exists.", column.name());
      }
      checkSiblings(column.children(), depth + 1);
    }
  }
}
