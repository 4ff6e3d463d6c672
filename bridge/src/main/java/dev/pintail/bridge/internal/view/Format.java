package dev.pintail.bridge.internal.view;

import dev.pintail.model.Column;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.model.Table;
import dev.pintail.model.Type;
import dev.pintail.model.TypeKind;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table format that a lake's files can be read as, and what its readers can be trusted with. */
public enum Format {
  DELTA("Delta"),
  ICEBERG("Iceberg");

  private static final Type INT16 = Type.of(TypeKind.INT16);

  private final String title;

  Format(String title) {
    this.title = title;
  }

  public static Format named(@Nullable String name) {
    for (Format format : values()) {
      if (name != null && Names.same(format.title, name)) {
        return format;
      }
    }
    throw ErrorCode.INVALID_ARGUMENT.error(
        name == null
            ? "Give the format: format => 'delta' or format => 'iceberg'."
            : "The format must be delta or iceberg, not '%s'.".formatted(name));
  }

  /** As options and paths spell it. */
  public String key() {
    return Names.fold(title);
  }

  /**
   * A table's columns, with the types that hold their values exactly in this format. None is NOT
   * NULL, as the deleted rows of a file may be.
   */
  public List<Column> columnsOf(Table table) {
    return table.columns().stream().map(column -> publish(table, column, column.name())).toList();
  }

  /**
   * Whether readers find a file's columns by name, and not by id. Delta can ask for ids, but some
   * of its readers then go by name all the same, and give NULL for what they do not find.
   */
  boolean matchesByName() {
    return this == DELTA;
  }

  /** Whether readers widen the one type to the other as they read. */
  boolean widens(Type from, Type to) {
    TypeKind kind = from.kind();
    if (kind.isInteger() && to.kind().isInteger()) {
      return !kind.isUnsigned() && kind.integerBits() < to.kind().integerBits();
    }
    if (kind == TypeKind.DECIMAL && to.kind() == TypeKind.DECIMAL) {
      // A greater precision may mean another physical type, which not every reader expects.
      return from.scale() == to.scale()
          && from.precision() < to.precision()
          && (from.precision() <= 9) == (to.precision() <= 9)
          && (from.precision() <= 18) == (to.precision() <= 18);
    }
    return kind == TypeKind.FLOAT32 && to.kind() == TypeKind.FLOAT64;
  }

  /** Whether a file can hold a column of this kind, which the table no longer has. */
  boolean tolerates(TypeKind kind) {
    return kind.isNested()
        || kind == TypeKind.DECIMAL
        || (kind.isInteger() && !kind.isUnsigned())
        || (kind != TypeKind.TIMESTAMP_NS && Type.of(kind).equals(typeFor(Type.of(kind))));
  }

  LakeException refusal(Table table, String column, String reason) {
    return ErrorCode.UNSUPPORTED.error(
        "Table \"%s\" cannot be read as %s: column \"%s\" %s.",
        table.name(), title, column, reason);
  }

  @Override
  public String toString() {
    return title;
  }

  private Column publish(Table table, Column column, String path) {
    Column nullable = column.withNullable(true);
    if (column.type().isNested()) {
      return nullable.withChildren(
          column.children().stream()
              .map(child -> publish(table, child, path + "." + child.name()))
              .toList());
    }
    Type type = typeFor(column.type());
    if (type == null) {
      throw refusal(
          table,
          path,
          "is of type %s, which is not supported there. Cast it to another type in a table of its own"
              .formatted(column.type()));
    }
    return nullable.withScalarType(type, column.initialDefault());
  }

  private @Nullable Type typeFor(Type type) {
    boolean delta = this == DELTA;
    return switch (type.kind()) {
      case BOOLEAN, INT32, INT64, FLOAT32, FLOAT64, DECIMAL, DATE, TIMESTAMPTZ, BLOB -> type;
      case INT8, INT16 -> delta ? type : Type.INT32;
      case UINT8 -> delta ? INT16 : Type.INT32;
      case UINT16 -> Type.INT32;
      case UINT32 -> Type.INT64;
      case UINT64 -> Type.decimal(20, 0);
      case INT128, UINT128 -> Type.decimal(Type.MAX_PRECISION, 0);
      case TIMESTAMP, TIMESTAMP_S, TIMESTAMP_MS -> Type.TIMESTAMP;
      case VARCHAR, JSON -> Type.VARCHAR;
      case UUID -> delta ? Type.VARCHAR : type;
      case TIME, TIMESTAMP_NS, TIMESTAMPTZ_NS -> delta ? null : type;
      default -> null;
    };
  }
}
